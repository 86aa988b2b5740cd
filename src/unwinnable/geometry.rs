//! Distances and files on an empty board.

use shakmaty::{Bitboard, Color, Square};

use crate::board::Move;

static DISTANCES: [[u8; 64]; 64] = {
    let mut table = [[0; 64]; 64];
    let mut pair: usize = 0;
    while pair < 64 * 64 {
        let (from, to) = (pair / 64, pair % 64);
        let (files, ranks) = ((from % 8).abs_diff(to % 8), (from / 8).abs_diff(to / 8));
        table[from][to] = (4 * (files * files + ranks * ranks)).isqrt() as u8;
        pair += 1;
    }
    table
};

static KNIGHT_DISTANCES: [[u8; 64]; 64] = {
    let mut table = [[0; 64]; 64];
    let mut from = 0;
    while from < 64 {
        let mut reached = 1u64 << from;
        while reached != u64::MAX {
            let (before, mut to) = (reached, 0);
            while to < 64 {
                if before >> to & 1 == 1 {
                    reached |= shakmaty::attacks::knight_attacks(Square::new(to as u32)).0;
                } else {
                    table[from][to] += 1;
                }
                to += 1;
            }
        }
        from += 1;
    }
    table
};

/// The Euclidean distance, in half squares.
#[inline(always)]
pub fn distance(from: Square, to: Square) -> i32 {
    DISTANCES[from as usize][to as usize].into()
}

/// How much nearer to `target` a move brings its man.
#[inline(always)]
pub fn nearer(mv: Move, target: Square) -> i32 {
    distance(mv.from(), target) - distance(mv.to(), target)
}

#[inline(always)]
pub fn edge_distance(square: Square) -> i32 {
    let (file, rank) = (square.file() as i32, square.rank() as i32);
    file.min(7 - file).min(rank.min(7 - rank))
}

#[inline(always)]
pub fn knight_distance(from: Square, to: Square) -> i32 {
    KNIGHT_DISTANCES[from as usize][to as usize].into()
}

/// The squares in front of a pawn.
#[inline(always)]
pub fn ahead(color: Color, pawn: Square) -> Bitboard {
    let above = Bitboard(!1 << pawn as u32);
    color.fold_wb(above, !above.with(pawn)) & pawn.file()
}

/// The first of `men` that a pawn would run into.
#[inline(always)]
pub fn first_ahead(color: Color, pawn: Square, men: Bitboard) -> Option<Square> {
    let in_the_way = ahead(color, pawn) & men;
    color.fold_wb(in_the_way.first(), in_the_way.last())
}
