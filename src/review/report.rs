//! A game's review as other programs get it, with moves as text.

use serde::Serialize;
use shakmaty::Color;

use super::game_review::{Evaluation, MoveReview};
use super::judgement::Judgement;
use super::summary::Performance;
use crate::board::Move;
use crate::notation::moves::{coordinates, san, san_line};
use crate::notation::pgn::Record;

#[derive(Debug, Serialize)]
pub struct GameReport {
    /// Its number in its file, from 1.
    pub game: usize,
    #[serde(serialize_with = "crate::notation::pgn::serialize_tags")]
    pub tags: Vec<(String, String)>,
    pub accuracy: Sides<f64>,
    pub average_loss: Sides<i64>,
    pub moves: Vec<MoveReport>,
}

#[derive(Debug, Serialize)]
pub struct Sides<T> {
    pub white: T,
    pub black: T,
}

#[derive(Debug, Serialize)]
pub struct MoveReport {
    #[serde(rename = "move")]
    pub mv: String,
    pub san: String,
    #[serde(flatten)]
    pub evaluation: Evaluation,
    /// White's after the move, from 0 to 100.
    pub chances: f64,
    pub judgement: Option<Judgement>,
    pub best: Option<String>,
    pub line: Vec<String>,
    pub line_san: Vec<String>,
    pub reason: Option<String>,
    pub missed_mate: Option<u32>,
    pub allowed_mate: Option<u32>,
    pub can_no_longer_mate: Vec<&'static str>,
}

impl GameReport {
    pub fn new(number: usize, record: &Record, reviews: &[MoveReview]) -> GameReport {
        let uci = |&mv: &Move| if mv.is_null() { "0000".into() } else { coordinates(mv, record.mode) };
        let report = |review: &MoveReview| MoveReport {
            mv: uci(&review.mv()),
            san: san(&review.comparison.position, review.mv()),
            evaluation: review.evaluation,
            chances: review.white_chances(),
            judgement: review.judgement,
            best: review.best_line().first().map(uci),
            line: review.best_line().iter().map(uci).collect(),
            line_san: san_line(&review.comparison.position, review.best_line())
                .split_whitespace()
                .map(String::from)
                .collect(),
            reason: review.reason(),
            missed_mate: review.comparison.missed_mate,
            allowed_mate: review.comparison.allowed_mate,
            can_no_longer_mate: review
                .can_no_longer_mate
                .iter()
                .map(|color| color.fold_wb("white", "black"))
                .collect(),
        };
        let [white, black] = [Color::White, Color::Black].map(|color| Performance::of(reviews, color));
        GameReport {
            game: number,
            tags: record.tags.clone(),
            accuracy: Sides { white: white.accuracy, black: black.accuracy },
            average_loss: Sides { white: white.average_loss(), black: black.average_loss() },
            moves: reviews.iter().map(report).collect(),
        }
    }
}
