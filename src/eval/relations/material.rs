//! What each side has left, and how the two compare.

use shakmaty::{Bitboard, Color, Role};

use super::groups::*;
use super::{Receiver, Side, lead, patterns};

impl<R: Receiver> Side<'_, R> {
    #[inline(always)]
    pub(super) fn material(&mut self) {
        let [pawns, knights, bishops, rooks] = [
            self.ours(Role::Pawn).count(),
            self.ours(Role::Knight).count(),
            self.ours(Role::Bishop).count(),
            self.ours(Role::Rook).count(),
        ];
        let majors = 3 * usize::from(self.ours(Role::Queen).any()) + rooks.min(2);
        let material = (4 * majors + (knights + bishops).min(3)) * 3 + pawns.min(2);

        let their_pawns = self.theirs(Role::Pawn).count();
        let piece_lead = lead(self.piece_values(self.color), self.piece_values(!self.color), 6);
        self.note(IMBALANCE, (9 * piece_lead + pawns.min(8)) * 9 + their_pawns.min(8));
        let pieces = (3 * majors + bishops.min(2)) * 3 + knights.min(2);
        self.note(PAWN_LEAD, 7 * pieces + lead(pawns, their_pawns, 3));

        let colours = |bishops: Bitboard| {
            usize::from(bishops.intersects(Bitboard::DARK_SQUARES))
                + 2 * usize::from(bishops.intersects(Bitboard::LIGHT_SQUARES))
        };
        let (own, other) = (colours(self.ours(Role::Bishop)), colours(self.theirs(Role::Bishop)));
        const BY_COLOURS: [[u8; 4]; 4] = [[0; 4], [1, 1, 3, 1], [1, 3, 1, 1], [2; 4]];
        self.note_all(patterns::FORCES, [BY_COLOURS[own][other].into(), material]);
    }

    /// In pawns.
    #[inline(always)]
    fn piece_values(&self, color: Color) -> usize {
        let count = |role: Role| self.men.by_piece(role.of(color)).count();
        3 * (count(Role::Knight) + count(Role::Bishop)) + 5 * count(Role::Rook) + 9 * count(Role::Queen)
    }
}
