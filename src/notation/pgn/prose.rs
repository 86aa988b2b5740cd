//! Telling the first line of a game from the prose that people put above and between games.

use super::record::ROSTER;
use super::tokens::{Token, Tokens};
use crate::notation::spelling::Spelling;

/// So many tokens at the start of a line decide whether it holds moves or prose.
const DECIDING_TOKENS: usize = 40;

/// A bit of its own for each of the seven standard tags, and zero for any other.
pub fn roster_bit(name: &str) -> u8 {
    ROSTER.iter().position(|&(other, _)| other == name).map_or(0, |index| 1 << index)
}

/// Whether text in brackets is a mistyped tag rather than `[a remark]`.
pub fn is_meant_as_tag(text: &str) -> bool {
    let (name, rest) = text[1..].split_at(text[1..].find([' ', '"']).unwrap_or_default());
    rest.trim_start().starts_with('"') || name == "FEN" || roster_bit(name) != 0
}

/// What a line outside any game is.
pub enum Start {
    /// Tags, which begin at this index.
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

pub fn classify(line: &str) -> Start {
    let is_code = |token: &Token<&str>| !matches!(token, Token::Comment(_) | Token::OpenComment);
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
    for token in tokens.take(DECIDING_TOKENS) {
        match token {
            // Dashes that underline a heading are no null move.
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
