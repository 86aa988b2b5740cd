//! Reading lines of `FEN [white|black] [LABEL]`.

use shakmaty::{CastlingMode, Color};

use super::chess960;
use super::question::Question;
use crate::board::Position;
use crate::notation::fen::{self, Rules, is_padding};
use crate::notation::operations;
use crate::notation::text::excerpt;
use crate::notation::words::color;

#[derive(Clone)]
pub struct Query {
    pub position: Position,
    pub as_chess960: Option<Position>,
    pub mode: CastlingMode,
    pub winner: Color,
    /// The words after the query, such as the name of a game. They are given back with the answer.
    pub label: Option<String>,
}

impl Query {
    pub fn read(text: &str) -> Result<Query, String> {
        let text = text.trim_matches(is_padding);
        let (fields, rest) = fen::split(text);
        let leading = leading_winner(rest);
        let named = leading.or_else(|| trailing_winner(rest));
        let rest = named.map_or(rest, |(_, rest)| rest).trim_matches(is_separator);
        let is_epd = operations::begins(rest);
        let bad_fen = |error| match text.contains('/') || text.contains(char::is_whitespace) {
            true => format!("bad FEN: {error}"),
            false => format!("'{}' is not a FEN", excerpt(text)),
        };
        let reading = fen::read(&fields, Rules::Guess).map_err(bad_fen)?;
        check_rest(rest, is_epd)?;
        // After a FEN that stops early, a word is more likely a mistyped field than a label.
        if !rest.is_empty() && !is_epd && fields.split(' ').count() < 4 && leading.is_none() {
            fen::read(&format!("{fields} {rest}"), Rules::Guess).map_err(bad_fen)?;
        }
        let as_chess960 =
            reading.dropped_castling.then(|| chess960::other_reading(&fields, &reading.position));
        Ok(Query {
            winner: named.map_or(!reading.position.turn(), |(winner, _)| winner),
            position: reading.position,
            as_chess960: as_chess960.flatten(),
            mode: reading.mode,
            label: (!rest.is_empty() && !is_epd).then(|| rest.into()),
        })
    }

    pub fn question(&self) -> Question<'_> {
        Question { as_chess960: self.as_chess960.as_ref(), ..Question::new(&self.position, self.winner) }
    }
}

fn is_separator(character: char) -> bool {
    is_padding(character) || character == ';'
}

/// The colour that the first word names, and the text after it. "White to move" names no winner.
fn leading_winner(text: &str) -> Option<(Color, &str)> {
    let text = text.trim_start_matches(is_separator);
    let (first, rest) = text.split_once(is_separator).unwrap_or((text, ""));
    color(first).filter(|_| !rest.trim_start().starts_with("to ")).map(|winner| (winner, rest))
}

/// The colour that the last word names, unless it is the operand of an EPD operation, and the text before it.
fn trailing_winner(text: &str) -> Option<(Color, &str)> {
    let text = text.trim_matches(is_separator);
    let last = text.rsplit(is_separator).next()?;
    let before = &text[..text.len() - last.len()];
    let before = before.strip_suffix('"').unwrap_or(before);
    let is_quoted = operations::begins(text) && before.matches('"').count() % 2 == 1;
    let opcode = before.split_whitespace().next_back().unwrap_or_default();
    let takes_text = matches!(opcode.as_bytes(), b"id" | [b'c', b'0'..=b'9']);
    color(last).filter(|_| !is_quoted && !takes_text).map(|winner| (winner, before))
}

/// Refuses what would silently change the question if it were taken for a label: further moves, a second
/// or misplaced winner, or a misspelt one.
fn check_rest(rest: &str, is_epd: bool) -> Result<(), String> {
    if rest.starts_with("moves ") {
        return Err("a query takes no moves; give the FEN of the position after them".into());
    }
    let suspect = if is_epd {
        let mut unquoted_operations = rest.split('"').step_by(2).flat_map(|part| part.split(';').skip(1));
        unquoted_operations.find(|operation| match operation.split_whitespace().collect::<Vec<_>>()[..] {
            [word] => resembles_color(word),
            [first, ..] => color(first).is_some(),
            [] => false,
        })
    } else {
        let mut words = rest.split(is_separator);
        (words.next().is_some_and(resembles_color) || words.any(|word| color(word).is_some())).then_some(rest)
    };
    suspect.map_or(Ok(()), |text| {
        Err(format!("the winner must be white or black, not '{}'", excerpt(text.trim())))
    })
}

/// Whether a word is a colour, its initial, or a short word with its initial and two more of its letters.
fn resembles_color(word: &str) -> bool {
    let word = word.to_lowercase();
    let resembles = |name: &str| {
        let shared = name.chars().filter(|&letter| word.contains(letter)).count();
        word.starts_with(&name[..1]) && (word.len() == 1 || shared >= 3)
    };
    word.len() < 8 && word.chars().all(char::is_alphabetic) && (resembles("white") || resembles("black"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(tail: &str) -> Result<(Color, Option<String>), String> {
        Query::read(&format!("2k5/8/8/8/3QK3/8/8/8 w {tail}")).map(|query| (query.winner, query.label))
    }

    #[test]
    fn a_winner_is_never_skipped_as_an_operation() {
        for tail in [
            "- - white;",
            "- - 0 1 white ;",
            "- - 0 1; white;",
            "- - bm Qd7; \"White\";",
            "- - bm Qd7 white",
            "- - id \"a b\" white",
            "- - white bm Qd7;",
            "white;",
        ] {
            assert_eq!(read(tail), Ok((Color::White, None)), "{tail}");
        }
        for tail in ["- -;", "- - id \"white\";", "- - bm Qd7; c0 \"a; white\";", "- - 0 1 bm Qd7 dm 2"] {
            assert_eq!(read(tail), Ok((Color::Black, None)), "{tail}");
        }
    }

    #[test]
    fn a_label_may_stand_on_either_side_of_the_winner() {
        for (tail, winner, label) in [
            ("- - 1 45 game0001", Color::Black, "game0001"),
            ("- - 0 1 white bLackXyz", Color::White, "bLackXyz"),
            ("- - 0 1 17 white", Color::White, "17"),
            ("- - 0 1; white; 1-0", Color::White, "1-0"),
            ("- - 0 1,white,board 3", Color::White, "board 3"),
            ("white https://example.org/a#9", Color::White, "https://example.org/a#9"),
        ] {
            assert_eq!(read(tail), Ok((winner, Some(label.into()))), "{tail}");
        }
    }

    #[test]
    fn a_mistake_is_not_taken_for_a_label() {
        for (tail, cause) in [
            ("- - 0 1; White to move", "the winner must be"),
            ("- - 0 1; whte", "the winner must be"),
            ("- - 0 1 b game1", "the winner must be"),
            ("- - 0 1 white black", "the winner must be"),
            ("- - bm Qd7; white; dm 2;", "the winner must be"),
            ("- - 0 1 moves d4d7", "takes no moves"),
            ("- e9 0 1 white", "en passant field"),
            ("XY - 0 1", "castling field"),
        ] {
            assert!(read(tail).is_err_and(|error| error.contains(cause)), "{tail}: {:?}", read(tail));
        }
    }
}
