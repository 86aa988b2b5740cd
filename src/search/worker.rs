//! The state of one searching thread, and what the threads of a search share.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use shakmaty::{Bitboard, ByColor};

use super::correction::Corrections;
use super::history::{Context, FOLLOWED_PLIES, History, Landing, Quiet};
use super::tablebases::RankedMove;
use super::time::Budget;
use super::{Analysis, Line, Request};
use crate::board::{FIFTY_MOVE_PLIES, Move, Position};
use crate::cpu::Cpu;
use crate::eval::{Evaluator, Network};
use crate::limits::Signals;
use crate::score::{Bound, MAX_PLY, Score};
use crate::table::PlayTable;

/// Nodes between two looks at the clock and the signals: under a millisecond.
const POLL_NODES: u64 = 1024;

/// What one thread has learnt.
#[derive(Zeroable)]
pub struct Memory {
    pub history: History,
    pub corrections: Corrections,
}

pub struct Team<'a> {
    pub request: &'a Request,
    pub signals: &'a Signals,
    network: &'a Network,
    table: PlayTable<'a>,
    /// Each thread adds its own when it polls.
    nodes: AtomicU64,
    /// Set when the first thread is done.
    dismissed: AtomicBool,
    /// If the tablebases settle the root, what they say of its moves. They are then not probed
    /// again, so that the search can look for the mate.
    ranked_moves: Option<Vec<RankedMove>>,
    /// The moves at the root, each with its rank by the tablebases, which no score can overrule.
    pub playable: Vec<(Move, i32)>,
    tablebase_hits: AtomicU64,
}

impl<'a> Team<'a> {
    pub fn new(
        request: &'a Request,
        signals: &'a Signals,
        network: &'a Network,
        table: PlayTable<'a>,
    ) -> Team<'a> {
        let ranked_moves = request.tablebases.as_ref().and_then(|tablebases| tablebases.rank(request));
        let tablebase_hits = AtomicU64::new(ranked_moves.as_ref().map_or(0, |moves| moves.len() as u64));
        let by_tables = match &ranked_moves {
            Some(ranked) => Some(ranked.iter().map(|ranked| (ranked.mv, ranked.rank)).collect()),
            None => request.tablebases.as_ref().and_then(|tablebases| tablebases.rank_by_result(request)),
        };
        let playable =
            by_tables.unwrap_or_else(|| request.playable_moves().into_iter().map(|mv| (mv, 0)).collect());
        let (nodes, dismissed) = Default::default();
        Team { request, signals, network, table, nodes, dismissed, ranked_moves, playable, tablebase_hits }
    }

    /// What the tablebases say of a move at the root.
    fn ranked(&self, mv: Move) -> Option<RankedMove> {
        self.ranked_moves.as_ref()?.iter().copied().find(|ranked| ranked.mv == mv)
    }

    /// The score that the tablebases give a position just after a capture or a pawn move.
    #[inline(always)]
    pub fn probe_tablebases(&self, position: &Position, ply: usize) -> Option<Score> {
        let tablebases = self.request.tablebases.as_ref()?;
        if position.halfmoves() > 0 || !tablebases.covers(position) || self.ranked_moves.is_some() {
            return None;
        }
        tablebases.score(position, ply).inspect(|_| _ = self.tablebase_hits.fetch_add(1, Relaxed))
    }

    /// Ends the helpers' searches even if the first thread panics.
    pub fn dismiss_on_drop(&self) -> impl Drop {
        struct Dismissal<'a>(&'a AtomicBool);
        impl Drop for Dismissal<'_> {
            fn drop(&mut self) {
                self.0.store(true, Relaxed);
            }
        }
        Dismissal(&self.dismissed)
    }

    pub fn analysis(&self, lines: &[Line]) -> Analysis {
        let turn = self.request.game.position().turn();
        Analysis {
            may_win: [turn, !turn].map(|color| self.request.may_win[color] && self.ranked_moves.is_none()),
            lines: lines.iter().map(|line| self.as_reported(line)).collect(),
            nodes: self.nodes.load(Relaxed),
            elapsed: self.signals.elapsed(),
            table_permille: self.table.fill_permille(),
            tablebase_hits: self.tablebase_hits.load(Relaxed),
        }
    }

    /// What is known of the root overrules the search's estimate.
    fn as_reported(&self, line: &Line) -> Line {
        let line = line.checked(&self.request.game);
        let ranked = line.moves.first().and_then(|&mv| self.ranked(mv)).filter(|_| !line.score.is_mate());
        let (lowest, highest) = ranked.map_or_else(
            || self.request.score_caps(self.request.game.position().turn()),
            |ranked| (ranked.score, ranked.score),
        );
        match line.score.clamp(lowest, highest) {
            score if score == line.score && lowest < highest => line,
            score => Line { score, bound: Bound::Exact, ..line },
        }
    }
}

