//! One node of the alpha-beta search, as a list of steps.

use std::ops::ControlFlow::{self, Break, Continue};

use super::history::{self, MoveContext, Slots};
use super::table_key::table_key;
use super::tunables::*;
use super::worker::Worker;
use crate::board::{FIFTY_MOVE_PLIES, Move, Position};
use crate::cpu::Cpu;
use crate::score::{Bound, MAX_PLY, Score};
use crate::table::Entry;

/// The key has the fifty-move count only coarsely, so stored scores mislead as the limit nears.
const LAST_TRUSTED_HALFMOVE: u16 = 89;

/// A tablebase result is stored as if it were searched this much deeper.
const TABLEBASE_PLIES: i32 = 6;
/// Limits [`Node::correction`], since caps and the fifty-move fade can move an evaluation any distance.
const MAX_CORRECTION: i32 = 150;

/// A step either settles the node's score or lets the next step run.
pub type EarlyExit = ControlFlow<Score>;

/// A node's window, depth and place in the tree.
#[derive(Clone, Copy)]
pub struct Query {
    pub alpha: Score,
    pub beta: Score,
    pub depth: i32,
    pub ply: usize,
    /// Whether a cutoff is expected.
    pub is_cut_node: bool,
    /// The move that a singular-extension search leaves out; otherwise null.
    pub excluded: Move,
}

impl Query {
    /// The child's query with the full window, for a move that may become the best line.
    #[inline(always)]
    pub fn child(&self, depth: i32) -> Query {
        Query {
            alpha: -self.beta,
            beta: -self.alpha,
            depth,
            ply: self.ply + 1,
            is_cut_node: false,
            excluded: Move::NULL,
        }
    }

    /// The child's query with a null window, to learn only whether the move beats `floor`.
    #[inline(always)]
    pub fn null_window(&self, floor: Score, depth: i32, is_cut_node: bool) -> Query {
        Query { alpha: -floor - 1, beta: -floor, is_cut_node, ..self.child(depth) }
    }
}

/// What the table knows of a position.
#[derive(Clone, Copy)]
pub struct Probe {
    /// Possibly null; the picker checks that it is legal.
    pub best_move: Move,
    pub result: Option<(Score, Bound)>,
    pub depth: i32,
    pub was_pv: bool,
    /// Without corrections.
    pub eval: Option<Score>,
}

impl Probe {
    /// An entry with no result of a search yet.
    #[inline(always)]
    pub fn entry(&self) -> Entry {
        Entry { eval: self.eval.map(|eval| eval.to_stored(0)), was_pv: self.was_pv, ..Entry::BLANK }
    }

    /// The stored score, if it shows on which side of `threshold` the value lies.
    #[inline(always)]
    pub fn score_against(&self, threshold: Score) -> Option<Score> {
        self.result.filter(|&(score, bound)| bound.settles(score, threshold)).map(|(score, _)| score)
    }

    /// A search result is a better guess than the static evaluation, where it contradicts it.
    #[inline(always)]
    pub fn refine(&self, eval: Score) -> Score {
        self.score_against(eval).filter(|score| !score.is_mate()).unwrap_or(eval)
    }
}

/// What the steps of a node have found out.
pub struct Node<'p> {
    pub position: &'p Position,
    pub query: Query,
    pub probe: Probe,
    /// With corrections; none in check.
    pub eval: Option<Score>,
    /// Whether the evaluation has risen since the mover's last turn, or is enough for a cutoff.
    pub is_improving: bool,
}

impl Node<'_> {
    /// What the quiet moves that are pruned count as scoring, if that does not beat `alpha`.
    #[inline(always)]
    pub fn quiet_bound(&self, alpha: Score) -> Option<Score> {
        self.eval.map(|eval| eval + futility_base()).filter(|&bound| bound <= alpha)
    }

    /// How far the evaluation was corrected, which measures how little it can be trusted.
    #[inline(always)]
    pub fn correction(&self) -> i32 {
        self.eval
            .zip(self.probe.eval)
            .map_or(0, |(corrected, raw)| (corrected - raw).abs().min(MAX_CORRECTION))
    }
}

