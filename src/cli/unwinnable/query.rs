//! Reading lines of `FEN [white|black]`.

use shakmaty::{CastlingMode, Color};

use crate::board::Position;
use crate::notation::fen::{self, Rules, is_padding};
use crate::notation::text::excerpt;
use crate::notation::words::color;

#[derive(Clone)]
pub struct Query {
    pub position: Position,
    /// The position with castling rights that only Chess960 would explain, if the FEN may mean that.
    pub as_chess960: Option<Box<Position>>,
    pub mode: CastlingMode,
    pub winner: Color,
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