/// What the nodes of a line know of each other.
#[derive(Clone, Copy)]
pub struct Frame {
    /// The corrected static evaluation; none in check.
    pub eval: Option<Score>,
    /// The move being searched from here.
    pub landing: Landing,
    /// The same move, if it is a quiet one outside quiescence.
    pub quiet: Option<Quiet>,
    /// The plies that its search is reduced by.
    pub reduction: i32,
    /// At this ply, since the node two plies up began.
    pub cutoffs: i32,
    /// The last quiet move that caused a cutoff at this ply.
    pub killer: Move,
}

impl Frame {
    const EMPTY: Frame = Frame {
        eval: None,
        landing: Landing::NONE,
        quiet: None,
        reduction: 0,
        cutoffs: 0,
        killer: Move::NULL,
    };

    /// Begins a move, or a pass, that is not reduced and teaches the histories nothing.
    #[inline(always)]
    pub fn begin(&mut self, landing: Landing) {
        (self.landing, self.quiet, self.reduction) = (landing, None, 0);
    }
}

pub struct Worker<'a, C> {
    pub cpu: C,
    pub team: &'a Team<'a>,
    pub table: PlayTable<'a>,
    pub memory: &'a mut Memory,
    /// Only the first thread has one.
    pub budget: Option<Budget<'a>>,
    pub evaluator: Evaluator<'a>,
    /// For the evaluation, by the side to move.
    pub caps: ByColor<(Score, Score)>,
    pub frames: [Frame; MAX_PLY + 3],
    /// For each ply, the best line found from there.
    pub variations: Vec<ArrayVec<Move, MAX_PLY>>,
    /// The keys of the positions before the current one, the game's included.
    keys: Vec<u64>,
    pub nodes: u64,
    nodes_shared: u64,
    next_poll: u64,
    pub root_depth: i32,
    pub furthest_ply: usize,
    /// No null move is tried nearer the root than this.
    pub first_null_move_ply: usize,
    /// Once set, every score is meaningless and the search unwinds.
    pub aborted: bool,
}

impl<'a, C: Cpu> Worker<'a, C> {
    pub fn new(cpu: C, team: &'a Team<'a>, memory: &'a mut Memory, budget: Option<Budget<'a>>) -> Self {
        let game = &team.request.game;
        // Even with no time left the first iteration gets a chance: it takes microseconds.
        let next_poll = budget.as_ref().map_or(POLL_NODES, |budget| budget.node_limit().min(POLL_NODES));
        Worker {
            cpu,
            team,
            table: team.table,
            memory,
            budget,
            evaluator: Evaluator::new(team.network, game.position()),
            caps: ByColor::new_with(|color| team.request.score_caps(color)),
            frames: [Frame::EMPTY; MAX_PLY + 3],
            variations: (0..MAX_PLY + 2).map(|_| ArrayVec::new()).collect(),
            keys: game.repeatable().iter().map(Position::key).collect(),
            nodes: 0,
            nodes_shared: 0,
            next_poll,
            root_depth: 0,
            furthest_ply: 0,
            first_null_move_ply: 0,
            aborted: false,
        }
    }

