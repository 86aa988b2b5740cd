//! The tokens of PGN. Every character but white space ends up in one, so nothing is passed over.

use shakmaty::Outcome;

use super::result::{SEPARATORS, Stated, half_points};

/// `T` is a piece of the text: a `&str`, or a [`Span`] where the token is stored beside the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<T> {
    /// The value still has its escapes.
    Tag {
        name: T,
        value: T,
    },
    /// The rest of a line that begins like a tag.
    BrokenTag(T),
    Comment(T),
    /// A comment that is still open where the text ends.
    OpenComment,
    Open,
    Close,
    Number {
        number: u32,
        is_black: bool,
    },
    Glyph(u8),
    Result(Stated),
    /// Any other word, which ought to be a move.
    Word(T),
}

impl<T> Token<T> {
    pub fn map<U>(self, convert: impl Fn(T) -> U) -> Token<U> {
        match self {
            Token::Tag { name, value } => Token::Tag { name: convert(name), value: convert(value) },
            Token::BrokenTag(text) => Token::BrokenTag(convert(text)),
            Token::Comment(text) => Token::Comment(convert(text)),
            Token::OpenComment => Token::OpenComment,
            Token::Open => Token::Open,
            Token::Close => Token::Close,
            Token::Number { number, is_black } => Token::Number { number, is_black },
            Token::Glyph(glyph) => Token::Glyph(glyph),
            Token::Result(result) => Token::Result(result),
            Token::Word(text) => Token::Word(convert(text)),
        }
    }
}

/// The start and end of a piece of a game's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span(pub u32, pub u32);

impl Span {
    /// The place of `part`, a slice of `line`, when that line begins at `base`.
    pub fn of(part: &str, line: &str, base: usize) -> Span {
        let start = base + (part.as_ptr().addr() - line.as_ptr().addr());
        Span(start as u32, (start + part.len()) as u32)
    }
}

/// Symbols and their numeric glyphs. None ends with an earlier one, so the longest is found first.
#[rustfmt::skip]
const GLYPHS: [(&str, u8); 36] = [
    ("!!", 3), ("??", 4), ("!?", 5), ("?!", 6), ("!", 1), ("?", 2), ("‼", 3), ("⁇", 4), ("⁉", 5), ("⁈", 6),
    ("+/=", 14), ("=/+", 15), ("+/-", 16), ("-/+", 17), ("+/−", 16), ("−/+", 17),
    ("+=", 14), ("=+", 15), ("+-", 18), ("-+", 19),
    ("+−", 18), ("−+", 19), ("+–", 18), ("–+", 19), ("=/∞", 44), ("=", 10), ("∞", 13), ("⩲", 14), ("⩱", 15),
    ("±", 16), ("∓", 17), ("□", 7), ("⨀", 22), ("↑", 36), ("→", 40), ("⇆", 132),
];
const EDITORS_NOTE: u8 = 145;
pub const NOVELTY: u8 = 146;

