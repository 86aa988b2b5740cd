//! The key of Polyglot opening books.

use shakmaty::attacks::pawn_attacks;
use shakmaty::{Rank, Square};

use super::keys::Keys;
use super::{Move, Position};

impl Position {
    /// `passed` is the square that a pawn has just stepped over. Polyglot counts it whenever a pawn
    /// attacks it, even a pinned one, which [`Position::key`] does not.
    pub fn polyglot_key(&self, passed: Option<Square>) -> u64 {
        let (us, mut unplayable) = (self.turn(), Keys::default());
        if let Some(square) = passed.filter(|_| self.en_passant().is_none()) {
            let on = |rank| self.piece_at(Square::from_coords(square.file(), us.relative_rank(rank)));
            if square.rank() == us.relative_rank(Rank::Sixth)
                && [Rank::Fifth, Rank::Sixth, Rank::Seventh].map(on) == [Some((!us).pawn()), None, None]
                && let capturers = pawn_attacks(!us, square) & self.by_piece(us.pawn())
                && capturers.any()
                && !capturers.into_iter().any(|from| self.en_passant_is_safe(Move::en_passant(from, square)))
            {
                unplayable.toggle_en_passant(square);
            }
        }
        self.key() ^ unplayable.full
    }
}
