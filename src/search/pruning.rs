//! Deciding what not to search, and what to search less or more deeply.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::LazyLock;

use super::history::Landing;
use super::node::{Node, Query, Step};
use super::tunables::*;
use super::worker::Worker;
use crate::board::Move;
use crate::cpu::Cpu;
use crate::score::{Bound, Score};

/// A move about to be searched.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub mv: Move,
    /// Its place in the order, from 1.
    pub number: i32,
    pub history: i32,
    pub is_safe_check: bool,
}

pub enum Verdict {
    Search,
    Skip,
    /// Later quiet moves would fare no better.
    SkipQuiets,
}

impl Candidate {
    /// The part of the reduction that is known before the move is played.
    #[inline(always)]
    fn base_reduction(&self, depth: i32) -> i32 {
        static BY_DEPTH_AND_NUMBER: LazyLock<[[i16; 64]; 64]> = LazyLock::new(|| {
            let log = |count: usize| (count.max(1) as f64).ln();
            let plies = |depth, number| REDUCTION_BASE + log(depth) * log(number) / REDUCTION_LOG_DIVISOR;
            std::array::from_fn(|depth| {
                std::array::from_fn(|number| (plies(depth, number) * f64::from(PLY)) as i16)
            })
        });
        i32::from(BY_DEPTH_AND_NUMBER[depth.clamp(0, 63) as usize][self.number.clamp(0, 63) as usize])
            - self.history / reduction_history_divisor()
    }

    /// How many plies less to search this move at first.
    #[inline(always)]
    pub fn reduction<const PV: bool>(&self, node: &Node, gives_check: bool) -> i32 {
        let term = |applies: bool, amount: i32| i32::from(applies) * amount;
        (self.base_reduction(node.query.depth)
            + term(self.mv.is_noisy(), reduction_noisy())
            + term(PV, reduction_pv())
            + term(node.recalled.was_pv, reduction_was_pv())
            + term(node.query.is_cut_node, reduction_cut_node())
            + term(!node.is_improving, reduction_not_improving())
            + term(gives_check, reduction_check())
            + term(node.recalled.best_move.is_noisy() && !self.mv.is_noisy(), reduction_noisy_table_move()))
            / PLY
    }

    /// Whether the move is worth a search. Another move must already have escaped being mated.
    #[inline(always)]
    pub fn verdict(&self, node: &Node, alpha: Score) -> Verdict {
        let depth = node.query.depth;
        let affordable_loss = if self.mv.is_noisy() {
            noisy_exchange_per_ply() * depth
        } else if self.is_safe_check {
            return Verdict::Search;
        } else {
            let reduced_depth = (depth - self.base_reduction(depth) / PLY).max(0);
            let is_late = self.number > (late_move_base() + depth * depth) >> u32::from(!node.is_improving);
            let is_futile = reduced_depth <= futility_max_depth()
                && !alpha.is_win()
                && node
                    .eval
                    .is_some_and(|eval| eval + futility_base() + futility_per_ply() * reduced_depth <= alpha);
            let keeps_failing =
                depth <= history_pruning_max_depth() && self.history < history_pruning_per_ply() * depth;
            if is_late || is_futile || keeps_failing {
                return Verdict::SkipQuiets;
            }
            quiet_exchange_per_ply_squared() * reduced_depth * reduced_depth
        };
        if node.position.exchange_reaches(self.mv, affordable_loss) { Verdict::Search } else { Verdict::Skip }
    }
}

impl<C: Cpu> Worker<'_, C> {
    /// Gives up on a node whose evaluation is far outside the window. Never returns a mate that it
    /// has not searched.
    #[inline(always)]
    pub fn prune_node(&mut self, node: &Node) -> Step {
        let Query { alpha, beta, depth, ply, .. } = node.query;
        let Some(eval) = node.eval.filter(|_| !beta.is_mate() && !alpha.is_mate()) else {
            return Continue(());
        };
        let guess = node.recalled.refine(eval);

        let margin = (reverse_futility_per_ply() * (depth - i32::from(node.is_improving)))
            .max(reverse_futility_min_margin());
        if depth <= reverse_futility_max_depth() && !node.recalled.was_pv && guess - margin >= beta {
            return Break(beta + (guess - beta) / 2);
        }
        // Quiescence sees no quiet mate, which is all that can improve on a won game.
        let is_open = alpha < Score::estimate(razoring_max_alpha());
        if depth <= razoring_max_depth() && is_open && guess + razoring_per_ply() * depth < alpha {
            let score = self.quiesce::<false>(node.position, alpha, beta, ply);
            if score <= alpha {
                return Break(score);
            }
        }
        if guess >= beta && depth >= null_move_min_depth() {
            self.try_null_move(node, guess)
        } else {
            Continue(())
        }
    }

    /// If passing still holds beta, a real move almost surely does.
    #[inline(always)]
    fn try_null_move(&mut self, node: &Node, guess: Score) -> Step {
        let Query { beta, depth, ply, is_cut_node, .. } = node.query;
        let follows_pass = self.frames[ply - 1].landing == Landing::NONE;
        if follows_pass || ply < self.first_null_move_ply || !node.position.mover_has_pieces() {
            return Continue(());
        }
        let surplus = ((guess - beta) / null_move_eval_divisor()).min(null_move_max_eval_plies());
        let reduced = depth - null_move_reduction_plies() - depth / null_move_depth_divisor() - surplus;

        // No repetition reaches back across a pass, so the list of keys needs no entry for it.
        self.frames[ply].landing = Landing::NONE;
        let passed = node.position.pass();
        self.table.prefetch(passed.key());
        let score = -self.search::<false>(&passed, node.query.scout(beta - 1, reduced, !is_cut_node));
        if score < beta {
            return Continue(());
        }
        if depth >= null_move_verification_depth() && self.first_null_move_ply == 0 {
            self.first_null_move_ply = ply + 1 + 3 * reduced.max(0) as usize / 4;
            let verified = self
                .search::<false>(node.position, Query { depth: reduced, is_cut_node: false, ..node.query });
            self.first_null_move_ply = 0;
            if verified < beta {
                return Continue(());
            }
        }
        Break(if score.is_mate() { beta } else { score })
    }

    /// How many plies to add for the table's move: some if no other move comes close to it, and
    /// fewer than none if others do. If another move holds beta too, the node is settled.
    #[inline(always)]
    pub fn singular_extension<const PV: bool>(&mut self, node: &Node) -> ControlFlow<Score, i32> {
        let Query { beta, depth, ply, is_cut_node, .. } = node.query;
        let Some((expected, Bound::Lower | Bound::Exact)) = node.recalled.result else { return Continue(0) };
        if depth < singular_min_depth()
            || node.recalled.depth < depth - singular_entry_slack()
            || expected.is_mate()
            || !node.query.excluded.is_null()
            || !(1..2 * self.root_depth).contains(&(ply as i32))
        {
            return Continue(0);
        }
        let bar = expected - singular_margin_per_ply() * depth;
        let others = Query {
            alpha: bar - 1,
            beta: bar,
            depth: (depth - 1) / 2,
            excluded: node.recalled.best_move,
            ..node.query
        };
        let second_best = self.search::<false>(node.position, others);
        if second_best < bar {
            Continue(1 + i32::from(!PV && second_best < bar - double_extension_margin()))
        } else if !PV && second_best >= beta && !second_best.is_mate() {
            Break(second_best)
        } else if expected >= beta || is_cut_node {
            Continue(-2)
        } else {
            Continue(0)
        }
    }
}
