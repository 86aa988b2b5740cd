//! What the policy knows about a position with the attacker to move, and about the play that led to it.
//! Nothing here needs to be exact.

use arrayvec::ArrayVec;
use shakmaty::attacks::king_attacks;
use shakmaty::{Bitboard, Role, Square};

use super::in_one::mating_move;
use super::mobility::{Mobility, change_step, mobility_step, offsets};
use super::outcome::Effort;
use crate::board::{Move, Position, role_index, worth};

/// How many values each feature takes, in the order of [`Situation::inputs`].
const SIZES: [usize; FEATURES] = [10, 12, 25, 24, 24, 18, 25, 25, 36, 30, 30, 24, 25, 24, 16, 40];
const FEATURES: usize = 16;
const OFFSETS: [usize; FEATURES] = offsets(SIZES);
/// After the features comes an input for each man: by side, role and place, and then pawns by rank.
const MEN: usize = OFFSETS[FEATURES - 1] + SIZES[FEATURES - 1];
const PAWN_RANKS: usize = MEN + 12 * PLACES;
pub const SITUATION_INPUTS: usize = PAWN_RANKS + 2 * 8;
pub const PLACES: usize = 20;

/// The most turns back that a position is compared with.
const MAX_LOOKBACK: usize = 12;

pub type SituationInputs = ArrayVec<u16, { FEATURES + 2 * 64 }>;

/// Where `square` lies from `king`, whatever the direction: by the longer and the shorter side of the offset.
#[inline(always)]
pub fn place(square: Square, king: Square) -> usize {
    let (square, king) = (square as usize, king as usize);
    let (files, ranks) = ((square % 8).abs_diff(king % 8).min(5), (square / 8).abs_diff(king / 8).min(5));
    let (long, short) = (files.max(ranks), files.min(ranks));
    (long * (long + 1) / 2 + short).saturating_sub(1)
}

/// An earlier turn of the attacker on the way to a position.
#[derive(Clone, Copy)]
pub struct PathStep {
    pub attackers: Bitboard,
    pub defenders: Bitboard,
    pub material: [usize; 2],
    pub defender: Mobility,
    pub effort: Effort,
    /// As [`Policy::value`](super::policy::Policy::value) gives it.
    pub value: f32,
    pub mv: Move,
    /// As [`Description::pressure`](super::features::Description::pressure) gives it.
    pub pressure: u8,
}

pub struct Situation<'a> {
    pub position: &'a Position,
    /// The attacker's moves that remain.
    pub moves: u8,
    pub path: &'a [PathStep],
    /// The defender's mobility if it were to move now.
    pub defender: Mobility,
    pub attacker: Mobility,
    /// What the defender attacks.
    pub threats: Bitboard,
    /// What the attacker attacks.
    guarded: Bitboard,
    must_parry_mate: bool,
}

