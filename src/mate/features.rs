//! What the policy knows about an attacking move. Nothing here needs to be exact.

use shakmaty::attacks::{king_attacks, knight_attacks};
use shakmaty::{Bitboard, Rank, Role};

use super::in_one::mating_move;
use crate::board::sliders::{attacks, bishop_attacks, rook_attacks};
use crate::board::{Move, Position, role_index};

/// How many values each feature takes, in the order of [`MoveFeatures::describe`].
const SIZES: [usize; FEATURES] = [36, 36, 16, 18, 18, 36, 36, 42, 14, 12, 24, 25, 18, 36, 36, 16];
pub const FEATURES: usize = 16;
pub const INPUTS: usize = OFFSETS[FEATURES - 1] + SIZES[FEATURES - 1];

const OFFSETS: [usize; FEATURES] = {
    let (mut offsets, mut index) = ([0; FEATURES], 1);
    while index < FEATURES {
        offsets[index] = offsets[index - 1] + SIZES[index - 1];
        index += 1;
    }
    offsets
};

pub struct Description {
    /// One input for each feature.
    pub inputs: [u16; FEATURES],
    /// A first guess at the move's log-odds, which the policy's network corrects.
    pub prior: f32,
}

/// Rough counts of what the side to move could do. Pinned pieces are left out.
#[derive(Clone, Copy, Default)]
struct Mobility {
    moves: usize,
    flights: usize,
    checks: usize,
    /// Attacked by men other than the king.
    attacked: Bitboard,
}

impl Mobility {
    #[inline(always)]
    fn of(position: &Position, threats: Bitboard) -> Mobility {
        let (color, us, occupied) = (position.turn(), position.us(), position.occupied());
        let checking = position.checking_squares();
        let pawn_attacks = position.pawn_threats(color);
        let pawn_steps = position.by_piece(color.pawn()).shift(color.fold_wb(8, -8)) & !occupied;
        let flights = (king_attacks(position.king(color)) & !us & !threats).count();
        let mut reach = Mobility { moves: flights, flights, checks: 0, attacked: pawn_attacks };
        let mut add = |role, targets: Bitboard| {
            reach.moves += (targets & !us).count();
            reach.checks += (targets & !us & checking[role_index(role)]).count();
            targets
        };
        add(Role::Pawn, pawn_steps | (pawn_attacks & position.them()));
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

/// Describes the moves of one position, and holds what is the same for all of them.
pub struct MoveFeatures<'a> {
    position: &'a Position,
    length: usize,
    /// The defender's mobility if it were to move now.
    defender: Mobility,
    attacker_checks: usize,
    threats: Bitboard,
}

/// Sorts a number of moves into twelve buckets, which are finer among small numbers.
#[inline(always)]
fn mobility_step(moves: usize) -> usize {
    const STEPS: [u8; 32] = [
        0, 1, 2, 3, 4, 5, 5, 6, 6, 6, 7, 7, 7, 7, 8, 8, 8, 8, 8, 9, 9, 9, 9, 9, 9, 10, 10, 10, 10, 10, 10, 11,
    ];
    STEPS[moves.min(31)].into()
}

#[inline(always)]
fn change_step(before: usize, after: usize, per_step: i32) -> usize {
    let change = after as i32 - before as i32;
    (2 + change.signum() * (1 + i32::from(change.abs() > per_step))) as usize
}

impl<'a> MoveFeatures<'a> {
    #[inline(always)]
    pub fn new(position: &'a Position, moves: u8) -> MoveFeatures<'a> {
        let threats = position.threats();
        let defender = if position.in_check() {
            Mobility::default()
        } else {
            let passed = position.pass();
            Mobility::of(&passed, passed.threats())
        };
        let length = match moves {
            ..=5 => usize::from(moves.saturating_sub(3)),
            6..=7 => 3,
            8..=11 => 4,
            _ => 5,
        };
        MoveFeatures {
            position,
            length,
            defender,
            attacker_checks: Mobility::of(position, threats).checks,
            threats,
        }
    }

    #[inline(always)]
    pub fn describe(&self, mv: Move) -> Description {
        let (position, before) = (self.position, self.defender);
        let (color, from, to) = (position.turn(), mv.from(), mv.to());
        let (piece, king) = (position.mover(mv), position.king(!color));
        let mut child = position.clone();
        child.make(mv);
        let guarded = child.threats();
        let mut after = Mobility::of(&child, guarded);

        // The kind is 0 for a quiet move, 1 for one that threatens mate and 2 for a check.
        let (mut kind, mut next_checks) = (2, 0);
        if child.in_check() {
            let replies = child.legal_moves();
            after.moves = replies.len();
            after.flights = replies.iter().filter(|reply| reply.from() == king).count();
        } else {
            let again = child.pass();
            next_checks = Mobility::of(&again, after.attacked).checks;
            kind = usize::from(next_checks > 0 && mating_move(&again).is_some());
        }

        let role = role_index(piece.role);
        let is_exposed = after.attacked.contains(to) || (king_attacks(king) & !guarded).contains(to);
        let safety = usize::from(is_exposed) + usize::from(is_exposed && !position.see_at_least(mv, 0));
        let distance = |square: shakmaty::Square| square.distance(king).clamp(1, 6) as usize - 1;
        let zone = king_attacks(king);
        let pressure =
            |square, piece, board: &Position| (attacks(square, piece, board.occupied()) & zone).count();
        let (landed, victim) = (mv.promotion().map_or(piece, |role| role.of(color)), position.victim(mv));
        let advance = match mv.promotion() {
            Some(role) => 6 + role_index(role),
            None if piece.role == Role::Pawn => {
                color.fold_wb(to.rank(), to.rank().flip_vertical()) as usize - Rank::Second as usize
            }
            None => 11 + usize::from(mv.castling_side().is_some()),
        };
        let material = (position.us() & !position.by_role(Role::Pawn)).count().clamp(1, 4) - 1;

        let values = [
            kind * 12 + mobility_step(after.moves),
            mobility_step(before.moves) / 2 * 6
                + if position.in_check() { 5 } else { change_step(before.moves, after.moves, 2) },
            before.flights.min(3) * 4 + after.flights.min(3),
            role * 3 + safety,
            kind * 6 + victim.map_or(5, role_index),
            role * 6 + distance(to),
            distance(from) * 6 + distance(to),
            role * 7
                + (3 + pressure(to, landed, &child)).saturating_sub(pressure(from, piece, position)).min(6),
            advance,
            role * 2 + usize::from(self.threats.contains(from)),
            (kind * 4 + after.checks.min(3)) * 2 + usize::from(before.checks > 0),
            next_checks.min(4) * 5 + change_step(self.attacker_checks, next_checks, 1),
            kind * 6 + self.length,
            role * 6 + self.length,
            (kind * 4 + material) * 3
                + (after.attacked & child.them() & !child.by_role(Role::Pawn)).count().min(2),
            (zone & guarded).count().min(7) * 2 + usize::from(zone.count() < 8),
        ];
        debug_assert!(values.iter().zip(SIZES).all(|(&value, size)| value < size));
        let forcing =
            [0.0, 1.5, 0.5][kind] - 0.25 * mobility_step(after.moves) as f32 - 0.6 * after.flights as f32;
        let prior = if after.moves == 0 && kind < 2 { forcing - 4.0 } else { forcing };
        Description { inputs: std::array::from_fn(|index| (OFFSETS[index] + values[index]) as u16), prior }
    }
}