impl<C: Cpu> Worker<'_, C> {
    /// The value of `position`: exact within the query's window, otherwise a bound. Only `PV`
    /// nodes have an open window; they take no shortcut, so that the line is whole.
    #[inline(always)]
    pub fn search<const PV: bool>(&mut self, position: &Position, query: Query) -> Score {
        if query.depth <= 0 {
            return self.quiesce::<PV>(position, query.alpha, query.beta, query.ply);
        }
        self.cpu.run(
            #[inline(always)]
            move || {
                let (Break(score) | Continue(score)) = self.visit::<PV>(position, query);
                score
            },
        )
    }

    #[inline(always)]
    fn visit<const PV: bool>(&mut self, position: &Position, query: Query) -> ControlFlow<Score, Score> {
        self.check_terminal::<PV>(position, query.alpha, query.beta, query.ply)?;
        let mut probe = self.probe_table::<PV>(position, query.ply);
        let has_no_exclusion = query.excluded.is_null();
        if !PV && has_no_exclusion {
            self.try_table_cutoff(position, &probe, &query)?;
        }

        if has_no_exclusion {
            self.tablebase_cutoff(position, &query)?;
        }

        if !probe.best_move.is_null() {
            self.prefetch_child(position, probe.best_move);
        }
        let eval = self.evaluate(position, &mut probe, query.ply);
        let mut node = self.open_node(position, query, probe, eval);
        if has_no_exclusion {
            self.apply_hindsight(&mut node);
        }
        if !PV && has_no_exclusion {
            self.prune_node(&node)?;
        }
        node.is_improving |= eval >= Some(query.beta);
        // Internal iterative reduction: without a table move the ordering is poor, so search less deeply.
        if (PV || query.is_cut_node)
            && probe.best_move.is_null()
            && query.depth >= internal_reduction_min_depth()
        {
            node.query.depth -= 1;
        }

        let (score, best_move) = self.search_moves::<PV>(&node)?;
        if has_no_exclusion {
            self.record(&node, score, best_move);
        }
        Continue(score)
    }

    /// Ends the node on an abort, a draw or the ply limit, or by mate-distance pruning.
    #[inline(always)]
    pub fn check_terminal<const PV: bool>(
        &mut self,
        position: &Position,
        alpha: Score,
        beta: Score,
        ply: usize,
    ) -> EarlyExit {
        if PV {
            self.pv_table[ply].clear();
            self.selective_depth = self.selective_depth.max(ply);
        }
        if self.aborted || self.is_draw(position, ply) {
            return Break(Score::DRAW);
        }
        if ply >= MAX_PLY {
            return Break(self.evaluator.evaluate(self.cpu, position));
        }
        if !PV && beta <= Score::DRAW && self.earlier.can_repeat(position, ply) {
            return Break(Score::DRAW);
        }
        if !PV && Score::mated_in(ply) >= beta {
            return Break(Score::mated_in(ply));
        }
        if !PV && Score::mate_in(ply + 1) <= alpha {
            return Break(Score::mate_in(ply + 1));
        }
        Continue(())
    }

    #[inline(always)]
    pub fn probe_table<const PV: bool>(&self, position: &Position, ply: usize) -> Probe {
        let Some(entry) = self.table.probe(table_key(position)) else {
            return Probe { best_move: Move::NULL, result: None, depth: 0, was_pv: PV, eval: None };
        };
        let horizon = FIFTY_MOVE_PLIES.saturating_sub(position.halfmoves()).into();
        Probe {
            best_move: entry.best_move,
            result: entry.bound.map(|bound| (Score::from_stored(entry.score, ply, horizon), bound)),
            eval: entry.eval.map(|eval| Score::estimate(eval.into())),
            depth: entry.depth.into(),
            was_pv: PV || entry.was_pv,
        }
    }

    /// A shallow result that goes against the expected kind of node is searched again.
    #[inline(always)]
    fn try_table_cutoff(&mut self, position: &Position, probe: &Probe, query: &Query) -> EarlyExit {
        let Break(score) = table_cutoff(position, probe, query.beta) else { return Continue(()) };
        let (fails_high, mv) = (score >= query.beta, probe.best_move);
        if probe.depth < query.depth
            || (fails_high != query.is_cut_node && query.depth <= expected_cutoff_max_depth())
        {
            return Continue(());
        }
        if fails_high && !mv.is_null() && !mv.is_noisy() && position.us().contains(mv.from()) {
            let threats = position.attack_map(!position.turn());
            let context = MoveContext { threats, ..self.plain_context(position, query.ply) };
            let bonus = history::bonus(query.depth) * table_cutoff_share() / 64;
            self.histories.moves.update(position, &context, mv, bonus);
        }
        Break(score)
    }

    /// The result is stored as if searched more deeply, since a probe may go to the disk.
    #[inline(always)]
    fn tablebase_cutoff(&self, position: &Position, query: &Query) -> EarlyExit {
        let Some(score) = self.shared.probe_tablebases(position, query.depth, query.ply) else {
            return Continue(());
        };
        let (stored, depth) =
            (score.to_stored(query.ply), (query.depth + TABLEBASE_PLIES).min(u8::MAX.into()) as u8);
        let entry = Entry { score: stored, depth, bound: Some(Bound::Exact), ..Entry::BLANK };
        self.table.store(table_key(position), entry);
        Break(score)
    }

    /// The corrected static evaluation; none in check. The table and `probe` keep the raw one.
    #[inline(always)]
    pub fn evaluate(&mut self, position: &Position, probe: &mut Probe, ply: usize) -> Option<Score> {
        if position.in_check() {
            return None;
        }
        let raw = match probe.eval {
            Some(raw) => raw,
            None => {
                let raw = *probe.eval.insert(self.evaluator.evaluate(self.cpu, position));
                if probe.result.is_none() {
                    self.table.store(table_key(position), probe.entry());
                }
                raw
            }
        };
        let (lowest, highest) = self.caps[position.turn()];
        Some(self.histories.corrections.correct(position, self.last_moves(ply), raw).max(lowest).min(highest))
    }

    /// Uses the change in evaluation across the previous move to update that move's history, and to add or
    /// remove a ply if the move was reduced too much or too little.
    #[inline(always)]
    fn apply_hindsight(&mut self, node: &mut Node) {
        let parent = self.frames[node.query.ply - 1];
        let (Some(before), Some(after)) = (parent.eval, node.eval) else { return };
        let gain = -after - before;
        if let Some(Slots::Quiet(mv)) = parent.slots {
            let bonus = (gain + eval_gain_offset()) * eval_gain_history() / 4;
            let limit = eval_gain_max_history();
            self.histories.moves.update_butterfly(mv, bonus.clamp(-limit, limit));
        }
        if parent.reduction >= hindsight_deeper_reduction() && gain > 0 {
            node.query.depth += 1;
        } else if parent.reduction >= 1 && node.query.depth >= 2 && gain < -hindsight_shallower_loss() {
            node.query.depth -= 1;
        }
    }

    #[inline(always)]
    pub fn open_node<'p>(
        &mut self,
        position: &'p Position,
        query: Query,
        probe: Probe,
        eval: Option<Score>,
    ) -> Node<'p> {
        let earlier = |back| query.ply.checked_sub(back).and_then(|ply| self.frames[ply].eval);
        let is_improving = eval > earlier(2).or_else(|| earlier(4));
        self.frames[query.ply].eval = eval;
        self.frames[query.ply].was_pv = probe.was_pv;
        self.frames[query.ply + 1].killer = Move::NULL;
        self.frames[query.ply + 2].cutoffs = 0;
        Node { position, query, probe, eval, is_improving }
    }

    /// Stores the result, and learns from it how far off the evaluation was.
    #[inline(always)]
    fn record(&mut self, node: &Node, score: Score, best_move: Move) {
        let Query { alpha, beta, depth, ply, .. } = node.query;
        let bound = match score {
            _ if score >= beta => Bound::Lower,
            _ if score > alpha => Bound::Exact,
            _ => Bound::Upper,
        };
        // After a fail-low the move that led here is good, so it earns history and may join its parent's variation.
        let parent = self.frames[ply - 1];
        let entry = Entry {
            best_move,
            was_pv: node.probe.was_pv
                || (bound == Bound::Upper && depth >= inherited_pv_min_depth() && parent.was_pv),
            score: score.to_stored(ply),
            depth: depth.min(u8::MAX.into()) as u8,
            bound: Some(bound),
            ..node.probe.entry()
        };
        self.table.store(table_key(node.position), entry);
        match parent.slots.filter(|_| bound == Bound::Upper) {
            Some(Slots::Quiet(last)) => {
                let share = if node.query.is_cut_node { unanswered_cut_share() } else { unanswered_share() };
                let share = share + unanswered_late_share() * (parent.number - 1).min(6) / 6;
                self.histories.moves.update_quiet(last, history::bonus(depth) * share / 64);
            }
            Some(Slots::Noisy(last)) => self.histories.moves.update_noisy(last, unanswered_capture_bonus()),
            None => {}
        }
        if let Some(eval) = node.eval
            && !best_move.is_noisy()
            && bound.settles(score, eval)
        {
            self.histories.corrections.learn(node.position, self.last_moves(ply), score - eval, depth);
        }
    }
}

#[inline(always)]
pub fn table_cutoff(position: &Position, probe: &Probe, beta: Score) -> EarlyExit {
    match probe.score_against(beta) {
        Some(score) if position.halfmoves() <= LAST_TRUSTED_HALFMOVE => Break(score),
        _ => Continue(()),
    }
}

/// A shallow search overstates its margin over beta, so only `trust` / 64 of that margin is kept.
#[inline(always)]
pub fn blend_towards_beta(score: Score, beta: Score, trust: i32) -> Score {
    if score <= beta || score.is_decisive() || beta.is_decisive() {
        score
    } else {
        beta + (score - beta) * trust / 64
    }
}
