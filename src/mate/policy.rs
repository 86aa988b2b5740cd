//! Two small networks that guide the selective search: how likely each move is to be the one that mates, and
//! how promising a position is. They are trained on the prover's own proofs, and only order and select, so no
//! weights can make a proof wrong.

use std::sync::LazyLock;

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use super::features::{Description, MOVE_INPUTS, MoveFeatures};
use super::outcome::EFFORT_PER_NAT;
use super::situation::SITUATION_INPUTS;
use crate::board::{MAX_MOVES, Move};

pub const WIDTH: usize = 32;
/// The highest cost of a move, so that enough effort always reaches every move.
const MAX_COST: f32 = 100.0;

const HEADER: &[u8; 8] = b"PMMP\x02\0\0\0";
const FORMAT_1_HEADER: &[u8; 8] = b"PMMP\x01\0\0\0";
const FORMAT_1_WIDTH: usize = 16;
const FORMAT_1_INPUTS: usize = 419;

pub type Units = [f32; WIDTH];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Policy {
    pub move_inputs: [Units; MOVE_INPUTS],
    /// These feed the same units as the inputs of a move.
    pub situation_inputs: [Units; SITUATION_INPUTS],
    pub move_outputs: Units,
    pub value_inputs: [Units; SITUATION_INPUTS],
    pub value_outputs: Units,
}

/// A move with the effort that it costs.
#[derive(Clone, Copy)]
pub struct Choice {
    pub mv: Move,
    pub cost: u8,
    /// See [`Description::pressure`].
    pub pressure: u8,
}

impl From<Choice> for Move {
    #[inline(always)]
    fn from(choice: Choice) -> Move {
        choice.mv
    }
}

#[inline(always)]
pub fn sum_rows(mut sums: Units, rows: &[Units], inputs: &[u16]) -> Units {
    for &input in inputs {
        let row = &rows[usize::from(input)];
        for unit in 0..WIDTH {
            sums[unit] += row[unit];
        }
    }
    sums
}

/// The weighted total of the positive sums.
#[inline(always)]
pub fn output(sums: &Units, weights: &Units) -> f32 {
    // Separate totals let the compiler vectorise a sum that it may not reorder.
    let mut totals = [0.0; 8];
    for unit in 0..WIDTH {
        totals[unit % 8] += if sums[unit] > 0.0 { sums[unit] } else { 0.0 } * weights[unit];
    }
    totals.iter().sum()
}

impl Policy {
    pub fn embedded() -> &'static Policy {
        static EMBEDDED: LazyLock<Box<Policy>> = LazyLock::new(|| {
            Policy::from_bytes(include_bytes!("policy.bin")).expect("the tests load this policy")
        });
        &EMBEDDED
    }

    /// The weights that format 1 lacks stay zero, so it rates the moves as it always did.
    pub fn from_bytes(bytes: &[u8]) -> Option<Box<Policy>> {
        let (header, body) = bytes.split_first_chunk()?;
        let mut policy: Box<Policy> = bytemuck::zeroed_box();
        let (rows, width): (Vec<&mut Units>, _) = match header {
            HEADER => (policy.rows_mut().iter_mut().collect(), WIDTH),
            FORMAT_1_HEADER => {
                let Policy { move_inputs, move_outputs, .. } = &mut *policy;
                (move_inputs[..FORMAT_1_INPUTS].iter_mut().chain([move_outputs]).collect(), FORMAT_1_WIDTH)
            }
            _ => return None,
        };
        if body.len() != rows.len() * width * size_of::<f32>() {
            return None;
        }
        for (weight, &bytes) in rows.into_iter().flat_map(|row| &mut row[..width]).zip(body.as_chunks().0) {
            *weight = f32::from_le_bytes(bytes);
        }
        Some(policy)
    }

    pub fn rows_mut(&mut self) -> &mut [Units] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }

    #[cfg(any(test, feature = "train"))]
    pub fn as_file(&self) -> Vec<u8> {
        let weights: &[f32] = bytemuck::cast_slice(std::slice::from_ref(self));
        HEADER.iter().copied().chain(weights.iter().flat_map(|weight| weight.to_le_bytes())).collect()
    }

    /// How promising a position is, in nats. Only differences within one problem have a meaning.
    #[inline(always)]
    pub fn value(&self, situation: &[u16]) -> f32 {
        output(&sum_rows([0.0; WIDTH], &self.value_inputs, situation), &self.value_outputs)
    }

    /// The hidden sums and the move's log-odds. `shared` is what the situation adds to the sums.
    #[inline(always)]
    pub fn rate(&self, shared: Units, description: &Description) -> (Units, f32) {
        let sums = sum_rows(shared, &self.move_inputs, &description.inputs);
        (sums, description.prior + output(&sums, &self.move_outputs))
    }

    /// Fills `choices` with the moves and their costs, cheapest first.
    #[inline(always)]
    pub(super) fn rank(
        &self,
        features: &MoveFeatures,
        situation: &[u16],
        moves: &[Move],
        choices: &mut ArrayVec<Choice, MAX_MOVES>,
    ) {
        let shared = sum_rows([0.0; WIDTH], &self.situation_inputs, situation);
        let mut odds = ArrayVec::<f32, MAX_MOVES>::new();
        let mut best = f32::MIN;
        for &mv in moves {
            let description = features.describe(mv);
            let logit = self.rate(shared, &description).1;
            best = best.max(logit);
            odds.push(logit);
            choices.push(Choice { mv, cost: 0, pressure: description.pressure() });
        }
        let total = best + odds.iter().map(|logit| (logit - best).exp()).sum::<f32>().ln();
        for (choice, logit) in choices.iter_mut().zip(odds) {
            choice.cost = ((total - logit) * EFFORT_PER_NAT + 0.5).min(MAX_COST) as u8;
        }
        choices.sort_unstable_by_key(|choice| (choice.cost, choice.mv.bits()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_of_version_1_opens_whole_and_a_damaged_one_does_not() {
        let weights: Vec<f32> = (0..420 * 16).map(|index| index as f32 / 8.0 - 100.0).collect();
        let mut file = b"PMMP\x01\0\0\0".to_vec();
        file.extend(weights.iter().flat_map(|weight| weight.to_le_bytes()));
        let policy = Policy::from_bytes(&file).unwrap();
        let rows = policy.move_inputs[..419].iter().chain([&policy.move_outputs]);
        assert_eq!(rows.flat_map(|row| &row[..16]).copied().collect::<Vec<_>>(), weights);
        assert_eq!(policy.value(&[0, 20]), 0.0);
        assert_eq!(Policy::from_bytes(&policy.as_file()).unwrap().move_inputs, policy.move_inputs);

        assert!(Policy::from_bytes(&file[..file.len() - 4]).is_none());
        file[4] = 2;
        assert!(Policy::from_bytes(&file).is_none());
    }
}
