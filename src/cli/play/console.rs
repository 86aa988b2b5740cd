//! Talking to the player: on a terminal with line editing, or over a pipe with one input a line.

use std::io::{self, IsTerminal, Write};

use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use crate::io::lines::{LineStatus, Lines};
use crate::notation::text::{one_line, wrap};

const MAX_WIDTH: usize = 100;
const PIPE_WIDTH: usize = 79;

pub enum Input {
    Line(String),
    /// Ctrl-C at the prompt.
    Interrupt,
    End,
}

enum Source {
    Terminal(Box<DefaultEditor>),
    Pipe(Box<Lines<io::Stdin>>),
}

pub struct Console<'a> {
    out: &'a mut dyn Write,
    source: Source,
    /// What was typed in reply to a question without answering it.
    unread: Option<Input>,
}

impl<'a> Console<'a> {
    pub fn open(out: &'a mut dyn Write) -> io::Result<Console<'a>> {
        let source = if io::stdin().is_terminal() && io::stdout().is_terminal() {
            Source::Terminal(Box::new(DefaultEditor::new().map_err(io::Error::other)?))
        } else {
            Source::Pipe(Box::new(Lines::new(io::stdin())))
        };
        Ok(Console { out, source, unread: None })
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self.source, Source::Terminal(_))
    }

    fn width(&self) -> usize {
        let columns = console::Term::stdout().size_checked().filter(|_| self.is_terminal());
        columns.map_or(PIPE_WIDTH, |(_, columns)| usize::from(columns).clamp(20, MAX_WIDTH) - 1)
    }

    /// A message, which may quote the user's text. Over a pipe it is one line.
    pub fn say(&mut self, text: impl AsRef<str>) -> io::Result<()> {
        let text = one_line(text.as_ref());
        if self.is_terminal() { self.list(&text.split(' ').collect::<Vec<_>>()) } else { self.print(&text) }
    }

    /// Fills lines with items that are not to be broken.
    pub fn list(&mut self, items: &[impl AsRef<str>]) -> io::Result<()> {
        wrap(items.iter().map(AsRef::as_ref), self.width()).iter().try_for_each(|line| self.print(line))
    }

    /// Prints our own text without wrapping or escaping it.
    pub fn print(&mut self, text: &str) -> io::Result<()> {
        writeln!(self.out, "{text}")?;
        self.out.flush()
    }

    pub fn read(&mut self, prompt: &str) -> io::Result<Input> {
        if let Some(input) = self.unread.take() {
            return Ok(input);
        }
        match &mut self.source {
            Source::Terminal(editor) => Ok(match editor.readline(prompt) {
                Ok(line) => {
                    let _ = editor.add_history_entry(line.trim());
                    Input::Line(line.trim().into())
                }
                Err(ReadlineError::Interrupted) => Input::Interrupt,
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                    Input::Line(char::REPLACEMENT_CHARACTER.into())
                }
                // A closed window reads as an error.
                Err(_) => Input::End,
            }),
            Source::Pipe(lines) => {
                let mut line = String::new();
                Ok(match lines.read_or_skip(&mut line)? {
                    LineStatus::Line => Input::Line(line.trim().into()),
                    LineStatus::LongLine => Input::Line("(a line too long to read)".into()),
                    LineStatus::End => Input::End,
                })
            }
        }
    }

    /// Gives what `interpret` makes of the answer. A line that it does not accept leaves the question
    /// unanswered, and is taken as the next input.
    pub fn ask<T>(&mut self, question: &str, interpret: impl Fn(&str) -> Option<T>) -> io::Result<Option<T>> {
        self.say(question)?;
        let input = self.read("? ")?;
        let answer = match &input {
            Input::Line(line) => interpret(line),
            Input::Interrupt => return Ok(None),
            Input::End => None,
        };
        if answer.is_none() {
            self.unread = Some(input);
        }
        Ok(answer)
    }

    /// Over a pipe nothing is asked, and the answer is yes.
    pub fn confirm(&mut self, question: &str) -> io::Result<bool> {
        Ok(!self.is_terminal() || self.ask_yes_or_no(question, false)? == Some(true))
    }

    pub fn ask_yes_or_no(&mut self, question: &str, is_default: bool) -> io::Result<Option<bool>> {
        let question = format!("{question} [{}]", if is_default { "Y/n" } else { "y/N" });
        self.ask(&question, |answer| match answer.to_lowercase().as_str() {
            "" => Some(is_default),
            "y" | "yes" => Some(true),
            "n" | "no" => Some(false),
            _ => None,
        })
    }
}
