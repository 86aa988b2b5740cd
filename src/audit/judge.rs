//! Applying the FIDE Laws to the end of a game.

use shakmaty::{Color, KnownOutcome, Outcome};

use super::finding::{Finding, Judgement, ORIGINAL_RESULT, Rule};
use super::history::History;
use super::termination::Termination;
use crate::board::{Move, Position};
use crate::notation::pgn::Record;
use crate::unwinnable::{Counters, Method, Question, Reason, Winnability};

/// Judges the main line, with `nodes` for each question of whether a side could mate.
pub fn judge(record: &Record, nodes: u64) -> Judgement {
    let Outcome::Known(result) = record.result else { return Judgement::Stands };
    if record.closing_result.is_some_and(|closing| closing.is_known() && closing != record.result) {
        return Judgement::Contradictory;
    }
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

/// The winner before an earlier audit made the game a draw, which tells whose flag fell.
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
