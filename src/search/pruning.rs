//! Deciding what not to search, and what to search less or more deeply.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::LazyLock;

use shakmaty::{Bitboard, Role};

use super::history::{PieceTo, Quiet};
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

/// Natural logarithms, in 64ths.
static LOGARITHMS: LazyLock<[i16; 64]> =
    LazyLock::new(|| std::array::from_fn(|count| ((count.max(1) as f64).ln() * 64.0).round() as i16));

/// A move about to be searched.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub mv: Move,
    pub quiet: Option<Quiet>,
    /// Its place in the order, from 1.
    pub number: i32,
    pub history: i32,
    /// Whether it is a quiet move that checks with the man that it moves.
    pub is_quiet_check: bool,
}

pub enum Pruning {
    Search,
    Skip,
    /// Later quiet moves would fare no better, unless they give check.
    SkipQuiets,
}

impl Candidate {
    /// The part of the reduction that is known before the move is played.
    #[inline(always)]
    fn base_reduction(&self, depth: i32) -> i32 {
        let logs = &*LOGARITHMS;
        let log = |count: i32| i32::from(logs[count.clamp(0, 63) as usize]);
        let divisor =
            if self.mv.is_noisy() { reduction_noisy_history_divisor() } else { reduction_history_divisor() };
        reduction_base() + log(depth) * log(self.number) * reduction_slope() / (64 * 64)
            - self.history / divisor
    }

    /// How many plies less to search this move at first.
    #[inline(always)]
    pub fn reduction<const PV: bool>(
        &self,
        node: &Node,
        alpha: Score,
        gives_check: bool,
        child_cutoffs: i32,
    ) -> i32 {
        let failed_low = node.probe.result.is_some_and(|(score, _)| score <= alpha);
        let is_deep_pv = node.probe.was_pv && node.probe.depth >= node.query.depth;
        let shortfall =
            node.eval.map_or(0, |eval| (alpha - eval).clamp(SHORTFALL_RANGE.0, SHORTFALL_RANGE.1));
        let term = |applies: bool, amount: i32| i32::from(applies) * amount;
        (self.base_reduction(node.query.depth)
            + term(self.mv.is_noisy(), reduction_noisy())
            + term(PV, reduction_pv())
            + term(node.probe.was_pv, reduction_was_pv())
            + term(is_deep_pv, reduction_deep_pv())
            + term(failed_low, reduction_table_failed_low())
            + term(node.query.is_cut_node, reduction_cut_node())
            + term(!PV && !node.query.is_cut_node, reduction_all_node())
            + shortfall * reduction_shortfall() / 16
            + term(!node.is_improving, reduction_not_improving())
            + term(child_cutoffs > 2, reduction_many_cutoffs())
            + node.correction() * reduction_correction()
            + term(gives_check, reduction_check())
            + term(node.probe.best_move.is_noisy() && !self.mv.is_noisy(), reduction_noisy_table_move()))
            / PLY
    }

    /// Whether the move is worth a search. Another move must already have escaped being mated.
    #[inline(always)]
    pub fn pruning(&self, node: &Node, alpha: Score) -> Pruning {
        let depth = node.query.depth;
        let affordable_loss = if self.mv.is_noisy() {
            if self.is_futile_capture(node, alpha) {
                return Pruning::Skip;
            }
            (noisy_exchange_per_ply() * depth - self.history * noisy_exchange_history() / 1024).min(0)
        } else if node.position.in_check() {
            return Pruning::Search;
        } else {
            let reduced_depth = (depth - self.base_reduction(depth) / PLY).max(0);
            let early_moves = late_move_base() + late_move_growth() * depth * depth / 16;
            let is_late = self.number > early_moves >> u32::from(!node.is_improving);
            let futility_margin = futility_base()
                + futility_per_ply() * reduced_depth
                + self.history * futility_history() / 1024
                + futility_improving() * i32::from(node.is_improving)
                + node.correction() * futility_correction() / 64;
            let is_futile =
                reduced_depth <= futility_max_depth() && falls_short(node, futility_margin, alpha);
            let keeps_failing =
                depth <= history_pruning_max_depth() && self.history < history_pruning_per_ply() * depth;
            if !self.is_quiet_check && (is_late || is_futile) {
                return Pruning::SkipQuiets;
            }
            // Killers and escapes sort ahead whatever their history, so later moves may have a better one.
            if !self.is_quiet_check && keeps_failing {
                return Pruning::Skip;
            }
            quiet_exchange_per_ply_squared() * reduced_depth * reduced_depth
        };
        let is_kept = node.position.see_at_least(self.mv, affordable_loss)
            || (alpha < Score::DRAW && is_desperado(node.position, self.mv));
        if is_kept { Pruning::Search } else { Pruning::Skip }
    }

    #[inline(always)]
    fn is_futile_capture(&self, node: &Node, alpha: Score) -> bool {
        let depth = node.query.depth;
        let gain = POINTS_PER_EXCHANGE_POINT * node.position.immediate_gain(self.mv);
        depth <= futility_max_depth()
            && falls_short(node, noisy_futility_base() + noisy_futility_per_ply() * depth + gain, alpha)
            && !node.position.play(self.mv).in_check()
    }
}

/// Whether the move offers the mover's last piece while its pawns are blocked, which may force stalemate.
#[inline(always)]
fn is_desperado(position: &Position, mv: Move) -> bool {
    let pieces = position.us() & !(position.by_role(Role::Pawn) | position.by_role(Role::King));
    pieces == Bitboard::from_square(mv.from()) && position.pawns_are_blocked()
}

/// Whether a cheaper man attacks one of the mover's pieces.
#[inline(always)]
fn is_threatened(position: &Position) -> bool {
    let [pawns, minor, rooks, _] = position.attacks_by_value(!position.turn());
    let exposed = (pawns & !position.by_role(Role::Pawn))
        | (minor & position.straight_sliders())
        | (rooks & position.by_role(Role::Queen));
    position.us().intersects(exposed)
}

/// Whether even a move that gains `futility_margin` leaves the evaluation below alpha.
#[inline(always)]
fn falls_short(node: &Node, futility_margin: i32, alpha: Score) -> bool {
    !alpha.is_win() && node.eval.is_some_and(|eval| eval + futility_margin <= alpha)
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

        let is_worsening = self.frames[ply - 1].eval.is_some_and(|before| eval > -before);
        let margin = ((reverse_futility_per_ply() + reverse_futility_per_ply_squared() * depth) * depth
            - reverse_futility_worsening() * i32::from(is_worsening)
            - reverse_futility_improving() * i32::from(node.is_improving)
            + node.correction() * reverse_futility_correction() / 64)
            .max(reverse_futility_min_margin());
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
        let mut picker = Picker::tactical(position, probe.best_move);
        let context = self.plain_context(position, query.ply);
        while let Some(mv) = picker.next(self.cpu, position, &self.histories.moves, &context) {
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
            let lead = threshold - second_best - if PV { pv_extension_margin() } else { 0 };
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
