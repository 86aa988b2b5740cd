//! A search for mate: the prover first, and the playing search for a move if it finds none.

use std::fmt;
use std::time::Duration;

use crate::board::Move;
use crate::limits::{Allowance, Limits, Signals};
use crate::mate::policy::Policy;
use crate::mate::{Findings, Hunt, MAX_MATE_MOVES};
use crate::score::{Bound, Score};
use crate::search::{Analysis, Budget, Line, Request};
use crate::table::Arena;

/// Enough for a sensible move, and too few to notice.
const FALLBACK_NODES: u64 = 20_000;
/// Of a node limit, the fallback keeps one part in this many.
const FALLBACK_DIVISOR: u64 = 16;
/// The prover normally gets half of a search's limit. An analysis has none, so the prover gets this.
const NODES_BEFORE_ANALYSIS: u64 = 20_000_000;

/// How far a search that proved no mate came, in moves.
#[derive(Clone, Copy, Debug)]
pub struct Unproved {
    asked: u32,
    disproved: u32,
}

impl Unproved {
    pub fn is_disproved(self) -> bool {
        self.disproved == self.asked
    }
}

impl fmt::Display for Unproved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Unproved { asked, disproved } = *self;
        match disproved {
            _ if self.is_disproved() => write!(f, "no mate in {asked}"),
            0 => write!(f, "mate in {asked} is undetermined"),
            _ => write!(f, "mate in {asked} is undetermined; none exists within {disproved}"),
        }
    }
}

pub struct Proving<'a> {
    pub request: &'a Request,
    pub signals: &'a Signals,
    moves: u32,
    /// Whether an ordinary search is to follow, rather than a token one.
    pub then_plays: bool,
}

impl<'a> Proving<'a> {
    /// `None` if there is nothing to prove. `standing_moves` is the `Mate Moves` option.
    pub fn new(request: &'a Request, signals: &'a Signals, standing_moves: u32) -> Option<Proving<'a>> {
        let limits = &request.limits;
        let moves = limits
            .mate
            .unwrap_or(standing_moves)
            .min(limits.depth.map_or(u32::MAX, |plies| plies.div_ceil(2)));
        let proving = Proving { request, signals, moves, then_plays: limits.mate.is_none() };
        (moves > 0 && request.game.position().has_legal_move()).then_some(proving)
    }

    pub fn hunt(&self, arena: &Arena, threads: usize, report: &mut dyn FnMut(&Findings)) -> Findings {
        let budget = Budget::new(self.request, self.signals);
        let (nodes, time) = (budget.node_limit(), budget.planned_time());
        let allowance = match self.then_plays {
            true if nodes == u64::MAX && !self.request.limits.is_for_a_move() => {
                Allowance { nodes: Some(NODES_BEFORE_ANALYSIS), time: time.map(|time| time / 2) }
            }
            true => Allowance { nodes: Some(nodes / 2), time: time.map(|time| time / 2) },
            false => Allowance { nodes: Some(nodes - (nodes / FALLBACK_DIVISOR).min(FALLBACK_NODES)), time },
        };
        let hunt = Hunt {
            game: &self.request.game,
            root_moves: &self.request.playable_moves(),
            moves: self.moves.min(MAX_MATE_MOVES.into()) as u8,
            keys: self.request.lines,
            allowance,
            threads,
            policy: Policy::embedded(),
        };
        hunt.run(arena, self.signals, report)
    }

    /// `None` if nothing is proved.
    pub fn analysis(&self, findings: &Findings) -> Option<Analysis> {
        let line = |moves: &Vec<Move>| {
            let plies = moves.len();
            let score = if plies % 2 == 1 { Score::mate_in(plies) } else { Score::mated_in(plies) };
            Line {
                depth: plies as u32,
                selective_depth: plies as u32,
                score,
                bound: Bound::Exact,
                moves: moves.clone(),
            }
            .checked(&self.request.game)
        };
        let (lines, elapsed): (Vec<Line>, Duration) =
            (findings.lines.iter().map(line).collect(), self.signals.elapsed());
        (!lines.is_empty()).then_some(Analysis {
            lines,
            nodes: findings.nodes,
            elapsed,
            table_permille: findings.table_permille,
            tablebase_hits: 0,
            may_win: [true; 2],
        })
    }

    pub fn conclusion(&self, findings: &Findings) -> Unproved {
        Unproved { asked: self.moves, disproved: findings.disproved.into() }
    }

    /// The playing search that follows a hunt without a proof.
    pub fn fallback(&self, findings: &Findings) -> Request {
        let limits = &self.request.limits;
        let left = limits.nodes.map(|nodes| nodes.saturating_sub(findings.nodes));
        let nodes = if self.then_plays { left } else { Some(left.unwrap_or(u64::MAX).min(FALLBACK_NODES)) };
        Request { limits: Limits { mate: None, nodes, ..limits.clone() }, ..self.request.clone() }
    }

    /// Counts the prover's nodes in. To a client that asked for a proof, a mate score means one.
    pub fn adjust(&self, analysis: &mut Analysis, findings: &Findings) {
        analysis.nodes += findings.nodes;
        for line in analysis.lines.iter_mut().filter(|line| !self.then_plays && line.score.is_mate()) {
            // Where the tablebases settle the root, an estimate would otherwise stand for a draw.
            analysis.may_win[usize::from(line.score.is_loss())] = true;
            line.score = Score::estimate(line.score.points());
        }
    }
}
