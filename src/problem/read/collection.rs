//! A file of problems: FEN or EPD lines and blocks of Popeye's language, in any mixture.

use std::collections::VecDeque;
use std::io::Read;

use super::{epd, popeye};
use crate::io::lines::{Lines, Met, is_remark, too_long};
use crate::notation::text::abridge;
use crate::problem::definition::{Fault, Problem};
use crate::problem::layout::Language;
use crate::problem::stipulation::Stipulation;

/// A fault's cause is cut to this length, because it may quote a word of any size.
const MAX_CAUSE_CHARACTERS: usize = 300;

/// Gives each problem or its fault, reading no further than it must.
pub struct Collection<R> {
    lines: Lines<R>,
    /// If given, it replaces each problem's own stipulation.
    stipulation: Option<Stipulation>,
    /// The language of the Popeye block being read, and the unread rest of its line.
    block: Option<(Language, String)>,
    ready: VecDeque<Result<Problem, Fault>>,
    has_failed: bool,
}

impl<R: Read> Collection<R> {
    pub fn new(input: R, stipulation: Option<Stipulation>) -> Collection<R> {
        Collection {
            lines: Lines::new(input),
            stipulation,
            block: None,
            ready: VecDeque::new(),
            has_failed: false,
        }
    }

    /// Reads a line or a Popeye problem into `ready`. Gives false at the end of the input.
    fn read_more(&mut self) -> std::io::Result<bool> {
        if let Some((language, rest)) = self.block.take() {
            let (problems, rest) = popeye::read_problem(&mut self.lines, language, rest, self.stipulation)?;
            self.ready.extend(problems);
            self.block = rest;
            return Ok(true);
        }
        let mut text = String::new();
        let met = self.lines.read_or_skip(&mut text)?;
        let (text, line) = (text.trim(), self.lines.number);
        self.block = popeye::opening(text);
        let problem = match met {
            Met::End => return Ok(false),
            Met::LongLine => Err(too_long().to_string()),
            Met::Line if self.block.is_some() || is_remark(text) => return Ok(true),
            Met::Line if line == 1 && text.starts_with("[Event ") => {
                return Err(std::io::Error::other(
                    "this is PGN, but problems are read from FEN, EPD or Popeye",
                ));
            }
            Met::Line => epd::read(text, line, self.stipulation),
        };
        self.ready.push_back(problem.map_err(|cause| Fault { line, cause }));
        Ok(true)
    }
}

impl<R: Read> Iterator for Collection<R> {
    type Item = Result<Problem, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && !self.has_failed {
            match self.read_more() {
                Ok(true) => {}
                Ok(false) => return None,
                Err(error) => {
                    self.has_failed = true;
                    return Some(Err(Fault {
                        line: self.lines.number,
                        cause: format!("{error}; the rest is not read"),
                    }));
                }
            }
        }
        let shorten = |fault: Fault| Fault { cause: abridge(&fault.cause, MAX_CAUSE_CHARACTERS), ..fault };
        self.ready.pop_front().map(|problem| problem.map_err(shorten))
    }
}
