//! The network in floating point: its forward and backward passes, and its quantisation.

use std::mem::offset_of;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fastrand::Rng;

use super::spread::Spread;
use crate::eval::Network;
use crate::eval::features::FEATURES;
use crate::eval::network::{BUCKETS, OUTPUT_ONE};
use crate::eval::pairs::PAIRS;
use crate::eval::relations::RELATIONS;
use crate::eval::units::{HIDDEN, HIDDEN_ONE, PAIR_STEP, PAIRED, RELATED, Units};
use crate::train::data::samples::{Inputs, Sample, sigmoid};
use crate::train::optimiser::Floats;

/// Units handled at once: as many as stay in the vector registers.
const BLOCK: usize = 64;
/// The floats in the widest vector.
const LANES: usize = 16;
const FIRST_BIAS: f32 = 0.2;
const HIDDEN_QUANTUM: f32 = HIDDEN_ONE as f32;
const PAIR_QUANTUM: f32 = HIDDEN_QUANTUM / PAIR_STEP as f32;
const OUTPUT_QUANTUM: f32 = OUTPUT_ONE as f32;

type Row = [f32; HIDDEN];

/// The weights of a [`Network`]; or a gradient or moment for each of them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Model {
    features: [Row; FEATURES],
    relations: [[[f32; RELATED]; 2]; RELATIONS],
    biases: Row,
    outputs: [[Row; 2]; BUCKETS],
    scales: [[Row; 2]; BUCKETS],
    /// The second half only fills the last cache line.
    output_biases: [f32; 2 * BUCKETS],
    pairs: [[f32; PAIRED]; PAIRS],
    /// No part of the network.
    spread: Spread,
}

impl Floats for Model {}

/// What the backward pass needs from the forward pass.
struct Pass {
    /// Each view's clipped sums.
    clipped: [Row; 2],
    unscaled: f32,
    scale: f32,
}

impl Pass {
    #[inline(always)]
    fn output(&self) -> f32 {
        self.unscaled * self.scale
    }
}

fn first_weight(rng: &mut Rng) -> f32 {
    (rng.f32() - 0.5) * 0.1
}

fn widen<const N: usize>(row: [i16; N], quantum: f32) -> [f32; N] {
    row.map(|weight| f32::from(weight) / quantum)
}

fn round<const N: usize>(row: [f32; N], quantum: f32) -> [i16; N] {
    row.map(|weight| (weight * quantum).round() as i16)
}

impl Model {
    /// How many of the values, from the first, are the weights of the men on their squares.
    pub const SQUARE_VALUES: usize = FEATURES * HIDDEN;

    /// Where the scale weights lie among the values.
    pub const SCALE_VALUES: Range<usize> =
        offset_of!(Model, scales) / size_of::<f32>()..offset_of!(Model, output_biases) / size_of::<f32>();
    /// Where the weights of the pairs start among the values.
    pub const FIRST_PAIR_VALUE: usize = offset_of!(Model, pairs) / size_of::<f32>();
    /// The same for the weights of the spread, which are the last.
    pub const FIRST_SPREAD_VALUE: usize = offset_of!(Model, spread) / size_of::<f32>();
    /// The most that a pair's weight can be in 8 bits.
    pub const MAX_PAIR_WEIGHT: f32 = i8::MAX as f32 / PAIR_QUANTUM;

    /// Where the weights of these relations lie among the values.
    pub fn relation_values(relations: Range<usize>) -> Range<usize> {
        let start = |relation| Model::SQUARE_VALUES + relation * 2 * RELATED;
        start(relations.start)..start(relations.end)
    }

    pub fn zeroed() -> Box<Model> {
        bytemuck::zeroed_box()
    }

    pub fn random(rng: &mut Rng) -> Box<Model> {
        let mut model = Model::zeroed();
        let mut outputs = [[0.0; HIDDEN]; 2];
        for weight in model.features.as_flattened_mut().iter_mut().chain(outputs.as_flattened_mut()) {
            *weight = first_weight(rng);
        }
        model.outputs.fill(outputs);
        model.biases = [FIRST_BIAS; HIDDEN];
        model
    }

