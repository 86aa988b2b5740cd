//! What can be wrong with a game.

use shakmaty::Color;
use thiserror::Error;

use super::result::Stated;
use crate::io::lines::MAX_LINE_BYTES;
use crate::notation::fen::FenError;
use crate::notation::moves::MoveError;

pub const MAX_GAME_BYTES: usize = 8 << 20;
/// A stored token takes 24 bytes, so a game of very short ones needs a limit of its own.
pub const MAX_TOKENS: usize = 2_000_000;
/// The most plies in one line of play. The 75-move rule ends every game sooner.
pub const MAX_PLIES: usize = 20_000;
pub const MAX_NESTING: usize = 250;

/// Why a game cannot be read or, as a warning, why it may not mean what was read. Its text
/// holds no control characters.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("game {game}, line {line}: {cause}")]
pub struct PgnError {
    pub game: usize,
    pub line: usize,
    pub cause: Cause,
}

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum Cause {
    #[error("move {number}{} '{text}' is {error}", turn.fold_wb(".", "..."))]
    Move { number: u16, turn: Color, text: String, error: MoveError },
    #[error("the moves begin at number {0}, but no FEN tag gives the position")]
    LateStart(u32),
    #[error("Black's move before number {0} is missing")]
    MissingMove(u32),
    #[error("'{0}' is not a tag such as [Event \"name\"]")]
    Tag(String),
    #[error("the FEN tag is wrong: {0}")]
    Fen(FenError),
    #[error("two FEN tags differ")]
    TwoFens,
    #[error("the variant '{0}' is neither chess nor Chess960")]
    Variant(String),
    #[error("a comment is never closed with '}}'")]
    OpenComment,
    #[error("a variation is never closed with ')'")]
    OpenVariation,
    #[error("')' closes no variation")]
    StrayClose,
    #[error("a variation comes before any move that it could replace")]
    EarlyVariation,
    #[error("variations may be nested at most {MAX_NESTING} deep")]
    TooDeep,
    #[error("a game may have at most {MAX_PLIES} plies")]
    TooManyPlies,
    #[error(
        "a game may have at most {MAX_GAME_BYTES} bytes and {MAX_TOKENS} tokens, and a line {MAX_LINE_BYTES} bytes"
    )]
    TooLarge,
    #[error("{fault}; the game replays with the piece letters of {languages}")]
    Foreign { fault: Box<Cause>, languages: String },

    // The rest are warnings.
    #[error("{0}, so that side line is kept as a comment")]
    SideLine(Box<Cause>),
    #[error("the move number is {found} where {due} is due, so moves may be missing or repeated")]
    NumberJump { found: String, due: String },
    #[error("the Result tag '{0}' is not a result")]
    ResultTag(String),
    #[error("two Result tags differ, and the first is taken")]
    TwoResults,
    #[error("the result {closing} after the moves contradicts the Result tag {tag}")]
    OtherResult { tag: Stated, closing: Stated },
    #[error("the closing 0-0 is read as {0}; a Result tag would settle it")]
    CastlingOrResult(&'static str),
    #[error("'N {square}' is read as a {piece}'s move, since N is both the knight and the mark of a novelty")]
    NoveltyOrKnight { square: String, piece: &'static str },
    #[error("P is read as a pawn, but the game also replays with the knight of Dutch (--letters nl)")]
    PawnOrKnight,
    #[error("ignoring a castling right of the FEN tag that the board rules out")]
    DroppedCastling,
}
