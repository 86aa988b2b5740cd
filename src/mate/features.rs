//! What the policy knows about an attacking move. Nothing here needs to be exact.

use shakmaty::attacks::king_attacks;
use shakmaty::{Rank, Role};

use super::history::MoveHistory;
use super::in_one::mating_move;
use super::mobility::{Mobility, change_step, mobility_step, offsets};
use super::situation::{PLACES, Situation, place};
use crate::board::sliders::attacks;
use crate::board::{Move, MoveKinds, MoveList, king_steps, role_index};

/// How many values each feature takes, in the order of [`MoveFeatures::describe`]. Policies of format 1 have
/// the first sixteen.
const SIZES: [usize; FEATURES] =
    [36, 36, 16, 18, 18, 36, 36, 42, 14, 12, 24, 25, 18, 36, 36, 16, 24, 32, 24, 36, 25, 32, 6 * PLACES, 30];
const FEATURES: usize = 24;
const OFFSETS: [usize; FEATURES] = offsets(SIZES);
pub const MOVE_INPUTS: usize = OFFSETS[FEATURES - 1] + SIZES[FEATURES - 1];

pub struct Description {
    /// One input for each feature.
    pub inputs: [u16; FEATURES],
    /// A first guess at the move's log-odds, which the policy's network corrects.
    pub prior: f32,
}

impl Description {
    /// Twelve times the kind of move (quiet, a threat of mate, or a check), plus a step for the replies left.
    #[inline(always)]
    pub fn pressure(&self) -> u8 {
        self.inputs[0] as u8
    }
}

/// Describes the moves of one position.
pub struct MoveFeatures<'a> {
    pub situation: &'a Situation<'a>,
    pub history: &'a MoveHistory,
}

