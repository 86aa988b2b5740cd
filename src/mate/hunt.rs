//! Looking for a mate of either side within a given length, as `go mate` asks.
//!
//! Four searches take turns with growing quotas of nodes: for each side a full one that deepens,
//! which alone can disprove, and a selective one at the whole length that widens.

use shakmaty::attacks::king_attacks;

use super::direct::Outcome;
use super::meter::{Account, Allowance, Interrupted};
use super::policy::Policy;
use super::prover::{Crew, Experience, Prover, Rota, Step};
use super::rules::Rules;
use super::selective::Effort;
use super::{MAX_MATE_MOVES, defences::Ranked};
use crate::board::{Game, Move, Position};
use crate::cpu::Cpu;
use crate::limits::Signals;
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
    /// The mover is not mated within this many moves.
    pub survives: u8,
    pub nodes: u64,
    pub table_permille: u32,
}

/// One side's attempt to mate.
struct Front {
    /// Whether the attacker is the side to move.
    is_movers: bool,
    root_moves: Vec<Move>,
    disproved: u8,
    effort: Effort,
    experience: Experience,
}

/// One pass over the root's moves.
struct Pass<'a> {
    position: &'a Position,
    is_movers: bool,
    root_moves: &'a [Move],
    moves: u8,
    effort: Effort,
}

impl Step for Pass<'_> {
    type Output = (Outcome, Move);

    fn run<C: Cpu>(&self, prover: &mut Prover<C>) -> Result<(Outcome, Move), Interrupted> {
        let Pass { position, root_moves, moves, effort, .. } = *self;
        if self.is_movers && effort != Effort::FULL {
            return prover.try_likely_moves(position, Some(root_moves), moves, effort);
        }
        let mut rota = Rota::<Ranked>::new();
        super::defences::in_order(
            position,
            [Move::NULL; 2],
            prover.experience.last_defences[usize::from(moves)],
            rota.moves(),
        );
        rota.moves().retain(|ranked| root_moves.contains(&(*ranked).into()));
        let mut longest = 0;
        while let Some((ranked, _claim)) = rota.next(prover, position, self.is_movers || longest > 0) {
            let mv = ranked.into();
            if self.is_movers {
                if let Outcome::Proved(length) = prover.defend(&position.play(mv), moves - 1, effort)? {
                    return Ok((Outcome::Proved(length + 1), mv));
                }
            } else {
                match prover.try_defence(position, mv, moves, effort)? {
                    Outcome::Proved(length) => longest = longest.max(length),
                    holds => {
                        prover.experience.last_defences[usize::from(moves)][0] = mv;
                        return Ok((holds, mv));
                    }
                }
            }
        }
        Ok((if self.is_movers { Outcome::Refuted } else { Outcome::Proved(longest) }, Move::NULL))
    }
}

/// Reading the line of a pass that succeeded with `key`.
struct Reading<'a> {
    pass: Pass<'a>,
    key: Move,
}

impl Step for Reading<'_> {
    type Output = Vec<Move>;

    fn run<C: Cpu>(&self, prover: &mut Prover<C>) -> Result<Vec<Move>, Interrupted> {
        let Pass { position, root_moves, moves, is_movers, .. } = self.pass;
        if is_movers {
            prover.line_of_attack(position, self.key, moves)
        } else {
            prover.longest_defence(position, root_moves, moves)
        }
    }
}

impl Front {
    /// Searches at full width or selectively for about `quota` nodes, and gives a proof's line.
    fn advance(&mut self, crew: &Crew, hunt: &Hunt, is_full: bool, quota: u64) -> Option<Vec<Move>> {
        let (last_node, limit) = (crew.account.nodes() + quota, hunt.moves.min(MAX_MATE_MOVES));
        while self.disproved < limit {
            let (moves, effort) =
                if is_full { (self.disproved + 1, Effort::FULL) } else { (limit, self.effort) };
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
    /// Calls `report` whenever there is news, and after each round.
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
        let limit = self.moves.min(MAX_MATE_MOVES);
        let mut fronts = [true, false].map(|is_movers| Front {
            is_movers,
            root_moves: self.root_moves.to_vec(),
            disproved: 0,
            effort: Effort(0),
            experience: Experience::default(),
        });
        let is_mover_cornered = is_cornered(self.game.position());
        let (mut findings, mut quota) = (Findings::default(), FIRST_QUOTA);

        loop {
            let known = findings.lines.len();
            for (side, is_full) in [(0, true), (1, true), (0, false), (1, false)] {
                // Once the mover has a key, it is not being mated.
                let is_wanted = findings.lines.is_empty()
                    || (side == 0 && findings.lines.len() < self.keys && findings.lines[0].len() % 2 == 1);
                let front = &mut fronts[side];
                let mut share = if side == 0 || is_mover_cornered { quota } else { quota / MINOR_SHARE };
                // The first round finds the short mates; later, full width matters only near the end.
                if is_full && quota > FIRST_QUOTA && front.disproved + 2 < limit {
                    share /= MINOR_SHARE;
                }
                if is_wanted && let Some(line) = front.advance(&crew, self, is_full, share) {
                    front.root_moves.retain(|&mv| mv != line[0]);
                    findings.lines.push(line);
                    findings.lines.sort_by_key(Vec::len);
                }
            }
            (findings.disproved, findings.survives) = (fronts[0].disproved, fronts[1].disproved);
            (findings.nodes, findings.table_permille) = (account.nodes(), table.fill_permille());
            let is_settled = match findings.lines.first() {
                Some(line) => {
                    line.len() % 2 == 0 || findings.lines.len() >= self.keys || findings.disproved == limit
                }
                None => findings.disproved == limit && findings.survives == limit,
            };
            if is_settled || account.is_spent() {
                return findings;
            }
            report(&findings);
            if findings.lines.len() == known {
                quota += quota / 2;
            }
        }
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
