//! What the audit concludes about a game, and by which rule.

use shakmaty::{Color, KnownOutcome, Outcome};

use super::history::AutomaticDraw;
use crate::board::{Move, Position};
use crate::notation::moves::san_line;
use crate::notation::pgn::{Note, Record};
use crate::notation::words;
use crate::unwinnable::Reason;

/// The tag in which a corrected game keeps its old result.
pub const ORIGINAL_RESULT: &str = "OriginalResult";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Judgement {
    /// The result stands, or the game has none.
    Stands,
    Undetermined,
    /// The result after the moves differs from the `Result` tag, so there is no one result to judge.
    Contradictory,
    Wrong(Box<Finding>),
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
            Rule::UnwinnableResignation(..) => "unwinnable-resignation",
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
            Rule::WinnableTimeout(winner, line) => format!(
                "{} ran out of time and {} could still mate: {}",
                words::side(!*winner),
                words::side(*winner),
                san_line(&self.position, line)
            ),
        }
    }

    /// Gives the game its right result, and keeps the old one in a tag.
    pub fn correct(&self, record: &mut Record) {
        record.set_tag(ORIGINAL_RESULT, &record.result.to_string());
        record.result = Outcome::Known(self.right_result);
        record.closing_result = Some(record.result);
        record.line.annotate(Note::Comment(format!("Result corrected: {}", self.reason())));
    }
}
