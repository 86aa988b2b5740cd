//! The right result of a finished game.

mod history;
mod termination;
#[cfg(test)]
mod tests;

use shakmaty::{Color, KnownOutcome, Outcome};

use crate::board::{Move, Position};
use crate::notation::moves::san_line;
use crate::notation::pgn::{Note, Record};
use crate::notation::words;
use crate::unwinnable::{Counters, Method, Question, Reason, Winnability};
use history::{AutomaticDraw, History};
use termination::Termination;

pub const ORIGINAL_RESULT: &str = "OriginalResult";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Judgement {
    /// The result stands, or the game has none.
    Stands,
    Undetermined,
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
    /// With the number of the move that ended the game.
    Automatic(AutomaticDraw, u16),
    UnwinnableTimeout(Color, Reason),
    UnwinnableResignation(Color, Reason),
    WinnableTimeout(Color, Vec<Move>),
}

/// Judges the main line, with `nodes` for each question of whether a side could mate.
pub fn judge(record: &Record, nodes: u64) -> Judgement {
    let Outcome::Known(result) = record.result else { return Judgement::Stands };
    let History { position, counters, first_draw } = History::of(record);
    let termination = Termination::read(record.tag("Termination").unwrap_or_default());
    let last = LastPosition { position: &position, counters: &counters, nodes };
    let ruling = match first_draw {
        Some((rule, move_number)) => Ok(Some((KnownOutcome::Draw, Rule::Automatic(rule, move_number)))),
        None => last.ruling(result, termination, original_winner(record)),
    };
    match ruling {
        Ok(Some((right_result, rule))) if right_result != result => {
            Judgement::Wrong(Box::new(Finding { right_result, rule, position }))
        }
        Ok(_) => Judgement::Stands,
        Err(Undetermined) => Judgement::Undetermined,
    }
}

/// A corrected game still tells whose flag fell.
fn original_winner(record: &Record) -> Option<Color> {
    record.tag(ORIGINAL_RESULT)?.parse::<Outcome>().ok()?.winner()
}

struct Undetermined;

struct LastPosition<'a> {
    position: &'a Position,
    counters: &'a Counters,
    nodes: u64,
}

impl LastPosition<'_> {
    /// The result that the Laws prescribe, if they do.
    fn ruling(
        &self,
        result: KnownOutcome,
        termination: Termination,
        original_winner: Option<Color>,
    ) -> Result<Option<(KnownOutcome, Rule)>, Undetermined> {
        let (last_mover, win_for) = (!self.position.turn(), |winner| KnownOutcome::Decisive { winner });
        if !self.position.has_legal_move() {
            return Ok(match self.position.in_check() {
                true => {
                    (termination != Termination::Imposed).then_some((win_for(last_mover), Rule::Checkmate))
                }
                false => Some((KnownOutcome::Draw, Rule::Stalemate)),
            });
        }
        let Some(winner) = result.winner() else {
            if termination != Termination::Timeout {
                return Ok(None);
            }
            let winner = original_winner.unwrap_or(last_mover);
            return Ok(self
                .helpmate(winner)?
                .ok()
                .map(|line| (win_for(winner), Rule::WinnableTimeout(winner, line))));
        };
        let Err(reason) = self.helpmate(winner)? else { return Ok(None) };
        let rule = match (termination, self.helpmate(!winner)) {
            (_, Ok(Err(_))) => Rule::Dead(reason),
            (Termination::Timeout, _) => Rule::UnwinnableTimeout(winner, reason),
            (Termination::Other, _) => Rule::UnwinnableResignation(winner, reason),
            (Termination::Imposed, losers_mate) => return losers_mate.map(|_| None),
        };
        Ok(Some((KnownOutcome::Draw, rule)))
    }

    fn helpmate(&self, winner: Color) -> Result<Result<Vec<Move>, Reason>, Undetermined> {
        let question = Question { counters: Some(self.counters), ..Question::new(self.position, winner) };
        match question.answer_by(&Method::Full, self.nodes).winnability {
            Winnability::Winnable(line) => Ok(Ok(line)),
            Winnability::Unwinnable(reason) => Ok(Err(reason)),
            Winnability::Undetermined => Err(Undetermined),
        }
    }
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
        record.line.annotate(Note::Comment(format!("Result corrected: {}", self.reason())));
    }
}
