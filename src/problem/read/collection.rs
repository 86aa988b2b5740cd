//! A file of problems: FEN or EPD lines and blocks of Popeye's language in any mixture, a PGN file,
//! or a collection of Olive's.

use std::collections::VecDeque;
use std::io::{self, Cursor, Read};

use super::{epd, olive, pgn, popeye};
use crate::io::lines::{LineStatus, Lines, is_remark, too_long};
use crate::notation::fen;
use crate::notation::pgn::Splitter;
use crate::notation::text::abridge;
use crate::problem::definition::{Fault, Problem};
use crate::problem::stipulation::Stipulation;

/// A fault's cause is cut to this length, because it may quote a word of any size.
const MAX_CAUSE_CHARACTERS: usize = 300;

/// Gives each problem or its fault, reading no further than it must.
pub struct Collection<'a> {
    state: State<'a>,
    /// If given, it replaces each problem's own stipulation.
    stipulation: Option<Stipulation>,
    ready: VecDeque<Result<Problem, Fault>>,
    /// The last line reached, for reporting a failure to read.
    line: usize,
    /// Whether only comments and blank lines have come so far.
    is_at_start: bool,
}

type Input<'a> = Box<Lines<Box<dyn Read + 'a>>>;

/// What is to be read next.
enum State<'a> {
    Line(Input<'a>),
    /// A line that has been read ahead, and the lines after it.
    Pending(Input<'a>, String),
    Popeye(Input<'a>, popeye::Block),
    /// Olive's next document, with its first line.
    Olive(Input<'a>, String),
    Pgn(Box<Splitter<Resumed<'a>>>),
    End,
}

impl<'a> Collection<'a> {
    pub fn new(input: impl Read + 'a, stipulation: Option<Stipulation>) -> Collection<'a> {
        let state = State::Line(Box::new(Lines::new(Box::new(input))));
        Collection { state, stipulation, ready: VecDeque::new(), line: 0, is_at_start: true }
    }

    /// Reads a line, a problem or a game, adds what it poses to `ready`, and gives the next state.
    fn advance(&mut self, state: State<'a>) -> io::Result<State<'a>> {
        Ok(match state {
            State::Line(mut lines) => {
                let mut text = String::new();
                self.line = lines.number + 1;
                match lines.read_or_skip(&mut text)? {
                    LineStatus::End => State::End,
                    LineStatus::Line => State::Pending(lines, text),
                    LineStatus::LongLine => {
                        self.ready.push_back(Err(Fault { line: self.line, cause: too_long().to_string() }));
                        State::Line(lines)
                    }
                }
            }
            State::Pending(lines, text) if is_remark(text.trim_matches(fen::is_padding)) => {
                State::Line(lines)
            }
            State::Pending(lines, text) => self.interpret(lines, text)?,
            State::Popeye(mut lines, block) => {
                let outcome =
                    popeye::read_problem(lines.number, block, &mut || lines.read(), self.stipulation);
                self.line = lines.number;
                let (problems, rest) = outcome?;
                self.ready.extend(problems);
                match rest {
                    Some(block) => State::Popeye(lines, block),
                    None => State::Line(lines),
                }
            }
            State::Olive(mut lines, first) => {
                self.line = lines.number;
                let (document, next) = olive::gather(first, &mut || lines.read())?;
                self.ready.extend(olive::read(&document, self.line, self.stipulation));
                next.map_or(State::End, |first| State::Olive(lines, first))
            }
            State::Pgn(mut games) => match games.next().transpose()? {
                Some(game) => {
                    self.line = game.line;
                    self.ready.push_back(pgn::read(&game, self.stipulation));
                    State::Pgn(games)
                }
                None => State::End,
            },
            State::End => State::End,
        })
    }

    /// Decides in which format a line is that stands outside any block.
    fn interpret(&mut self, mut lines: Input<'a>, text: String) -> io::Result<State<'a>> {
        let (is_first, line) = (std::mem::take(&mut self.is_at_start), lines.number);
        if is_first && olive::begins(&text) {
            return Ok(State::Olive(lines, text));
        }
        if let Some(block) = popeye::opening(&text) {
            return Ok(State::Popeye(lines, block));
        }
        let (mut is_pgn, mut ahead) = (false, None);
        match pgn::tag_name(text.trim_start()) {
            // A FEN tag may begin a game, or be pasted into a list of positions. The next line tells which.
            Some(name) if name.eq_ignore_ascii_case("fen") && is_first => {
                while ahead.is_none()
                    && let Some(next) = lines.read()?
                {
                    ahead = Some(next).filter(|next| !is_remark(next.trim()));
                }
                is_pgn = ahead
                    .as_ref()
                    .is_some_and(|next| !fen::is_meant(next) && popeye::opening(next).is_none());
            }
            Some(name) => is_pgn = !name.eq_ignore_ascii_case("fen"),
            None => {}
        }
        if is_pgn {
            // Blank lines stand in for those already passed, so that the games keep their line numbers.
            let ahead = ahead.map(|next| format!("{}{next}\n", "\n".repeat(lines.number - line - 1)));
            let read = format!("{}{text}\n{}", "\n".repeat(line - 1), ahead.unwrap_or_default());
            return Ok(State::Pgn(Box::new(Splitter::new(Resumed { text: Cursor::new(read), lines }))));
        }
        self.ready.push_back(epd::read(&text, line, self.stipulation).map_err(|cause| Fault { line, cause }));
        Ok(match ahead {
            Some(next) => State::Pending(lines, next),
            None => State::Line(lines),
        })
    }
}

impl Iterator for Collection<'_> {
    type Item = Result<Problem, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && !matches!(self.state, State::End) {
            let state = std::mem::replace(&mut self.state, State::End);
            match self.advance(state) {
                Ok(next) => self.state = next,
                Err(error) => {
                    return Some(Err(Fault {
                        line: self.line,
                        cause: format!("{error}; the rest is not read"),
                    }));
                }
            }
        }
        let shorten = |fault: Fault| Fault { cause: abridge(&fault.cause, MAX_CAUSE_CHARACTERS), ..fault };
        self.ready.pop_front().map(|problem| problem.map_err(shorten))
    }
}

/// Some text followed by the remaining lines, as the stream that the PGN reader takes.
struct Resumed<'a> {
    text: Cursor<String>,
    lines: Input<'a>,
}

impl Read for Resumed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.text.position() == self.text.get_ref().len() as u64
            && let Some(line) = self.lines.read()?
        {
            self.text = Cursor::new(line + "\n");
        }
        self.text.read(buffer)
    }
}
