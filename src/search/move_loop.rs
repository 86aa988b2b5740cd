//! Searching the moves of a node.

use std::ops::ControlFlow::{self, Break, Continue};

use arrayvec::ArrayVec;

use super::candidate::{Candidate, Pruning, QuietOdds};
use super::history::{self, MoveContext, Slots};
use super::node::{Node, Query, blend_towards_beta};
use super::picker::Picker;
use super::tunables::*;
use super::worker::Worker;
use crate::board::Move;
use crate::cpu::Cpu;
use crate::score::Score;

/// How many of the moves that failed before a cutoff are penalised for it.
const PENALISED_MOVES: usize = 32;

/// The 64ths of a margin that a search of `depth` is trusted with.
#[inline(always)]
fn trust(depth: i32, doubt: i32) -> i32 {
    64 * (4 * depth) / (4 * depth + doubt)
}

impl<C: Cpu> Worker<'_, C> {
    /// The best score, with its move if that beat alpha. Breaks with a score not to be stored.
    #[inline(always)]
    pub fn search_moves<const PV: bool>(&mut self, node: &Node) -> ControlFlow<Score, (Score, Move)> {
        let Node { position, mut query, .. } = *node;
        let context = self.context(position, query.ply);
        let gain = node.eval.map_or(0, |eval| {
            (query.alpha - eval).max(policy_min_gain()) * policy_gain_share() / 64 + policy_gain_offset()
        });
        let mut picker = Picker::new(node.probe.best_move, self.frames[query.ply].killer, gain);
        let mut failed = ArrayVec::<Move, PENALISED_MOVES>::new();
        let (mut best_score, mut best_move, mut number) = (-Score::INFINITE, Move::NULL, 0);
        let mut odds = QuietOdds::of(node, query.alpha);
        let mut prefetched = node.probe.best_move;
        if !PV && odds.are_hopeless(node, query.alpha) {
            picker.want_only_checks();
        }

        loop {
            let next = picker.next(self, position, &context);
            // The moves left out may be better than those searched, so the bound must allow for them.
            if picker.has_dropped_quiets() {
                best_score = best_score.max(node.quiet_bound(query.alpha).unwrap_or(best_score));
            }
            let Some(mv) = next else { break };
            if mv == query.excluded {
                continue;
            }
            number += 1;
            if mv != prefetched {
                self.prefetch_child(position, mv);
            }
            let candidate = self.candidate(node, &context, mv, number, picker.rating());
            if !best_score.is_loss() && position.mover_has_pieces() {
                match candidate.pruning(node, query.alpha, odds) {
                    Pruning::Search => {}
                    Pruning::Skip => continue,
                    Pruning::SkipQuiets => {
                        picker.keep_quiet_checks(position, &context);
                        continue;
                    }
                }
            }
            if let Some(next) = picker.upcoming() {
                self.prefetch_child(position, next);
                prefetched = next;
            }
            let extension = if mv == node.probe.best_move { self.singular_extension::<PV>(node)? } else { 0 };
            let score = self.search_move::<PV>(node, &query, candidate, extension, best_score);
            if self.aborted {
                return Break(Score::DRAW);
            }

            best_score = best_score.max(score);
            if score <= query.alpha {
                let _ = failed.try_push(mv);
                continue;
            }
            best_move = mv;
            if PV {
                self.update_pv(query.ply, mv);
            }
            if score >= query.beta {
                self.frames[query.ply].cutoffs += 1;
                break;
            }
            query.alpha = score;
            odds = QuietOdds::of(node, score);
        }

        if !best_move.is_null() {
            self.reward_best_move(node, &context, best_move, &failed);
        }
        match number + i32::from(picker.has_dropped_quiets()) {
            0 if !query.excluded.is_null() => Break(query.alpha),
            0 if position.in_check() => Break(Score::mated_in(query.ply)),
            0 => Break(Score::DRAW),
            _ if best_move.is_null() => {
                let trust = trust(query.depth + 1, fail_low_doubt());
                Continue((-blend_towards_beta(-best_score, -query.alpha, trust), best_move))
            }
            _ => Continue((
                blend_towards_beta(best_score, query.beta, trust(query.depth, cutoff_doubt())),
                best_move,
            )),
        }
    }

    #[inline(always)]
    pub fn candidate(
        &self,
        node: &Node,
        context: &MoveContext,
        mv: Move,
        number: i32,
        rating: i32,
    ) -> Candidate {
        let slots = Slots::of(node.position, context, mv);
        let is_quiet_check = !mv.is_noisy() && node.position.checks_directly(mv, &context.checks);
        Candidate { mv, slots, number, rating, history: self.histories.moves.get(slots), is_quiet_check }
    }

    /// Principal-variation search: a move after the first gets a null window, at reduced depth if it is late,
    /// and is re-searched only if it beats alpha. `query` has the alpha reached so far.
    #[inline(always)]
    pub fn search_move<const PV: bool>(
        &mut self,
        node: &Node,
        query: &Query,
        candidate: Candidate,
        extension: i32,
        best_score: Score,
    ) -> Score {
        let mut child = node.position.clone();
        self.make_move(&mut child, candidate.mv, query.ply);
        self.frames[query.ply].slots = Some(candidate.slots);
        self.frames[query.ply].number = candidate.number;
        self.frames[query.ply].rating = match candidate.mv.is_noisy() || candidate.mv == node.probe.best_move
        {
            true => LIKELY_RATING,
            false => candidate.rating.clamp(-MAX_RATING, MAX_RATING),
        };
        let (alpha, is_first) = (query.alpha, candidate.number == 1);
        let mut depth = query.depth - 1 + extension;
        let mut score = alpha;

        if !is_first && query.depth >= 2 {
            let reduction =
                candidate.reduction::<PV>(node, alpha, child.in_check(), self.frames[query.ply + 1].cutoffs);
            let reduced = (depth - reduction).min(depth + i32::from(PV && query.ply > 0)).max(1);
            self.frames[query.ply].reduction = depth - reduced;
            score = -self.search::<false>(
                &child,
                query.null_window(alpha, reduced, reduced < depth || !query.is_cut_node),
            );
            self.frames[query.ply].reduction = 0;
            if score > alpha && reduced < depth {
                depth += i32::from(query.ply > 0 && score > best_score + deeper_search_margin() + 2 * depth);
                depth -= i32::from(
                    query.ply > 0 && score < best_score + shallower_search_margin() && !score.is_mate(),
                );
                if reduced < depth {
                    score =
                        -self.search::<false>(&child, query.null_window(alpha, depth, !query.is_cut_node));
                }
            }
        } else if !(PV && is_first) {
            score = -self.search::<false>(&child, query.null_window(alpha, depth, !query.is_cut_node));
        }
        if PV && (is_first || score > alpha) {
            // Along a known mate, search at least one ply, because quiescence would cut its line short.
            let follows_mate = if is_first {
                node.probe.result.is_some_and(|(known, _)| known.is_mate())
            } else {
                score.is_mate()
            };
            score = -self.search::<true>(&child, query.child(depth.max(i32::from(follows_mate))));
        }
        self.unmake_move();
        score
    }

    #[inline(always)]
    fn reward_best_move(&mut self, node: &Node, context: &MoveContext, best: Move, failed: &[Move]) {
        // A success that the evaluation did not foresee teaches more.
        let depth = node.query.depth + i32::from(node.eval.is_some_and(|eval| eval <= node.query.alpha));
        self.histories.moves.update(node.position, context, best, history::bonus(depth));
        if !best.is_noisy() {
            self.frames[node.query.ply].killer = best;
        }
        // A cutoff by a capture is no evidence against the quiet moves, so they keep their history.
        let mut penalty = history::penalty(depth);
        for &mv in failed {
            if mv.is_noisy() || !best.is_noisy() {
                self.histories.moves.update(node.position, context, mv, penalty);
                // Later moves were searched less deeply, so their failure says less.
                penalty = penalty * history_penalty_fade() / 64;
            }
        }
    }
}
