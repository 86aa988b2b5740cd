//! Answering a [`Question`]: the cheapest methods go first, and the three searches then take turns.

use std::io;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use shakmaty::Color;

use super::abstract_search::AbstractSearch;
use super::best_first::BestFirstSearch;
use super::material;
use super::playout::Playouts;
use super::question::{Question, Reason, Winnability};
use super::quick_proof::QuickProof;
use crate::board::{Move, Position};
use crate::cpu::{Cpu, with_best_cpu};
use crate::limits::{Allowance, Interrupted, Meter, NodeBudget, Signals};
use crate::mate::{Aim, MAX_MATE_MOVES, Solver};
use crate::table::Arena;

/// This takes about ten seconds, which is several times what the hardest known positions need.
pub const DEFAULT_NODES: u64 = 50_000_000;
const FIRST_PLAYOUTS: u32 = 6;
const PLAYOUTS_PER_TURN: u32 = 2;
const NODES_PER_TURN: u64 = 2000;
/// The size of the table for finding a shortest helpmate. Pages that a search does not reach cost nothing.
const SHORTEST_MEGABYTES: usize = 256;

pub enum Method {
    /// Seeks no helpmate, and tries only the proofs that take microseconds.
    Quick,
    Full,
    /// Goes on to find a shortest helpmate, in this table.
    Shortest(Arena),
}

impl Method {
    pub fn shortest() -> io::Result<Method> {
        Ok(Method::Shortest(Arena::new(SHORTEST_MEGABYTES)?))
    }
}

pub struct Answer {
    pub winnability: Winnability,
    pub nodes: u64,
    pub time: Duration,
    /// Whether the helpmate is proved to be a shortest one, if that was asked for.
    pub is_shortest: Option<bool>,
}

impl Question<'_> {
    /// Searches until it has the answer or `node_budget` is spent.
    pub fn answer(&self, node_budget: &NodeBudget) -> Winnability {
        self.for_both_readings(|question| {
            let is_done = AtomicBool::new(false);
            let meter = &mut Meter::new(node_budget, &is_done, u64::MAX);
            with_best_cpu!(|cpu| question.search(cpu, meter)).unwrap_or(Winnability::Undetermined)
        })
    }

    /// Answers by `method`, within a budget of `budget` nodes.
    pub fn answer_by(&self, method: &Method, budget: u64) -> Answer {
        let signals = Signals::new(Instant::now());
        let (mut winnability, mut nodes) = if let Method::Quick = method {
            let mut proof = QuickProof::new(self.winner);
            let winnability = self.for_both_readings(|question| {
                with_best_cpu!(|cpu| proof.reason(cpu, question.position))
                    .map_or(Winnability::Undetermined, Winnability::Unwinnable)
            });
            (winnability, proof.nodes)
        } else {
            let node_budget = NodeBudget::new(&signals, Allowance { nodes: Some(budget), time: None });
            (self.answer(&node_budget), node_budget.nodes())
        };
        let mut is_shortest = None;
        if let (Method::Shortest(arena), Winnability::Winnable(line)) = (method, &mut winnability) {
            let allowance = Allowance { nodes: Some(budget.saturating_sub(nodes)), time: None };
            let mut solver = Solver::new(arena, Aim::Mate, 1, &signals, allowance);
            is_shortest = Some(shorten(&mut solver, self.position, line).is_ok());
            nodes += solver.nodes();
        }
        Answer { winnability, nodes, time: signals.elapsed(), is_shortest }
    }

    /// Runs `search` where one is needed. "Unwinnable" stands only if it also holds for the Chess960 reading.
    fn for_both_readings(&self, mut search: impl FnMut(&Question) -> Winnability) -> Winnability {
        let mut answer = |question: &Question| question.without_search().unwrap_or_else(|| search(question));
        match (answer(self), self.as_chess960) {
            (Winnability::Unwinnable(_), Some(position))
                if !answer(&Question { position, ..*self }).is_unwinnable() =>
            {
                Winnability::Undetermined
            }
            (winnability, _) => winnability,
        }
    }

    fn without_search(&self) -> Option<Winnability> {
        let position = self.position;
        if position.has_legal_move() {
            material::is_insufficient(position, self.winner)
                .then_some(Winnability::Unwinnable(Reason::Material))
        } else if position.in_check() && position.turn() != self.winner {
            Some(Winnability::Winnable(Vec::new()))
        } else {
            Some(Winnability::Unwinnable(Reason::GameOver))
        }
    }

    fn search<C: Cpu>(&self, cpu: C, meter: &mut Meter) -> Result<Winnability, Interrupted> {
        let mut playouts = Playouts::new(self);
        if let Some(line) = playouts.advance(cpu, meter, 1)? {
            return Ok(Winnability::Winnable(line));
        }
        let mut proof = QuickProof::new(self.winner);
        if let Some(reason) = proof.reason(cpu, self.position) {
            return Ok(Winnability::Unwinnable(reason));
        }
        meter.count(proof.nodes)?;
        if let Some(line) = playouts.advance(cpu, meter, FIRST_PLAYOUTS)? {
            return Ok(Winnability::Winnable(line));
        }
        let mut best_first = BestFirstSearch::new(self);
        let mut abstract_search = AbstractSearch::new(self.position, self.winner);
        loop {
            if let Some(winnability) = best_first.advance(cpu, meter, NODES_PER_TURN)? {
                return Ok(winnability);
            }
            if let Some(line) = playouts.advance(cpu, meter, PLAYOUTS_PER_TURN)? {
                return Ok(Winnability::Winnable(line));
            }
            if abstract_search.advance(cpu, meter, NODES_PER_TURN)? {
                return Ok(Winnability::Unwinnable(Reason::Exhausted));
            }
        }
    }
}

/// Replaces a helpmate by a shortest one for the same winner, or leaves it if the solver is interrupted.
fn shorten(solver: &mut Solver, position: &Position, line: &mut Vec<Move>) -> Result<(), Interrupted> {
    for plies in (2 - line.len() % 2..line.len()).step_by(2) {
        let plies = u8::try_from(plies).ok().filter(|plies| plies / 2 < MAX_MATE_MOVES).ok_or(Interrupted)?;
        let (mut found, outcome) = solver.help_solutions(position, plies, 0);
        outcome?;
        if let Some(shortest) = found.pop() {
            *line = shortest;
            break;
        }
    }
    Ok(())
}

/// Whether it is proved, within `nodes` for each side, that neither can mate (FIDE 5.2.2).
pub fn is_dead(position: &Position, nodes: u64) -> bool {
    let answer = |winner| Question::new(position, winner).answer_by(&Method::Full, nodes);
    Color::ALL.into_iter().all(|winner| answer(winner).winnability.is_unwinnable())
}
