//! Looking for a mate of any length and then for shorter ones, in the pauses of another search.

use super::attempt::Attempt;
use super::policy::Policy;
use super::prover::SearchContext;
use super::rules::Rules;
use crate::board::{Game, Move};
use crate::limits::NodeBudget;
use crate::table::ProofTable;

/// Longer mates are seldom within reach, and allowing them makes the proofs of the others longer.
const FIRST_LENGTH: u8 = 20;
/// One part in this many of the nodes goes to the full search, which finds short mates and ends the shortening.
const FULL_SEARCH_DIVISOR: u64 = 10;

pub struct ShortestMate<'a> {
    game: &'a Game,
    attempt: Attempt,
    /// The longest line of the shortest proof so far.
    pub line: Option<Vec<Move>>,
}

impl<'a> ShortestMate<'a> {
    /// `root_moves` are legal, and at least one.
    pub fn new(game: &'a Game, root_moves: &[Move], mover_attacks: bool) -> ShortestMate<'a> {
        ShortestMate { game, attempt: Attempt::new(mover_attacks, root_moves, FIRST_LENGTH), line: None }
    }

    /// Looks only for mates of fewer plies than this.
    pub fn undercut(&mut self, plies: usize) {
        self.attempt.undercut(plies);
    }

    /// Carries on for about so many nodes.
    pub fn advance(&mut self, table: ProofTable, node_budget: &NodeBudget, nodes: u64) {
        let (rules, position) = (Rules::of_game(self.game), self.game.position());
        let context = SearchContext {
            table,
            rules,
            node_budget,
            policy: Policy::embedded(),
            threads: 1,
            observer: None,
        };
        let full = nodes / FULL_SEARCH_DIVISOR;
        if let Some(line) = self.attempt.advance(&context, position, true, full) {
            self.attempt.undercut(line.len());
            self.line = Some(line);
        }
        self.line = self.attempt.shorten(&context, position, nodes - full).or(self.line.take());
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use super::*;
    use crate::limits::{Allowance, Signals};
    use crate::table::Arena;

    #[test]
    fn short_searches_do_not_follow_each_other_once_the_time_is_up() {
        let (game, arena, signals) = (Game::default(), Arena::new(1).unwrap(), Signals::new(Instant::now()));
        let node_budget = NodeBudget::new(&signals, Allowance { nodes: None, time: Some(Duration::ZERO) });
        let mut search = ShortestMate::new(&game, &game.position().legal_moves(), true);
        search.advance(ProofTable::new(&arena, 1), &node_budget, 1_000_000);
        assert!(node_budget.nodes() < 1000, "{}", node_budget.nodes());
    }
}
