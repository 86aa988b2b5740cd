//! Exact answers about problems, where no draw by repetition or the fifty-move rule applies.

use super::help::{LineSearch, Target};
use super::history::MoveHistory;
use super::outcome::{Effort, Outcome};
use super::policy::Policy;
use super::prover::{Prover, SearchContext, Task};
use super::queue::MoveQueue;
use super::rules::{Play, Rules};
use crate::board::{Move, Position};
use crate::cpu::Cpu;
use crate::limits::{Allowance, Interrupted, NodeBudget, Signals};
use crate::table::{Arena, ProofTable};

/// Before each length of help play, the table gets a megabyte for so many nodes of the shorter ones.
const NODES_PER_MEGABYTE: u64 = 1 << 14;

/// Lines of moves, and whether the search for them ran to its end.
type Listing = (Vec<Vec<Move>>, Result<(), Interrupted>);

/// A move that reaches the goal, and the fewest moves in which it does, itself included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    pub mv: Move,
    pub length: u8,
}

pub struct Solver<'a> {
    arena: &'a Arena,
    node_budget: NodeBudget<'a>,
    rules: Rules,
    threads: usize,
    /// Grows with the longest question asked.
    table_megabytes: usize,
    history: Box<MoveHistory>,
}

/// Which of some moves work: the attacker's by forcing the goal, the defender's by stopping it.
struct MoveFilter<'a> {
    position: &'a Position,
    candidates: &'a [Move],
    moves: u8,
    is_attack: bool,
    most: usize,
}

impl Task for MoveFilter<'_> {
    type Output = Vec<Move>;

    fn run<C: Cpu>(&self, prover: &mut Prover<C>) -> Result<Vec<Move>, Interrupted> {
        let MoveFilter { position, moves, .. } = *self;
        let (mut candidates, mut working) = (self.candidates.to_vec(), Vec::new());
        let (rules, restrictions) = (prover.rules, prover.rules.provisos.restrictions);
        let spare = restrictions.non_trivial.map_or(0, |limit| limit.spare);
        if rules.must_mate(position, self.is_attack) {
            candidates.retain(|mv| position.play(*mv).is_checkmate());
        }
        let mut queue = MoveQueue::new(&mut candidates);
        while working.len() < self.most
            && let Some((mv, _claim)) = queue.next(prover.busy, position, true)
        {
            let works = match (self.is_attack, restrictions.any()) {
                (true, false) => matches!(
                    prover.defend(&rules.after(position, mv), moves - 1, Effort::FULL)?,
                    Outcome::Proved(_)
                ),
                (false, false) => prover.try_defence(position, mv, moves, Effort::FULL)? == Outcome::Refuted,
                (true, true) => prover.wins_restricted(&rules.after(position, mv), moves - 1, spare)?,
                (false, true) => !prover.meets_restricted(position, mv, moves, spare)?,
            };
            if works {
                working.push(mv);
            }
        }
        // Threads finish moves in any order.
        Ok(self.candidates.iter().copied().filter(|mv| working.contains(mv)).collect())
    }
}

impl<'a> Solver<'a> {
    pub fn new(
        arena: &'a Arena,
        rules: impl Into<Rules>,
        threads: usize,
        signals: &'a Signals,
        allowance: Allowance,
    ) -> Solver<'a> {
        Solver {
            arena,
            node_budget: NodeBudget::new(signals, allowance),
            rules: rules.into(),
            threads,
            table_megabytes: 1,
            history: Box::default(),
        }
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn nodes(&self) -> u64 {
        self.node_budget.nodes()
    }

    fn run<S: Task>(&mut self, task: &S, plies: u32) -> Result<S::Output, Interrupted> {
        if self.node_budget.is_spent() {
            return Err(Interrupted);
        }
        self.prepare_for(plies);
        let table = ProofTable::new(self.arena, self.table_megabytes);
        let context = SearchContext {
            table,
            rules: self.rules.clone(),
            node_budget: &self.node_budget,
            policy: Policy::embedded(),
            threads: self.threads,
            observer: None,
        };
        context.run(task, &mut self.history, u64::MAX)
    }

    /// Sizes the table for the longest question to come, so that it need not grow and start afresh.
    pub fn prepare_for(&mut self, plies: u32) {
        // Each further move of the attacker takes about four times the entries.
        self.table_megabytes = self.table_megabytes.max(1 << plies.saturating_sub(7).min(20));
    }

