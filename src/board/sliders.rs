//! Sliding attacks by arithmetic ("hyperbola quintessence"). shakmaty's magic tables take 700 kB,
//! and in a search they crowd the network and the histories out of the cache.

use shakmaty::attacks::{king_attacks, knight_attacks, pawn_attacks};
use shakmaty::{Bitboard, Piece, Role, Square};

/// The lines through a square, without the square itself.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Lines {
    diagonal: u64,
    antidiagonal: u64,
    file: u64,
    rank: u64,
}

static LINES: [Lines; 64] = {
    let mut lines = [Lines { diagonal: 0, antidiagonal: 0, file: 0, rank: 0 }; 64];
    let mut pair = 0;
    while pair < 64 * 64 {
        let (from, to) = (pair / 64, pair % 64);
        let (files, ranks) = (to % 8 - from % 8, to / 8 - from / 8);
        let line = &mut lines[from as usize];
        match (files, ranks) {
            (0, 0) => {}
            (0, _) => line.file |= 1 << to,
            (_, 0) => line.rank |= 1 << to,
            _ if files == ranks => line.diagonal |= 1 << to,
            _ if files == -ranks => line.antidiagonal |= 1 << to,
            _ => {}
        }
        pair += 1;
    }
    lines
};

/// A rook's attacks along its rank, indexed by the occupancy of the six inner squares and by its file.
static RANK_ATTACKS: [[u8; 8]; 64] = {
    let mut table = [[0; 8]; 64];
    let mut index = 0;
    while index < 64 * 8 {
        let (inner, file) = (index / 8, index % 8);
        table[inner][file] =
            shakmaty::attacks::rook_attacks(Square::new(file as u32), Bitboard((inner as u64) << 1)).0 as u8;
        index += 1;
    }
    table
};

/// The attacks along one line. Subtracting the slider's bit flips the bits up to the first blocker, and doing
/// the same on the byte-swapped board gives the opposite direction.
#[inline]
fn along(line: u64, square: Square, occupied: Bitboard) -> u64 {
    let (blockers, slider) = (occupied.0 & line, 1u64 << square as u32);
    let backward = blockers.swap_bytes().wrapping_sub(slider.swap_bytes()).swap_bytes();
    (blockers.wrapping_sub(slider) ^ backward) & line
}

#[inline]
pub fn bishop_attacks(square: Square, occupied: Bitboard) -> Bitboard {
    let lines = &LINES[square as usize];
    Bitboard(along(lines.diagonal, square, occupied) | along(lines.antidiagonal, square, occupied))
}

#[inline(always)]
pub fn rook_attacks(square: Square, occupied: Bitboard) -> Bitboard {
    let rank_start = square as u32 & 56;
    let on_rank = RANK_ATTACKS[(occupied.0 >> (rank_start + 1)) as usize & 63][square.file() as usize];
    Bitboard(along(LINES[square as usize].file, square, occupied) | u64::from(on_rank) << rank_start)
}

#[inline(always)]
pub fn attacks(square: Square, piece: Piece, occupied: Bitboard) -> Bitboard {
    match piece.role {
        Role::Pawn => pawn_attacks(piece.color, square),
        Role::Knight => knight_attacks(square),
        Role::Bishop => bishop_attacks(square, occupied),
        Role::Rook => rook_attacks(square, occupied),
        Role::Queen => bishop_attacks(square, occupied) | rook_attacks(square, occupied),
        Role::King => king_attacks(square),
    }
}

/// A bishop's attacks on an empty board.
#[inline]
pub fn diagonals(square: Square) -> Bitboard {
    Bitboard(LINES[square as usize].diagonal | LINES[square as usize].antidiagonal)
}

/// A rook's attacks on an empty board.
#[inline]
pub fn straights(square: Square) -> Bitboard {
    Bitboard(LINES[square as usize].file | LINES[square as usize].rank)
}
