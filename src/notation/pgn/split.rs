//! Cutting a stream into games, without playing a move.

use std::collections::VecDeque;
use std::io::{self, Read};

use super::tokens::{Token, Tokens};
use super::{MAX_GAME_BYTES, ROSTER};
use crate::io::lines::{Lines, Met};
use crate::notation::spelling::Spelling;

/// How far to look for the end of a comment in which another game seems to begin.
const MAX_LOOKAHEAD_BYTES: usize = 1 << 16;
/// The start of a line that tells moves from prose.
const TELLING_TOKENS: usize = 40;

/// The text of one game, which may be broken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RawGame {
    /// In the file, from 1.
    pub number: usize,
    /// Where it begins in the file, from 1.
    pub line: usize,
    /// With `\n` for line ends; empty if the game is too large.
    pub text: String,
}

/// Gives every game of a stream, and passes over the prose between them. An error ends it.
pub struct Splitter<R> {
    lines: Lines<R>,
    /// The line at hand with its end; empty in place of one that is too long.
    line: String,
    /// How much of it earlier games have taken, or `None` if it is used up.
    taken: Option<usize>,
    ahead: VecDeque<String>,
    line_number: usize,
    games: usize,
    /// Games in one file tend to be alike in size.
    last_size: usize,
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
            last_size: 0,
            has_ended: false,
        }
    }

    fn read_game(&mut self) -> io::Result<Option<RawGame>> {
        let mut draft = Draft { text: String::with_capacity(self.last_size), ..Draft::default() };
        while self.taken.is_some() || self.advance()? {
            let taken = self.taken.take().unwrap_or_default();
            if draft.comment == Comment::Open && draft.seems_left_by(&self.line) {
                if self.comment_closes()? {
                    draft.comment = Comment::KnownToClose;
                } else if draft.part == Part::Before {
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
        if draft.part == Part::Before {
            return Ok(None);
        }
        self.games += 1;
        self.last_size = draft.text.len().min(1 << 12);
        let text = if draft.is_too_large { String::new() } else { draft.text };
        Ok(Some(RawGame { number: self.games, line: draft.line, text }))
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
    if met == Met::Line {
        line.push('\n');
    }
    Ok(met != Met::End)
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

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Part {
    #[default]
    Before,
    Tags,
    Moves,
    /// The result has been read; comments may follow.
    After,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Comment {
    #[default]
    Closed,
    Open,
    KnownToClose,
}

/// The game being gathered.
#[derive(Default)]
struct Draft {
    text: String,
    line: usize,
    part: Part,
    comment: Comment,
    first_tag: String,
    /// A bit for each tag of the roster that has been read.
    roster: u8,
    tags: usize,
    plies: usize,
    depth: usize,
    follows_blank: bool,
    follows_result: bool,
    is_too_large: bool,
}

impl Draft {
    /// Whether a line in a comment looks like the start of a game.
    fn seems_left_by(&self, line: &str) -> bool {
        match Tokens::new(line).next() {
            Some(Token::Tag { .. }) => true,
            Some(Token::Number { number: 1, is_black: false }) => self.follows_blank,
            _ => false,
        }
    }

    /// Takes a line, or the part of it before the index returned, where the next game may begin.
    fn add(&mut self, line: &str, line_number: usize) -> Option<usize> {
        if line.is_empty() {
            return self.add_long_line(line_number);
        }
        if self.text.is_empty() && self.part == Part::Before {
            self.line = line_number;
        }
        let mut start = 0;
        if self.comment != Comment::Closed {
            start = line.find('}').map_or(line.len(), |close| {
                self.comment = Comment::Closed;
                close + 1
            });
        }
        let is_blank = line.trim_start().is_empty();
        if self.part == Part::After && is_blank && self.comment == Comment::Closed {
            return Some(0);
        }
        if self.part == Part::Before && self.comment == Comment::Closed {
            match classify(&line[start..]) {
                Start::Moves => {}
                Start::Remark if !self.text.is_empty() || line.contains('{') => {}
                Start::Tags(index) => {
                    self.text.clear();
                    *self =
                        Draft { line: line_number, text: std::mem::take(&mut self.text), ..Draft::default() };
                    return self.scan(&line[start + index..], 0).map(|end| start + index + end);
                }
                Start::Remark | Start::Prose => {
                    self.text.clear();
                    return None;
                }
            }
        }
        let next_game = self.scan(line, start);
        self.follows_blank = is_blank;
        next_game
    }

    fn add_long_line(&mut self, line_number: usize) -> Option<usize> {
        match self.part {
            Part::After => return Some(0),
            Part::Before => self.line = line_number,
            Part::Tags | Part::Moves => {}
        }
        (self.part, self.comment, self.is_too_large) = (Part::Moves, Comment::Closed, true);
        None
    }

    fn scan(&mut self, line: &str, start: usize) -> Option<usize> {
        let mut tokens = Tokens::new(&line[start..]);
        let (mut next_game, mut leads_line) = (None, start == 0);
        while let Some(token) = tokens.next() {
            let index = start + tokens.start;
            if self.is_left_by(token, leads_line) {
                next_game = Some(index);
                break;
            }
            if let (Token::Tag { name, .. }, 0) = (token, self.tags) {
                self.first_tag = name.into();
            }
            self.note(token);
            leads_line = false;
        }
        self.text.push_str(&line[..next_game.unwrap_or(line.len())]);
        if self.text.len() > MAX_GAME_BYTES {
            self.is_too_large = self.part != Part::Before;
            self.text.clear();
        }
        next_game
    }

    fn is_left_by(&self, token: Token, leads_line: bool) -> bool {
        match (self.part, token) {
            (_, Token::Comment(_) | Token::OpenComment) | (Part::Before, _) => false,
            (Part::After, _) | (Part::Moves, Token::Tag { .. }) => true,
            (Part::Moves, Token::BrokenTag(text)) => leads_line && is_meant_as_tag(text),
            // Blank lines may stand among the tags, so a game without moves ends where they repeat.
            (Part::Tags, Token::Tag { name, .. }) => {
                let repeats_first = self.first_tag == name;
                (repeats_first && self.tags > 1)
                    || (self.follows_blank && (repeats_first || self.roster & roster_bit(name) != 0))
            }
            // Games may lack both tags and results.
            (Part::Moves, Token::Number { number: 1, is_black: false }) if leads_line => match self.depth {
                0 => self.plies > 1 || (self.plies == 1 && self.follows_blank),
                _ => self.follows_result,
            },
            _ => false,
        }
    }

    fn note(&mut self, token: Token) {
        self.follows_result = matches!(token, Token::Result(_));
        self.part = match token {
            Token::Comment(_) => self.part,
            Token::OpenComment => {
                self.comment = Comment::Open;
                self.part
            }
            Token::Tag { name, .. } => {
                self.tags += 1;
                self.roster |= roster_bit(name);
                Part::Tags
            }
            Token::BrokenTag(_) if self.part != Part::Moves => Part::Tags,
            Token::Result(_) if self.depth == 0 => Part::After,
            _ => Part::Moves,
        };
        match token {
            Token::Open => self.depth += 1,
            Token::Close => self.depth = self.depth.saturating_sub(1),
            Token::Word(_) if self.depth == 0 => self.plies += 1,
            _ => {}
        }
    }
}

fn roster_bit(name: &str) -> u8 {
    ROSTER.iter().position(|&(other, _)| other == name).map_or(0, |index| 1 << index)
}

/// As opposed to `[a remark]`.
fn is_meant_as_tag(text: &str) -> bool {
    let (name, rest) = text[1..].split_at(text[1..].find([' ', '"']).unwrap_or_default());
    rest.trim_start().starts_with('"') || name == "FEN" || roster_bit(name) != 0
}

/// What a line outside any game is.
enum Start {
    /// From this index.
    Tags(usize),
    Moves,
    /// Blank or comments, which may belong to a game without tags.
    Remark,
    Prose,
}

/// Mistyped moves count too, so that a game that begins with one is reported and not passed over.
fn looks_like_move(word: &str) -> bool {
    let names_square = word.as_bytes().windows(2).any(|pair| matches!(pair, [b'a'..=b'h', b'0'..=b'9']));
    (names_square && word.len() <= 7) || Spelling::read(word).is_some()
}

fn classify(line: &str) -> Start {
    let is_code = |token: &Token| !matches!(token, Token::Comment(_) | Token::OpenComment);
    let mut tokens = Tokens::new(line).filter(is_code).peekable();
    let is_numbered = matches!(tokens.peek(), Some(Token::Number { .. }));
    let begins_well = match tokens.peek() {
        None => return Start::Remark,
        Some(Token::Tag { .. }) => return Start::Tags(0),
        Some(Token::BrokenTag(text)) if is_meant_as_tag(text) => return Start::Tags(0),
        Some(Token::Word(word)) => looks_like_move(word) || word.eq_ignore_ascii_case("moves:"),
        Some(_) => is_numbered,
    };
    let (mut moves, mut others, mut has_result) = (0, 0, false);
    for token in tokens.take(TELLING_TOKENS) {
        match token {
            // A rule of dashes is no null move.
            Token::Word("--") if !is_numbered => {}
            Token::Word(word) if looks_like_move(word) => moves += 1,
            Token::Word(_) => others += 1,
            _ => {}
        }
        has_result = matches!(token, Token::Result(_));
    }
    let is_game = match begins_well {
        true => moves > others.min(2) || (has_result && moves > 0),
        false => moves >= others + 3 || (has_result && moves >= 3),
    };
    if is_game { Start::Moves } else { trailing_tag(line).map_or(Start::Prose, Start::Tags) }
}

/// Where a tag begins that ends a line of prose.
fn trailing_tag(line: &str) -> Option<usize> {
    let start = line.rfind('[')?;
    let mut tokens = Tokens::new(&line[start..]);
    matches!((tokens.next(), tokens.next()), (Some(Token::Tag { .. }), None)).then_some(start)
}
