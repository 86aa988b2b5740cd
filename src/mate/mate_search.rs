//! Looking for a mate of either side within a given length, as `go mate` asks.
//!
//! Four searches take turns with growing quotas of nodes: for each side a full one that deepens,
//! which alone can disprove, and a selective one at the whole length that widens. A fifth may look for a longer
//! mate, to report if the others do not decide.

use shakmaty::attacks::king_attacks;

use super::MAX_MATE_MOVES;
use super::attempt::Attempt;
use super::policy::Policy;
use super::prover::{Observer, SearchContext};
use super::rules::Rules;
use crate::board::{Game, Move, Position};
use crate::limits::{Allowance, NodeBudget, Signals};
use crate::table::{Arena, ProofTable};

const FIRST_QUOTA: u64 = 40_000;
/// A search that is unlikely to decide gets one part in this many of the quota.
const MINOR_SHARE: u64 = 10;
/// A full search that is far from the length asked for gets one part in this many of its share.
const FAR_OFF_SHARE: u64 = 30;
/// A longer mate than was asked for is sought up to this many times the length.
const LONGER_FACTOR: u8 = 2;

pub struct MateSearch<'a> {
    pub game: &'a Game,
    /// Legal moves to choose from, at least one.
    pub root_moves: &'a [Move],
    /// At most [`MAX_MATE_MOVES`].
    pub moves: u8,
    /// How many keys to look for.
    pub keys: usize,
    /// Whether a fifth search looks for a longer mate by the mover, and shortens it.
    pub seeks_longer: bool,
    pub allowance: Allowance,
    pub threads: usize,
    pub policy: &'a Policy,
}

#[derive(Clone, Debug, Default)]
pub struct MateResult {
    /// Each is the longest line of a proof and ends in mate: of an odd length, one for each key
    /// found, shortest first; or a single one of an even length, if the mover is mated.
    pub lines: Vec<Vec<Move>>,
    /// The shortest mate found of those that are longer than was asked for.
    pub longer: Option<Vec<Move>>,
    /// No move, other than the keys found, mates within this many moves.
    pub disproved: u8,
    pub nodes: u64,
    pub table_permille: u32,
}

impl MateSearch<'_> {
    /// Calls `report` after each round but the last.
    pub fn run(&self, arena: &Arena, signals: &Signals, report: &mut dyn FnMut(&MateResult)) -> MateResult {
        self.run_observed(arena, signals, report, None)
    }

    /// The move and the length of the mate that the table holds for a position of this search.
    #[cfg(feature = "train")]
    pub fn stored_mate(&self, arena: &Arena, position: &Position, moves: u8) -> Option<(Move, u8)> {
        let key = Rules::of_game(self.game).key(position, super::rules::Turn::Attacker, moves);
        let facts = ProofTable::new(arena, arena.megabytes()).probe(key);
        (1..=moves).contains(&facts.proved).then_some((facts.best_move, facts.proved))
    }

    pub fn run_observed(
        &self,
        arena: &Arena,
        signals: &Signals,
        report: &mut dyn FnMut(&MateResult),
        observer: Option<Observer>,
    ) -> MateResult {
        let node_budget = NodeBudget::new(signals, self.allowance);
        let table = ProofTable::new(arena, arena.megabytes());
        let context = SearchContext {
            table,
            rules: Rules::of_game(self.game),
            node_budget: &node_budget,
            policy: self.policy,
            threads: self.threads,
            observer,
        };
        let mut attempts =
            [true, false].map(|mover_attacks| Attempt::new(mover_attacks, self.root_moves, self.moves));
        let mut longer = self.seeks_longer.then(|| {
            Attempt::new(true, self.root_moves, self.moves.saturating_mul(LONGER_FACTOR).min(MAX_MATE_MOVES))
        });
        let position = self.game.position();
        let (mut result, mut quota) = (MateResult::default(), FIRST_QUOTA);

        loop {
            let known = result.lines.len();
            for is_full in [true, false] {
                for attempt in &mut attempts {
                    if self.wants(attempt, &result)
                        && let Some(line) =
                            attempt.advance(&context, position, is_full, self.share(attempt, is_full, quota))
                    {
                        attempt.root_moves.retain(|&mv| mv != line[0]);
                        result.lines.push(line);
                        result.lines.sort_by_cached_key(Vec::len);
                    }
                }
            }
            // The last step, down to the length asked for, is the business of the other searches.
            if let Some(longer) = longer.as_mut().filter(|longer| longer.moves > self.moves)
                && result.lines.is_empty()
                && attempts[0].is_open()
                && let Some(line) = longer.shorten(&context, position, quota / MINOR_SHARE)
            {
                if line.len().div_ceil(2) > self.moves.into() {
                    result.longer = Some(line);
                } else {
                    attempts[0].root_moves.retain(|&mv| mv != line[0]);
                    result.lines.push(line);
                }
            }
            result.disproved = attempts[0].disproved;
            (result.nodes, result.table_permille) = (node_budget.nodes(), table.fill_permille());
            if node_budget.is_spent() || !attempts.iter().any(|attempt| self.wants(attempt, &result)) {
                return result;
            }
            report(&result);
            if result.lines.len() == known {
                quota += quota / 2;
            }
        }
    }

    /// A search's part of a round's quota.
    fn share(&self, attempt: &Attempt, is_full: bool, quota: u64) -> u64 {
        let is_likely = attempt.mover_attacks || is_likelier_to_be_mated(self.game.position());
        let share = if is_likely { quota } else { quota / MINOR_SHARE };
        // The first round finds the short mates. After it, the full search is worth its share only
        // when it is close to the length asked for.
        let is_far_off = is_full && quota > FIRST_QUOTA && attempt.disproved + 2 < self.moves;
        if is_far_off { share / FAR_OFF_SHARE } else { share }
    }

    /// Whether the attempt should go on. After a proof, only further keys of the mover are wanted.
    fn wants(&self, attempt: &Attempt, result: &MateResult) -> bool {
        let wants_another_key =
            |line: &Vec<Move>| attempt.mover_attacks && line.len() % 2 == 1 && result.lines.len() < self.keys;
        attempt.is_open() && result.lines.first().is_none_or(wants_another_key)
    }
}

/// Whether the mover looks more likely to be mated than to mate, by mobility and its king's room.
fn is_likelier_to_be_mated(position: &Position) -> bool {
    let freedom = |position: &Position| {
        let room = king_attacks(position.king(position.turn())) & !position.us() & !position.threats();
        position.legal_moves().len() + 6 * room.count()
    };
    position.in_check() || freedom(position) < freedom(&position.pass())
}