impl MoveFeatures<'_> {
    #[inline(always)]
    pub fn describe(&self, mv: Move) -> Description {
        let (situation, history) = (self.situation, self.history);
        let (position, before, moves) =
            (situation.position, situation.defender, usize::from(situation.moves));
        let (color, from, to) = (position.turn(), mv.from(), mv.to());
        let (piece, king) = (position.mover(mv), position.king(!color));
        let mut child = position.clone();
        child.make(mv);
        let guarded = child.threats();
        let mut after = Mobility::of(&child, guarded);

        // The kind is 0 for a quiet move, 1 for one that threatens mate and 2 for a check.
        let (mut kind, mut next_checks, mut captures) = (2, 0, 0);
        if child.in_check() {
            let mut replies = MoveList::new();
            child.generate(MoveKinds::Noisy, &mut replies);
            captures = replies.len();
            child.generate(MoveKinds::Quiet, &mut replies);
            (after.moves, after.flights) = (replies.len(), 0);
            for reply in &replies {
                after.flights += usize::from(reply.from() == king);
            }
        } else {
            let mut again = child.clone();
            again.make_pass();
            next_checks = Mobility::of(&again, after.attacked).checks;
            kind = usize::from(next_checks > 0 && mating_move(&again).is_some());
        }

        let role = role_index(piece.role);
        let is_exposed = after.attacked.contains(to) || (king_attacks(king) & !guarded).contains(to);
        let safety = usize::from(is_exposed) + usize::from(is_exposed && !position.see_at_least(mv, 0));
        let (start, end) = (king_steps(from, king).clamp(1, 6) - 1, king_steps(to, king).clamp(1, 6) - 1);
        let zone = king_attacks(king);
        let (landed, victim) = (mv.promotion().map_or(piece, |role| role.of(color)), position.victim(mv));
        let advance = match mv.promotion() {
            Some(role) => 6 + role_index(role),
            None if piece.role == Role::Pawn => {
                color.fold_wb(to.rank(), to.rank().flip_vertical()) as usize - Rank::Second as usize
            }
            None => 11 + usize::from(mv.castling_side().is_some()),
        };
        let material = (position.us() & !position.by_role(Role::Pawn)).count().clamp(1, 4) - 1;
        let length = match moves {
            ..=5 => moves.saturating_sub(3),
            6..=7 => 3,
            8..=11 => 4,
            _ => 5,
        };

        // Long mates repeat their manoeuvres, so it counts whether the move and its result have occurred before.
        let last = situation.path.last().map_or(Move::NULL, |step| step.mv);
        let (mut recurrence, mut returns, mut other_change, mut next) = (0, false, 4, Move::NULL);
        for earlier in situation.recent().iter().rev() {
            if earlier.mv == last && next == mv {
                recurrence = 2;
            } else if earlier.mv == mv {
                recurrence = recurrence.max(1);
            }
            next = earlier.mv;
            returns |= earlier.mv.from() == to;
            if earlier.attackers == child.them() {
                other_change = other_change.min((earlier.defenders ^ child.us()).count().min(3));
            }
        }
        let continues =
            if last.is_null() || last.to() != from { 0 } else { 1 + usize::from(last.from() == to) };
        let [vacated, arrived] = situation.last_defence();
        let aims_at = attacks(to, landed, child.occupied());
        let answer = if arrived.contains(to) {
            3
        } else if vacated.contains(to) {
            2
        } else {
            usize::from(aims_at.intersects(arrived))
        };
        let successes =
            (u16::BITS - history.successes[mv.squares()].leading_zeros()).div_ceil(2).min(7) as usize;
        let longest = usize::from(history.longest[mv.squares()]);
        let reach = if longest == 0 { 0 } else { change_step(moves, longest + 1, 2).min(3) + 1 };

        let values = [
            kind * 12 + mobility_step(after.moves),
            mobility_step(before.moves) / 2 * 6
                + if position.in_check() { 5 } else { change_step(before.moves, after.moves, 2) },
            before.flights.min(3) * 4 + after.flights.min(3),
            role * 3 + safety,
            kind * 6 + victim.map_or(5, role_index),
            role * 6 + end,
            start * 6 + end,
            role * 7
                + (3 + (aims_at & zone).count())
                    .saturating_sub((attacks(from, piece, position.occupied()) & zone).count())
                    .min(6),
            advance,
            role * 2 + usize::from(situation.threats.contains(from)),
            (kind * 4 + after.checks.min(3)) * 2 + usize::from(before.checks > 0),
            next_checks.min(4) * 5 + change_step(situation.attacker.checks, next_checks, 1),
            kind * 6 + length,
            role * 6 + length,
            (kind * 4 + material) * 3
                + (after.attacked & child.them() & !child.by_role(Role::Pawn)).count().min(2),
            (zone & guarded).count().min(7) * 2 + usize::from(zone.count() < 8),
            successes * 3 + kind,
            longest.saturating_sub(2).min(7) * 4
                + 2 * usize::from(history.follow_ups[last.squares()] == mv)
                + usize::from(history.last_attack[moves] == mv),
            (recurrence * 4 + answer) * 2 + usize::from(returns),
            (continues * 3 + kind) * 4 + situation.path.len().min(3),
            other_change * 5 + reach,
            if kind == 2 {
                20 + after.flights.min(2) * 4 + captures.min(3)
            } else {
                after.pawn_moves.min(3) * 5 + (after.moves - after.flights - after.pawn_moves).min(4)
            },
            role * PLACES + place(to, king),
            ((aims_at & child.us()).count().min(2) * 2 + usize::from(child.pinned().any())) * 5
                + change_step(
                    before.attacked.intersect(zone).count(),
                    after.attacked.intersect(zone).count(),
                    1,
                ),
        ];
        debug_assert!(values.iter().zip(SIZES).all(|(&value, size)| value < size));
        let forcing =
            [0.0, 1.5, 0.5][kind] - 0.25 * mobility_step(after.moves) as f32 - 0.6 * after.flights as f32;
        let prior = if after.moves == 0 && kind < 2 { forcing - 4.0 } else { forcing };
        let mut inputs = [0; FEATURES];
        for index in 0..FEATURES {
            inputs[index] = (OFFSETS[index] + values[index]) as u16;
        }
        Description { inputs, prior }
    }
}
