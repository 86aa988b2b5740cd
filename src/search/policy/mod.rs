//! The policy: a small network that tells how likely each quiet move is to be the best of them.
//! `docs/training.md` describes it.

pub mod inputs;

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};

use crate::board::Move;
use crate::cpu::Cpu;
use crate::eval::kernels::dot;
use inputs::{Inputs, MOVE_ROWS, POSITION_ROWS};

pub const WIDTH: usize = 32;
/// The integer that stands for 1 in a weight, a hidden unit and a log-probability.
pub const ONE: i32 = 256;
/// The magic and the version.
const HEADER: &[u8; 8] = b"PMOP\x01\0\0\0";

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Weights {
    pub position: [[i16; WIDTH]; POSITION_ROWS],
    pub moves: [[i16; WIDTH]; MOVE_ROWS],
}

impl Weights {
    #[inline(always)]
    pub fn embedded() -> &'static Weights {
        static EMBEDDED: LazyLock<Box<Weights>> = LazyLock::new(|| {
            Weights::from_bytes(include_bytes!("weights.bin")).expect("the tests load these weights")
        });
        &EMBEDDED
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Box<Weights>> {
        let body = bytes.strip_prefix(HEADER).filter(|body| body.len() == size_of::<Weights>())?;
        let mut weights: Box<Weights> = bytemuck::zeroed_box();
        let values: &mut [i16] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut *weights));
        for (value, &bytes) in values.iter_mut().zip(body.as_chunks().0) {
            *value = i16::from_le_bytes(bytes);
        }
        Some(weights)
    }

    #[cfg(feature = "train")]
    pub fn as_file(&self) -> Vec<u8> {
        let values = self.position.iter().chain(&self.moves).flatten();
        HEADER.iter().copied().chain(values.flat_map(|value| value.to_le_bytes())).collect()
    }
}

/// The policy for one position.
pub struct Policy<'a> {
    weights: &'a Weights,
    inputs: Inputs<'a>,
    hidden: [i16; WIDTH],
}

impl<'a> Policy<'a> {
    #[inline(always)]
    pub fn new(weights: &'a Weights, inputs: Inputs<'a>) -> Policy<'a> {
        let mut hidden = [0i16; WIDTH];
        inputs.for_each_position_row(
            #[inline(always)]
            |row| {
                for (sum, &weight) in hidden.iter_mut().zip(&weights.position[row]) {
                    *sum = sum.wrapping_add(weight);
                }
            },
        );
        for sum in &mut hidden {
            *sum = (*sum).clamp(0, ONE as i16);
        }
        Policy { weights, inputs, hidden }
    }

    /// The fit keeps the sum of the probabilities near one, so no pass over the other moves is needed.
    #[inline(always)]
    pub fn log_probability(&self, cpu: impl Cpu, mv: Move) -> i32 {
        let [origin, target, kind] = self.inputs.move_rows(mv);
        let rows = &self.weights.moves;
        let mut weights = rows[origin];
        for (unit, weight) in weights.iter_mut().enumerate() {
            *weight += rows[target][unit] + rows[kind][unit];
        }
        dot(cpu, &weights, &self.hidden) >> ONE.ilog2()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::samples::{START, position};
    use crate::cpu::Portable;
    use crate::notation::moves::san;

    /// The quiet moves with their probabilities, likeliest first.
    fn rated(fen: &str, gain: i32) -> Vec<(String, f64)> {
        let position = position(fen);
        let theirs = position.attack_map(!position.turn());
        let inputs = Inputs::new(&position, &theirs, &position.checking_squares(), gain);
        let policy = Policy::new(Weights::embedded(), inputs);
        let probability = |mv| (f64::from(policy.log_probability(Portable, mv)) / f64::from(ONE)).exp();
        let quiet = position.legal_moves().into_iter().filter(|mv| !mv.is_noisy());
        let mut rated: Vec<_> = quiet.map(|mv| (san(&position, mv), probability(mv))).collect();
        rated.sort_by(|first, second| second.1.total_cmp(&first.1));
        rated
    }

    #[test]
    fn an_attacked_queen_moves_and_a_fork_is_tried_first() {
        assert!(rated("rnb1kbnr/ppp1pppp/8/3q4/8/2N5/PPPP1PPP/R1BQKBNR b KQkq", 0)[0].0.starts_with('Q'));
        assert_eq!(rated("r3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 w", 400)[0].0, "Nc7+");
    }

    #[test]
    fn the_probabilities_sum_to_about_one_and_are_the_same_for_both_colours() {
        let probabilities = |fen| rated(fen, 0).into_iter().map(|(_, value)| value).collect::<Vec<_>>();
        assert!((0.3..3.0).contains(&probabilities(START).iter().sum::<f64>()));
        assert_eq!(
            probabilities("r3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 w"),
            probabilities("6k1/pp3ppp/8/8/3n4/8/PP3PPP/R3K3 b")
        );
    }
}
