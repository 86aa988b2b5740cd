//! Saying in words what the solver knows at the end of a line.

use serde::Serialize;

use super::line::Line;
use crate::board::{Move, Position};
use crate::notation::{moves, words};
use crate::problem::{
    Continuation, Problem, ProblemSolver, Solution, Stage, Stipulation, Variations, Verdict, position_for,
};
use crate::web::jobs::{Job, Outcome};

const MAX_NAMED_THREATS: usize = 4;
const STOPPED: &str = "The search was stopped before it could tell.";

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It is for the user to find a move.
    Open,
    /// The last move works, and the choices are the defences.
    Works,
    /// The line cannot succeed, and any choices are the refutations.
    Fails,
    Solved,
}

pub struct Finding {
    pub status: Status,
    pub text: String,
    /// Each continues the line.
    pub choices: Vec<Vec<Move>>,
    /// The moves that the user may make next.
    pub offered: Vec<Move>,
}

impl Finding {
    fn end(status: Status, text: impl Into<String>) -> Finding {
        Finding { status, text: text.into(), choices: Vec::new(), offered: Vec::new() }
    }
}

pub struct Guide<'a> {
    pub problem: &'a Problem,
    pub solver: ProblemSolver<'a>,
    /// It is found when first needed.
    pub solution: &'a mut Option<Solution>,
    pub job: &'a Job,
}

