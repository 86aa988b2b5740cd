//! Judging a player's second attempt at a position in which they went wrong.

use std::io;

use serde::Serialize;

use super::analyst::Analyst;
use super::assessment::deeper;
use super::game_review::{default_limits, review_game};
use super::wording::standing;
use crate::board::{Game, Move};
use crate::notation::moves::san;

#[derive(Debug, Serialize)]
pub struct Retry {
    pub is_good: bool,
    /// It does not give the best move away.
    pub text: String,
}

/// Any move that a review would pass is good, and not only the best. `mv` is legal in the game's position.
pub fn retry(analyst: &mut Analyst, game: &Game, mv: Move) -> io::Result<Retry> {
    let position = game.position();
    let mut reviews = review_game(analyst, position, &[mv], &deeper(&default_limits()), &|_| {})?;
    let review = reviews.pop().ok_or(io::ErrorKind::Interrupted)?;
    let (played, name) = (&review.comparison.played, san(position, mv));
    let outlook = standing(played.score, position.turn());
    let text = match (review.judgement, played.moves.get(1)) {
        _ if position.play(mv).is_checkmate() => format!("{name} is mate."),
        _ if !review.is_faulty() => format!("{name} is good: {outlook}."),
        (None, _) => format!("{name} wins too, but there is a quicker mate."),
        (Some(judgement), None) => format!("{name} is {}: {outlook}.", judgement.words()),
        (Some(judgement), Some(&reply)) => {
            format!("{name} is {}: after {} {outlook}.", judgement.words(), san(&position.play(mv), reply))
        }
    };
    Ok(Retry { is_good: !review.is_faulty(), text })
}
