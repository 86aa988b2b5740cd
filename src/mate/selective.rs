//! Trying only the attacker's likely moves.
//!
//! Each move costs the negative logarithm of the probability that the policy gives it, and a line
//! is followed while its costs fit the effort. So the tree grows by a steady factor with the effort,
//! deep where the play is forcing and shallow where it is not (Levin tree search). A position must also
//! have some effort in reserve, the more the less promising it looks, as in IDA*.

use arrayvec::ArrayVec;

use super::features::MoveFeatures;
use super::outcome::{EFFORT_PER_NAT, Effort, Outcome};
use super::policy::Choice;
use super::prover::Prover;
use super::queue::MoveQueue;
use super::situation::{PathStep, Situation};
use crate::board::{Move, MoveKinds, MoveList, Position};
use crate::cpu::Cpu;
use crate::limits::Interrupted;

/// The effort that a position as promising as the root keeps in reserve, and the most that any keeps.
const ROOT_RESERVE: f32 = 30.0;
const MAX_RESERVE: f32 = 100.0;
/// The value is less reliable than the moves' costs, so it counts for less.
const VALUE_WEIGHT: f32 = 0.8;
/// The first of the lesser efforts that a position is tried with, and the step between them.
const FIRST_TRIAL: u8 = 8;
const TRIAL_STEP: u8 = 16;
/// Searches with less effort than this are too small to share among threads.
const SHARED_EFFORT: Effort = Effort(24);
/// Judging a position takes about as long as this many nodes.
const SITUATION_NODES: u64 = 2;

impl<C: Cpu> Prover<'_, C> {
    /// The effort that a position of this value must keep in reserve.
    #[inline(always)]
    fn reserve(&self, value: f32) -> u8 {
        let gain = self.path.first().map_or(0.0, |root| value - root.value);
        (ROOT_RESERVE - gain * EFFORT_PER_NAT * VALUE_WEIGHT).min(MAX_RESERVE) as u8
    }

    /// Chooses from `allowed`, or from all legal moves.
    #[inline(always)]
    pub fn try_likely_moves(
        &mut self,
        position: &Position,
        allowed: Option<&[Move]>,
        moves: u8,
        effort: Effort,
    ) -> Result<(Outcome, Move), Interrupted> {
        self.cpu.run(
            #[inline(always)]
            move || self.select(position, allowed, moves, effort),
        )
    }

    #[inline(always)]
    fn select(
        &mut self,
        position: &Position,
        allowed: Option<&[Move]>,
        moves: u8,
        effort: Effort,
    ) -> Result<(Outcome, Move), Interrupted> {
        self.meter.count(SITUATION_NODES)?;
        let situation = Situation::new(position, moves, &self.path);
        let features = MoveFeatures { situation: &situation, history: self.history };
        if let Some(observe) = self.observer {
            observe(
                &features,
                self.path.first().map_or(0, |root| i32::from(root.effort.0) - i32::from(effort.0)),
            );
        }
        let inputs = situation.inputs();
        let value = self.policy.value(&inputs);
        let (reserve, step) = (self.reserve(value), situation.step(effort, value));
        if effort < Effort(reserve) {
            return Ok((Outcome::Open(Effort(reserve)), Move::NULL));
        }
        let spare = effort.minus(reserve);

        let mut choices = ArrayVec::new();
        let mut legal = MoveList::new();
        match allowed {
            Some(allowed) => legal.extend(allowed.iter().copied()),
            None => {
                position.generate(MoveKinds::Noisy, &mut legal);
                position.generate(MoveKinds::Quiet, &mut legal);
            }
        }
        self.meter.count(legal.len() as u64)?;
        self.policy.rank(&features, &inputs, &legal, &mut choices);
        let affordable = choices.partition_point(|choice| choice.cost <= spare.0);
        let mut needed = choices.get(affordable).map(|next| Effort(reserve).plus(next.cost));
        choices.truncate(affordable);

        // A side variation gets much effort but often needs little. Trying less first finds a small proof.
        let lesser_efforts = (FIRST_TRIAL..=spare.minus(TRIAL_STEP).0).step_by(TRIAL_STEP.into());
        for trial in lesser_efforts.filter(|_| allowed.is_none()) {
            for &choice in choices.iter().take_while(|choice| choice.cost <= trial) {
                if let proved @ Outcome::Proved(_) =
                    self.try_choice(position, step, choice, moves, Effort(reserve).plus(trial))?
                {
                    return Ok((proved, choice.mv));
                }
            }
        }

        let mut queue = MoveQueue::new(&mut choices);
        while let Some((choice, _claim)) = queue.next(self.busy, position, spare >= SHARED_EFFORT) {
            match self.try_choice(position, step, choice, moves, effort)? {
                proved @ Outcome::Proved(_) => return Ok((proved, choice.mv)),
                Outcome::Refuted => {}
                Outcome::Open(more) => needed = Some(needed.unwrap_or(Effort::FULL).min(more)),
            }
        }
        Ok((needed.map_or(Outcome::Refuted, Outcome::Open), Move::NULL))
    }

    /// The outcome of one move, as it counts for the position before the move.
    #[inline(always)]
    fn try_choice(
        &mut self,
        position: &Position,
        step: PathStep,
        Choice { mv, cost, pressure }: Choice,
        moves: u8,
        effort: Effort,
    ) -> Result<Outcome, Interrupted> {
        self.path.push(PathStep { mv, pressure, ..step });
        let mut child = position.clone();
        child.make(mv);
        let outcome = self.defend(&child, moves - 1, effort.minus(cost));
        self.path.pop();
        Ok(match outcome? {
            Outcome::Proved(length) => {
                let longest = &mut self.history.longest[mv.squares()];
                *longest = (*longest).max(length + 1);
                if let Some(last) = self.path.last() {
                    self.history.follow_ups[last.mv.squares()] = mv;
                }
                Outcome::Proved(length + 1)
            }
            Outcome::Refuted => Outcome::Refuted,
            Outcome::Open(more) => Outcome::Open(more.plus(cost)),
        })
    }
}
