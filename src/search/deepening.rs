//! The root: iterative deepening, aspiration windows, and several lines at once.

use std::cmp::Reverse;
use std::time::Duration;

use super::node::Query;
use super::picker::Picker;
use super::tunables::*;
use super::worker::Worker;
use super::{Line, MAX_DEPTH, Progress};
use crate::board::{Move, Position};
use crate::cpu::Cpu;
use crate::score::{Bound, Score};

/// Shorter searches do not report each root move.
const QUIET_START: Duration = Duration::from_secs(2);
/// Nor do those of fewer nodes, which saves self-play a look at the clock for each root move.
const QUIET_NODES: u64 = 10_000;
/// The most plies by which repeated fail-highs at the root reduce the depth of the re-search.
const MAX_FAIL_HIGH_REDUCTION: i32 = 3;

struct RootMove {
    mv: Move,
    rank: i32,
    /// Spent on this move in all iterations.
    nodes: u64,
    /// From the latest pass over the moves, if this one beat alpha there.
    line: Option<Line>,
}

impl<'a, C: Cpu> Worker<'a, C> {
    /// Searches until a limit or a signal ends it, and gives the best lines first.
    pub fn deepen(&mut self, report: &mut dyn FnMut(Progress)) -> Vec<Line> {
        let request = self.shared.request;
        let mut moves = self.root_moves();
        let mut lines = vec![self.unsearched_line(moves.first().map(|root| root.mv))];
        if moves.is_empty() {
            return lines;
        }
        let is_forced = self.root().legal_moves().len() == 1;
        let last_depth =
            if request.limits.mate == Some(0) { 1 } else { request.limits.depth.unwrap_or(MAX_DEPTH) };

        for depth in 1..=last_depth.clamp(1, MAX_DEPTH) {
            let found = self.iterate(&mut moves, depth, &lines, report);
            if self.aborted {
                adopt_new_best(&mut lines, found.first().or(moves[0].line.as_ref()));
                break;
            }
            lines = found;
            self.share_nodes();
            if self.time_manager.is_some() {
                report(Progress::Iteration(self.shared.analysis(&lines)));
                self.count_other_nodes();
            }
            let nodes = self.share_nodes();
            let Some(time_manager) = &mut self.time_manager else { continue };
            let node_share = moves[0].nodes as f64 / self.nodes as f64;
            if request.limits.soft_nodes.is_some_and(|limit| nodes >= limit)
                || !time_manager.allows_iteration(&lines[0], node_share, is_forced, nodes)
            {
                break;
            }
        }
        self.share_nodes();
        self.add_reply(&mut lines[0]);
        lines
    }

    /// A move that has only just failed high has no line yet, but pondering needs a reply to it.
    fn add_reply(&self, line: &mut Line) {
        if let [mv] = line.moves[..] {
            let child = self.root().play(mv);
            line.moves.extend(
                Some(self.probe_table::<true>(&child, 1).best_move).filter(|&reply| child.is_legal(reply)),
            );
        }
    }

