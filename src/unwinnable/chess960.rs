//! FENs whose castling field may have been meant as Chess960.
//!
//! `K` with the king or rook off its usual square is normally a stale right, and the reader drops it. In
//! Chess960 it is a real right, and castling may be the only way to a mate.

use crate::board::Position;
use crate::notation::fen::{self, Rules};
use crate::notation::pgn::Record;

/// The position that `text` gives in Chess960, if it has other castling rights than `as_read`.
pub fn other_reading(text: &str, as_read: &Position) -> Option<Position> {
    let other = fen::read(text, Rules::Chess960).ok()?.position;
    (other.castling_rooks() != as_read.castling_rooks()).then_some(other)
}

/// The same for the end of a game that starts from a FEN, unless its `Variant` tag names ordinary chess.
pub fn other_ending(record: &Record) -> Option<Position> {
    let text = record.tag("FEN").filter(|_| record.rules() == Some(Rules::Guess))?;
    let start = other_reading(text, &record.start)?;
    Some(record.line.moves.iter().fold(start, |position, &mv| position.after(mv)))
}
