//! Writing solutions.

pub mod grouped;
pub mod html;
pub mod json;
pub mod pgn;
pub mod popeye;

use super::tree::Cut;
use super::{Problem, Solution, Stipulation, Verdict};
use crate::board::Move;
use crate::notation::diagram;

/// A solved problem, and how much of it to show.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    pub problem: &'a Problem,
    pub solution: &'a Solution,
    pub is_keys_only: bool,
    /// The size at which trees were cut.
    pub room: usize,
}

pub fn cut_notice(cut: Cut, room: usize) -> String {
    match cut {
        Cut::Size => format!("The tree is cut at {room} moves; --max-moves allows more."),
        Cut::Time => "The play is cut short, because the time ran out.".into(),
    }
}

impl Report<'_> {
    pub fn stipulation(&self) -> String {
        self.solution.stipulation.map_or("#".into(), |stipulation| stipulation.to_string())
    }

    /// Such as `#2, White to move`.
    pub fn task(&self) -> String {
        let after_key = if self.problem.options.is_post_key { " after the key" } else { "" };
        format!(
            "{}, {} to move{after_key}",
            self.stipulation(),
            crate::notation::words::side(self.problem.position.turn())
        )
    }

    /// Whether a key of this many moves is shorter than stipulated.
    fn is_short(&self, length: u8) -> bool {
        matches!(self.solution.stipulation, Some(Stipulation::Forced { moves, .. }) if length < moves)
    }

    /// What a reader must know besides the moves.
    pub fn remarks(&self) -> Vec<String> {
        let Solution { verdict, searched, keys, help_solutions, has_more, cut, .. } = self.solution;
        let mut remarks = Vec::new();
        match verdict {
            Verdict::NoSolution if self.problem.stipulation.is_none() => {
                remarks.push(format!("No solution of up to {searched} moves."))
            }
            Verdict::NoSolution => remarks.push("No solution.".into()),
            Verdict::Undetermined => {
                let known = if *searched > 0 {
                    format!("; no other key of up to {searched} moves exists")
                } else {
                    String::new()
                };
                let known = if keys.is_empty() { known.replace(" other", "") } else { known };
                remarks.push(format!(
                    "Undetermined: the problem on line {} ran out of time{known}.",
                    self.problem.line
                ));
            }
            Verdict::Solved if *has_more => remarks
                .push(format!("Only the first {} solutions are shown.", keys.len() + help_solutions.len())),
            Verdict::Solved if keys.len() > 1 => {
                remarks.push(format!("Cooked: there are {} keys.", keys.len()))
            }
            Verdict::Solved => {}
        }
        remarks.extend(cut.map(|cut| cut_notice(cut, self.room)));
        remarks
    }

    /// The diagram, with an arrow for each key or first move.
    pub fn svg(&self) -> String {
        let firsts = self
            .solution
            .keys
            .iter()
            .map(|key| key.mv)
            .chain(self.solution.help_solutions.iter().map(|line| line[0]));
        let mut arrows: Vec<Move> = firsts.filter(|mv| !mv.is_null()).collect();
        arrows.sort_by_key(|mv| mv.squares());
        arrows.dedup_by_key(|mv| mv.squares());
        diagram::svg(
            &self.problem.position,
            &arrows,
            format!("{} {}", self.problem.title(), self.task()).trim(),
        )
    }
}
