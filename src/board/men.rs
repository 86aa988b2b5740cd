//! Where the men stand, and nothing else of a position.

use shakmaty::attacks::{between, king_attacks, knight_attacks, pawn_attacks};
use shakmaty::{Bitboard, Color, Piece, Role, Square};

use super::role_index;
use super::sliders::{bishop_attacks, diagonals, rook_attacks, straights};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Men {
    pub(super) by_role: [Bitboard; 6],
    pub(super) by_color: [Bitboard; 2],
}

impl Men {
    /// Puts the piece on its empty square, or lifts it from there.
    #[inline]
    pub fn toggle(&mut self, piece: Piece, square: Square) {
        self.by_role[role_index(piece.role)].toggle(square);
        self.by_color[piece.color as usize].toggle(square);
    }

    #[inline]
    pub fn by_role(&self, role: Role) -> Bitboard {
        self.by_role[role_index(role)]
    }

    #[inline]
    pub fn by_color(&self, color: Color) -> Bitboard {
        self.by_color[color as usize]
    }

    #[inline]
    pub fn by_piece(&self, piece: Piece) -> Bitboard {
        self.by_role(piece.role) & self.by_color(piece.color)
    }

    #[inline]
    pub fn occupied(&self) -> Bitboard {
        self.by_color[0] | self.by_color[1]
    }

    /// The squares that hold another man on the other board, or a man on only one of them.
    #[inline]
    pub fn differences(&self, other: &Men) -> Bitboard {
        let by_color = self.by_color.iter().zip(&other.by_color);
        let sets = self.by_role.iter().zip(&other.by_role).chain(by_color);
        sets.fold(Bitboard::EMPTY, |found, (&ours, &theirs)| found | (ours ^ theirs))
    }

    #[inline]
    pub fn king(&self, color: Color) -> Square {
        Square::new(self.by_piece(color.king()).0.trailing_zeros() & 63)
    }

    #[inline]
    pub fn has_lone_king(&self, color: Color) -> bool {
        !self.by_color(color).more_than_one()
    }

    #[inline]
    pub fn diagonal_sliders(&self) -> Bitboard {
        self.by_role(Role::Bishop) | self.by_role(Role::Queen)
    }

    #[inline]
    pub fn straight_sliders(&self) -> Bitboard {
        self.by_role(Role::Rook) | self.by_role(Role::Queen)
    }

    /// The men of both sides that attack `square` when sliders are blocked by `occupied`.
    #[inline]
    pub fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        (rook_attacks(square, occupied) & self.straight_sliders())
            | (bishop_attacks(square, occupied) & self.diagonal_sliders())
            | (knight_attacks(square) & self.by_role(Role::Knight))
            | (king_attacks(square) & self.by_role(Role::King))
            | (pawn_attacks(Color::White, square) & self.by_piece(Color::Black.pawn()))
            | (pawn_attacks(Color::Black, square) & self.by_piece(Color::White.pawn()))
    }

    /// The men that alone stand between `king` and a slider among `attackers`, and the sliders that
    /// nothing stands in front of.
    #[inline]
    pub fn blockers_and_snipers(&self, king: Square, attackers: Bitboard) -> (Bitboard, Bitboard) {
        let (mut blockers, mut unblocked) = (Bitboard::EMPTY, Bitboard::EMPTY);
        let snipers =
            (straights(king) & self.straight_sliders()) | (diagonals(king) & self.diagonal_sliders());
        for sniper in snipers & attackers {
            let in_the_way = between(king, sniper) & self.occupied();
            if in_the_way.is_empty() {
                unblocked.add(sniper);
            } else if !in_the_way.more_than_one() {
                blockers |= in_the_way;
            }
        }
        (blockers, unblocked)
    }

    /// The [`role_index`] of the man on an occupied square.
    #[inline]
    pub fn role_index_at(&self, square: Square) -> usize {
        let [_, knights, bishops, rooks, queens, kings] = self.by_role;
        usize::from((knights | rooks | kings).contains(square))
            | usize::from((bishops | rooks).contains(square)) << 1
            | usize::from((queens | kings).contains(square)) << 2
    }
}
