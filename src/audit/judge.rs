//! Applying the FIDE Laws to the end of a game. A result is overturned only if the record proves it wrong.

use shakmaty::{Color, KnownOutcome, Outcome, Role};

use super::finding::{Doubt, Finding, Judgement, ORIGINAL_RESULT, Rule};
use super::history::History;
use super::laws::Laws;
use super::termination::Termination;
use crate::board::{Move, Position};
use crate::notation::pgn::Record;
use crate::unwinnable::{Method, Question, Reason, Winnability, chess960};

/// Judges the main line, with `nodes` for each question of whether a side could mate.
pub fn judge(record: &Record, nodes: u64) -> Judgement {
    // An arbiter's award, such as a win by default, owes nothing to the position.
    let (Outcome::Known(result), None) = (record.result, record.award) else { return Judgement::Stands };
    if record.closing_result.is_some_and(|closing| closing.is_known() && closing != record.result) {
        return Judgement::Contradictory;
    }
    let laws = Laws::of(record);
    let case = Case { record, laws, history: History::of(record, laws), nodes };
    match case.ruling(result) {
        Ok(Some((right_result, rule))) if right_result != result => {
            Judgement::Wrong(Box::new(Finding { right_result, rule, position: case.history.position }))
        }
        Ok(_) => Judgement::Stands,
        Err(judgement) => judgement,
    }
}

/// The result that the Laws prescribe, if they do. The error tells why that cannot be decided.
type Ruling = Result<Option<(KnownOutcome, Rule)>, Judgement>;

struct Case<'a> {
    record: &'a Record,
    laws: Laws,
    history: History,
    nodes: u64,
}

impl Case<'_> {
    fn ruling(&self, result: KnownOutcome) -> Ruling {
        let position = &self.history.position;
        if let Some((rule, move_number)) = self.history.first_draw {
            return Ok(Some((KnownOutcome::Draw, Rule::Automatic(rule, move_number))));
        }
        if !position.has_legal_move() {
            let mate = KnownOutcome::Decisive { winner: !position.turn() };
            return Ok(match position.in_check() {
                true if result == mate || Termination::of(self.record) == Termination::Imposed => None,
                true => Some((mate, Rule::Checkmate)),
                false if chess960::other_ending(self.record).is_some_and(|other| other.has_legal_move()) => {
                    return Err(Judgement::Undetermined);
                }
                false => Some((KnownOutcome::Draw, Rule::Stalemate)),
            });
        }
        match result.winner() {
            _ if self.laws < Laws::Of1997 => Ok(None),
            Some(winner) => self.ruling_on_win(winner),
            None => self.ruling_on_draw(),
        }
    }

    fn ruling_on_win(&self, winner: Color) -> Ruling {
        let Err(reason) = self.helpmate(winner)? else { return Ok(None) };
        let rule = match (Termination::of(self.record), self.helpmate(!winner)) {
            (_, Ok(Err(_))) => Rule::Dead(reason),
            // A player who leaves on Lichess would have run out of time, so the cause makes no difference.
            (Termination::Timeout(_) | Termination::TimeoutOrLeft, _) => {
                Rule::UnwinnableTimeout(winner, reason)
            }
            (Termination::Normal, _) if self.laws >= Laws::Of2023 => {
                Rule::UnwinnableResignation(winner, reason)
            }
            (Termination::Unstated, _) if self.laws >= Laws::Of2023 => Rule::UnwinnableWin(winner, reason),
            (_, Err(undetermined)) => return Err(undetermined),
            (Termination::Normal | Termination::Imposed, _) => return Ok(None),
            (Termination::Unstated | Termination::Unknown, _) => {
                return Err(Judgement::Unclear(Doubt::CauseOfWin(winner)));
            }
        };
        Ok(Some((KnownOutcome::Draw, rule)))
    }

    fn ruling_on_draw(&self) -> Ruling {
        let (position, termination) = (&self.history.position, Termination::of(self.record));
        let flagged = match termination {
            Termination::Timeout(flagged) => flagged,
            Termination::TimeoutOrLeft => None,
            _ => return Ok(None),
        };
        // If an earlier audit made the game a draw, the old result tells whose flag fell.
        let original_winner = || self.record.tag(ORIGINAL_RESULT)?.parse::<Outcome>().ok()?.winner();
        let known_winner = flagged.map(|loser| !loser).or_else(original_winner);
        let winner = known_winner.unwrap_or(!position.turn());
        let may_be_by_material = has_little_material(position, winner);
        if termination == Termination::TimeoutOrLeft && !may_be_by_material {
            return Ok(None);
        }
        let Ok(line) = self.helpmate(winner)? else { return Ok(None) };
        if termination == Termination::TimeoutOrLeft {
            Err(Judgement::Unclear(Doubt::FlagOrLeft(winner)))
        } else if known_winner.is_none() && !may_be_by_material {
            Err(Judgement::Unclear(Doubt::WhoseFlag(winner)))
        } else {
            Ok(Some((KnownOutcome::Decisive { winner }, Rule::WinnableTimeout(winner, line))))
        }
    }

    /// A helpmate for `winner`, or the reason why there is none.
    fn helpmate(&self, winner: Color) -> Result<Result<Vec<Move>, Reason>, Judgement> {
        let as_chess960 = chess960::other_ending(self.record);
        let question = Question {
            position: &self.history.position,
            winner,
            counters: (self.laws >= Laws::Of2014).then_some(&self.history.counters),
            as_chess960: as_chess960.as_ref(),
        };
        match question.answer_by(&Method::Full, self.nodes).winnability {
            Winnability::Winnable(line) => Ok(Ok(line)),
            Winnability::Unwinnable(reason) => Ok(Err(reason)),
            Winnability::Undetermined => Err(Judgement::Undetermined),
        }
    }
}

/// Whether a server might call `side`'s material insufficient to win on time. Servers do so only for a lone
/// king, one or two knights, or bishops alone.
fn has_little_material(position: &Position, side: Color) -> bool {
    let men = position.by_color(side) & !position.by_role(Role::King);
    men.is_subset(position.by_role(Role::Bishop))
        || (men.is_subset(position.by_role(Role::Knight)) && men.count() <= 2)
}
