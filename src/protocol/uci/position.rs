//! Reading the arguments of `position`.

use shakmaty::CastlingMode;
use thiserror::Error;

use crate::board::Game;
use crate::notation::fen::{self, FenError, Rules};
use crate::notation::moves::{self, MoveError};
use crate::protocol::words::{split_at_keyword, split_first};

/// History that no rule looks at is dropped when there is this much, so any game fits.
const KEPT_PLIES: usize = 1024;

#[derive(Debug, Error)]
pub enum PositionError {
    #[error("position needs 'startpos' or 'fen FEN', then perhaps 'moves' and the moves")]
    Form,
    #[error("bad FEN: {0}")]
    Fen(#[from] FenError),
    #[error("move {number} of the list is {cause}: '{text}'")]
    Move { number: usize, text: String, cause: MoveError },
}

/// The game, and how to write its castling moves.
pub fn read(text: &str, rules: Rules) -> Result<(Game, CastlingMode), PositionError> {
    let (start, list) = split_at_keyword(text, "moves").unwrap_or((text, ""));
    let fen = match split_first(start) {
        (word, "") if word.eq_ignore_ascii_case("startpos") => fen::START,
        (word, fen) if word.eq_ignore_ascii_case("fen") => fen,
        _ => return Err(PositionError::Form),
    };
    let reading = fen::read(fen, rules)?;
    if reading.dropped_castling {
        log::info!("ignoring a castling right that the board rules out");
    }

    let mut game = Game::new(reading.position);
    for (number, text) in (1..).zip(list.split_whitespace()) {
        let mv = moves::read(game.position(), text).map_err(|cause| PositionError::Move {
            number,
            text: text.into(),
            cause,
        })?;
        game.play(mv);
        if game.plies() > KEPT_PLIES {
            game = game.recent();
        }
    }
    Ok((game, reading.mode))
}
