//! Games in PGN, as people really have them.
//!
//! Reading has two stages, so that the second can run on other threads: [`Splitter`] cuts a stream
//! into [`RawGame`]s, and [`RawGame::parse`] makes a [`Record`], whose `Display` is standard PGN.
//! The lexer is our own because pgn-reader passes over what it does not know, which would turn `♘f3`
//! into a pawn's move.

mod parse;
mod split;
#[cfg(test)]
mod tests;
mod tokens;
mod write;

use shakmaty::{CastlingMode, Color, KnownOutcome, Outcome, Role, Square};
use thiserror::Error;

use super::fen::{self, FenError, Rules};
use super::moves::MoveError;
use super::text::one_line;
use crate::board::{Game, Move, Position};
use crate::io::lines::MAX_LINE_BYTES;
pub use split::{RawGame, Splitter};

pub const MAX_GAME_BYTES: usize = 8 << 20;
/// In one line of play. The 75-move rule ends every game sooner.
pub const MAX_PLIES: usize = 20_000;
pub const MAX_NESTING: usize = 250;

/// The seven tags that every game is written with, and their values when unknown.
const ROSTER: [(&str, &str); 7] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
    ("Result", "*"),
];

/// One game, with everything that was written about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// In the order read. `Result` is written from [`Record::result`].
    pub tags: Vec<(String, String)>,
    pub start: Position,
    pub mode: CastlingMode,
    pub line: Line,
    /// The `Result` tag's, or else the one that follows the moves.
    pub result: Outcome,
    /// The one that followed the moves when the game was read.
    pub closing_result: Option<Outcome>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// Legal moves, or [`Move::NULL`] for a pass.
    pub moves: Vec<Move>,
    /// In order, each with the number of moves before it.
    pub notes: Vec<(usize, Note)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    Comment(String),
    /// A numeric annotation glyph.
    Glyph(u8),
    /// Played in place of the move before it.
    Variation(Line),
}

/// Why a game cannot be read. Its text holds no control characters.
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
    #[error("a game may have at most {MAX_GAME_BYTES} bytes, and a line {MAX_LINE_BYTES}")]
    TooLarge,
}

impl Record {
    /// A game with no moves and no tags.
    pub fn new(start: Position, mode: CastlingMode) -> Record {
        Record {
            tags: Vec::new(),
            start,
            mode,
            line: Line::default(),
            result: Outcome::Unknown,
            closing_result: None,
        }
    }

    /// Also tells whether a castling right was dropped.
    pub fn from_fen(text: &str, rules: Rules) -> Result<(Record, bool), FenError> {
        let reading = fen::read(text, rules)?;
        let mut record = Record::new(reading.position, reading.mode);
        record.set_tag("FEN", text);
        Ok((record, reading.dropped_castling))
    }

    /// Names match whatever their case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// `None` too for a value such as `????.??.??`.
    pub fn known_tag(&self, name: &str) -> Option<&str> {
        self.tag(name).filter(|value| !value.trim_matches(['?', '.', ' ']).is_empty())
    }

    pub fn set_tag(&mut self, name: &str, value: &str) {
        match self.tags.iter_mut().find(|(other, _)| other.eq_ignore_ascii_case(name)) {
            Some((_, old)) => *old = value.into(),
            None => self.tags.push((name.into(), value.into())),
        }
    }

    /// Drops the result, and the tags that would be false of a game that ends otherwise.
    pub fn forget_ending(&mut self) {
        const STALE: [&str; 4] = ["Result", "PlyCount", "Termination", "CurrentPosition"];
        self.tags.retain(|(name, _)| !STALE.iter().any(|stale| name.eq_ignore_ascii_case(stale)));
        self.result = Outcome::Unknown;
    }

    /// The players and the event, as far as they are known, on one line.
    pub fn title(&self) -> String {
        let known = |name| self.known_tag(name);
        let players = format!("{} - {}", known("White").unwrap_or("?"), known("Black").unwrap_or("?"));
        let parts = [Some(players.as_str()), known("Event"), known("Date")];
        one_line(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }

    /// Has the start written even if it is the usual one.
    pub fn state_start(&mut self) {
        self.set_tag("SetUp", "1");
        self.set_tag("FEN", &fen::write(&self.start));
    }

    /// The main line, played out.
    pub fn game(&self) -> Game {
        let mut game = Game::new(self.start.clone());
        self.line.moves.iter().for_each(|&mv| game.play(mv));
        game
    }

    /// The Polyglot key of `end`, the position after the main line.
    pub fn polyglot_key(&self, end: &Position) -> u64 {
        end.polyglot_key(match self.line.moves.last() {
            None => self.tag("FEN").and_then(fen::passed_square),
            Some(mv) => {
                let (from, to) = (mv.from() as u32, mv.to() as u32);
                let is_double_step = end.role_at(mv.to()) == Some(Role::Pawn) && from.abs_diff(to) == 16;
                is_double_step.then(|| Square::new((from + to) / 2))
            }
        })
    }
}

impl Line {
    /// Adds a note after the last move.
    pub fn annotate(&mut self, note: Note) {
        self.notes.push((self.moves.len(), note));
    }

    /// The last move, unless it is a pass.
    pub fn last_step(&self) -> Option<Move> {
        self.moves.last().copied().filter(|mv| !mv.is_null())
    }

    /// Cuts off the moves after the first `plies`, with their notes, as a line of their own.
    pub fn split_off(&mut self, plies: usize) -> Line {
        let notes = self.notes.split_off(self.notes.partition_point(|&(after, _)| after <= plies));
        let notes = notes.into_iter().map(|(after, note)| (after - plies, note)).collect();
        Line { moves: self.moves.split_off(plies), notes }
    }
}

/// Reads a result as PGN has it, or as people type it.
pub fn read_result(text: &str) -> Option<Outcome> {
    let (white, black) = match text {
        "*" => return Some(Outcome::Unknown),
        "1/2" | "½" => (text, text),
        _ => text.split_once(['-', '‐', '‑', '–', '—', '−', ':'])?,
    };
    Some(Outcome::Known(match (white.trim(), black.trim()) {
        ("1", "0") => KnownOutcome::Decisive { winner: Color::White },
        ("0", "1") => KnownOutcome::Decisive { winner: Color::Black },
        ("1/2", "1/2") | ("½", "½") | ("0.5", "0.5") => KnownOutcome::Draw,
        _ => return None,
    }))
}