pub struct Tokens<'a> {
    text: &'a str,
    /// Where the last token began.
    pub start: usize,
    end: usize,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<&'a str>;

    fn next(&mut self) -> Option<Token<&'a str>> {
        loop {
            self.start = self.end;
            let rest = &self.text[self.start..];
            let (token, length) = match *rest.as_bytes().first()? {
                b' ' | b'\n' | b'\t' | b'\r' | b'\x0b' | b'\x0c' | b'.' | b',' => (None, 1),
                b'%' if self.start == 0 || self.text[..self.start].ends_with('\n') => {
                    (None, line(rest).len())
                }
                b';' => (Some(Token::Comment(&line(rest)[1..])), line(rest).len()),
                b'{' => match memchr::memchr(b'}', rest.as_bytes()) {
                    Some(close) => (Some(Token::Comment(&rest[1..close])), close + 1),
                    None => (Some(Token::OpenComment), rest.len()),
                },
                b'[' => bracket(rest),
                b'(' => match ["(=)", "(ep)", "(e.p.)"].iter().find(|&mark| rest.starts_with(mark)) {
                    Some(mark) => (Some(Token::Comment(&rest[..mark.len()])), mark.len()),
                    None => (Some(Token::Open), 1),
                },
                b')' => (Some(Token::Close), 1),
                b'*' => (Some(Token::Result(Stated::Played(Outcome::Unknown))), 1),
                b'$' => match rest[1..=digits(&rest[1..])].parse() {
                    Ok(glyph) => (Some(Token::Glyph(glyph)), 1 + digits(&rest[1..])),
                    Err(_) => word(rest),
                },
                b'0'..=b'9' => number(rest).unwrap_or_else(|| word(rest)),
                _ => match rest.chars().next().filter(|&first| first.is_whitespace() || first == '…') {
                    Some(space) => (None, space.len_utf8()),
                    None => word(rest),
                },
            };
            self.end += length;
            if token.is_some() {
                return token;
            }
        }
    }
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Tokens<'a> {
        Tokens::from(text, 0)
    }

    pub fn from(text: &'a str, start: usize) -> Tokens<'a> {
        Tokens { text, start, end: start }
    }
}

/// A token, unless the text means nothing, and the bytes that it takes.
type Scanned<'a> = (Option<Token<&'a str>>, usize);

fn line(text: &str) -> &str {
    &text[..memchr::memchr(b'\n', text.as_bytes()).unwrap_or(text.len())]
}

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

fn number(text: &str) -> Option<Scanned<'_>> {
    let (digits, rest) = text.split_at(digits(text));
    let is_number = rest.chars().next().is_none_or(|next| matches!(next, '.' | '…') || next.is_whitespace());
    if !rest.starts_with('.')
        && let Some(result) = spaced_result(text)
    {
        return Some(result);
    }
    if !is_number || digits.starts_with('0') {
        return None;
    }
    let after_dot = rest.strip_prefix('.').unwrap_or(rest).trim_start_matches(' ');
    let token = Token::Number { number: digits.parse().ok()?, is_black: after_dot.starts_with(['.', '…']) };
    Some((Some(token), digits.len()))
}

/// A result such as `1 - 0`.
fn spaced_result(text: &str) -> Option<Scanned<'_>> {
    let white = word_at(text, 0);
    let rest = text[white.len()..].strip_prefix(' ')?.strip_prefix(SEPARATORS)?.strip_prefix(' ')?;
    let black = word_at(rest, 0);
    half_points(white).and(half_points(black))?;
    let length = text.len() - rest.len() + black.len();
    Some((Some(Token::Result(Stated::read(&text[..length])?)), length))
}

/// The word that begins at `start`.
pub fn word_at(text: &str, start: usize) -> &str {
    &text[start..start + word_length(&text[start..])]
}

/// A result, unless the same word can be castling, a null move or an evaluation.
fn unmistakable_result(word: &str) -> Option<Token<&str>> {
    let may_be_result = word.starts_with(|first: char| first.is_ascii_digit() || "½+-–=".contains(first))
        && !matches!(word, "0-0" | "0–0" | "0:0" | "--" | "---")
        && GLYPHS.iter().all(|&(symbol, _)| symbol != word);
    may_be_result.then(|| Stated::read(word).map(Token::Result))?
}

fn bracket(text: &str) -> Scanned<'_> {
    let inside = text[1..].trim_start_matches([' ', '\t']);
    if !inside.starts_with(|first: char| first.is_ascii_alphanumeric()) {
        return word(text);
    }
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_+#=:-".contains(byte);
    let (name, rest) = inside.split_at(inside.bytes().take_while(is_name).count());
    match tag_value(rest.trim_start_matches([' ', '\t', '\u{a0}'])) {
        Some((value, after)) => (Some(Token::Tag { name, value }), text.len() - after.len()),
        None => (Some(Token::BrokenTag(line(text))), line(text).len()),
    }
}

