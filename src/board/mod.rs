//! Positions, moves and games.
//!
//! shakmaty is the authority on the rules: it validates what comes in, and the tests hold
//! everything here to it. The searches run on [`Position`], which caches checks and pins and
//! keeps its keys incrementally.

mod attack_map;
mod convert;
mod exchange;
mod game;
mod generate;
mod keys;
mod legality;
mod men;
mod moves;
mod perft;
mod polyglot;
mod position;
#[cfg(test)]
pub mod samples;
pub mod shifts;
pub mod sliders;
#[cfg(test)]
mod tests;

pub use attack_map::AttackMap;
pub use exchange::{exchange_value, worth};
pub use game::{Ending, Game};
pub use generate::MoveKinds;
pub use keys::{STRUCTURE_KEYS, mix};
pub use men::Men;
pub use moves::{MAX_MOVES, Move, MoveList};
pub use perft::{MAX_PERFT_DEPTH, divide};
pub use position::{FIFTY_MOVE_PLIES, Position};

use shakmaty::{Piece, Role, Square};

/// Numbers the roles from 0 (pawn) to 5 (king).
#[inline]
pub const fn role_index(role: Role) -> usize {
    role as usize - 1
}

/// shakmaty's `Square::distance` is a call into another crate, which is too slow for the searches.
#[inline(always)]
pub fn king_steps(from: Square, to: Square) -> usize {
    let (from, to) = (from as usize, to as usize);
    (from % 8).abs_diff(to % 8).max((from / 8).abs_diff(to / 8))
}

/// Numbers the twelve kinds of piece.
#[inline]
pub const fn piece_index(piece: Piece) -> usize {
    piece.color as usize * 6 + role_index(piece.role)
}
