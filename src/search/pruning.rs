//! Deciding which nodes need no search of their moves, and which moves a deeper one.

use std::ops::ControlFlow::{self, Break, Continue};

use super::history::PieceTo;
use super::node::{EarlyExit, Node, Query, blend_towards_beta};
use super::picker::Picker;
use super::table_key::table_key;
use super::tunables::*;
use super::worker::Worker;
use crate::board::{Move, Position};
use crate::cpu::Cpu;
use crate::eval::endings::bare_king;
use crate::score::{Bound, Score};
use crate::table::Entry;

/// Whether a cheaper man attacks one of the mover's pieces.
#[inline(always)]
fn is_threatened(position: &Position) -> bool {
    position.attack_map(!position.turn()).dearer_victims(position).intersects(position.us())
}

impl<C: Cpu> Worker<'_, C> {
    /// Reverse futility pruning, razoring, null move and ProbCut. Never returns a mate that it has not
    /// searched.
    #[inline(always)]
    pub fn prune_node(&mut self, node: &Node) -> EarlyExit {
        let Query { alpha, beta, depth, ply, .. } = node.query;
        let Some(eval) = node.eval.filter(|_| !beta.is_mate() && !alpha.is_mate()) else {
            return Continue(());
        };
        if bare_king::lone_king_attacks_a_man(node.position) {
            return Continue(());
        }
        let guess = node.probe.refine(eval);
        let margin = self.reverse_futility_margin(node, eval);
        if depth <= reverse_futility_max_depth()
            && !node.probe.was_pv
            && guess - margin >= beta
            && (guess - margin - reverse_futility_threatened() >= beta || !is_threatened(node.position))
        {
            return Break(blend_towards_beta(guess, beta, reverse_futility_trust()));
        }
        // No razoring when far ahead: only a mate could raise alpha then, and quiescence misses quiet mates.
        let is_not_winning = alpha < Score::estimate(razoring_max_alpha());
        if depth <= razoring_max_depth() && is_not_winning && guess + razoring_per_ply() * depth < alpha {
            let score = self.quiesce::<false>(node.position, alpha, beta, ply);
            if score <= alpha {
                return Break(score);
            }
        }
        // Where every move is expected to fail low, looking for a quick cutoff is mostly wasted.
        if !node.query.is_cut_node {
            return Continue(());
        }
        if guess - null_move_margin() >= beta && depth >= null_move_min_depth() {
            self.try_null_move(node, guess)?;
        }
        if depth >= probcut_min_depth() {
            self.try_probcut(node, eval)?;
        }
        Continue(())
    }

    #[inline(always)]
    fn reverse_futility_margin(&self, node: &Node, eval: Score) -> i32 {
        let (depth, parent) = (node.query.depth, &self.frames[node.query.ply - 1]);
        let is_worsening = parent.eval.is_some_and(|before| eval > -before);
        let margin = ((reverse_futility_per_ply() + reverse_futility_per_ply_squared() * depth) * depth
            - reverse_futility_worsening() * i32::from(is_worsening)
            - reverse_futility_improving() * i32::from(node.is_improving)
            + node.correction() * reverse_futility_correction() / 64)
            .max(reverse_futility_min_margin());
        // The likelier the opponent's move was, the likelier it has a point that the evaluation misses.
        let change = reverse_futility_rating() * parent.rating / 32_768;
        (margin + (margin + REVERSE_FUTILITY_OFFSET) * change / 64).max(0)
    }

    /// ProbCut: a capture that beats beta by far in a shallow search almost surely beats it in a
    /// deep one.
    #[inline(always)]
    fn try_probcut(&mut self, node: &Node, eval: Score) -> EarlyExit {
        let Node { position, query, probe, .. } = *node;
        let (threshold, depth) =
            (query.beta + probcut_margin(), (query.depth - probcut_reduction_plies()).max(0));
        if threshold.is_decisive() || probe.result.is_some_and(|(score, _)| score < threshold) {
            return Continue(());
        }
        let table_move = if probe.best_move.is_noisy() { probe.best_move } else { Move::NULL };
        let mut picker = Picker::tactical(position, table_move);
        let context = self.plain_context(position, query.ply);
        while let Some(mv) = picker.next(self, position, &context) {
            if !position.see_at_least(mv, (threshold - eval) / POINTS_PER_EXCHANGE_POINT) {
                continue;
            }
            let mut child = position.clone();
            self.make_move(&mut child, mv, query.ply);
            let mut score = -self.quiesce::<false>(&child, -threshold, -threshold + 1, query.ply + 1);
            if score >= threshold && depth > 0 {
                score = -self
                    .search::<false>(&child, query.null_window(threshold - 1, depth, !query.is_cut_node));
            }
            self.unmake_move();
            if self.aborted {
                return Break(Score::DRAW);
            }
            if score >= threshold {
                let (stored, depth, bound) =
                    (score.to_stored(query.ply), depth as u8 + 1, Some(Bound::Lower));
                let entry = Entry { best_move: mv, score: stored, depth, bound, ..probe.entry() };
                self.table.store(table_key(position), entry);
                return Break(if score.is_decisive() { score } else { score - probcut_margin() });
            }
        }
        Continue(())
    }

    /// Null-move pruning: if the score reaches beta even after a pass, a real move almost surely does too.
    #[inline(always)]
    fn try_null_move(&mut self, node: &Node, guess: Score) -> EarlyExit {
        let Query { beta, depth, ply, is_cut_node, .. } = node.query;
        let follows_pass = self.frames[ply - 1].piece_to == PieceTo::NONE;
        if follows_pass || ply < self.first_null_move_ply || !node.position.mover_has_pieces() {
            return Continue(());
        }
        let surplus = ((guess - beta) / null_move_eval_divisor()).min(null_move_max_eval_plies());
        let reduced = depth - null_move_reduction_plies() - depth / null_move_depth_divisor() - surplus;

        // No repetition reaches back across a pass, so the list of keys needs no entry for it.
        self.frames[ply].begin(PieceTo::NONE);
        let passed = node.position.pass();
        self.table.prefetch(table_key(&passed));
        let score = -self.search::<false>(&passed, node.query.null_window(beta - 1, reduced, !is_cut_node));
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

    /// Singular extension: the plies to add for the table move if no other move comes close to it, or a
    /// negative number if others do. If another move also reaches beta, the node is cut off (multi-cut).
    #[inline(always)]
    pub fn singular_extension<const PV: bool>(&mut self, node: &Node) -> ControlFlow<Score, i32> {
        let Query { beta, depth, ply, is_cut_node, .. } = node.query;
        let Some((expected, bound @ (Bound::Lower | Bound::Exact))) = node.probe.result else {
            return Continue(0);
        };
        if !node.query.excluded.is_null() || !(1..2 * self.root_depth).contains(&(ply as i32)) {
            return Continue(0);
        }
        if depth < singular_min_depth() {
            // A move that cut off from a poor position is probably the only one that does.
            let is_poor = node.eval.is_some_and(|eval| eval + shallow_extension_margin() <= node.query.alpha);
            return Continue(i32::from(is_cut_node && bound == Bound::Lower && is_poor));
        }
        if node.probe.depth < depth - singular_entry_slack() || expected.is_mate() {
            return Continue(0);
        }
        let per_ply =
            if bound == Bound::Exact { singular_exact_margin_per_ply() } else { singular_margin_per_ply() };
        let threshold = expected - per_ply * depth / 16;
        let others = Query {
            alpha: threshold - 1,
            beta: threshold,
            depth: (depth - 1) / 2,
            excluded: node.probe.best_move,
            ..node.query
        };
        let second_best = self.search::<false>(node.position, others);
        if second_best < threshold {
            let lead = threshold - second_best + node.correction() * extension_correction() / 64
                - if PV { pv_extension_margin() } else { 0 };
            let is_triple = !PV && !node.probe.best_move.is_noisy() && lead > triple_extension_margin();
            Continue(1 + i32::from(lead > double_extension_margin()) + i32::from(is_triple))
        } else if !PV && second_best >= beta && !second_best.is_mate() {
            Break(second_best)
        } else if expected >= beta || is_cut_node {
            Continue(-2)
        } else {
            Continue(0)
        }
    }
}
