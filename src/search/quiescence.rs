//! Quiescence search: playing out captures at the end of a line, so that only quiet positions are evaluated.

use std::ops::ControlFlow::{self, Break, Continue};

use super::node::{blend_towards_beta, table_cutoff};
use super::picker::Picker;
use super::table_key::table_key;
use super::tunables::*;
use super::worker::Worker;
use crate::board::{Move, Position};
use crate::cpu::Cpu;
use crate::score::{Bound, Score};
use crate::table::Entry;

impl<C: Cpu> Worker<'_, C> {
    #[inline(always)]
    pub fn quiesce<const PV: bool>(
        &mut self,
        position: &Position,
        alpha: Score,
        beta: Score,
        ply: usize,
    ) -> Score {
        self.cpu.run(
            #[inline(always)]
            move || {
                let (Break(score) | Continue(score)) = self.visit_leaf::<PV>(position, alpha, beta, ply);
                score
            },
        )
    }

    #[inline(always)]
    fn visit_leaf<const PV: bool>(
        &mut self,
        position: &Position,
        mut alpha: Score,
        beta: Score,
        ply: usize,
    ) -> ControlFlow<Score, Score> {
        self.check_terminal::<PV>(position, alpha, beta, ply)?;
        let mut probe = self.probe_table::<PV>(position, ply);
        if !PV {
            table_cutoff(position, &probe, beta)?;
        }
        // Out of check the mover may stand pat. In check it counts as mated until an evasion is found.
        let eval = self.evaluate(position, &mut probe, ply);
        let mut best_score = eval.map_or(Score::mated_in(ply), |eval| probe.refine(eval));
        if eval.is_some() {
            if best_score >= beta {
                return Break(blend_towards_beta(best_score, beta, quiescence_trust()));
            }
            alpha = alpha.max(best_score);
        }

        // A quiet move is worth a look if it has been best here before.
        let has_been_best = !PV && matches!(probe.result, Some((_, Bound::Lower | Bound::Exact)));
        let tries_table_move = has_been_best || eval.is_none() || probe.best_move.is_noisy();
        let mut picker =
            Picker::tactical(position, if tries_table_move { probe.best_move } else { Move::NULL });
        let context = self.plain_context(position, ply);
        // In an ending one square of the king can make the whole difference, and the evasions are few.
        let tries_every_evasion = eval.is_none() && position.occupied().count() <= ENDING_MEN;
        let (mut best_move, mut searched) = (Move::NULL, 0);
        loop {
            let is_safe = !best_score.is_loss() && !tries_every_evasion;
            if is_safe {
                picker.skip_quiets();
            }
            let Some(mv) = picker.next(self, position, &context) else { break };
            let is_recapture = self.frames[ply - 1].piece_to.lands_on(mv.to());
            if is_safe
                && searched >= quiescence_moves()
                && !is_recapture
                && !position.checks_directly(mv, &position.checking_squares())
            {
                continue;
            }
            if is_safe && !is_promising(position, mv, eval, alpha) {
                continue;
            }
            searched += 1;
            let mut child = position.clone();
            self.make_move(&mut child, mv, ply);
            let score = -self.quiesce::<PV>(&child, -beta, -alpha, ply + 1);
            self.unmake_move();
            if self.aborted {
                return Break(Score::DRAW);
            }
            best_score = best_score.max(score);
            if score > alpha {
                (alpha, best_move) = (score, mv);
                if PV {
                    self.update_pv(ply, mv);
                }
                if score >= beta {
                    break;
                }
            }
        }

        best_score = blend_towards_beta(best_score, beta, quiescence_trust());
        let bound = if best_score >= beta { Bound::Lower } else { Bound::Upper };
        self.table.store(
            table_key(position),
            Entry { best_move, score: best_score.to_stored(ply), bound: Some(bound), ..probe.entry() },
        );
        Continue(best_score)
    }
}

/// A capture must not lose material, and must win some if the mover is well short of alpha. Far short of it, only
/// a large victim or a check will do (delta pruning).
#[inline(always)]
fn is_promising(position: &Position, mv: Move, eval: Option<Score>, alpha: Score) -> bool {
    let shortfall = eval.map_or(0, |eval| alpha - eval);
    let is_out_of_reach =
        shortfall >= quiescence_delta() + POINTS_PER_EXCHANGE_POINT * position.immediate_gain(mv);
    (!is_out_of_reach || position.checks_directly(mv, &position.checking_squares()))
        && position
            .see_at_least(mv, if shortfall >= quiescence_futility() { 1 } else { quiescence_exchange() })
}
