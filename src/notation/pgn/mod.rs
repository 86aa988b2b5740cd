//! Games in PGN, as people really have them.
//!
//! Reading has two stages, so that the second can run on other threads. [`Splitter`] cuts a stream
//! into tokens and the tokens into [`RawGame`]s. [`RawGame::parse`] checks the moves and makes a
//! [`Record`], whose `Display` is standard PGN. `docs/pgn.md` says why the tokens are not pgn-reader's.

mod draft;
mod error;
mod languages;
mod parse;
mod prose;
mod record;
mod result;
mod split;
mod tags;
#[cfg(test)]
mod tests;
mod tokens;
mod write;

pub use draft::RawGame;
pub use error::{MAX_PLIES, PgnError};
pub use record::{Line, Note, Record, serialize_tags};
pub use result::Stated;
pub use split::Splitter;