    fn root(&self) -> &'a Position {
        self.shared.request.game.position()
    }

    fn root_moves(&self) -> Vec<RootMove> {
        let root = self.root();
        let mut picker = Picker::new(self.probe_table::<true>(root, 0).best_move, Move::NULL, 0);
        let context = self.context(root, 0);
        let mut moves: Vec<RootMove> = std::iter::from_fn(|| picker.next(self, root, &context))
            .filter_map(|mv| self.shared.playable.iter().find(|(playable, _)| *playable == mv))
            .map(|&(mv, rank)| RootMove { mv, rank, nodes: 0, line: None })
            .collect();
        sort_best_first(&mut moves);
        moves
    }

    /// The answer if there is no move, or no time for even one iteration.
    fn unsearched_line(&mut self, mv: Option<Move>) -> Line {
        let score = match mv {
            Some(_) => self.evaluator.evaluate(self.cpu, self.root()),
            None if self.root().in_check() => Score::mated_in(0),
            None => Score::DRAW,
        };
        Line { depth: 0, selective_depth: 0, score, bound: Bound::Exact, moves: mv.into_iter().collect() }
    }

    /// One iteration: the best move, then the best of the others, and so on. Leaves `moves` in the
    /// order of the lines.
    fn iterate(
        &mut self,
        moves: &mut [RootMove],
        depth: u32,
        previous: &[Line],
        report: &mut dyn FnMut(Progress),
    ) -> Vec<Line> {
        self.root_depth = depth as i32;
        self.selective_depth = 0;
        let wanted = self.shared.request.lines.clamp(1, moves.len());
        // A move that took many nodes to refute is the likeliest to become the best, so it is reduced least.
        moves[wanted..].sort_by_key(|root| Reverse((root.rank, root.nodes)));
        let mut settled = 0;
        while settled < wanted {
            let expected =
                previous.get(settled).filter(|_| depth >= ASPIRATION_MIN_DEPTH).map(|line| line.score);
            let equals_end = moves.partition_point(|root| root.rank >= moves[settled].rank);
            self.aspiration_search(&mut moves[..equals_end], settled, expected, report);
            if self.aborted {
                break;
            }
            settled += 1;
        }
        sort_best_first(&mut moves[..settled]);
        moves[..settled].iter().filter_map(|root| root.line.clone()).collect()
    }

    /// Brings the best of `moves[first..]` to `first`, searching in a window round the expected
    /// score that widens until the score falls inside.
    fn aspiration_search(
        &mut self,
        moves: &mut [RootMove],
        first: usize,
        expected: Option<Score>,
        report: &mut dyn FnMut(Progress),
    ) {
        let (mut alpha, mut beta, mut width) = (-Score::INFINITE, Score::INFINITE, aspiration_window());
        if let Some(expected) = expected {
            if !expected.is_mate() {
                width += expected.points().pow(2) / aspiration_score_divisor();
            }
            alpha = alpha.max(expected - width);
            beta = beta.min(expected + width * aspiration_upper_share() / 16);
        }
        let mut reduction = 0;
        loop {
            let depth = (self.root_depth - reduction).max(1);
            let query = Query { alpha, beta, depth, ply: 0, is_cut_node: false, excluded: Move::NULL };
            let score = self.search_root(moves, first, query, report);
            sort_best_first(&mut moves[first..]);
            if self.aborted || (alpha < score && score < beta) {
                return;
            }
            if score <= alpha {
                beta = alpha + (beta - alpha + 1) / 2;
                alpha = (score - width).max(-Score::INFINITE);
                reduction = 0;
                if let Some(time_manager) = &mut self.time_manager {
                    time_manager.count_fail_low();
                }
            } else {
                let nodes = self.share_nodes();
                if self
                    .time_manager
                    .as_mut()
                    .is_some_and(|manager| !manager.allows_search_after_fail_high(nodes))
                {
                    self.aborted = true;
                    return;
                }
                beta = (score + width).min(Score::INFINITE);
                reduction = if score.is_mate() { 0 } else { (reduction + 1).min(MAX_FAIL_HIGH_REDUCTION) };
            }
            width = (width + width / 2).min(Score::INFINITE.points());
        }
    }

    fn search_root(
        &mut self,
        moves: &mut [RootMove],
        first: usize,
        mut query: Query,
        report: &mut dyn FnMut(Progress),
    ) -> Score {
        let (root, total, depth) = (self.root(), moves.len(), self.root_depth as u32);
        let mut probe = self.probe_table::<true>(root, 0);
        // The table never holds a result for the root, so the first move's latest score takes its place.
        probe.result = moves[first].line.as_ref().map(|line| (line.score, line.bound));
        let eval = self.evaluate(root, &mut probe, 0);
        let node = self.open_node(root, query, probe, eval);
        let context = self.context(root, 0);
        let mut best_score = -Score::INFINITE;
        moves[first..].iter_mut().for_each(|root_move| root_move.line = None);

        for (number, root_move) in (1..).zip(&mut moves[first..]) {
            let mv = root_move.mv;
            if self.time_manager.is_some()
                && self.nodes >= QUIET_NODES
                && self.shared.signals.elapsed() >= QUIET_START
            {
                report(Progress::RootMove {
                    depth,
                    mv,
                    number: first + number as usize,
                    total,
                    nodes: self.share_nodes(),
                });
            }
            let nodes_before = self.nodes;
            let candidate = self.candidate(&node, &context, mv, number, 0);
            let score = self.search_move::<true>(&node, &query, candidate, 0, best_score);
            root_move.nodes += self.nodes - nodes_before;
            if self.aborted {
                break;
            }
            best_score = best_score.max(score);
            if score > query.alpha {
                self.update_pv(0, mv);
                let bound = if score >= query.beta { Bound::Lower } else { Bound::Exact };
                let moves = self.pv_table[0].to_vec();
                root_move.line =
                    Some(Line { depth, selective_depth: self.selective_depth as u32, score, bound, moves });
                if bound == Bound::Lower {
                    break;
                }
                query.alpha = score;
            }
        }
        best_score
    }
}

/// Moves without a line keep their order.
fn sort_best_first(moves: &mut [RootMove]) {
    moves.sort_by_key(|root| Reverse((root.rank, root.line.as_ref().map(|line| line.score))));
}

/// An unfinished iteration counts only if it has fully searched a move that beats the old best.
fn adopt_new_best(lines: &mut Vec<Line>, candidate: Option<&Line>) {
    let Some(new) = candidate.filter(|new| lines[0].depth == 0 || new.moves[0] != lines[0].moves[0]) else {
        return;
    };
    let count = lines.len();
    lines.retain(|line| line.moves[0] != new.moves[0]);
    lines.insert(0, new.clone());
    lines.truncate(count);
}
