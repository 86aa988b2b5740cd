//! How bad a move is.

use crate::score::Score;

/// The lead in centipawns at which a side expects 73% of the point.
const EXPECTATION_SCALE: f64 = 270.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Judgement {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Judgement {
    /// By the share of the point that a move gives away.
    pub fn of_loss(loss: f64) -> Option<Judgement> {
        let grades = [(0.25, Judgement::Blunder), (0.12, Judgement::Mistake), (0.06, Judgement::Inaccuracy)];
        grades.into_iter().find(|&(least, _)| loss >= least).map(|(_, judgement)| judgement)
    }

    pub fn words(self) -> &'static str {
        ["an inaccuracy", "a mistake", "a blunder"][self as usize]
    }
}

/// The share of the point given away. A beginner also wants to hear of a queen dropped in a game
/// that stays won, so centipawns count a little by themselves.
pub fn loss(best: Score, played: Score) -> f64 {
    let value = |score: Score| {
        let centipawns = f64::from(score.centipawns().clamp(-2000, 2000));
        1.0 / (1.0 + (-centipawns / EXPECTATION_SCALE).exp()) + centipawns / 8000.0
    };
    value(best) - value(played)
}
