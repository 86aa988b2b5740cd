//! FENs whose castling field may have been meant as Chess960.
//!
//! `K` with the king or rook off its usual square is normally a stale right, and the reader drops it. In
//! Chess960 it is a real right, and castling may be the only way to a mate.

use crate::board::Position;
use crate::notation::fen::{self, Rules};

/// The position that `text` gives in Chess960, if it has other castling rights than `as_read`.
pub fn other_reading(text: &str, as_read: &Position) -> Option<Position> {
    let other = fen::read(text, Rules::Chess960).ok()?.position;
    (other.castling_rooks() != as_read.castling_rooks()).then_some(other)
}
