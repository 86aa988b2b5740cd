//! Reading lines of `FEN [white|black]`.

use shakmaty::{CastlingMode, Color};

use super::chess960;
use super::question::Question;
use crate::board::Position;
use crate::notation::fen::{self, Rules, is_padding};
use crate::notation::text::excerpt;
use crate::notation::words::color;

#[derive(Clone)]
pub struct Query {
    pub position: Position,
    /// The position with castling rights that only Chess960 would explain, if the FEN may mean that.
    pub as_chess960: Option<Position>,
    pub mode: CastlingMode,
    pub winner: Color,
}

impl Query {
    pub fn read(text: &str) -> Result<Query, String> {
        let text = text.trim_matches(is_padding);
        let (fen, named) = split_winner(text)?;
        let reading = fen::read(fen, Rules::Guess).map_err(|error| match error {
            fen::FenError::Trailing(word) if word == last_word(text) => no_winner(&word),
            _ if last_word(text) == text && !text.contains('/') => {
                format!("'{}' is not a FEN", excerpt(text))
            }
            error => format!("bad FEN: {error}"),
        })?;
        let winner = named.unwrap_or(!reading.position.turn());
        let as_chess960 = reading.dropped_castling.then(|| chess960::other_reading(fen, &reading.position));
        Ok(Query {
            position: reading.position,
            as_chess960: as_chess960.flatten(),
            mode: reading.mode,
            winner,
        })
    }

    pub fn question(&self) -> Question<'_> {
        Question { as_chess960: self.as_chess960.as_ref(), ..Question::new(&self.position, self.winner) }
    }
}

fn no_winner(text: &str) -> String {
    format!("the winner must be white or black, not '{}'", excerpt(text))
}

fn last_word(text: &str) -> &str {
    text.rsplit(|character| is_padding(character) || character == ';').next().unwrap_or_default()
}

/// The FEN reader skips whatever looks like EPD, so a winner must not be left in there.
fn split_winner(text: &str) -> Result<(&str, Option<Color>), String> {
    let unended = text.trim_end_matches(|character| is_padding(character) || character == ';');
    let last = last_word(unended);
    // A semicolon before the winner may end an EPD operation, which the FEN reader needs to see.
    let fen = unended[..unended.len() - last.len()].trim_end_matches(is_padding);
    let is_operand = || {
        let is_quoted = fen.matches('"').count() % 2 == 1;
        let follows_fen = !fen.contains(';') && fen::read(fen, Rules::Guess).is_ok();
        unended != text && (is_quoted || !(follows_fen || fen.ends_with(';')))
    };
    if let Some(winner) = color(last).filter(|_| !is_operand()) {
        return Ok((fen, Some(winner)));
    }
    let unquoted: String = text.split('"').step_by(2).collect();
    let is_meant_as_winner = |field: &&str| match field.split_whitespace().collect::<Vec<_>>()[..] {
        [word] => {
            word.len() > 3 && word.starts_with(['w', 'W', 'b', 'B']) && word.chars().all(char::is_alphabetic)
        }
        [first, ..] => color(first).is_some(),
        [] => false,
    };
    match unquoted.split(';').skip(1).find(is_meant_as_winner) {
        Some(field) => Err(no_winner(field.trim())),
        None => Ok((text, None)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn winner(tail: &str) -> Result<Color, String> {
        Query::read(&format!("2k5/8/8/8/3QK3/8/8/8 w {tail}")).map(|query| query.winner)
    }

    #[test]
    fn a_winner_is_never_skipped_as_an_operation() {
        for tail in ["- - white;", "- - 0 1 white ;", "- - 0 1; white;", "- - bm Qd7; \"White\";", "white;"] {
            assert_eq!(winner(tail), Ok(Color::White), "{tail}");
        }
        for tail in ["- - 0 1; White to win", "- - 0 1; whte", "- - 0 1; white; 1-0"] {
            assert!(winner(tail).unwrap_err().starts_with("the winner must be"), "{tail}");
        }
        for tail in ["- -;", "- - id \"white\";", "- - bm Qd7; c0 \"a; white\";"] {
            assert_eq!(winner(tail), Ok(Color::Black), "{tail}");
        }
    }
}
