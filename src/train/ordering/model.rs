//! The search's policy in floating point: its loss, its gradient and its quantisation.

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};
use fastrand::Rng;

use crate::board::{MAX_MOVES, Move, MoveKinds, MoveList, Position};
use crate::search::policy::inputs::{GAIN_ROWS, Inputs, MOVE_ROWS, POSITION_ROWS};
use crate::search::policy::{ONE, WIDTH, Weights};
use crate::train::optimiser::Floats;

/// The loss for the square of the logarithm of the sum of all probabilities, which keeps that sum near one.
const NORMALISATION: f32 = 0.05;
const FIRST_BIAS: f32 = 0.4;
/// Separate totals let the compiler vectorise a sum that it may not reorder.
const LANES: usize = 8;

type Row = [f32; WIDTH];

pub struct Example {
    pub position: Position,
    /// How far the search's score exceeded the evaluation.
    pub gain: i32,
    /// A quiet move.
    pub best: Move,
}

impl Example {
    #[inline(always)]
    fn inputs(&self) -> Inputs<'_> {
        let position = &self.position;
        Inputs::new(position, &position.attack_map(!position.turn()), &position.checking_squares(), self.gain)
    }
}

/// The [`Weights`], or a gradient for each of them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Model {
    pub position: [Row; POSITION_ROWS],
    pub moves: [Row; MOVE_ROWS],
}

impl Floats for Model {}

impl Model {
    /// How many of the values, from the first, are for the position.
    pub const POSITION_VALUES: usize = POSITION_ROWS * WIDTH;

    pub fn random(rng: &mut Rng) -> Box<Model> {
        let mut model: Box<Model> = bytemuck::zeroed_box();
        for weight in model.position.iter_mut().chain(&mut model.moves).flatten() {
            *weight = (rng.f32() - 0.5) * 0.1;
        }
        model.position[GAIN_ROWS].fill([FIRST_BIAS; WIDTH]);
        model
    }

    pub fn quantise(&self) -> Box<Weights> {
        let mut weights: Box<Weights> = bytemuck::zeroed_box();
        let rounded = weights.position.iter_mut().chain(&mut weights.moves).flatten();
        for (rounded, weight) in rounded.zip(self.position.iter().chain(&self.moves).flatten()) {
            *rounded = (weight * ONE as f32).round() as i16;
        }
        weights
    }

    /// The cross-entropy of the best move, with the loss for normalisation. Adds its gradient to `gradient`.
    #[inline(always)]
    pub fn loss(&self, example: &Example, gradient: &mut Model) -> f32 {
        let (inputs, mut moves) = (example.inputs(), MoveList::new());
        example.position.generate_inline(MoveKinds::Quiet, None, &mut moves);
        let hidden = self.hidden(&inputs);
        let (mut odds, mut total, mut best_logit) = (ArrayVec::<_, MAX_MOVES>::new(), 0.0, 0.0);
        for &mv in &moves {
            let rows = inputs.move_rows(mv);
            let logit = dot(&self.move_weights(rows), &hidden);
            odds.push((rows, f64::from(logit).exp()));
            total += odds[odds.len() - 1].1;
            best_logit = if mv == example.best { logit } else { best_logit };
        }

        let (log_total, mut by_hidden) = (total.ln() as f32, [0.0; WIDTH]);
        for (&mv, &(rows, odds)) in moves.iter().zip(&odds) {
            let slope = (odds / total) as f32 * (1.0 + 2.0 * NORMALISATION * log_total)
                - f32::from(mv == example.best);
            add_scaled(&mut by_hidden, &self.move_weights(rows), slope);
            for row in rows {
                add_scaled(&mut gradient.moves[row], &hidden, slope);
            }
        }
        for (slope, value) in by_hidden.iter_mut().zip(hidden) {
            *slope = if value > 0.0 && value < 1.0 { *slope } else { 0.0 };
        }
        inputs.for_each_position_row(
            #[inline(always)]
            |row| add_scaled(&mut gradient.position[row], &by_hidden, 1.0),
        );
        log_total - best_logit + NORMALISATION * log_total * log_total
    }

    #[inline(always)]
    fn hidden(&self, inputs: &Inputs) -> Row {
        let mut sums = [0.0; WIDTH];
        inputs.for_each_position_row(
            #[inline(always)]
            |row| add_scaled(&mut sums, &self.position[row], 1.0),
        );
        for sum in &mut sums {
            *sum = sum.clamp(0.0, 1.0);
        }
        sums
    }

    #[inline(always)]
    fn move_weights(&self, [origin, target, kind]: [usize; 3]) -> Row {
        let mut sums = self.moves[origin];
        add_scaled(&mut sums, &self.moves[target], 1.0);
        add_scaled(&mut sums, &self.moves[kind], 1.0);
        sums
    }
}

#[inline(always)]
fn add_scaled(sums: &mut Row, terms: &Row, factor: f32) {
    for unit in 0..WIDTH {
        sums[unit] += factor * terms[unit];
    }
}

#[inline(always)]
fn dot(first: &Row, second: &Row) -> f32 {
    let mut totals = [0.0; LANES];
    for unit in 0..WIDTH {
        totals[unit % LANES] += first[unit] * second[unit];
    }
    totals.iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::samples::{find_move, position};
    use crate::cpu::Portable;
    use crate::search::policy::Policy;

    fn example() -> Example {
        let position = position("r3k3/1p3q2/8/3N4/8/8/PP6/1K1R4 b q -");
        Example { best: find_move(&position, "Qf5+"), position, gain: 100 }
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        let (mut model, example) = (Model::random(&mut Rng::with_seed(1)), example());
        let (mut gradient, mut unused) = (bytemuck::zeroed_box(), bytemuck::zeroed_box());
        model.loss(&example, &mut gradient);
        let ([origin, target, kind], mut last) = (example.inputs().move_rows(example.best), 0);
        example.inputs().for_each_position_row(|row| last = row);
        let weights: [&dyn Fn(&mut Model) -> &mut f32; 4] = [
            &|model| &mut model.position[last][3],
            &|model| &mut model.moves[origin][0],
            &|model| &mut model.moves[target][17],
            &|model| &mut model.moves[kind][31],
        ];
        for (index, weight) in weights.into_iter().enumerate() {
            let step = 0.02;
            *weight(&mut model) += step;
            let above = model.loss(&example, &mut unused);
            *weight(&mut model) -= 2.0 * step;
            let measured = (above - model.loss(&example, &mut unused)) / (2.0 * step);
            *weight(&mut model) += step;
            assert!((*weight(&mut gradient) / measured - 1.0).abs() < 0.05, "weight {index}");
        }
    }

    #[test]
    fn the_trainer_and_the_engine_rate_moves_alike() {
        let (model, example) = (Model::random(&mut Rng::with_seed(2)), example());
        let weights = Weights::from_bytes(&model.quantise().as_file()).unwrap();
        let (policy, inputs) = (Policy::new(&weights, example.inputs()), example.inputs());
        for mv in example.position.legal_moves() {
            let trained = dot(&model.move_weights(inputs.move_rows(mv)), &model.hidden(&inputs));
            assert!(
                (trained * ONE as f32 - policy.log_probability(Portable, mv) as f32).abs() < 5.0,
                "{mv:?}"
            );
        }
    }
}
