//! Reading lines of `FEN [white|black]`.

use std::io::Read;

use shakmaty::{CastlingMode, Color};

use crate::board::Position;
use crate::notation::fen::{self, Rules};
use crate::notation::lines::{Lines, Met, too_long};
use crate::notation::text::excerpt;
use crate::protocol::words::color;

#[derive(Clone)]
pub struct Query {
    pub position: Position,
    /// The position with castling rights that only Chess960 would explain, if the FEN may mean that.
    pub as_chess960: Option<Box<Position>>,
    pub mode: CastlingMode,
    pub winner: Color,
}

/// What spreadsheets and shells leave round a field.
fn is_padding(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | '"' | '\'')
}

impl Query {
    pub fn read(text: &str) -> Result<Query, String> {
        let text = text.trim_matches(is_padding);
        let (head, last) =
            text.rsplit_once(|character| is_padding(character) || character == ';').unwrap_or_default();
        let named = color(last);
        // The semicolon may end an EPD operation, which the FEN reader needs to see.
        let fen =
            if named.is_some() { text[..text.len() - last.len()].trim_end_matches(is_padding) } else { text };
        let reading = fen::read(fen, Rules::Guess).map_err(|error| match error {
            fen::FenError::Trailing(word) if word == last => {
                format!("the winner must be white or black, not '{}'", excerpt(last))
            }
            _ if named.is_none() && head.is_empty() && !text.contains('/') => {
                format!("'{}' is not a FEN", excerpt(text))
            }
            error => format!("bad FEN: {error}"),
        })?;
        let winner = named.unwrap_or(!reading.position.turn());
        let as_chess960 = (reading.dropped_castling.then(|| fen::read(fen, Rules::Chess960).ok()).flatten())
            .filter(|other| other.position != reading.position)
            .map(|other| Box::new(other.position));
        Ok(Query { position: reading.position, as_chess960, mode: reading.mode, winner })
    }
}

/// Each line that is neither blank nor a `#` comment, or why it cannot be read, up to any `quit`.
pub fn numbered_lines(input: impl Read) -> impl Iterator<Item = (usize, Result<String, String>)> {
    let (mut lines, mut has_failed) = (Lines::new(input), false);
    std::iter::from_fn(move || {
        while !has_failed {
            let mut text = String::new();
            let line = match lines.read_or_skip(&mut text) {
                Ok(Met::End) => break,
                Ok(Met::Line) => match text.trim_matches(is_padding) {
                    "quit" => break,
                    content if content.is_empty() || content.starts_with('#') => continue,
                    _ => Ok(text),
                },
                Ok(Met::LongLine) => Err(too_long().to_string()),
                Err(error) => {
                    has_failed = true;
                    Err(error.to_string())
                }
            };
            return Some((lines.number, line));
        }
        None
    })
}
