//! What can go wrong.

use std::io;

/// Why a call failed. The variant tells the kind, and the text names the cause.
///
/// ```
/// use proofmate::{Error, Game};
///
/// let error = Game::from_fen("8/8/8/8/8/8/8/8 w").unwrap_err();
/// assert!(matches!(error, Error::Fen { .. }));
/// assert_eq!(error.to_string(), "bad FEN: each side needs exactly one king");
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is no FEN, or the rules cannot handle its position.
    #[error("bad FEN: {cause}")]
    #[non_exhaustive]
    Fen {
        /// What is wrong, in words.
        cause: String,
    },
    /// One game of a PGN file is broken. The games after it can still be read.
    #[error("game {game}, line {line}: {cause}")]
    #[non_exhaustive]
    Pgn {
        /// The game's number in the file, from 1.
        game: usize,
        /// The line of the fault, from 1.
        line: usize,
        /// What is wrong, in words.
        cause: String,
    },
    /// The text is not a move in any notation.
    #[error("'{0}' is not a move")]
    UnreadableMove(String),
    /// The move is not legal in the position.
    #[error("'{0}' is illegal here")]
    IllegalMove(String),
    /// The text fits several legal moves, or a promotion names no piece.
    #[error("'{0}' fits more than one legal move")]
    AmbiguousMove(String),
    /// The name is not one that a PGN tag may have, or the tag follows from the game itself.
    #[error("the tag '{0}' cannot be set to that")]
    Tag(String),
    /// The engine has no such option, or the value does not suit it.
    #[error("{0}")]
    Option(String),
    /// The text is no stipulation that the solver knows.
    #[error("{0}")]
    Stipulation(String),
    /// The game has no such move to annotate, or the variation is empty or too long.
    #[error("{0}")]
    Annotation(String),
    /// The text names neither a language nor five piece letters.
    #[error("{0}")]
    Letters(String),
    /// Input could not be read, or the system refused memory or a thread.
    #[error(transparent)]
    Io(#[from] io::Error),
}