    /// A unit with no weights, as a narrower network leaves them, gets no gradient. Random inputs
    /// let it learn, and change no value while its output weights are zero.
    pub fn wake_idle_units(&mut self, rng: &mut Rng) {
        for unit in 0..HIDDEN {
            if self.outputs.as_flattened().iter().all(|row| row[unit] == 0.0) {
                self.features.iter_mut().for_each(|row| row[unit] = first_weight(rng));
                self.biases[unit] = FIRST_BIAS;
            }
        }
    }

    pub fn from_network(network: &Network) -> Box<Model> {
        let mut model = Model::zeroed();
        for (row, units) in model.features.iter_mut().zip(&network.feature_weights) {
            *row = widen(units.0, HIDDEN_QUANTUM);
        }
        for (rows, units) in model.relations.iter_mut().zip(&network.relation_weights) {
            *rows = units.0.map(|row| widen(row, HIDDEN_QUANTUM));
        }
        for (row, weights) in model.pairs.iter_mut().zip(&network.pair_weights) {
            *row = widen(weights.0.map(i16::from), PAIR_QUANTUM);
        }
        model.biases = widen(network.hidden_biases.0, HIDDEN_QUANTUM);
        model.outputs = network.output_weights.map(|views| views.map(|units| widen(units.0, OUTPUT_QUANTUM)));
        model.scales = network.scale_weights.map(|views| views.map(|units| widen(units.0, OUTPUT_QUANTUM)));
        for (bias, &quantised) in model.output_biases.iter_mut().zip(&network.output_biases) {
            *bias = quantised as f32 / (HIDDEN_QUANTUM * OUTPUT_QUANTUM);
        }
        model
    }

    pub fn move_towards(&mut self, other: &Model, share: f32) {
        for (weight, target) in self.values_mut().iter_mut().zip(other.values()) {
            *weight += share * (target - *weight);
        }
    }

    pub fn quantise(&self) -> Box<Network> {
        let mut network: Box<Network> = bytemuck::zeroed_box();
        for (units, &row) in network.feature_weights.iter_mut().zip(&self.features) {
            units.0 = round(row, HIDDEN_QUANTUM);
        }
        for (units, rows) in network.relation_weights.iter_mut().zip(&self.relations) {
            units.0 = rows.map(|row| round(row, HIDDEN_QUANTUM));
        }
        network.sum_patterns();
        for (weights, row) in network.pair_weights.iter_mut().zip(&self.pairs) {
            weights.0 = row.map(|weight| (weight * PAIR_QUANTUM).round() as i8);
        }
        network.hidden_biases.0 = round(self.biases, HIDDEN_QUANTUM);
        network.output_weights = self.outputs.map(|views| views.map(|row| Units(round(row, OUTPUT_QUANTUM))));
        network.scale_weights = self.scales.map(|views| views.map(|row| Units(round(row, OUTPUT_QUANTUM))));
        for (quantised, bias) in network.output_biases.iter_mut().zip(self.output_biases) {
            *quantised = (bias * HIDDEN_QUANTUM * OUTPUT_QUANTUM).round() as i32;
        }
        network
    }

    /// Pulls the weights of neighbouring squares and buckets towards each other by `amount`. With few games,
    /// this keeps rarely seen features from memorising the games that they occur in.
    #[inline(always)]
    pub fn smooth(&mut self, amount: f32) {
        for board in self.features.as_chunks_mut::<64>().0 {
            for square in 0..64 {
                let neighbours =
                    [(square % 8 < 7).then_some(square + 1), (square < 56).then_some(square + 8)];
                for neighbour in neighbours.into_iter().flatten() {
                    let (before, after) = board.split_at_mut(neighbour);
                    level(&mut before[square], &mut after[0], amount);
                }
            }
        }
        for buckets in [&mut self.outputs, &mut self.scales] {
            for bucket in 1..BUCKETS {
                let (before, after) = buckets.split_at_mut(bucket);
                level(before[bucket - 1].as_flattened_mut(), after[0].as_flattened_mut(), amount);
            }
        }
    }

