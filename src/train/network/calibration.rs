//! Fitting the curve that turns a score into chances of winning.

use std::collections::BTreeMap;

use crate::score::{Score, win_rate};
use crate::train::data::games::Record;

/// Greater scores say nothing of the middle of the curve, and decide games by adjudication.
const MAX_POINTS: i32 = 1000;

/// For each score: how often it was held, and how often its holder won.
#[derive(Default)]
pub struct Calibration(BTreeMap<i32, [f64; 2]>);

impl Calibration {
    /// Each searched position counts for both sides.
    pub fn add(&mut self, record: &Record) {
        for (ply, &(_, score)) in record.plies.iter().enumerate() {
            let Some(points) = score.map(Score::points) else { continue };
            let mover = record.start.turn() ^ (ply % 2 == 1);
            for (side, points) in [(mover, points), (!mover, -points)] {
                if points.abs() <= MAX_POINTS {
                    let [held, won] = self.0.entry(points).or_default();
                    *held += 1.0;
                    *won += f64::from(record.winner == Some(side));
                }
            }
        }
    }

    /// The likeliest arguments of [`win_rate`]; `None` without any position.
    pub fn fit(&self) -> Option<[f64; 2]> {
        self.0.first_key_value()?;
        let (mut best, mut step) = ([200.0, 100.0], 64.0);
        while step >= 1.0 {
            let moves = [[0.0, 0.0], [step, 0.0], [-step, 0.0], [0.0, step], [0.0, -step]];
            let nearby = moves.map(|change| [best[0] + change[0], best[1] + change[1]]).into_iter();
            let sane =
                nearby.filter(|curve| curve.iter().all(|value| (1.0..=MAX_POINTS.into()).contains(value)));
            let next = sane.min_by(|&one, &other| self.log_loss(one).total_cmp(&self.log_loss(other)))?;
            if std::mem::replace(&mut best, next) == next {
                step /= 2.0;
            }
        }
        Some(best)
    }

    fn log_loss(&self, [even_chance, spread]: [f64; 2]) -> f64 {
        let terms = self.0.iter().map(|(&points, &[held, won])| {
            let rate = win_rate(points.into(), even_chance, spread).clamp(1e-9, 1.0 - 1e-9);
            won * rate.ln() + (held - won) * (1.0 - rate).ln()
        });
        -terms.sum::<f64>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_curve_that_made_the_results_is_found() {
        let results = (-900..900).map(|points| (points, [1.0, win_rate(points.into(), 310.0, 75.0)]));
        assert_eq!(Calibration(results.collect()).fit(), Some([310.0, 75.0]));
        assert_eq!(Calibration::default().fit(), None);
    }
}
