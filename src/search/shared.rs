//! What the threads of one search share.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::tablebases::RankedMove;
use super::{Analysis, Line, Request};
use crate::board::{Move, Position};
use crate::eval::Network;
use crate::eval::endings::MAX_DRAW;
use crate::eval::endings::bitbase::{self, Wdl};
use crate::limits::Signals;
use crate::score::{Bound, Score};
use crate::table::PlayTable;

pub struct Shared<'a> {
    pub request: &'a Request,
    pub signals: &'a Signals,
    pub network: &'a Network,
    pub table: PlayTable<'a>,
    /// Each thread adds its own when it polls.
    pub nodes: AtomicU64,
    pub node_limit: u64,
    /// Set when the first thread is done.
    pub stops_helpers: AtomicBool,
    /// If the tablebases settle the root, what they say of its moves. They are then not probed
    /// again, so that the search can look for the mate.
    ranked_moves: Option<Vec<RankedMove>>,
    /// The moves at the root, each with its rank by the tablebases, which no score can overrule.
    pub playable: Vec<(Move, i32)>,
    tablebase_hits: AtomicU64,
}

impl<'a> Shared<'a> {
    pub fn new(
        request: &'a Request,
        signals: &'a Signals,
        network: &'a Network,
        table: PlayTable<'a>,
        node_limit: u64,
    ) -> Shared<'a> {
        let (tablebases, allowed) = (request.tablebases.as_ref(), request.playable_moves());
        let ranked_moves = tablebases.and_then(|tablebases| tablebases.rank(&request.game, &allowed));
        let tablebase_hits = AtomicU64::new(ranked_moves.as_ref().map_or(0, |moves| moves.len() as u64));
        let by_tables = match &ranked_moves {
            Some(ranked) => Some(ranked.iter().map(|ranked| (ranked.mv, ranked.rank)).collect()),
            None => tablebases.and_then(|tables| tables.rank_by_result(request.game.position(), &allowed)),
        };
        let playable = by_tables.unwrap_or_else(|| allowed.iter().map(|&mv| (mv, 0)).collect());
        let (nodes, stops_helpers) = Default::default();
        Shared {
            request,
            signals,
            network,
            table,
            nodes,
            node_limit,
            stops_helpers,
            ranked_moves,
            playable,
            tablebase_hits,
        }
    }

    /// What the tablebases say of a move at the root.
    fn ranked(&self, mv: Move) -> Option<RankedMove> {
        self.ranked_moves.as_ref()?.iter().copied().find(|ranked| ranked.mv == mv)
    }

    /// The score that the tablebases give a position just after a capture or a pawn move.
    #[inline(always)]
    pub fn probe_tablebases(&self, position: &Position, depth: i32, ply: usize) -> Option<Score> {
        let tablebases = self.request.tablebases.as_ref()?;
        if position.halfmoves() > 0
            || !tablebases.is_worth_probing(position, depth)
            || self.ranked_moves.is_some()
        {
            return None;
        }
        tablebases.score(position, ply).inspect(|_| _ = self.tablebase_hits.fetch_add(1, Relaxed))
    }

    /// Ends the helpers' searches even if the first thread panics.
    pub fn stop_helpers_on_drop(&self) -> impl Drop {
        struct StopOnDrop<'a>(&'a AtomicBool);
        impl Drop for StopOnDrop<'_> {
            fn drop(&mut self) {
                self.0.store(true, Relaxed);
            }
        }
        StopOnDrop(&self.stops_helpers)
    }

    pub fn analysis(&self, lines: &[Line]) -> Analysis {
        let turn = self.request.game.position().turn();
        let is_open = self.ranked_moves.is_none();
        let known = bitbase::probe(self.request.game.position());
        let may_win =
            |color, win| self.request.may_win[color] && is_open && known.is_none_or(|known| known == win);
        let nodes = self.nodes.load(Relaxed);
        Analysis {
            may_win: [may_win(turn, Wdl::Win), may_win(!turn, Wdl::Loss)],
            lines: lines.iter().map(|line| self.as_reported(line)).collect(),
            nodes,
            elapsed: self.signals.elapsed(),
            table_permille: self.table.fill_permille(nodes),
            tablebase_hits: self.tablebase_hits.load(Relaxed),
        }
    }

    /// What is known of the root overrules the search's estimate.
    fn as_reported(&self, line: &Line) -> Line {
        let line = line.checked(&self.request.game);
        let ranked = line.moves.first().and_then(|&mv| self.ranked(mv)).filter(|_| !line.score.is_mate());
        let root = self.request.game.position();
        let (mut lowest, mut highest) = self.request.score_caps(root.turn());
        if let Some(ranked) = ranked {
            (lowest, highest) = (ranked.score, ranked.score);
        } else if line.moves.first().is_some_and(|&mv| bitbase::probe(&root.play(mv)) == Some(Wdl::Draw)) {
            // Pruning can hide the only defence deep in a drawn ending.
            (lowest, highest) =
                (lowest.max(-Score::estimate(MAX_DRAW)), highest.min(Score::estimate(MAX_DRAW)));
        }
        match line.score.clamp(lowest, highest) {
            score if score == line.score && lowest < highest => line,
            score => Line { score, bound: Bound::Exact, ..line },
        }
    }
}