/// A tag's value, and what follows the tag. People leave quotation marks and backslashes unescaped,
/// and word processors curl the marks, so only a mark before the bracket closes a value.
fn tag_value(text: &str) -> Option<(&str, &str)> {
    let text_of_value = text.strip_prefix(['"', '“', '”', '„'])?;
    let (mut doubtful_close, mut last_close) = (None, None);
    for bracket in memchr::memchr2_iter(b']', b'\n', text_of_value.as_bytes()) {
        let (before, after) = text_of_value.split_at(bracket);
        if after.starts_with('\n') {
            break;
        }
        let before = before.trim_end_matches([' ', '\t']);
        let Some(value) = before.strip_suffix(['"', '”', '“']) else { continue };
        // An unescaped quotation mark after a doubtful close opens the value of the next tag on the line.
        if last_close.replace(bracket).is_some_and(|close| has_bare_mark(&value[close..])) {
            break;
        }
        let close = Some((value, &after[1..]));
        if !text.starts_with('"') || (before.ends_with('"') && !ends_with_escape(value)) {
            return close;
        }
        doubtful_close = doubtful_close.or(close);
    }
    doubtful_close
}

fn ends_with_escape(text: &str) -> bool {
    text.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1
}

fn has_bare_mark(text: &str) -> bool {
    text.match_indices('"').any(|(index, _)| !ends_with_escape(&text[..index]))
}

fn word(text: &str) -> Scanned<'_> {
    let word = &text[..word_length(text)];
    if word.len() > 1 && matches!(word.as_bytes(), [b'A'..=b'Z' | b'a'..=b'h', .., b'1'..=b'8' | b'O']) {
        return (Some(Token::Word(word)), word.len());
    }
    if word == "½"
        && let Some(result) = spaced_result(text)
    {
        return result;
    }
    if let Some(result) = unmistakable_result(word) {
        return (Some(result), word.len());
    }
    // Symbols such as `!?` after a move are tokens of their own. Only a few are split off at a time,
    // so that a long run of them does not take quadratic time.
    let (mut head, mut first_glyph) = (word, None);
    for _ in 0..4 {
        let Some(&(symbol, glyph)) = GLYPHS.iter().find(|(symbol, _)| head.ends_with(symbol)) else { break };
        head = &head[..head.len() - symbol.len()];
        first_glyph = Some((Some(Token::Glyph(glyph)), symbol.len()));
    }
    // Only on a back rank can an N after the square be a promotion.
    if matches!(head.as_bytes(), [.., b'a'..=b'h', b'2'..=b'7', b'N']) {
        head = &head[..head.len() - 1];
    }
    let token = match head {
        "" => return first_glyph.expect("a word has at least one character"),
        "e.p." | "e.p" | "ep" | "e.p.+" | "e.p.#" | "+" | "++" | "#" | "mate" | "checkmate" => None,
        "N" => Some(Token::Glyph(NOVELTY)),
        "RR" => Some(Token::Glyph(EDITORS_NOTE)),
        _ => Some(unmistakable_result(head).unwrap_or(Token::Word(head))),
    };
    (token, head.len())
}

fn word_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    for (index, character) in text.char_indices().skip(1) {
        let ends = match character {
            'a'..='z' | 'A'..='Z' => false,
            // The parentheses of `e8(Q)` belong to the move.
            '(' => !matches!(bytes[index..], [_, b'A'..=b'Z', b')', ..]),
            ')' => !matches!(bytes[..index], [.., b'(', _]),
            '{' | '}' | '[' | ';' | '$' | '*' | ',' => true,
            // A full stop may end a game's last move.
            '.' => bytes[index - 1] != b'e' && bytes[index - 1] != b'p' && bytes[index - 1] != b'0',
            _ => character.is_whitespace() || bytes[index - 1] == b'#',
        };
        if ends {
            return index;
        }
    }
    text.len()
}
