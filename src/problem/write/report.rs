//! What all formats share.

use std::borrow::Cow;

use crate::board::{Move, Position};
use crate::notation::diagram;
use crate::problem::definition::Problem;
use crate::problem::solution::{Answer, Solution, Verdict, position_for};
use crate::problem::tree::Cut;

pub const RESTRICTED: &str =
    "The search was restricted by Threat, MaxFlightsquares or NonTrivial, so keys may be missing.";

/// A solved problem, and how much of it to show.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    pub problem: &'a Problem,
    pub solution: &'a Solution,
    pub is_keys_only: bool,
    /// The size at which trees were cut.
    pub max_moves: usize,
}

pub fn cut_notice(cut: Cut, max_moves: usize) -> String {
    match cut {
        Cut::Size => format!("The tree is cut at {max_moves} moves; --max-moves allows more."),
        Cut::Time => "The play is cut short, because the time ran out.".into(),
    }
}

impl Report<'_> {
    pub fn stipulation(&self) -> String {
        self.solution.stipulation.map_or("#".into(), |stipulation| stipulation.to_string())
    }

    /// The stipulation and who starts, such as `#2, White to move`.
    pub fn task(&self) -> String {
        if self.problem.is_proof_game() {
            return format!("{}, from the initial array", self.stipulation());
        }
        let after_key = if self.problem.options.is_post_key { " after the key" } else { "" };
        format!(
            "{}, {} to move{after_key}",
            self.stipulation(),
            crate::notation::words::side(self.problem.position.turn())
        )
    }

    /// 1 if the first move shown is the second half of move 1, and otherwise 0.
    pub fn first_ply(&self) -> usize {
        let half = self.solution.stipulation.map_or(0, |stipulation| stipulation.first_ply());
        half + usize::from(self.problem.options.is_post_key)
    }

    /// The lines as a reader wants them: in self play, once with each of the forced replies that end it.
    pub fn played_out<'l>(&self, start: &Position, lines: &'l [Vec<Move>]) -> Cow<'l, [Vec<Move>]> {
        if !self.solution.stipulation.is_some_and(|stipulation| stipulation.play.is_self()) {
            return lines.into();
        }
        let with_replies = |line: &'l Vec<Move>| {
            let end = line.iter().fold(start.clone(), |position, &mv| position_for(position, mv).play(mv));
            end.legal_moves().to_vec().into_iter().map(move |reply| [&line[..], &[reply]].concat())
        };
        lines.iter().flat_map(with_replies).collect()
    }

    /// What a reader must know besides the moves.
    pub fn remarks(&self) -> Vec<String> {
        let Solution { verdict, answer, has_more, cut, .. } = self.solution;
        let (keys, searched) =
            if let Answer::Tree(tree) = answer { (&tree.keys[..], tree.searched) } else { (&[][..], 0) };
        let mut remarks = Vec::new();
        match verdict {
            Verdict::NoSolution if self.problem.stipulation.is_none() => {
                remarks.push(format!("No solution of up to {searched} moves."))
            }
            Verdict::NoSolution => remarks.push("No solution.".into()),
            Verdict::Undetermined => {
                let known = if searched > 0 && !self.solution.is_restricted {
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
            Verdict::Solved if *has_more => {
                let set_play = if let Answer::Lines(lines) = answer { lines.set_play.len() } else { 0 };
                remarks.push(format!(
                    "Only the first {} solutions are shown.",
                    answer.lines().len().max(set_play)
                ))
            }
            Verdict::Solved if keys.len() > 1 => {
                remarks.push(format!("Cooked: there are {} keys.", keys.len()))
            }
            Verdict::Solved => {}
            Verdict::NoneUnderRestrictions => remarks.push("Undetermined: no key was found.".into()),
        }
        remarks.extend(
            self.solution
                .stopped_when_short
                .then(|| "The search stopped at a short solution, so there may be longer ones.".into()),
        );
        remarks.extend(self.solution.is_restricted.then(|| RESTRICTED.into()));
        remarks.extend(cut.map(|cut| cut_notice(cut, self.max_moves)));
        remarks
    }

    /// The diagram, with an arrow for each key or first move.
    pub fn svg(&self) -> String {
        let firsts = self.solution.answer.lines().into_iter().map(|line| line[0]);
        let mut arrows: Vec<Move> =
            firsts.filter(|mv| !mv.is_null() && !self.problem.is_proof_game()).collect();
        arrows.sort_by_cached_key(|mv| mv.squares());
        arrows.dedup_by_key(|mv| mv.squares());
        diagram::svg(
            &self.problem.position,
            &arrows,
            format!("{} {}", self.problem.title(), self.task()).trim(),
        )
    }
}
