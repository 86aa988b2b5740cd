//! Looking for a mate of either side within a given length, as `go mate` asks.
//!
//! Four searches take turns with growing quotas of nodes: for each side a full one that deepens,
//! which alone can disprove, and a selective one at the whole length that widens.

use shakmaty::attacks::king_attacks;

use super::outcome::{Effort, Outcome};
use super::policy::Policy;
use super::prover::{MoveHistory, SearchContext};
use super::root::{LineExtraction, RootSearch};
use super::rules::Rules;
use crate::board::{Game, Move, Position};
use crate::limits::{Allowance, NodeBudget, Signals};
use crate::table::{Arena, ProofTable};

const FIRST_QUOTA: u64 = 40_000;
/// A search that is unlikely to decide gets one part in this many of the quota.
const MINOR_SHARE: u64 = 10;
/// Adding this much effort about doubles the size of a selective search.
const EFFORT_STEP: u8 = 6;

pub struct MateSearch<'a> {
    pub game: &'a Game,
    /// Legal moves to choose from, at least one.
    pub root_moves: &'a [Move],
    /// At most [`MAX_MATE_MOVES`](super::MAX_MATE_MOVES).
    pub moves: u8,
    /// How many keys to look for.
    pub keys: usize,
    pub allowance: Allowance,
    pub threads: usize,
    pub policy: &'a Policy,
}

#[derive(Clone, Debug, Default)]
pub struct MateResult {
    /// Each is the longest line of a proof and ends in mate: of an odd length, one for each key
    /// found, shortest first; or a single one of an even length, if the mover is mated.
    pub lines: Vec<Vec<Move>>,
    /// No move, other than the keys found, mates within this many moves.
    pub disproved: u8,
    pub nodes: u64,
    pub table_permille: u32,
}

/// One side's attempt to mate.
struct Attempt {
    /// Whether the attacker is the side to move.
    mover_attacks: bool,
    /// Whether this side seems the likelier to mate, which earns it more nodes.
    is_likely: bool,
    root_moves: Vec<Move>,
    disproved: u8,
    effort: Effort,
    history: MoveHistory,
}

impl Attempt {
    fn new(search: &MateSearch, mover_attacks: bool) -> Attempt {
        Attempt {
            mover_attacks,
            is_likely: mover_attacks || is_likelier_to_be_mated(search.game.position()),
            root_moves: search.root_moves.to_vec(),
            disproved: 0,
            effort: Effort(0),
            history: MoveHistory::default(),
        }
    }

    /// This search's part of a round's quota.
    fn share(&self, search: &MateSearch, is_full: bool, quota: u64) -> u64 {
        let share = if self.is_likely { quota } else { quota / MINOR_SHARE };
        // The first round finds the short mates. After it, the full search is worth its share only
        // when it is close to the length asked for.
        let is_far_off = is_full && quota > FIRST_QUOTA && self.disproved + 2 < search.moves;
        if is_far_off { share / MINOR_SHARE } else { share }
    }

    /// Searches at full width or selectively for its share of `quota`, and gives a proof's line.
    fn advance(
        &mut self,
        context: &SearchContext,
        search: &MateSearch,
        is_full: bool,
        quota: u64,
    ) -> Option<Vec<Move>> {
        let last_node = context.node_budget.nodes() + self.share(search, is_full, quota);
        while self.disproved < search.moves {
            let (moves, effort) =
                if is_full { (self.disproved + 1, Effort::FULL) } else { (search.moves, self.effort) };
            let root = RootSearch {
                position: search.game.position(),
                mover_attacks: self.mover_attacks,
                root_moves: &self.root_moves,
                moves,
                effort,
            };
            match context
                .run(&root, &mut self.history, last_node.checked_sub(context.node_budget.nodes())?)
                .ok()?
            {
                (Outcome::Refuted, _) => self.disproved = moves,
                (Outcome::Open(needed), _) => self.effort = effort.next(needed, EFFORT_STEP),
                (Outcome::Proved(moves), key) => {
                    return context
                        .run(
                            &LineExtraction { root: RootSearch { moves, ..root }, key },
                            &mut self.history,
                            u64::MAX,
                        )
                        .ok();
                }
            }
        }
        None
    }
}

impl MateSearch<'_> {
    /// Calls `report` after each round but the last.
    pub fn run(&self, arena: &Arena, signals: &Signals, report: &mut dyn FnMut(&MateResult)) -> MateResult {
        let node_budget = NodeBudget::new(signals, self.allowance);
        let table = ProofTable::new(arena, arena.megabytes());
        let context = SearchContext {
            table,
            rules: Rules::of_game(self.game),
            node_budget: &node_budget,
            policy: self.policy,
            threads: self.threads,
        };
        let mut attempts = [true, false].map(|mover_attacks| Attempt::new(self, mover_attacks));
        let (mut result, mut quota) = (MateResult::default(), FIRST_QUOTA);

        loop {
            let known = result.lines.len();
            for is_full in [true, false] {
                for attempt in &mut attempts {
                    if self.wants(attempt, &result)
                        && let Some(line) = attempt.advance(&context, self, is_full, quota)
                    {
                        attempt.root_moves.retain(|&mv| mv != line[0]);
                        result.lines.push(line);
                        result.lines.sort_by_cached_key(Vec::len);
                    }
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

    /// Whether the attempt should go on. After a proof, only further keys of the mover are wanted.
    fn wants(&self, attempt: &Attempt, result: &MateResult) -> bool {
        let wants_another_key =
            |line: &Vec<Move>| attempt.mover_attacks && line.len() % 2 == 1 && result.lines.len() < self.keys;
        attempt.disproved < self.moves && result.lines.first().is_none_or(wants_another_key)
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
