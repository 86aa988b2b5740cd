//! Solving a problem as far as the chosen output needs, and writing that output.

use super::report::Report;
use super::{grouped, html, json, pgn, popeye, why};
use crate::problem::definition::{Fault, Problem};
use crate::problem::solving::{ProblemSolver, Resources, Stage};
use crate::problem::tree::Scope;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// SAN, with the defences grouped by their answer
    Grouped,
    /// What Popeye would print
    Popeye,
    /// The whole proof as variations
    Pgn,
    /// One object a line
    Json,
}

pub struct Request<'a> {
    pub format: Format,
    pub is_keys_only: bool,
    /// A first move or a line to explain.
    pub why: Option<&'a str>,
    pub wants_svg: bool,
    pub wants_html: bool,
}

pub struct Output {
    pub text: String,
    pub svg: Option<String>,
    pub html: Option<String>,
}

impl Request<'_> {
    pub fn answer(
        &self,
        problem: &Problem,
        resources: Resources,
        progress: &mut dyn FnMut(Stage),
    ) -> Result<Output, Fault> {
        let questioned = self.why.map(|text| why::read_line(problem, text)).transpose();
        let mut questioned = questioned.map_err(|cause| Fault { line: problem.line, cause })?;
        let mut solver = ProblemSolver::new(problem, resources);

        // `--why` is answered first if possible, because the search for every key could use up the time.
        let is_forced = problem.stipulation.is_some_and(|stipulation| stipulation.is_forced());
        let early = questioned
            .take_if(|_| is_forced)
            .map(|line| why::explain(&mut solver, problem.stipulation, None, &line));
        let mut solution = solver.solve(progress);
        let explanation = early
            .or(questioned
                .map(|line| why::explain(&mut solver, solution.stipulation, Some(&solution), &line)));
        let is_keys_only = self.is_keys_only || (explanation.is_some() && self.format == Format::Grouped);
        solver.grow(&mut solution, scope(self.format, problem).filter(|_| !is_keys_only));

        let max_moves = resources.max_moves;
        let report = Report { problem, solution: &solution, is_keys_only, max_moves };
        let text = match (self.format, explanation) {
            (Format::Grouped, None) => grouped::write(report),
            (Format::Grouped, Some(lines)) => {
                format!("{}\n\n{}\n", grouped::head(report).join("\n"), lines.join("\n"))
            }
            (Format::Popeye, _) => popeye::write(report),
            (Format::Pgn, _) => pgn::write(report),
            (Format::Json, explanation) => json::write(report, explanation),
        };
        let svg = self.wants_svg.then(|| report.svg());
        let html = self.wants_html.then(|| {
            solver.grow(&mut solution, Some(Scope::Proof));
            html::write(Report { problem, solution: &solution, is_keys_only: false, max_moves })
        });
        Ok(Output { text, svg, html })
    }
}

/// How much play a format shows, if any.
fn scope(format: Format, problem: &Problem) -> Option<Scope> {
    match format {
        Format::Popeye
            if problem.layout.hides_variations
                && !problem.options.is_post_key
                && !problem.options.set_play =>
        {
            None
        }
        Format::Popeye if problem.layout.hides_threats => Some(Scope::Whole),
        Format::Grouped | Format::Popeye => Some(Scope::Theme),
        Format::Pgn | Format::Json => Some(Scope::Proof),
    }
}
