//! A search for mate: the prover first, and the playing search for a move if it finds none.

use std::fmt;

use crate::limits::{Allowance, Limits, Signals, useful_threads};
use crate::mate::policy::Policy;
use crate::mate::{MAX_MATE_MOVES, MateResult, MateSearch};
use crate::score::Score;
use crate::search::{Analysis, Line, Request, TimeManager};
use crate::table::Arena;

/// Without a proof, a search this short supplies the move that the protocols demand.
const FALLBACK_NODES: u64 = 20_000;
/// One part in this many of a node limit is kept for that search.
const FALLBACK_DIVISOR: u64 = 16;
/// The prover normally gets half of a search's limit. An analysis has none, so the prover gets this.
const NODES_BEFORE_ANALYSIS: u64 = 20_000_000;

/// How far a search that proved no mate came, in moves.
#[derive(Clone, Copy, Debug)]
pub struct Unproved {
    asked: u32,
    disproved: u32,
    /// The length of a longer mate that was proved.
    longer: Option<u32>,
}

impl Unproved {
    pub fn is_disproved(self) -> bool {
        self.disproved == self.asked
    }
}

impl fmt::Display for Unproved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Unproved { asked, disproved, longer } = *self;
        match disproved {
            _ if self.is_disproved() => return write!(f, "no mate in {asked}"),
            0 => write!(f, "mate in {asked} is undetermined")?,
            _ => write!(f, "mate in {asked} is undetermined; none exists within {disproved}")?,
        }
        longer.map_or(Ok(()), |moves| write!(f, "; a longer mate, in {moves}, is proved"))
    }
}

pub struct MateJob<'a> {
    pub request: &'a Request,
    pub signals: &'a Signals,
    moves: u32,
    /// Whether an ordinary search is to follow, rather than a very short one.
    pub then_plays: bool,
}

impl<'a> MateJob<'a> {
    /// `None` if there is nothing to prove. `standing_moves` is the `Mate Moves` option.
    pub fn new(request: &'a Request, signals: &'a Signals, standing_moves: u32) -> Option<MateJob<'a>> {
        let limits = &request.limits;
        let moves = limits
            .mate
            .unwrap_or(standing_moves)
            .min(limits.depth.map_or(u32::MAX, |plies| plies.div_ceil(2)));
        let job = MateJob { request, signals, moves, then_plays: limits.mate.is_none() };
        (moves > 0 && request.game.position().has_legal_move()).then_some(job)
    }

    pub fn search(&self, arena: &Arena, threads: usize, report: &mut dyn FnMut(&MateResult)) -> MateResult {
        let time_manager = TimeManager::new(self.request, self.signals);
        let (nodes, time) = (time_manager.node_limit(), time_manager.planned_time());
        let allowance = match self.then_plays {
            true if nodes == u64::MAX && !self.request.limits.is_for_a_move() => {
                Allowance { nodes: Some(NODES_BEFORE_ANALYSIS), time: time.map(|time| time / 2) }
            }
            true => Allowance { nodes: Some(nodes / 2), time: time.map(|time| time / 2) },
            false => Allowance { nodes: Some(nodes - (nodes / FALLBACK_DIVISOR).min(FALLBACK_NODES)), time },
        };
        let search = MateSearch {
            game: &self.request.game,
            root_moves: &self.request.playable_moves(),
            moves: self.moves.min(MAX_MATE_MOVES.into()) as u8,
            keys: self.request.lines,
            seeks_longer: self.request.limits.takes_longer_mate,
            allowance,
            threads: useful_threads(threads, nodes),
            policy: Policy::embedded(),
        };
        search.run(arena, self.signals, report)
    }

    /// `None` if nothing is proved.
    pub fn analysis(&self, result: &MateResult) -> Option<Analysis> {
        let lines: Vec<Line> =
            result.lines.iter().map(|moves| Line::of_mate(moves, &self.request.game)).collect();
        let elapsed = self.signals.elapsed();
        (!lines.is_empty()).then_some(Analysis {
            lines,
            nodes: result.nodes,
            elapsed,
            table_permille: result.table_permille,
            tablebase_hits: 0,
            may_win: [true; 2],
        })
    }

    pub fn conclusion(&self, result: &MateResult) -> Unproved {
        let longer = result.longer.as_ref().map(|line| line.len().div_ceil(2) as u32);
        Unproved { asked: self.moves, disproved: result.disproved.into(), longer }
    }

    /// The answer if the question stayed open, but a longer mate was proved.
    pub fn longer_mate(&self, result: &MateResult) -> Option<Analysis> {
        let line = result.longer.clone().filter(|_| !self.conclusion(result).is_disproved())?;
        self.analysis(&MateResult { lines: vec![line], ..result.clone() })
    }

    /// The playing search that gives a move when the prover has found no mate.
    pub fn fallback(&self, result: &MateResult) -> Request {
        let limits = &self.request.limits;
        let left = limits.nodes.map(|nodes| nodes.saturating_sub(result.nodes));
        let nodes = if self.then_plays { left } else { Some(left.unwrap_or(u64::MAX).min(FALLBACK_NODES)) };
        Request { limits: Limits { mate: None, nodes, ..limits.clone() }, ..self.request.clone() }
    }

    /// Adds the prover's nodes, and turns unproved mates into estimates: a client that asked for a
    /// proof would take a mate score for one.
    pub fn adjust(&self, analysis: &mut Analysis, result: &MateResult) {
        analysis.nodes += result.nodes;
        for line in analysis.lines.iter_mut().filter(|line| !self.then_plays && line.score.is_mate()) {
            // With the root in the tablebases `may_win` is false, and the estimate would show as a draw.
            analysis.may_win[usize::from(line.score.is_loss())] = true;
            line.score = Score::estimate(line.score.points());
        }
    }
}
