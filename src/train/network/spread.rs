//! How far a position's label is likely to lie from its value. The labels of sharp positions are mostly noise to the
//! network, so a fit that gives them less weight learns more from the same games.
//!
//! The spread is predicted from the position alone. Weighting by the error itself would bias the values.

use bytemuck::{Pod, Zeroable};

use crate::eval::units::HIDDEN;

/// Of each view. More predict the spread little better.
const UNITS: usize = 64;
/// A typical error, in units of the network's output.
const USUAL_SPREAD: f32 = 0.3;
/// Keeps the errors of decided positions, where the sigmoid is flat, from counting as huge.
const MIN_STEEPNESS: f32 = 0.0125;
/// An error counts as at most this many spreads.
const MAX_ERROR: f32 = 8.0;
const WEIGHT_RANGE: (f32, f32) = (0.22, 2.7);

/// The weights of a linear model, from the hidden units to the logarithm of the spread over the usual one.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Spread([[f32; UNITS]; 2]);

impl Spread {
    /// The weight of a sample, which falls as its spread grows. `miss` is its error after the sigmoid, and `steepness`
    /// the sigmoid's slope there. Adds the gradient of the error's negative log-likelihood under a Laplace distribution.
    #[inline(always)]
    pub fn weigh(&self, units: &[[f32; HIDDEN]; 2], miss: f32, steepness: f32, gradient: &mut Spread) -> f32 {
        let products: [f32; UNITS] =
            std::array::from_fn(|unit| self.0[0][unit] * units[0][unit] + self.0[1][unit] * units[1][unit]);
        let weight = (-products.iter().sum::<f32>()).exp();
        let spreads = miss.abs() / (steepness + MIN_STEEPNESS) * weight / USUAL_SPREAD;
        let slope = steepness * (1.0 - spreads.min(MAX_ERROR));
        for (slopes, units) in gradient.0.iter_mut().zip(units) {
            slopes.iter_mut().zip(units).for_each(|(sum, unit)| *sum += slope * unit);
        }
        weight.clamp(WEIGHT_RANGE.0, WEIGHT_RANGE.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_with_four_times_the_error_get_a_quarter_of_the_weight() {
        let with_unit = |unit| [std::array::from_fn(|index| f32::from(index == unit)), [0.0; HIDDEN]];
        let samples = [(with_unit(0), 0.04), (with_unit(1), -0.16)];
        let (mut spread, mut weights) = (Spread::zeroed(), [0.0; 2]);
        for _ in 0..200 {
            let mut gradient = Spread::zeroed();
            weights = samples.map(|(units, miss)| spread.weigh(&units, miss, 0.25, &mut gradient));
            spread.0[0].iter_mut().zip(gradient.0[0]).for_each(|(weight, slope)| *weight -= slope);
        }
        assert!((weights[0] / weights[1] - 4.0).abs() < 0.01, "{weights:?}");
    }
}
