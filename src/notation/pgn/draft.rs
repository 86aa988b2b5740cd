//! Gathering one game's tokens line by line, and seeing where the next game begins.

use super::error::{MAX_GAME_BYTES, MAX_TOKENS};
use super::prose::{Start, classify, is_meant_as_tag, roster_bit};
use super::result::Stated;
use super::tokens::{Span, Token, Tokens, word_at};

/// The text of one game, which may be broken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RawGame {
    /// In the file, from 1.
    pub number: usize,
    /// Where it begins in the file, from 1.
    pub line: usize,
    /// With `\n` for line ends; empty if the game is too large.
    pub text: String,
    /// Each token with the index in `text` at which it begins.
    pub(super) tokens: Vec<(u32, Token<Span>)>,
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
    /// It is open, and a closing brace has been seen further on.
    KnownToClose,
}

/// The game being gathered.
#[derive(Default)]
pub struct Draft {
    text: String,
    tokens: Vec<(u32, Token<Span>)>,
    line: usize,
    part: Part,
    comment: Comment,
    first_tag: String,
    /// A bit for each tag of the roster that has been read.
    roster: u8,
    tags: usize,
    /// What the `Result` tag says, if that is an award.
    award: Option<Stated>,
    plies: usize,
    depth: usize,
    follows_blank: bool,
    follows_result: bool,
    is_too_large: bool,
}

impl Draft {
    pub fn with_capacity((bytes, tokens): (usize, usize)) -> Draft {
        Draft { text: String::with_capacity(bytes), tokens: Vec::with_capacity(tokens), ..Draft::default() }
    }

    pub fn has_begun(&self) -> bool {
        self.part != Part::Before
    }

    pub fn finish(mut self, number: usize) -> RawGame {
        if self.is_too_large {
            self.clear();
        }
        RawGame { number, line: self.line, text: self.text, tokens: self.tokens }
    }

    fn clear(&mut self) {
        self.text.clear();
        self.tokens.clear();
    }

    /// Whether a comment is open and `line` looks like the start of a game, so that a brace may be missing.
    pub fn doubts_comment_at(&self, line: &str) -> bool {
        self.comment == Comment::Open
            && match Tokens::new(line).next() {
                Some(Token::Tag { .. }) => true,
                Some(Token::Number { number: 1, is_black: false }) => self.follows_blank,
                _ => false,
            }
    }

    pub fn trust_comment(&mut self) {
        self.comment = Comment::KnownToClose;
    }

    /// Takes a line. If the game ends within it, returns the index of the first byte that was not taken.
    pub fn add(&mut self, line: &str, line_number: usize) -> Option<usize> {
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
                if let Some((open, token @ Token::OpenComment)) = self.tokens.last_mut() {
                    *token = Token::Comment(Span(*open + 1, (self.text.len() + close) as u32));
                }
                close + 1
            });
        }
        let is_blank = line.trim_start().is_empty();
        if is_blank && self.comment == Comment::Closed && (self.part == Part::After || self.ends_with_award())
        {
            return Some(0);
        }
        if self.part == Part::Before && self.comment == Comment::Closed {
            match classify(&line[start..]) {
                Start::Moves => {}
                Start::Remark if !self.text.is_empty() || line.contains('{') => {}
                Start::Tags(index) => {
                    self.clear();
                    (self.line, self.follows_blank) = (line_number, false);
                    return self.scan(&line[start + index..], 0).map(|end| start + index + end);
                }
                Start::Remark | Start::Prose => {
                    self.clear();
                    return None;
                }
            }
        }
        let next_game = self.scan(line, start);
        self.follows_blank = is_blank;
        next_game
    }

    /// An award such as `0-0` has no token of its own, because it can also be a move.
    fn ends_with_award(&self) -> bool {
        let last_word =
            self.award.and(self.tokens.last()).map(|&(start, _)| word_at(&self.text, start as usize));
        self.award.is_some() && self.depth == 0 && last_word.and_then(Stated::read) == self.award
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
        let mut tokens = Tokens::from(line, start);
        let (mut next_game, mut leads_line) = (None, start == 0);
        while let Some(token) = tokens.next() {
            let index = tokens.start;
            if self.ends_before(token, leads_line) {
                next_game = Some(index);
                break;
            }
            if let (Token::Tag { name, .. }, 0) = (token, self.tags) {
                self.first_tag = name.into();
            }
            self.track(token);
            let base = self.text.len();
            self.tokens.push(((base + index) as u32, token.map(|part| Span::of(part, line, base))));
            leads_line = false;
        }
        self.text.push_str(&line[..next_game.unwrap_or(line.len())]);
        if self.text.len() > MAX_GAME_BYTES || self.tokens.len() > MAX_TOKENS {
            self.is_too_large = self.part != Part::Before;
            self.clear();
        }
        next_game
    }

    /// Whether `token` belongs to the next game.
    fn ends_before(&self, token: Token<&str>, leads_line: bool) -> bool {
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

    fn track(&mut self, token: Token<&str>) {
        self.follows_result = matches!(token, Token::Result(_));
        self.part = match token {
            Token::Comment(_) => self.part,
            Token::OpenComment => {
                self.comment = Comment::Open;
                self.part
            }
            Token::Tag { name, value } => {
                if name == "Result" {
                    self.award = Stated::read(value).filter(|stated| stated.award().is_some());
                }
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
