//! The network in floating point: its forward and backward passes, and its quantisation.

use bytemuck::{Pod, Zeroable};
use fastrand::Rng;

use super::samples::{Sample, sigmoid};
use crate::eval::Network;
use crate::eval::features::FEATURES;
use crate::eval::network::{HIDDEN, HIDDEN_ONE, MAX_OUTPUT_WEIGHT, OUTPUT_ONE};

/// Every weight stays within this, so that the quantised sums cannot overflow.
pub const MAX_WEIGHT: f32 = MAX_OUTPUT_WEIGHT as f32 / OUTPUT_ONE as f32;

const BIASES: usize = FEATURES;
const OUTPUTS: usize = FEATURES + 1;
/// The output's bias is the first value of this row.
const OUTPUT_BIAS: usize = FEATURES + 3;
/// Units handled at once: as many as stay in the vector registers.
const BLOCK: usize = 64;

type Row = [f32; HIDDEN];

/// The weights in the order of [`Network::rows`]; or a gradient or moment for each of them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Model([Row; FEATURES + 4]);

fn quantum(row: usize) -> f32 {
    (if row < OUTPUTS { HIDDEN_ONE } else { OUTPUT_ONE }) as f32
}

impl Model {
    pub fn zeroed() -> Box<Model> {
        bytemuck::zeroed_box()
    }

    pub fn random(rng: &mut Rng) -> Box<Model> {
        let mut model = Model::zeroed();
        for weight in model.0[..OUTPUT_BIAS].as_flattened_mut() {
            *weight = (rng.f32() - 0.5) * 0.1;
        }
        model.0[BIASES] = [0.2; HIDDEN];
        model
    }

    pub fn from_network(network: &Network) -> Box<Model> {
        let mut model = Model::zeroed();
        for (index, units) in network.rows().enumerate() {
            model.0[index] = units.0.map(|weight| f32::from(weight) / quantum(index));
        }
        model.0[OUTPUT_BIAS][0] = network.output_bias as f32 / (HIDDEN_ONE * OUTPUT_ONE) as f32;
        model
    }

    pub fn quantise(&self) -> Box<Network> {
        let mut network: Box<Network> = bytemuck::zeroed_box();
        for (index, units) in network.rows_mut().enumerate() {
            units.0 = self.0[index].map(|weight| (weight * quantum(index)).round() as i16);
        }
        network.output_bias = (self.0[OUTPUT_BIAS][0] * (HIDDEN_ONE * OUTPUT_ONE) as f32).round() as i32;
        network
    }

    pub fn values(&self) -> &[f32] {
        self.0.as_flattened()
    }

    pub fn values_mut(&mut self) -> &mut [f32] {
        self.0.as_flattened_mut()
    }

    /// Pulls the weights of neighbouring squares towards each other by `amount`. With few games,
    /// this keeps rarely seen features from memorising the games that they occur in.
    #[inline(always)]
    pub fn smooth(&mut self, amount: f32) {
        for board in self.0[..FEATURES].as_chunks_mut::<64>().0 {
            for square in 0..64 {
                let neighbours =
                    [(square % 8 < 7).then_some(square + 1), (square < 56).then_some(square + 8)];
                for neighbour in neighbours.into_iter().flatten() {
                    let (before, after) = board.split_at_mut(neighbour);
                    for (here, there) in before[square].iter_mut().zip(&mut after[0]) {
                        let flow = (*there - *here) * amount;
                        *here += flow;
                        *there -= flow;
                    }
                }
            }
        }
    }

    /// The squared error on one sample. Adds its gradient to `gradient`, if there is one.
    #[inline(always)]
    pub fn error(&self, sample: &Sample, gradient: Option<&mut Model>) -> f32 {
        let features = sample.features();
        let (clipped, output) = self.forward(&features);
        let predicted = sigmoid(output);
        let miss = predicted - sample.target;
        if let Some(gradient) = gradient {
            self.backward(&features, &clipped, 2.0 * miss * predicted * (1.0 - predicted), gradient);
        }
        miss * miss
    }

