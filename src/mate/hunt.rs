//! Looking for a mate of either side within a given length, as `go mate` asks.
//!
//! Four searches take turns with growing quotas of nodes: for each side a full one that deepens,
//! which alone can disprove, and a selective one at the whole length that widens.

use shakmaty::attacks::king_attacks;

use super::direct::Outcome;
use super::policy::Policy;
use super::prover::{Crew, Experience};
use super::root::{Pass, Reading};
use super::rules::Rules;
use super::selective::Effort;
use crate::board::{Game, Move, Position};
use crate::limits::{Account, Allowance, Signals};
use crate::table::{Arena, ProofTable};

const FIRST_QUOTA: u64 = 40_000;
/// A search that is unlikely to decide gets one part in this many of the quota.
const MINOR_SHARE: u64 = 10;
/// About doubles the selective search.
const EFFORT_STEP: u8 = 6;

pub struct Hunt<'a> {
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
pub struct Findings {
    /// Each is the longest line of a proof and ends in mate: of an odd length, one for each key
    /// found, shortest first; or a single one of an even length, if the mover is mated.
    pub lines: Vec<Vec<Move>>,
    /// No move, other than the keys found, mates within this many moves.
    pub disproved: u8,
    pub nodes: u64,
    pub table_permille: u32,
}

/// One side's attempt to mate.
struct Front {
    /// Whether the attacker is the side to move.
    is_movers: bool,
    is_likely: bool,
    root_moves: Vec<Move>,
    disproved: u8,
    effort: Effort,
    experience: Experience,
}

impl Front {
    fn new(hunt: &Hunt, is_movers: bool) -> Front {
        Front {
            is_movers,
            is_likely: is_movers || is_cornered(hunt.game.position()),
            root_moves: hunt.root_moves.to_vec(),
            disproved: 0,
            effort: Effort(0),
            experience: Experience::default(),
        }
    }

    /// This search's part of a round's quota.
    fn share(&self, hunt: &Hunt, is_full: bool, quota: u64) -> u64 {
        let share = if self.is_likely { quota } else { quota / MINOR_SHARE };
        // The first round finds the short mates; later, full width matters only near the end.
        let is_far_off = is_full && quota > FIRST_QUOTA && self.disproved + 2 < hunt.moves;
        if is_far_off { share / MINOR_SHARE } else { share }
    }

    /// Searches at full width or selectively for its share of `quota`, and gives a proof's line.
    fn advance(&mut self, crew: &Crew, hunt: &Hunt, is_full: bool, quota: u64) -> Option<Vec<Move>> {
        let last_node = crew.account.nodes() + self.share(hunt, is_full, quota);
        while self.disproved < hunt.moves {
            let (moves, effort) =
                if is_full { (self.disproved + 1, Effort::FULL) } else { (hunt.moves, self.effort) };
            let pass = Pass {
                position: hunt.game.position(),
                is_movers: self.is_movers,
                root_moves: &self.root_moves,
                moves,
                effort,
            };
            match crew.run(&pass, &mut self.experience, last_node.checked_sub(crew.account.nodes())?).ok()? {
                (Outcome::Refuted, _) => self.disproved = moves,
                (Outcome::Open(needed), _) => self.effort = effort.next(needed, EFFORT_STEP),
                (Outcome::Proved(moves), key) => {
                    return crew
                        .run(&Reading { pass: Pass { moves, ..pass }, key }, &mut self.experience, u64::MAX)
                        .ok();
                }
            }
        }
        None
    }
}

impl Hunt<'_> {
    /// Calls `report` after each round but the last.
    pub fn run(&self, arena: &Arena, signals: &Signals, report: &mut dyn FnMut(&Findings)) -> Findings {
        let account = Account::new(signals, self.allowance);
        let table = ProofTable::new(arena, arena.megabytes());
        let crew = Crew {
            table,
            rules: Rules::of_game(self.game),
            account: &account,
            policy: self.policy,
            threads: self.threads,
        };
        let mut fronts = [true, false].map(|is_movers| Front::new(self, is_movers));
        let (mut findings, mut quota) = (Findings::default(), FIRST_QUOTA);

        loop {
            let known = findings.lines.len();
            for is_full in [true, false] {
                for front in &mut fronts {
                    if self.wants(front, &findings)
                        && let Some(line) = front.advance(&crew, self, is_full, quota)
                    {
                        front.root_moves.retain(|&mv| mv != line[0]);
                        findings.lines.push(line);
                        findings.lines.sort_by_key(Vec::len);
                    }
                }
            }
            findings.disproved = fronts[0].disproved;
            (findings.nodes, findings.table_permille) = (account.nodes(), table.fill_permille());
            if account.is_spent() || !fronts.iter().any(|front| self.wants(front, &findings)) {
                return findings;
            }
            report(&findings);
            if findings.lines.len() == known {
                quota += quota / 2;
            }
        }
    }

    /// A proof for one side settles the other.
    fn wants(&self, front: &Front, findings: &Findings) -> bool {
        let wants_another_key =
            |line: &Vec<Move>| front.is_movers && line.len() % 2 == 1 && findings.lines.len() < self.keys;
        front.disproved < self.moves && findings.lines.first().is_none_or(wants_another_key)
    }
}

/// Whether the mover looks more likely to be mated than to mate, by mobility and its king's room.
fn is_cornered(position: &Position) -> bool {
    let freedom = |position: &Position| {
        let room = king_attacks(position.king(position.turn())) & !position.us() & !position.threats();
        position.legal_moves().len() + 6 * room.count()
    };
    position.in_check() || freedom(position) < freedom(&position.pass())
}
