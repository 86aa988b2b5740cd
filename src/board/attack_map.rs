//! The squares that one side attacks.

use shakmaty::attacks::{king_attacks, knight_attacks};
use shakmaty::{Bitboard, Color, Role};

use super::sliders::{bishop_attacks, rook_attacks};
use super::{Men, Position};

#[derive(Clone, Copy, Default)]
pub struct AttackMap {
    pub by_pawns: Bitboard,
    pub up_to_minors: Bitboard,
    pub up_to_rooks: Bitboard,
    pub all: Bitboard,
    /// By two men, other than two pawns.
    pub twice: Bitboard,
}

impl AttackMap {
    #[inline(always)]
    fn add(&mut self, attacks: Bitboard) {
        self.twice |= self.all & attacks;
        self.all |= attacks;
    }

    /// By role, the squares where a cheaper man would attack it.
    #[inline(always)]
    pub fn by_cheaper(&self) -> [Bitboard; 6] {
        [Bitboard::EMPTY, self.by_pawns, self.by_pawns, self.up_to_minors, self.up_to_rooks, Bitboard::EMPTY]
    }

    /// The pieces, of either side, that stand where a cheaper man attacks.
    #[inline(always)]
    pub fn dearer_victims(&self, men: &Men) -> Bitboard {
        (self.by_pawns & (men.by_role(Role::Knight) | men.by_role(Role::Bishop)))
            | (self.up_to_minors & men.by_role(Role::Rook))
            | (self.up_to_rooks & men.by_role(Role::Queen))
    }
}

impl Position {
    #[inline(always)]
    pub fn attack_map(&self, color: Color) -> AttackMap {
        let (men, occupied) = (|role: Role| self.by_piece(role.of(color)), self.occupied());
        let by_pawns = self.pawn_threats(color);
        let mut map = AttackMap { by_pawns, all: by_pawns, ..AttackMap::default() };
        for from in men(Role::Knight) {
            map.add(knight_attacks(from));
        }
        for from in men(Role::Bishop) {
            map.add(bishop_attacks(from, occupied));
        }
        map.up_to_minors = map.all;
        for from in men(Role::Rook) {
            map.add(rook_attacks(from, occupied));
        }
        map.up_to_rooks = map.all;
        for from in men(Role::Queen) {
            map.add(bishop_attacks(from, occupied) | rook_attacks(from, occupied));
        }
        map.add(king_attacks(self.king(color)));
        map
    }
}
