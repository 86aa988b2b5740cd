//! The ways in which a game ends.

use shakmaty::{Color, KnownOutcome};

use crate::board::{Ending, Game, Position};
use crate::notation::words;
use crate::unwinnable::{self, Method, Question};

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
    /// The time of `loser` ran out. It is a draw if the other side is proved unable to mate (FIDE 6.9).
    FlagFall {
        loser: Color,
        is_draw: bool,
    },
    /// A loaded game's result, which the board does not explain.
    Recorded(KnownOutcome),
}

impl Finish {
    /// How the rules end the game at its last position, if they do.
    pub fn by_the_rules(game: &Game) -> Option<Finish> {
        let is_dead = || unwinnable::is_dead(game.position(), DEAD_POSITION_NODES);
        game.ending().map(Finish::Rule).or_else(|| is_dead().then_some(Finish::DeadPosition))
    }

    /// How the game ends if the flag of `loser` falls in this position.
    pub fn by_flag_fall(position: &Position, loser: Color) -> Finish {
        let answer = Question::new(position, !loser).answer_by(&Method::Full, unwinnable::DEFAULT_NODES);
        Finish::FlagFall { loser, is_draw: answer.winnability.is_unwinnable() }
    }

    pub fn outcome(self) -> KnownOutcome {
        match self {
            Finish::Rule(ending) => ending.outcome(),
            Finish::DeadPosition | Finish::Agreement | Finish::FlagFall { is_draw: true, .. } => {
                KnownOutcome::Draw
            }
            Finish::Resignation { loser } | Finish::FlagFall { loser, .. } => {
                KnownOutcome::Decisive { winner: !loser }
            }
            Finish::Recorded(outcome) => outcome,
        }
    }

    /// Whether people or the clock ended the game rather than the position, so that it could go on.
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
            Finish::FlagFall { loser, is_draw } => {
                let (loser, other) = (words::side(loser), words::side(!loser));
                match is_draw {
                    true => format!(
                        "{loser} ran out of time, but {other} cannot mate by any series of legal moves: a draw"
                    ),
                    false => format!("{loser} ran out of time: {other} wins"),
                }
            }
            Finish::Recorded(outcome) => format!("The game ended in {}", words::outcome(outcome)),
        };
        format!("{reason}. Result: {}", self.outcome())
    }
}
