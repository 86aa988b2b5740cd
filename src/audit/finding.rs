//! What the audit concludes about a game, and by which rule.

use shakmaty::{Color, KnownOutcome};

use super::history::AutomaticDraw;
use crate::board::{Move, Position};
use crate::notation::moves::san_line;
#[cfg(any(test, feature = "cli"))]
use crate::notation::pgn::{Note, Record};
use crate::notation::words;
use crate::unwinnable::Reason;

/// The tag in which a corrected game keeps its old result.
pub const ORIGINAL_RESULT: &str = "OriginalResult";
/// The start of the comment that explains a correction.
pub const CORRECTION: &str = "Result corrected: ";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Judgement {
    /// The result stands, or the game has none.
    Stands,
    Undetermined,
    Unclear(Doubt),
    /// The result after the moves differs from the `Result` tag, so there is no one result to judge.
    Contradictory,
    Wrong(Box<Finding>),
}

/// Why a result that may be wrong is left alone. Each holds the side that won, or may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Doubt {
    #[error("{} could not mate, but the record does not show that the win was on time", words::side(*.0))]
    CauseOfWin(Color),
    #[error("{} could still mate, but Lichess writes Time forfeit also when a player leaves", words::side(*.0))]
    FlagOrLeft(Color),
    #[error("{} had ample material to win on time, but the record does not show whose flag fell", words::side(*.0))]
    WhoseFlag(Color),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub right_result: KnownOutcome,
    pub rule: Rule,
    /// The game's last position.
    pub position: Position,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rule {
    Checkmate,
    Stalemate,
    Dead(Reason),
    /// It holds the number of the move that ended the game.
    Automatic(AutomaticDraw, u16),
    UnwinnableTimeout(Color, Reason),
    UnwinnableResignation(Color, Reason),
    /// The record names no cause, but a resignation and a timeout would both have been a draw.
    UnwinnableWin(Color, Reason),
    WinnableTimeout(Color, Vec<Move>),
}

impl Rule {
    pub fn name(&self) -> &'static str {
        match self {
            Rule::Checkmate => "checkmate",
            Rule::Stalemate => "stalemate",
            Rule::Dead(_) => "dead-position",
            Rule::Automatic(AutomaticDraw::SeventyFiveMoves, _) => "seventy-five-moves",
            Rule::Automatic(AutomaticDraw::Fivefold, _) => "fivefold-repetition",
            Rule::UnwinnableTimeout(..) => "unwinnable-timeout",
            Rule::UnwinnableResignation(..) | Rule::UnwinnableWin(..) => "unwinnable-resignation",
            Rule::WinnableTimeout(..) => "winnable-timeout",
        }
    }
}

impl Finding {
    pub fn reason(&self) -> String {
        match &self.rule {
            Rule::Checkmate => "the game ended in checkmate".into(),
            Rule::Stalemate => "the game ended in stalemate".into(),
            Rule::Dead(why) => format!("the position was dead: neither side could mate ({why})"),
            Rule::Automatic(AutomaticDraw::SeventyFiveMoves, number) => {
                format!("the 75-move rule ended the game at move {number}")
            }
            Rule::Automatic(AutomaticDraw::Fivefold, number) => {
                format!("fivefold repetition ended the game at move {number}")
            }
            Rule::UnwinnableTimeout(winner, why) => {
                format!("{} won on time but could not mate ({why})", words::side(*winner))
            }
            Rule::UnwinnableResignation(winner, why) => {
                format!("{} won by resignation but could not mate ({why})", words::side(*winner))
            }
            Rule::UnwinnableWin(winner, why) => {
                format!("{} won by resignation or on time but could not mate ({why})", words::side(*winner))
            }
            Rule::WinnableTimeout(winner, line) => format!(
                "{} ran out of time and {} could still mate: {}",
                words::side(!*winner),
                words::side(*winner),
                san_line(&self.position, line)
            ),
        }
    }

    pub fn helpmate(&self) -> Option<&[Move]> {
        match &self.rule {
            Rule::WinnableTimeout(_, line) => Some(line),
            _ => None,
        }
    }

    /// Gives the game its right result, and keeps the old one in a tag.
    #[cfg(any(test, feature = "cli"))]
    pub fn correct(&self, record: &mut Record) {
        record.set_tag(ORIGINAL_RESULT, &record.result.to_string());
        record.result = self.right_result.into();
        record.closing_result = Some(record.result);
        record.line.annotate(Note::Comment(format!("{CORRECTION}{}", self.reason())));
    }
}
