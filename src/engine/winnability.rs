//! Whether a side can still mate: as a job of its own, and before every playing search.

use std::time::Duration;

use shakmaty::{ByColor, Color};

use crate::board::Move;
use crate::limits::{Allowance, Limits, NodeBudget, Signals};
use crate::search::{Request, TimeManager};
use crate::unwinnable::{DEFAULT_NODES, Question, Winnability};

/// The least and the most nodes for the check that each side can still mate, made before a playing search.
/// Within these it gets about a hundredth of the move's time, or a fiftieth of its nodes. Nearly every
/// position takes a hundred nodes or fewer.
const CAP_NODES: (u64, u64) = (1000, 1_000_000);
const MICROSECONDS_PER_CAP_NODE: u128 = 20;
const NODES_PER_CAP_NODE: u64 = 50;
const SHORT_SEARCH_NODES: u64 = 200;

/// The answer to whether `winner` can still mate, and what it took.
pub struct Decision {
    pub winner: Color,
    pub verdict: Winnability,
    pub nodes: u64,
    pub elapsed: Duration,
}

impl Decision {
    /// With no limit on nodes or time, the default number of nodes applies.
    pub fn find(request: &Request, winner: Color, signals: &Signals) -> Decision {
        let time_manager = TimeManager::new(request, signals);
        let time = time_manager.planned_time();
        let is_limited =
            time.is_some() || request.limits.nodes.is_some() || time_manager.node_limit() < u64::MAX;
        let nodes = Some(if is_limited { time_manager.node_limit() } else { DEFAULT_NODES });
        let node_budget = NodeBudget::new(signals, Allowance { nodes, time });
        let verdict = Question::new(request.game.position(), winner).answer(&node_budget);
        Decision { winner, verdict, nodes: node_budget.nodes(), elapsed: signals.elapsed() }
    }

    /// Empty if there is none.
    pub fn helpmate(&self) -> &[Move] {
        match &self.verdict {
            Winnability::Winnable(line) => line,
            _ => &[],
        }
    }

    /// The verdict first, then the winner, then any reason.
    pub fn words(&self) -> String {
        let words = format!("{} for {}", self.verdict.name(), self.winner);
        match self.verdict {
            Winnability::Unwinnable(reason) => format!("{words}: {reason}"),
            _ => words,
        }
    }

    /// The search that gives a client its move and score: the helpmate's first move, if there is one.
    pub fn short_search(&self, request: &Request) -> Request {
        let mut short = Request {
            limits: Limits { nodes: Some(SHORT_SEARCH_NODES), ..Limits::default() },
            root_moves: self.helpmate().iter().take(1).copied().collect(),
            ..request.clone()
        };
        short.may_win[self.winner] = !self.verdict.is_unwinnable();
        short
    }
}

/// A side may win unless the contrary is proved.
pub fn who_may_win(request: &Request, signals: &Signals) -> ByColor<bool> {
    let time_manager = TimeManager::new(request, signals);
    let by_time = time_manager.planned_time().map_or(u64::MAX, |time| {
        u64::try_from(time.as_micros() / MICROSECONDS_PER_CAP_NODE).unwrap_or(u64::MAX)
    });
    let nodes = by_time.min(time_manager.node_limit() / NODES_PER_CAP_NODE).clamp(CAP_NODES.0, CAP_NODES.1);
    ByColor::new_with(|winner| {
        let node_budget = NodeBudget::new(signals, Allowance { nodes: Some(nodes), time: None });
        request.may_win[winner]
            && !Question::new(request.game.position(), winner).answer(&node_budget).is_unwinnable()
    })
}