    /// Each view's clipped sums, and the output.
    #[inline(always)]
    fn forward(&self, features: &[[u16; 2]]) -> ([Row; 2], f32) {
        let mut clipped = [[0.0; HIDDEN]; 2];
        // Separate totals let the compiler vectorise a sum that it may not reorder.
        let mut totals = [0.0; 8];
        for view in 0..2 {
            for block in 0..HIDDEN / BLOCK {
                let mut sums: [f32; BLOCK] = self.0[BIASES].as_chunks().0[block];
                for feature in features {
                    add(&mut sums, &self.0[usize::from(feature[view])].as_chunks().0[block]);
                }
                for (unit, sum) in clipped[view].as_chunks_mut::<BLOCK>().0[block].iter_mut().zip(sums) {
                    *unit = sum.clamp(0.0, 1.0);
                }
            }
            for (units, weights) in
                clipped[view].as_chunks::<8>().0.iter().zip(self.0[OUTPUTS + view].as_chunks::<8>().0)
            {
                for lane in 0..8 {
                    totals[lane] += units[lane] * units[lane] * weights[lane];
                }
            }
        }
        (clipped, totals.iter().sum::<f32>() + self.0[OUTPUT_BIAS][0])
    }

    /// `slope` is the error's derivative by the output.
    #[inline(always)]
    fn backward(&self, features: &[[u16; 2]], clipped: &[Row; 2], slope: f32, gradient: &mut Model) {
        gradient.0[OUTPUT_BIAS][0] += slope;
        for view in 0..2 {
            let mut by_sum = [0.0; HIDDEN];
            for unit in 0..HIDDEN {
                let value = clipped[view][unit];
                gradient.0[OUTPUTS + view][unit] += slope * value * value;
                let unclipped = if value < 1.0 { value } else { 0.0 };
                by_sum[unit] = 2.0 * slope * unclipped * self.0[OUTPUTS + view][unit];
            }
            add(&mut gradient.0[BIASES], &by_sum);
            for (block, &slopes) in by_sum.as_chunks::<BLOCK>().0.iter().enumerate() {
                for feature in features {
                    add(&mut gradient.0[usize::from(feature[view])].as_chunks_mut().0[block], &slopes);
                }
            }
        }
    }
}

#[inline(always)]
fn add<const N: usize>(sums: &mut [f32; N], terms: &[f32; N]) {
    for index in 0..N {
        sums[index] += terms[index];
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::samples::{position, random_line, seeded};
    use crate::cpu::Portable;
    use crate::eval::Evaluator;
    use crate::eval::network::CENTIPAWNS_PER_UNIT;

    #[test]
    fn the_gradient_matches_finite_differences() {
        let mut model = Model::random(&mut fastrand::Rng::with_seed(1));
        let sample = Sample::new(&position("r3k3/1p3q2/8/3N4/8/8/PP6/1K1R4 b q -"), 0.9).unwrap();
        let mut gradient = Model::zeroed();
        model.error(&sample, Some(&mut gradient));

        let feature = usize::from(sample.features()[0][1]);
        for (row, unit) in
            [(feature, 3), (feature, 100), (BIASES, 70), (OUTPUTS, 5), (OUTPUTS + 1, 9), (OUTPUT_BIAS, 0)]
        {
            let step = 0.01;
            model.0[row][unit] += step;
            let above = model.error(&sample, None);
            model.0[row][unit] -= 2.0 * step;
            let measured = (above - model.error(&sample, None)) / (2.0 * step);
            model.0[row][unit] += step;
            assert!(
                measured != 0.0 && (gradient.0[row][unit] / measured - 1.0).abs() < 0.05,
                "row {row}, unit {unit}"
            );
        }
    }

    #[test]
    fn quantising_undoes_loading() {
        assert!(*Model::from_network(Network::embedded()).quantise() == *Network::embedded());
    }

    proptest! {
        #![proptest_config(seeded(30))]

        #[test]
        fn the_trainer_and_the_engine_evaluate_alike(line in random_line()) {
            let model = Model::from_network(Network::embedded());
            for (position, _) in line.steps() {
                let has_lone_king = position.us().count() == 1 || position.them().count() == 1;
                let Some(sample) = Sample::new(&position, 0.5).filter(|_| !has_lone_king) else { continue };
                let trained = model.forward(&sample.features()).1 * CENTIPAWNS_PER_UNIT as f32;
                let played = Evaluator::new(Network::embedded(), &position).evaluate(Portable, &position);
                prop_assert!((crate::score::Score::estimate(trained as i32) - played).abs() <= 1);
            }
        }
    }
}
