//! Trying only the attacker's likely moves.
//!
//! Each move costs the negative logarithm of the probability that the policy gives it, and a line
//! is followed while its costs fit the effort. So the tree grows by a steady factor with the effort,
//! deep where the play is forcing and shallow where it is not (Levin tree search).

use super::defences::Ranked;
use super::outcome::{Effort, Outcome};
use super::prover::Prover;
use super::queue::MoveQueue;
use crate::board::{Move, MoveList, Position};
use crate::cpu::Cpu;
use crate::limits::Interrupted;

/// What it costs to try the move that last worked, before the policy is asked.
const REPEAT_COST: u8 = 8;
/// Searches with less effort than this are too small to share among threads.
const SHARED_EFFORT: Effort = Effort(24);

impl<C: Cpu> Prover<'_, C> {
    /// Chooses from `allowed`, or from all legal moves.
    #[inline(always)]
    pub fn try_likely_moves(
        &mut self,
        position: &Position,
        allowed: Option<&[Move]>,
        moves: u8,
        effort: Effort,
    ) -> Result<(Outcome, Move), Interrupted> {
        // Most defences do not stop the threat, so the answer to the last one is likely to do.
        let repeated = self.history.last_attack[usize::from(moves)];
        if allowed.is_none()
            && !repeated.is_null()
            && position.is_legal(repeated)
            && effort >= Effort(REPEAT_COST)
            && let Outcome::Proved(length) =
                self.defend(&position.play(repeated), moves - 1, effort.minus(REPEAT_COST))?
        {
            return Ok((Outcome::Proved(length + 1), repeated));
        }

        let mut queue = MoveQueue::<Ranked>::new();
        let legal: MoveList =
            allowed.map_or_else(|| position.legal_moves(), |allowed| allowed.iter().copied().collect());
        self.meter.count(legal.len() as u64)?;
        self.cpu.run(
            #[inline(always)]
            || self.policy.rank(position, moves, &legal, &self.history.successes, queue.moves()),
        );
        let affordable = queue.moves().partition_point(|ranked| ranked.cost() <= i32::from(effort.0));
        let mut needed =
            queue.moves().get(affordable).map(|next| Effort(next.cost().min(u8::MAX.into()) as u8));
        queue.moves().truncate(affordable);

        while let Some((ranked, _claim)) = queue.next(self.busy, position, effort >= SHARED_EFFORT) {
            let (mv, cost): (Move, _) = (ranked.into(), ranked.cost() as u8);
            match self.defend(&position.play(mv), moves - 1, effort.minus(cost))? {
                Outcome::Proved(length) => return Ok((Outcome::Proved(length + 1), mv)),
                Outcome::Refuted => {}
                Outcome::Open(more) => needed = Some(needed.unwrap_or(Effort::FULL).min(more.plus(cost))),
            }
        }
        Ok((needed.map_or(Outcome::Refuted, Outcome::Open), Move::NULL))
    }
}
