//! How free a side is to move, as the policy counts it.

use shakmaty::attacks::{king_attacks, knight_attacks};
use shakmaty::{Bitboard, Role};

use crate::board::sliders::{bishop_attacks, rook_attacks};
use crate::board::{Position, role_index};

/// Rough counts of what the side to move could do. Pinned pieces are left out.
#[derive(Clone, Copy, Default)]
pub struct Mobility {
    pub moves: usize,
    pub pawn_moves: usize,
    pub flights: usize,
    pub checks: usize,
    /// Attacked by men other than the king.
    pub attacked: Bitboard,
}

impl Mobility {
    #[inline(always)]
    pub fn of(position: &Position, threats: Bitboard) -> Mobility {
        let (color, us, occupied) = (position.turn(), position.us(), position.occupied());
        let checking = position.checking_squares();
        let pawn_attacks = position.pawn_threats(color);
        let pawn_steps = position.by_piece(color.pawn()).shift(color.fold_wb(8, -8)) & !occupied;
        let flights = (king_attacks(position.king(color)) & !us & !threats).count();
        let pawn_targets = pawn_steps | (pawn_attacks & position.them());
        let mut reach = Mobility {
            moves: flights,
            pawn_moves: pawn_targets.count(),
            flights,
            checks: 0,
            attacked: pawn_attacks,
        };
        let mut add = |role, targets: Bitboard| {
            reach.moves += (targets & !us).count();
            reach.checks += (targets & !us & checking[role_index(role)]).count();
            targets
        };
        add(Role::Pawn, pawn_targets);
        add(Role::Queen, pawn_steps & Bitboard::BACKRANKS);
        let (free, mut attacked) = (us & !position.pinned(), pawn_attacks);
        for from in free & position.by_role(Role::Knight) {
            attacked |= add(Role::Knight, knight_attacks(from));
        }
        for from in free & position.diagonal_sliders() {
            attacked |= add(position.role_at(from).unwrap_or(Role::Bishop), bishop_attacks(from, occupied));
        }
        for from in free & position.straight_sliders() {
            attacked |= add(position.role_at(from).unwrap_or(Role::Rook), rook_attacks(from, occupied));
        }
        Mobility { attacked, ..reach }
    }
}

/// Sorts a number of moves into twelve buckets, which are finer among small numbers.
#[inline(always)]
pub fn mobility_step(moves: usize) -> usize {
    const STEPS: [u8; 32] = [
        0, 1, 2, 3, 4, 5, 5, 6, 6, 6, 7, 7, 7, 7, 8, 8, 8, 8, 8, 9, 9, 9, 9, 9, 9, 10, 10, 10, 10, 10, 10, 11,
    ];
    STEPS[moves.min(31)].into()
}

/// Sorts a change into five buckets: none in the middle, and at the ends more than `per_step`.
#[inline(always)]
pub fn change_step(before: usize, after: usize, per_step: i32) -> usize {
    let change = after as i32 - before as i32;
    (2 + change.signum() * (1 + i32::from(change.abs() > per_step))) as usize
}

/// The first input of each feature, given how many values each takes.
pub const fn offsets<const N: usize>(sizes: [usize; N]) -> [usize; N] {
    let (mut offsets, mut index) = ([0; N], 1);
    while index < N {
        offsets[index] = offsets[index - 1] + sizes[index - 1];
        index += 1;
    }
    offsets
}
