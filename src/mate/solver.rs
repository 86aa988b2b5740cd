//! Exact answers about problems, where no draw by repetition or the fifty-move rule applies.

use super::help::HelpSolutions;
use super::outcome::{Effort, Outcome};
use super::policy::Policy;
use super::prover::{MoveHistory, Prover, SearchContext, Task};
use super::queue::MoveQueue;
use super::rules::Rules;
use crate::board::{Move, Position};
use crate::cpu::Cpu;
use crate::limits::{Account, Allowance, Interrupted, Signals};
use crate::table::{Arena, ProofTable};

/// A move that reaches the goal, and the fewest moves in which it does, itself included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    pub mv: Move,
    pub length: u8,
}

pub struct Solver<'a> {
    arena: &'a Arena,
    account: Account<'a>,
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
        let (mut queue, mut working) = (MoveQueue::new(), Vec::new());
        queue.moves().extend(self.candidates.iter().copied());
        while working.len() < self.most
            && let Some((mv, _claim)) = queue.next(prover.busy, position, true)
        {
            let works = match self.is_attack {
                true => {
                    matches!(prover.defend(&position.play(mv), moves - 1, Effort::FULL)?, Outcome::Proved(_))
                }
                false => prover.try_defence(position, mv, moves, Effort::FULL)? == Outcome::Refuted,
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
            account: Account::new(signals, allowance),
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
        self.account.nodes()
    }

    fn run<S: Task>(&mut self, task: &S, plies: u32) -> Result<S::Output, Interrupted> {
        if self.account.is_spent() {
            return Err(Interrupted);
        }
        self.prepare_for(plies);
        let table = ProofTable::new(self.arena, self.table_megabytes);
        let context = SearchContext {
            table,
            rules: self.rules.clone(),
            account: &self.account,
            policy: Policy::embedded(),
            threads: self.threads,
        };
        context.run(task, &mut self.history, u64::MAX)
    }

    /// Sizes the table for the longest question to come, so that it need not grow and start afresh.
    pub fn prepare_for(&mut self, plies: u32) {
        // Each further move of the attacker takes about four times the entries.
        self.table_megabytes = self.table_megabytes.max(1 << plies.saturating_sub(7).min(20));
    }

    /// Those of the attacker's `candidates` that force the goal within `moves`, at least one.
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
        let candidates = super::defences::likeliest_first(position);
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

    /// The help-play solutions of `plies` plies, or shorter by whole moves: up to `most` of them and
    /// one more. Shortest first, and in a fixed order if none is left out. An interrupted
    /// search gives those found so far.
    pub fn help_solutions(
        &mut self,
        position: &Position,
        plies: u8,
        most: usize,
    ) -> (Vec<Vec<Move>>, Result<(), Interrupted>) {
        // Here both sides choose freely, so a ply costs what a move does in direct play.
        let task = HelpSolutions { position, plies, most, unfinished: Default::default() };
        let (mut solutions, outcome) = match self.run(&task, 2 * u32::from(plies)) {
            Ok(solutions) => (solutions, Ok(())),
            Err(Interrupted) => (task.unfinished.into_inner().unwrap_or_default(), Err(Interrupted)),
        };
        solutions.sort_by_cached_key(|line| {
            (line.len(), line.iter().map(|mv| (mv.from(), mv.to(), mv.bits())).collect::<Vec<_>>())
        });
        (solutions, outcome)
    }
}