    /// The squared error on one sample. Adds its gradient, weighted by the [`Spread`], to `gradient` if there is one.
    #[inline(always)]
    pub fn error(&self, sample: &Sample, gradient: Option<&mut Model>) -> f32 {
        let inputs = sample.inputs();
        let pass = self.forward(&inputs);
        let predicted = sigmoid(pass.output());
        let miss = predicted - sample.target();
        if let Some(gradient) = gradient {
            let steepness = predicted * (1.0 - predicted);
            let weight = self.spread.weigh(&pass.clipped, miss, steepness, &mut gradient.spread);
            self.backward(&inputs, &pass, weight * 2.0 * miss * steepness, gradient);
        }
        miss * miss
    }

    #[inline(always)]
    fn forward(&self, inputs: &Inputs) -> Pass {
        let mut clipped = [self.biases; 2];
        // Separate totals let the compiler vectorise a sum that it may not reorder.
        let (mut totals, mut scales) = ([0.0; LANES], [0.0; LANES]);
        for (side, relations) in inputs.relations.iter().enumerate() {
            let (mut own, mut other) = ([0.0; RELATED], [0.0; RELATED]);
            for &relation in relations {
                add(&mut own, &self.relations[usize::from(relation)][0]);
                add(&mut other, &self.relations[usize::from(relation)][1]);
            }
            add(&mut clipped[side].as_chunks_mut().0[0], &own);
            add(&mut clipped[1 - side].as_chunks_mut().0[0], &other);
        }
        for (view, row) in clipped.iter_mut().enumerate() {
            for (block, units) in row.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
                let mut sums = *units;
                if block < PAIRED / BLOCK {
                    for pair in &inputs.pairs {
                        add(&mut sums, &self.pairs[usize::from(pair[view])].as_chunks().0[block]);
                    }
                }
                for feature in &inputs.features {
                    add(&mut sums, &self.features[usize::from(feature[view])].as_chunks().0[block]);
                }
                for (unit, sum) in units.iter_mut().zip(sums) {
                    *unit = sum.clamp(0.0, 1.0);
                }
            }
            add_activated(&mut totals, row, &self.outputs[inputs.bucket][view]);
            add_activated(&mut scales, row, &self.scales[inputs.bucket][view]);
        }
        let unscaled = totals.iter().sum::<f32>() + self.output_biases[inputs.bucket];
        Pass { clipped, unscaled, scale: 1.0 + scales.iter().sum::<f32>() }
    }

    /// `slope` is the error's derivative by the output.
    #[inline(always)]
    fn backward(&self, inputs: &Inputs, pass: &Pass, slope: f32, gradient: &mut Model) {
        let bucket = inputs.bucket;
        let (by_unscaled, by_scale) = (slope * pass.scale, slope * pass.unscaled);
        gradient.output_biases[bucket] += by_unscaled;
        for view in 0..2 {
            let mut by_sum = [0.0; HIDDEN];
            for (unit, by_sum) in by_sum.iter_mut().enumerate() {
                let value = pass.clipped[view][unit];
                gradient.outputs[bucket][view][unit] += by_unscaled * value * value;
                gradient.scales[bucket][view][unit] += by_scale * value * value;
                let unclipped = if value < 1.0 { value } else { 0.0 };
                let by_activation = by_unscaled * self.outputs[bucket][view][unit]
                    + by_scale * self.scales[bucket][view][unit];
                *by_sum = 2.0 * unclipped * by_activation;
            }
            add(&mut gradient.biases, &by_sum);
            for (block, &slopes) in by_sum.as_chunks::<BLOCK>().0.iter().enumerate() {
                for feature in &inputs.features {
                    add(&mut gradient.features[usize::from(feature[view])].as_chunks_mut().0[block], &slopes);
                }
                if block < PAIRED / BLOCK {
                    for pair in &inputs.pairs {
                        add(&mut gradient.pairs[usize::from(pair[view])].as_chunks_mut().0[block], &slopes);
                    }
                }
            }
            let slopes = by_sum.as_chunks().0[0];
            for (side, relations) in inputs.relations.iter().enumerate() {
                for &relation in relations {
                    add(&mut gradient.relations[usize::from(relation)][side ^ view], &slopes);
                }
            }
        }
    }
}

