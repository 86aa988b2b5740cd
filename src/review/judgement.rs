//! How bad a move is, measured by the chances that it loses in a game between people.

use serde::Serialize;

use crate::score::Score;

/// Lichess's curve, which was fitted to games between people, has this slope for each centipawn.
const SLOPE: f64 = 0.00368;
/// A lead beyond this many of Lichess's centipawns counts as no larger.
const LARGEST_LEAD: i32 = 1000;
/// In club games a small lead is this many times as large in Lichess's centipawns as in ours,
const LICHESS_SCALE: f64 = 1.6;
/// but the factor falls as the lead grows, to half of that at this many of ours.
const HALVING_LEAD: f64 = 800.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Judgement {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Judgement {
    pub const ALL: [Judgement; 3] = [Judgement::Inaccuracy, Judgement::Mistake, Judgement::Blunder];

    /// `loss` is a difference of [`chances`].
    pub fn of_loss(loss: f64) -> Option<Judgement> {
        Judgement::ALL.into_iter().rev().find(|judgement| loss >= [5.0, 10.0, 15.0][*judgement as usize])
    }

    pub fn words(self) -> &'static str {
        ["an inaccuracy", "a mistake", "a blunder"][self as usize]
    }

    /// PGN's number for `?!`, `?` or `??`.
    pub fn glyph(self) -> u8 {
        [6, 2, 4][self as usize]
    }
}

/// Whether a loss is near enough to the grades that a deeper search might change the judgement.
pub fn is_close(loss: f64) -> bool {
    (4.0..25.0).contains(&loss)
}

/// The expected result, from 0 to 100, of a human player whose position has this score.
pub fn chances(score: Score) -> f64 {
    let limit = f64::from(LARGEST_LEAD);
    let ours = f64::from(score.centipawns());
    let lead = (ours * LICHESS_SCALE / (1.0 + ours.abs() / HALVING_LEAD)).clamp(-limit, limit);
    100.0 / (1.0 + (-SLOPE * lead).exp())
}

/// The centipawns lost between two scores. They are capped, or one missed mate would swamp an average.
pub fn centipawn_loss(before: Score, after: Score) -> i32 {
    let capped = |score: Score| score.centipawns().clamp(-LARGEST_LEAD, LARGEST_LEAD);
    (capped(before) - capped(after)).max(0)
}

/// From 0 to 100, for the chances that each of a player's moves lost; 100 if there is no move.
pub fn accuracy(losses: &[f64]) -> f64 {
    if losses.is_empty() {
        return 100.0;
    }
    // This is Lichess's formula for one move, kept above zero for the harmonic mean.
    let each = losses.iter().map(|loss| (103.1668 * (-0.04354 * loss).exp() - 3.1669).clamp(10.0, 100.0));
    let count = losses.len() as f64;
    // The harmonic mean keeps many easy moves from hiding a few blunders.
    let harmonic = count / each.clone().map(f64::recip).sum::<f64>();
    (each.sum::<f64>() / count + harmonic) / 2.0
}

pub fn to_tenths(percentage: f64) -> f64 {
    (percentage * 10.0).round() / 10.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_same_centipawns_matter_less_in_a_decided_game() {
        let judge = |before, after| {
            Judgement::of_loss(chances(Score::of_centipawns(before)) - chances(Score::of_centipawns(after)))
        };
        assert_eq!([-25, -40, -80, -130].map(|after| judge(0, after)), {
            [None, Some(Judgement::Inaccuracy), Some(Judgement::Mistake), Some(Judgement::Blunder)]
        });
        assert_eq!(judge(620, 500), None);
        assert_eq!(chances(Score::mate_in(1)), chances(Score::of_centipawns(3000)));
    }

    #[test]
    fn one_blunder_shows_in_the_accuracy() {
        let mut losses = [0.0; 20];
        assert!(accuracy(&losses) > 99.99);
        losses[0] = 60.0;
        assert!((80.0..85.0).contains(&accuracy(&losses)), "{}", accuracy(&losses));
    }
}
