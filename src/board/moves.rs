//! A move in 16 bits.

use arrayvec::ArrayVec;
use shakmaty::{CastlingSide, Role, Square};

/// The same as shakmaty's. A composed position can have more than the 218 moves of any reachable one.
pub const MAX_MOVES: usize = 450;

pub type MoveList = ArrayVec<Move, MAX_MOVES>;

/// Origin, target and kind. Castling goes from the king to its rook.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub struct Move(u16);

const KIND_SHIFT: u16 = 12;
const CASTLING: u16 = 1;
const CAPTURE: u16 = 4;
const EN_PASSANT: u16 = CAPTURE | 1;
/// The two low bits of a promotion's kind name the new piece.
const PROMOTION: u16 = 8;
const PROMOTION_ROLES: [Role; 4] = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen];

impl Move {
    /// Never legal. Stands for "no move" in tables, and for a pass in a game.
    pub const NULL: Move = Move(0);

    #[inline]
    const fn of_kind(from: Square, to: Square, kind: u16) -> Move {
        Move(from as u16 | (to as u16) << 6 | kind << KIND_SHIFT)
    }

    #[inline]
    pub const fn normal(from: Square, to: Square, captures: bool) -> Move {
        Move::of_kind(from, to, captures as u16 * CAPTURE)
    }

    #[inline]
    pub const fn castling(king: Square, rook: Square) -> Move {
        Move::of_kind(king, rook, CASTLING)
    }

    #[inline]
    pub const fn en_passant(from: Square, to: Square) -> Move {
        Move::of_kind(from, to, EN_PASSANT)
    }

    #[inline]
    pub const fn promoting_to(self, role: Role) -> Move {
        Move(self.0 | (PROMOTION | (role as u16 - Role::Knight as u16)) << KIND_SHIFT)
    }

    /// Any bits make a move; [`Position::is_legal`](super::Position::is_legal) tells whether it
    /// may be played.
    #[inline]
    pub const fn from_bits(bits: u16) -> Move {
        Move(bits)
    }

    #[inline]
    pub const fn bits(self) -> u16 {
        self.0
    }

    #[inline]
    const fn kind(self) -> u16 {
        self.0 >> KIND_SHIFT
    }

    #[inline]
    pub const fn from(self) -> Square {
        Square::new(self.0 as u32 & 63)
    }

    #[inline]
    pub const fn to(self) -> Square {
        Square::new((self.0 as u32 >> 6) & 63)
    }

    /// Origin and target as one index below 4096.
    #[inline]
    pub const fn squares(self) -> usize {
        self.0 as usize & 0xfff
    }

    #[inline]
    pub const fn is_null(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub const fn is_capture(self) -> bool {
        self.kind() & CAPTURE != 0
    }

    #[inline]
    pub const fn is_en_passant(self) -> bool {
        self.kind() == EN_PASSANT
    }

    /// A capture or a promotion to a queen; every other move is quiet.
    #[inline]
    pub const fn is_noisy(self) -> bool {
        self.is_capture() | (self.kind() == PROMOTION | 3)
    }

    #[inline]
    pub const fn promotion(self) -> Option<Role> {
        if self.kind() & PROMOTION != 0 { Some(PROMOTION_ROLES[self.kind() as usize & 3]) } else { None }
    }

    #[inline]
    pub fn castling_side(self) -> Option<CastlingSide> {
        (self.kind() == CASTLING).then(|| CastlingSide::from_king_side(self.to() > self.from()))
    }

    /// Where the captured man stands: not on the target when taken en passant.
    #[inline]
    pub const fn victim_square(self) -> Square {
        if self.is_en_passant() {
            Square::from_coords(self.to().file(), self.from().rank())
        } else {
            self.to()
        }
    }

    /// Where the man that moves comes to stand.
    pub fn landing(self) -> Square {
        self.castling_side()
            .map_or(self.to(), |side| Square::from_coords(side.king_to_file(), self.from().rank()))
    }
}

impl std::fmt::Debug for Move {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}/{}", self.from(), self.to(), self.kind())
    }
}