    /// Steps down the tree by playing a legal move on a copy of a node's position;
    /// [`Worker::retract`] steps back.
    #[inline(always)]
    pub fn advance(&mut self, position: &mut Position, mv: Move, ply: usize) {
        self.frames[ply].begin(Landing::of(position, mv));
        self.keys.push(position.key());
        self.evaluator.push(position, mv);
        position.make(mv);
        self.table.prefetch(position.key());
        // A step that was cut short may be followed by one more move before the node unwinds.
        self.nodes += u64::from(!self.aborted);
        if self.nodes >= self.next_poll {
            self.poll();
        }
    }

    #[inline(always)]
    pub fn retract(&mut self) {
        self.keys.pop();
        self.evaluator.pop();
    }

    /// Adds this thread's new nodes to the team's, and gives the total.
    pub fn share_nodes(&mut self) -> u64 {
        let new = self.nodes - std::mem::replace(&mut self.nodes_shared, self.nodes);
        self.team.nodes.fetch_add(new, Relaxed) + new
    }

    #[cold]
    fn poll(&mut self) {
        let nodes = self.share_nodes();
        let mut interval = POLL_NODES;
        self.aborted |= self.team.signals.is_stopped() || self.team.dismissed.load(Relaxed);
        if let Some(budget) = &self.budget {
            interval = interval.min(budget.node_limit().saturating_sub(nodes));
            self.aborted |= interval == 0 || budget.is_exhausted(nodes);
        }
        self.next_poll = self.nodes + interval;
    }

    /// Whether the rules end the line here in a draw, stalemate apart.
    #[inline(always)]
    pub fn is_draw(&self, position: &Position, ply: usize) -> bool {
        if position.halfmoves() >= FIFTY_MOVE_PLIES {
            return !position.is_checkmate();
        }
        position.lacks_mating_material() || self.repeats(position, ply)
    }

    /// One repetition inside the search is a draw, since it could be repeated again. A position
    /// from the game must really stand for the third time.
    #[inline(always)]
    fn repeats(&self, position: &Position, ply: usize) -> bool {
        let span = position.reversible_plies().min(self.keys.len());
        let mut seen = false;
        let mut distance = 4;
        while distance <= span {
            if self.keys[self.keys.len() - distance] == position.key() {
                if distance < ply || seen {
                    return true;
                }
                seen = true;
            }
            distance += 2;
        }
        false
    }

    #[inline(always)]
    pub fn context(&self, position: &Position, ply: usize) -> Context {
        let [pawns, minor, rooks, threats] = position.attacks_by_value(!position.turn());
        Context {
            threats,
            dangers: [Bitboard::EMPTY, pawns, pawns, minor, rooks, Bitboard::EMPTY],
            checks: position.checking_squares(),
            ..self.plain_context(ply)
        }
    }

    /// Without the attack maps, which do not pay where few quiet moves are searched.
    #[inline(always)]
    pub fn plain_context(&self, ply: usize) -> Context {
        let earlier = FOLLOWED_PLIES
            .map(|back| ply.checked_sub(back).map_or(Landing::NONE, |ply| self.frames[ply].landing));
        Context {
            threats: Bitboard::EMPTY,
            dangers: [Bitboard::EMPTY; 6],
            checks: [Bitboard::EMPTY; 6],
            earlier,
        }
    }

    /// The line from `ply` becomes `mv` and the line that its search found.
    pub fn extend_variation(&mut self, ply: usize, mv: Move) {
        let (shallow, deep) = self.variations.split_at_mut(ply + 1);
        shallow[ply].clear();
        shallow[ply].push(mv);
        shallow[ply].extend(deep[0].iter().copied());
    }
}
