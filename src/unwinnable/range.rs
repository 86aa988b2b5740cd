//! A man known only by the set of squares on which it may stand.

use shakmaty::{Bitboard, Color, Role};

const NOT_A: u64 = 0xfefe_fefe_fefe_fefe;
const NOT_H: u64 = NOT_A >> 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub color: Color,
    /// This is `None` for a promoted pawn, which may be any piece.
    pub role: Option<Role>,
    /// Identifies the man, and is below 64. A pawn and the piece that it promotes to have the same number.
    pub number: u8,
    pub squares: Bitboard,
    /// Every square that it may attack.
    pub attacks: Bitboard,
}

impl Range {
    #[inline(always)]
    pub fn may_be(&self, role: Role) -> bool {
        self.role.map_or(role != Role::Pawn && role != Role::King, |own| own == role)
    }

    #[inline(always)]
    pub fn may_be_heavy(&self) -> bool {
        self.may_be(Role::Rook) || self.may_be(Role::Queen)
    }
}

#[inline(always)]
fn sideways(squares: u64) -> u64 {
    (squares & NOT_H) << 1 | (squares & NOT_A) >> 1
}

#[inline(always)]
pub fn forward(color: Color, squares: Bitboard) -> Bitboard {
    Bitboard(color.fold_wb(squares.0 << 8, squares.0 >> 8))
}

/// The squares that men on `squares` attack in a way that cannot be blocked: by one step, or a knight's move.
#[inline(always)]
pub fn contact_attacks(color: Color, role: Option<Role>, squares: Bitboard) -> Bitboard {
    let (here, beside) = (squares.0, sideways(squares.0));
    let diagonal = || beside << 8 | beside >> 8;
    let straight = || beside | here << 8 | here >> 8;
    let knight = || {
        let two_files = (here & NOT_H & NOT_H >> 1) << 2 | (here & NOT_A & NOT_A << 1) >> 2;
        beside << 16 | beside >> 16 | two_files << 8 | two_files >> 8
    };
    Bitboard(match role {
        Some(Role::Pawn) => forward(color, Bitboard(beside)).0,
        Some(Role::Knight) => knight(),
        Some(Role::Bishop) => diagonal(),
        Some(Role::Rook) => straight(),
        Some(Role::Queen | Role::King) => diagonal() | straight(),
        None => diagonal() | straight() | knight(),
    })
}

/// The squares that a piece on `squares` reaches in any number of moves over `free` squares. A slide is a
/// series of steps, so the [`contact_attacks`] of the result are all that the piece can ever attack.
#[inline(always)]
pub fn flood_fill(role: Option<Role>, mut squares: Bitboard, free: Bitboard) -> Bitboard {
    loop {
        let grown = squares | (contact_attacks(Color::White, role, squares) & free);
        if grown == squares {
            return squares;
        }
        squares = grown;
    }
}