    /// Those of the attacker's `candidates` that force the goal within `moves`, which must be at least 1.
    pub fn working(
        &mut self,
        position: &Position,
        candidates: &[Move],
        moves: u8,
    ) -> Result<Vec<Move>, Interrupted> {
        self.run(
            &MoveFilter { position, candidates, moves, is_attack: true, most: usize::MAX },
            2 * u32::from(moves),
        )
    }

    /// The attacker's quickest moves, if any forces the goal within `moves`.
    pub fn quickest(&mut self, position: &Position, moves: u8) -> Result<Vec<Key>, Interrupted> {
        let legal = position.legal_moves();
        for length in 1..=moves {
            let found = self.working(position, &legal, length)?;
            if !found.is_empty() {
                return Ok(found.into_iter().map(|mv| Key { mv, length }).collect());
            }
        }
        Ok(Vec::new())
    }

    /// Up to `most` of the defender's moves after which the goal cannot be forced within `moves`.
    pub fn refutations(
        &mut self,
        position: &Position,
        moves: u8,
        most: usize,
    ) -> Result<Vec<Move>, Interrupted> {
        if self.rules.is_reached(position) {
            return Ok(Vec::new());
        }
        let candidates = super::defences::likeliest_first(position, [Move::NULL; 2]);
        self.run(
            &MoveFilter { position, candidates: &candidates, moves, is_attack: false, most },
            2 * u32::from(moves) + 1,
        )
    }

    /// Whether the attacker, who has just moved, has reached the goal or can force it in `moves`.
    pub fn defence_fails(&mut self, position: &Position, moves: u8) -> Result<bool, Interrupted> {
        if position.has_legal_move() {
            Ok(self.refutations(position, moves, 1)?.is_empty())
        } else {
            Ok(self.rules.is_reached(position))
        }
    }

    /// The solutions of at most `plies` plies, where nobody resists: up to `most` of them and one more.
    /// Where the sides alternate, shorter ones are so by whole moves. They come shortest first, and in a
    /// fixed order if none is left out. An interrupted search gives those found so far.
    pub fn help_solutions(&mut self, position: &Position, plies: u8, most: usize) -> Listing {
        self.lines(position, plies, most, false)
    }

    /// As [`Solver::help_solutions`]. With `only_shortest`, the first length that has any is the last.
    pub fn lines(&mut self, position: &Position, plies: u8, most: usize, only_shortest: bool) -> Listing {
        self.lines_towards(&Target::new(&self.rules, position, plies), position, plies, most, only_shortest)
    }

    pub(super) fn lines_towards(
        &mut self,
        target: &Target,
        position: &Position,
        plies: u8,
        most: usize,
        only_shortest: bool,
    ) -> Listing {
        let (shortest, step) = match self.rules.play {
            Play::SeriesHelp => (2, 1),
            play if play.is_series() => (1, 1),
            _ => (2 - plies % 2, 2),
        };
        // A quarter of the memory is for the patterns, and the rest for the table.
        let max_bytes = (self.arena.megabytes() << 20) / 4 / self.threads;
        let mut solutions = Vec::new();
        for plies in (shortest..=plies).step_by(step) {
            // How much the bounds save cannot be foreseen, so the table grows with the work done so far.
            let megabytes = (self.nodes() / NODES_PER_MEGABYTE).next_power_of_two();
            let megabytes = megabytes.min(self.arena.megabytes() as u64 * 3 / 4) as usize;
            self.table_megabytes = self.table_megabytes.max(megabytes);
            let most = most - solutions.len();
            let task =
                LineSearch { position, target, plies, most, max_bytes, unfinished: Default::default() };
            let (mut found, outcome) = match self.run(&task, 0) {
                Ok(found) => (found, Ok(())),
                Err(Interrupted) => (task.unfinished.into_inner().unwrap_or_default(), Err(Interrupted)),
            };
            let (order, shown) = (|mv: &Move| (mv.from(), mv.to(), mv.bits()), found.len().min(most));
            found[..shown].sort_unstable_by(|one, other| one.iter().map(order).cmp(other.iter().map(order)));
            let is_enough = found.len() > most || (only_shortest && !found.is_empty());
            solutions.append(&mut found);
            if is_enough || outcome.is_err() {
                return (solutions, outcome);
            }
        }
        (solutions, Ok(()))
    }
}
