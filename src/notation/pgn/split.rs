//! Cutting a stream into games, without playing a move.

use std::collections::VecDeque;
use std::io::{self, Read};

use super::draft::{Draft, RawGame};
use crate::io::lines::{LineStatus, Lines};

/// How far to look for the end of a comment in which another game seems to begin.
const MAX_LOOKAHEAD_BYTES: usize = 1 << 16;

/// Gives every game of a stream, and passes over the prose between them. An error ends it.
pub struct Splitter<R> {
    lines: Lines<R>,
    /// The current line with its line feed. It is empty in place of a line that is too long.
    line: String,
    /// How many bytes of `line` earlier games have taken, or `None` if it is used up.
    taken: Option<usize>,
    /// Lines that were read early, in search of a comment's end.
    ahead: VecDeque<String>,
    line_number: usize,
    games: usize,
    /// The last game's bytes and tokens. Games in one file tend to be alike in size.
    last_size: (usize, usize),
    has_ended: bool,
}

impl<R: Read> Splitter<R> {
    pub fn new(input: R) -> Splitter<R> {
        Splitter {
            lines: Lines::new(input),
            line: String::new(),
            taken: None,
            ahead: VecDeque::new(),
            line_number: 0,
            games: 0,
            last_size: (0, 0),
            has_ended: false,
        }
    }

    fn read_game(&mut self) -> io::Result<Option<RawGame>> {
        let mut draft = Draft::with_capacity(self.last_size);
        while self.taken.is_some() || self.advance()? {
            let taken = self.taken.take().unwrap_or_default();
            if draft.doubts_comment_at(&self.line) {
                if self.comment_closes()? {
                    draft.trust_comment();
                } else if !draft.has_begun() {
                    draft = Draft::default();
                } else {
                    self.taken = Some(taken);
                    break;
                }
            }
            if let Some(next_game) = draft.add(&self.line[taken..], self.line_number) {
                self.taken = Some(taken + next_game);
                break;
            }
        }
        if !draft.has_begun() {
            return Ok(None);
        }
        self.games += 1;
        let game = draft.finish(self.games);
        self.last_size = (game.text.len().min(1 << 12), game.tokens.len().min(1 << 9));
        Ok(Some(game))
    }

    fn advance(&mut self) -> io::Result<bool> {
        self.line_number += 1;
        match self.ahead.pop_front() {
            Some(line) => self.line = line,
            None => return read_line(&mut self.lines, &mut self.line),
        }
        Ok(true)
    }

    /// Whether the next brace is a closing one.
    fn comment_closes(&mut self) -> io::Result<bool> {
        let next_brace = |line: &str| line.find(['{', '}']).map(|index| line[index..].starts_with('}'));
        let mut closes = next_brace(&self.line);
        let (mut index, mut bytes) = (0, 0);
        while closes.is_none() && bytes < MAX_LOOKAHEAD_BYTES {
            if index == self.ahead.len() {
                let mut line = String::new();
                if !read_line(&mut self.lines, &mut line)? {
                    break;
                }
                self.ahead.push_back(line);
            }
            closes = next_brace(&self.ahead[index]);
            bytes += self.ahead[index].len() + 1;
            index += 1;
        }
        Ok(closes.unwrap_or(false))
    }
}

fn read_line(lines: &mut Lines<impl Read>, line: &mut String) -> io::Result<bool> {
    line.clear();
    let met = lines.read_or_skip(line)?;
    if met == LineStatus::Line {
        line.push('\n');
    }
    Ok(met != LineStatus::End)
}

impl<R: Read> Iterator for Splitter<R> {
    type Item = io::Result<RawGame>;

    fn next(&mut self) -> Option<io::Result<RawGame>> {
        if self.has_ended {
            return None;
        }
        let game = self.read_game().transpose();
        self.has_ended = !matches!(game, Some(Ok(_)));
        game
    }
}