impl<'a> Situation<'a> {
    #[inline(always)]
    pub fn new(position: &'a Position, moves: u8, path: &'a [PathStep]) -> Situation<'a> {
        let (threats, guarded) = (position.threats(), position.attacked_by(position.turn()));
        let (mut defender, mut must_parry_mate) = (Mobility::default(), false);
        if !position.in_check() {
            let passed = position.pass();
            defender = Mobility::of(&passed, guarded);
            must_parry_mate = defender.checks > 0 && mating_move(&passed).is_some();
        }
        let attacker = Mobility::of(position, threats);
        Situation { position, moves, path, defender, attacker, threats, guarded, must_parry_mate }
    }

    /// This turn as a step of the path, with its move still to be filled in.
    #[inline(always)]
    pub fn step(&self, effort: Effort, value: f32) -> PathStep {
        PathStep {
            attackers: self.position.us(),
            defenders: self.position.them(),
            material: self.material(),
            defender: self.defender,
            effort,
            value,
            mv: Move::NULL,
            pressure: 0,
        }
    }

    /// The latest steps of the path.
    #[inline(always)]
    pub fn recent(&self) -> &[PathStep] {
        &self.path[self.path.len().saturating_sub(MAX_LOOKBACK)..]
    }

    /// The attacker's and the defender's, in pawns.
    #[inline(always)]
    fn material(&self) -> [usize; 2] {
        let (position, mut totals) = (self.position, [0; 2]);
        for role in [Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
            totals[0] += worth(role) as usize * (position.by_role(role) & position.us()).count();
            totals[1] += worth(role) as usize * (position.by_role(role) & position.them()).count();
        }
        totals
    }

    /// The square that the defender's last move left, and the one that it reached.
    #[inline(always)]
    pub fn last_defence(&self) -> [Bitboard; 2] {
        let now = self.position.them();
        self.path.last().map_or([Bitboard::EMPTY; 2], |last| {
            [(last.defenders & !now).without(last.mv.to()), now & !last.defenders]
        })
    }

    #[inline(always)]
    pub fn inputs(&self) -> SituationInputs {
        let Situation { position, defender, attacker, .. } = *self;
        let (color, king) = (position.turn(), position.king(!position.turn()));
        let here = self.step(Effort(0), 0.0);
        let (root, last) = (self.path.first().unwrap_or(&here), self.path.last().unwrap_or(&here));
        let [own, other] = here.material;
        let zone = king_attacks(king);
        let open = zone & !position.them();
        let flights = (open & !self.guarded).count().min(4);
        let danger = if position.in_check() { 2 } else { usize::from(self.must_parry_mate) };
        let length = length_step(self.moves);

        let arrived = self.last_defence()[1].first().and_then(|square| position.role_at(square));
        let has_captured = position.us().count() < last.attackers.count();
        // A manoeuvre that comes back with one small change has usually won a tempo or a weakness.
        let (mut own_change, mut other_change) = (9, 9);
        for earlier in self.recent().iter().rev().skip(1) {
            let change =
                ((earlier.attackers ^ position.us()).count(), (earlier.defenders ^ position.them()).count());
            if change.0 + change.1 < own_change + other_change {
                (own_change, other_change) = change;
            }
        }
        let checks_in_a_row = self.recent().iter().rev().take_while(|step| step.pressure >= 24).count();

        let values = [
            length,
            mobility_step(defender.moves),
            flights * 5 + (open & self.guarded).count().min(4),
            (danger * 4 + defender.checks.min(3)) * 2 + usize::from(zone.count() < 8),
            attacker.checks.min(7) * 3 + flights.min(2),
            mobility_step(attacker.moves) / 2 * 3 + danger,
            change_step(root.material[0], own, 3) * 5 + change_step(root.material[1], other, 3),
            change_step(root.defender.moves, defender.moves, 4) * 5
                + change_step(last.defender.moves, defender.moves, 3),
            usize::from(last.pressure),
            mobility_step(own) / 2 * 5 + mobility_step(other).min(9) / 2,
            (defender.moves - defender.flights - defender.pawn_moves).min(5) * 5 + defender.pawn_moves.min(4),
            arrived.map_or(0, role_index) * 4
                + 2 * usize::from(has_captured)
                + usize::from(last.mv.is_capture()),
            own_change.min(4) * 5 + other_change.min(4),
            self.path.len().min(5) * 4 + checks_in_a_row.min(3),
            root.defender.flights.min(3) * 4 + flights.min(3),
            length * 4 + flights.min(3),
        ];
        debug_assert!(values.iter().zip(SIZES).all(|(&value, size)| value < size));
        let mut inputs = SituationInputs::new();
        for index in 0..FEATURES {
            inputs.push((OFFSETS[index] + values[index]) as u16);
        }
        for (side, men) in [position.us(), position.them().without(king)].into_iter().enumerate() {
            for square in men {
                inputs.push(
                    (MEN + (6 * side + position.role_index_at(square)) * PLACES + place(square, king)) as u16,
                );
            }
            let owner = color ^ (side == 1);
            for square in men & position.by_role(Role::Pawn) {
                inputs.push((PAWN_RANKS + 8 * side + owner.relative_rank(square.rank()) as usize) as u16);
            }
        }
        inputs
    }
}

#[inline(always)]
fn length_step(moves: u8) -> usize {
    match moves {
        ..=7 => usize::from(moves.saturating_sub(3)),
        8..=9 => 5,
        10..=12 => 6,
        13..=16 => 7,
        17..=24 => 8,
        _ => 9,
    }
}