#[inline(always)]
fn add_activated(totals: &mut [f32; LANES], clipped: &Row, weights: &Row) {
    for (units, weights) in clipped.as_chunks::<LANES>().0.iter().zip(weights.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            totals[lane] += units[lane] * units[lane] * weights[lane];
        }
    }
}

#[inline(always)]
fn level(here: &mut [f32], there: &mut [f32], amount: f32) {
    for (here, there) in here.iter_mut().zip(there) {
        let flow = (*there - *here) * amount;
        *here += flow;
        *there -= flow;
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
    use crate::eval::network::POINTS_PER_UNIT;
    use crate::eval::{Evaluator, endings};
    use crate::score::Score;

    #[test]
    fn the_gradient_matches_finite_differences() {
        let mut model = Model::random(&mut fastrand::Rng::with_seed(1));
        model.scales = model.outputs.map(|[mover, opponent]| [opponent, mover]);
        model.output_biases.fill(0.5);
        let sample = Sample::new(&position("r3k3/1p3q2/8/3N4/8/8/PP6/1K1R4 b q -"), 0.9).unwrap();
        let mut gradient = Model::zeroed();
        model.error(&sample, Some(&mut gradient));

        let Inputs { features, pairs, relations, bucket } = sample.inputs();
        let pair = usize::from(pairs[0][1]);
        let (feature, relation) = (usize::from(features[0][1]), usize::from(relations[0][0]));
        let weights: [&dyn Fn(&mut Model) -> &mut f32; 9] = [
            &|model| &mut model.pairs[pair][100],
            &|model| &mut model.features[feature][3],
            &|model| &mut model.features[feature][100],
            &|model| &mut model.relations[relation][1][4],
            &|model| &mut model.biases[70],
            &|model| &mut model.outputs[bucket][0][5],
            &|model| &mut model.outputs[bucket][1][9],
            &|model| &mut model.scales[bucket][1][9],
            &|model| &mut model.output_biases[bucket],
        ];
        for (index, weight) in weights.into_iter().enumerate() {
            let step = 0.01;
            *weight(&mut model) += step;
            let above = model.error(&sample, None);
            *weight(&mut model) -= 2.0 * step;
            let measured = (above - model.error(&sample, None)) / (2.0 * step);
            *weight(&mut model) += step;
            assert!(
                measured != 0.0 && (*weight(&mut gradient) / measured - 1.0).abs() < 0.05,
                "weight {index}"
            );
        }
    }

    #[test]
    fn woken_units_change_no_value_but_can_learn() {
        let mut model = Model::zeroed();
        let sample = Sample::new(&position("r3k3/1p3q2/8/3N4/8/8/PP6/1K1R4 b q -"), 0.9).unwrap();
        let (before, mut gradient) = (model.error(&sample, None), Model::zeroed());
        model.wake_idle_units(&mut fastrand::Rng::with_seed(1));
        assert_eq!(model.error(&sample, Some(&mut gradient)), before);
        assert!(gradient.outputs.as_flattened().as_flattened().iter().any(|&slope| slope != 0.0));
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
                let Some(sample) = Sample::new(&position, 0.5) else { continue };
                let trained = model.forward(&sample.inputs()).output() * POINTS_PER_UNIT as f32;
                let played = Evaluator::new(Network::embedded(), &position).evaluate(Portable, &position);
                let adjusted = |points| endings::adjust(&position, Score::estimate(points).points());
                prop_assert!((-1..=1).any(|rounding| adjusted(trained as i32 + rounding) == played));
            }
        }
    }
}
