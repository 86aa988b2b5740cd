//! The ways in which a game ends.

use shakmaty::{Color, KnownOutcome};

use crate::board::{Ending, Game};
use crate::notation::words;
use crate::unwinnable;

/// This settles nearly every position, and is over before the player notices.
const DEAD_POSITION_NODES: u64 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    Rule(Ending),
    DeadPosition,
    Resignation {
        loser: Color,
    },
    Agreement,
    /// A loaded game's result, which the board does not explain.
    Recorded(KnownOutcome),
}

impl Finish {
    /// How the rules end the game at its last position, if they do.
    pub fn by_the_rules(game: &Game) -> Option<Finish> {
        let is_dead = || unwinnable::is_dead(game.position(), DEAD_POSITION_NODES);
        game.ending().map(Finish::Rule).or_else(|| is_dead().then_some(Finish::DeadPosition))
    }

    pub fn outcome(self) -> KnownOutcome {
        match self {
            Finish::Rule(ending) => ending.outcome(),
            Finish::DeadPosition | Finish::Agreement => KnownOutcome::Draw,
            Finish::Resignation { loser } => KnownOutcome::Decisive { winner: !loser },
            Finish::Recorded(outcome) => outcome,
        }
    }

    /// Whether people ended the game rather than the rules, so that it could go on.
    pub fn is_declared(self) -> bool {
        !matches!(self, Finish::Rule(_) | Finish::DeadPosition)
    }

    pub fn words(self) -> String {
        let reason = match self {
            Finish::Rule(ending) => words::ending(ending),
            Finish::DeadPosition => "Draw by dead position: neither side can ever mate".into(),
            Finish::Resignation { loser } => {
                format!("{} resigns: {} wins", words::side(loser), words::side(!loser))
            }
            Finish::Agreement => "Draw by agreement".into(),
            Finish::Recorded(outcome) => format!("The game ended in {}", words::outcome(outcome)),
        };
        format!("{reason}. Result: {}", self.outcome())
    }
}