impl Guide<'_> {
    /// The problem's own, or the shortest mate.
    pub fn stipulation(&mut self) -> Outcome<Stipulation> {
        match self.problem.stipulation {
            Some(stipulation) => Ok(stipulation),
            None => Ok(self.solution()?.stipulation.ok_or("There is no forced mate.")?),
        }
    }

    /// With `reveal`, the choices include the moves that the user would otherwise look for.
    pub fn judge(&mut self, line: &Line, reveal: bool) -> Outcome<Finding> {
        match line.stipulation.is_forced() {
            true if line.moves.len() % 2 == 1 => self.after_attack(line, reveal),
            true => self.after_defence(line, reveal),
            false => self.along_solutions(line, reveal),
        }
    }

    fn solution(&mut self) -> Outcome<&Solution> {
        if self.solution.is_none() {
            let solution = self.solver.solve(&mut |stage| {
                if let Stage::Length(moves) = stage {
                    self.job.report(format!("Looking {} deep", words::count(moves.into(), "move")));
                }
            });
            *self.solution = Some(solution).filter(|solution| solution.verdict != Verdict::Undetermined);
        }
        Ok(self.solution.as_ref().ok_or(STOPPED)?)
    }

    /// The rest of each solution that begins with the line.
    fn continuations(&mut self, line: &Line) -> Outcome<Vec<Vec<Move>>> {
        let solutions = self.solution()?.answer.lines();
        Ok(solutions
            .into_iter()
            .filter_map(|solution| Some(solution.strip_prefix(&line.moves[..])?.to_vec()))
            .collect())
    }

    /// The moves that may follow the line.
    pub fn offered(&mut self, line: &Line) -> Outcome<Vec<Move>> {
        let (end, plies) = (line.end(), line.moves.len());
        if line.stipulation.is_forced() {
            let is_over = plies >= usize::from(line.stipulation.length);
            let allowed = self.problem.rules().allowed_moves(&end, plies.is_multiple_of(2));
            return Ok(if is_over { Vec::new() } else { allowed.to_vec() });
        }
        if plies == 0 {
            return Ok(end.legal_moves().to_vec());
        }
        // In a series, the solutions tell whose turn it is.
        let next = self.continuations(line)?.iter().find_map(|rest| rest.first().copied());
        Ok(next.map_or(Vec::new(), |mv| position_for(end, mv).legal_moves().to_vec()))
    }

    fn examine(&mut self, line: &Line) -> Outcome<Continuation> {
        Ok(self.solver.examine(line.stipulation, &line.moves).map_err(|_| STOPPED)?)
    }

    fn after_attack(&mut self, line: &Line, reveal: bool) -> Outcome<Finding> {
        let (end, played) = (line.end(), line.last_label());
        if self.problem.rules().is_reached(&end) {
            return Ok(Finding::end(Status::Solved, format!("{played} is {}.", ending(&end))));
        }
        if !end.has_legal_move() {
            return Ok(Finding::end(
                Status::Fails,
                format!("{played}? is {}, which is not the task.", ending(&end)),
            ));
        }
        let Continuation::Defences(Variations { threats, defences, refutations, .. }) = self.examine(line)?
        else {
            return Err(STOPPED.into());
        };
        let offered = self.offered(line)?;
        if let Some(&refutation) = refutations.first() {
            let text = format!("{played}? is refuted by {}!", line.label(&[refutation]));
            return Ok(Finding {
                status: Status::Fails,
                text,
                choices: refutations.iter().map(|&mv| vec![mv]).collect(),
                offered,
            });
        }
        let verdict = if line.moves.len() == 1 { "is the key" } else { "works" };
        let threats: Vec<_> =
            threats.iter().take(MAX_NAMED_THREATS).map(|threat| moves::san(&end.pass(), threat.mv)).collect();
        let purpose = match &threats[..] {
            [] if end.in_check() || line.moves.len() + 1 == usize::from(line.stipulation.length) => {
                String::new()
            }
            [] => format!(" It threatens nothing, but {} has to move.", words::side(end.turn())),
            _ => format!(" It threatens {}.", threats.join(", ")),
        };
        let choices = defences.iter().map(|defence| {
            let answer = defence.answers.first().filter(|_| reveal).map(|answer| answer.mv);
            [defence.mv].into_iter().chain(answer).collect()
        });
        Ok(Finding {
            status: Status::Works,
            text: format!("{played}! {verdict}.{purpose}"),
            choices: choices.collect(),
            offered,
        })
    }

    fn after_defence(&mut self, line: &Line, reveal: bool) -> Outcome<Finding> {
        let (end, offered) = (line.end(), self.offered(line)?);
        let (side, is_start) = (words::side(end.turn()), line.moves.is_empty());
        if !is_start && self.problem.rules().is_reached_by_defender(&end) {
            return Ok(Finding::end(
                Status::Solved,
                format!("{} is {}, as was asked.", line.last_label(), ending(&end)),
            ));
        }
        if offered.is_empty() {
            let text = if is_start {
                format!("{side} has no move.")
            } else {
                format!("{} holds: the task has failed.", line.last_label())
            };
            return Ok(Finding::end(Status::Fails, text));
        }
        let mut choices = Vec::new();
        if reveal && is_start {
            choices = self.continuations(line)?;
        } else if !is_start && let Continuation::Attacks(attacks) = self.examine(line)? {
            choices = attacks.iter().map(|attack| vec![attack.mv]).collect();
        }
        let (status, text) = match choices.len() {
            _ if is_start && !reveal => {
                (Status::Open, format!("Find the key: try a move for {side} on the board."))
            }
            0 if is_start => (Status::Fails, "There is no solution.".into()),
            0 => (
                Status::Fails,
                format!("{}! holds: nothing that {side} does now works in time.", line.last_label()),
            ),
            _ if !reveal => (Status::Open, format!("Find {side}'s answer to {}.", line.last_label())),
            1 => (Status::Open, "One move works.".into()),
            keys if is_start => (Status::Open, format!("The problem is cooked: it has {keys} keys.")),
            answers => (Status::Open, format!("{answers} moves work equally fast.")),
        };
        choices.retain(|_| reveal);
        Ok(Finding { status, text, choices, offered })
    }

    fn along_solutions(&mut self, line: &Line, reveal: bool) -> Outcome<Finding> {
        let offered = self.offered(line)?;
        if line.moves.is_empty() && !reveal {
            let text = format!(
                "{} starts. Make every move of the solution on the board.",
                words::side(line.start.turn())
            );
            return Ok(Finding { status: Status::Open, text, choices: Vec::new(), offered });
        }
        let (mut choices, solution) = (self.continuations(line)?, self.solution()?);
        let (total, has_more) = (solution.answer.lines().len(), solution.has_more);
        let all = match total {
            _ if has_more => format!("There are more than {total} solutions."),
            1 => "There is one solution.".into(),
            _ => format!("There are {total} solutions."),
        };
        if choices.iter().any(Vec::is_empty) {
            let end = line.end();
            let forced = end
                .legal_moves()
                .first()
                .filter(|_| line.stipulation.play.is_self())
                .map(|&mv| line.label(&[mv]));
            let forced = forced
                .map_or(String::new(), |mate| format!(" {} must now mate: {mate}.", words::side(end.turn())));
            return Ok(Finding::end(Status::Solved, format!("That solves it.{forced} {all}")));
        }
        let (status, text) = match choices.len() {
            0 if total == 0 => (Status::Fails, "There is no solution.".into()),
            0 if has_more => (
                Status::Fails,
                format!("{all} None of the first {total} goes on with {}.", line.last_label()),
            ),
            0 => (Status::Fails, format!("No solution goes on with {}.", line.last_label())),
            _ if line.moves.is_empty() => (Status::Open, all),
            _ => (Status::Open, format!("{} is right. Go on.", line.last_label())),
        };
        choices.retain(|_| reveal);
        Ok(Finding { status, text, choices, offered })
    }
}

fn ending(position: &Position) -> &'static str {
    match (position.has_legal_move(), position.in_check()) {
        (false, true) => "checkmate",
        (false, false) => "stalemate",
        (true, _) => "enough",
    }
}
