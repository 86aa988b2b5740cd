//! Whether a side can still mate by any series of legal moves (FIDE 6.9).
//! `docs/unwinnable.md` explains how it works.
//!
//! A helpmate is its own proof, so the searches for one may guess as they like. "Unwinnable" comes
//! only from `material`, from `reach` and `picture`, or from a search that left nothing out.

mod assault;
mod cornering;
mod counters;
mod explorer;
mod geometry;
mod glance;
mod guide;
mod material;
mod picture;
mod range;
mod reach;
mod shortest;
mod sketch;
mod sprint;
mod store;
mod survey;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use shakmaty::Color;

use crate::board::{Move, Position};
use crate::cpu::{Cpu, with_best_cpu};
use crate::limits::{Account, Allowance, Interrupted, Meter, Signals};
pub use counters::{Counters, SEVENTY_FIVE_MOVE_PLIES};
use explorer::Explorer;
use glance::Glance;
pub use shortest::shorten;
use sprint::Sprint;
use survey::Survey;

/// About ten seconds, and several times what the hardest known positions take.
pub const DEFAULT_NODES: u64 = 50_000_000;

const FIRST_GAMES: u32 = 6;
/// The three searches then take turns, for this long.
const GAMES_PER_TURN: u32 = 2;
const NODES_PER_TURN: u64 = 2000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// With a helpmate, which is empty if the mate is on the board.
    Winnable(Vec<Move>),
    Unwinnable(Reason),
    Undetermined,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// By stalemate, or because the other side has mated.
    GameOver,
    Material,
    ForcedLines,
    Blockade,
    Exhausted,
}

impl Verdict {
    pub fn name(&self) -> &'static str {
        match self {
            Verdict::Winnable(_) => "winnable",
            Verdict::Unwinnable(_) => "unwinnable",
            Verdict::Undetermined => "undetermined",
        }
    }

    pub fn is_unwinnable(&self) -> bool {
        matches!(self, Verdict::Unwinnable(_))
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Reason::GameOver => "game-over",
            Reason::Material => "material",
            Reason::ForcedLines => "forced-lines",
            Reason::Blockade => "blockade",
            Reason::Exhausted => "exhausted-search",
        })
    }
}

#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub position: &'a Position,
    pub winner: Color,
    /// Given if the mate must come before the 75-move and fivefold rules end the game.
    pub counters: Option<&'a Counters>,
}

impl<'a> Question<'a> {
    pub fn new(position: &'a Position, winner: Color) -> Question<'a> {
        Question { position, winner, counters: None }
    }

    /// Searches until it has the answer or `account` is spent.
    pub fn answer(&self, account: &Account) -> Verdict {
        self.without_search().unwrap_or_else(|| {
            let is_done = AtomicBool::new(false);
            let meter = &mut Meter::new(account, &is_done, u64::MAX);
            with_best_cpu!(|cpu| self.search(cpu, meter)).unwrap_or(Verdict::Undetermined)
        })
    }

    /// The verdict, and the nodes that it took.
    pub fn answer_within(&self, nodes: u64) -> (Verdict, u64) {
        let signals = Signals::new(Instant::now());
        let account = Account::new(&signals, Allowance { nodes: Some(nodes), time: None });
        (self.answer(&account), account.nodes())
    }

    /// Like [`Question::answer_within`], but seeks no helpmate and tries only the cheapest proofs.
    pub fn answer_quickly(&self) -> (Verdict, u64) {
        let mut glance = Glance::new(self.winner);
        let verdict = self.without_search().unwrap_or_else(|| {
            with_best_cpu!(|cpu| glance.reason(cpu, self.position))
                .map_or(Verdict::Undetermined, Verdict::Unwinnable)
        });
        (verdict, glance.nodes)
    }

    fn without_search(&self) -> Option<Verdict> {
        let position = self.position;
        if position.has_legal_move() {
            material::is_insufficient(position, self.winner).then_some(Verdict::Unwinnable(Reason::Material))
        } else if position.in_check() && position.turn() != self.winner {
            Some(Verdict::Winnable(Vec::new()))
        } else {
            Some(Verdict::Unwinnable(Reason::GameOver))
        }
    }

    fn search<C: Cpu>(&self, cpu: C, meter: &mut Meter) -> Result<Verdict, Interrupted> {
        let mut sprint = Sprint::new(self);
        if let Some(line) = sprint.advance(cpu, meter, 1)? {
            return Ok(Verdict::Winnable(line));
        }
        let mut glance = Glance::new(self.winner);
        if let Some(reason) = glance.reason(cpu, self.position) {
            return Ok(Verdict::Unwinnable(reason));
        }
        meter.count(glance.nodes)?;
        if let Some(line) = sprint.advance(cpu, meter, FIRST_GAMES)? {
            return Ok(Verdict::Winnable(line));
        }
        let (mut explorer, mut survey) = (Explorer::new(self), Survey::new(self.position, self.winner));
        loop {
            if let Some(verdict) = explorer.advance(cpu, meter, NODES_PER_TURN)? {
                return Ok(verdict);
            }
            if let Some(line) = sprint.advance(cpu, meter, GAMES_PER_TURN)? {
                return Ok(Verdict::Winnable(line));
            }
            if survey.advance(cpu, meter, NODES_PER_TURN)? {
                return Ok(Verdict::Unwinnable(Reason::Exhausted));
            }
        }
    }

    #[inline(always)]
    fn is_drawn(&self, later: &Position) -> bool {
        self.counters.is_some_and(|counters| counters.draw(later))
    }
}

/// Move counters are ignored.
pub fn decide(position: &Position, winner: Color, nodes: u64) -> Verdict {
    Question::new(position, winner).answer_within(nodes).0
}

/// Whether it is proved, within `nodes` for each side, that neither can mate (FIDE 5.2.2).
pub fn is_dead(position: &Position, nodes: u64) -> bool {
    Color::ALL.into_iter().all(|winner| decide(position, winner, nodes).is_unwinnable())
}
