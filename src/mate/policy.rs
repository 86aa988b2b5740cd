//! How likely each move is to be the one that mates: a tiny network over `features`, trained on the
//! prover's own proofs. It only orders and selects, so no weights can make a proof wrong.

use std::sync::LazyLock;

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use super::defences::Ranked;
pub use super::features::{Description, INPUTS, MoveFeatures};
use super::outcome::EFFORT_PER_NAT;
use crate::board::{MAX_MOVES, Move, Position};

pub const WIDTH: usize = 16;
/// The highest cost of a move, so that enough effort always reaches every move.
const MAX_COST: i32 = 100;

/// Scales the log-odds. The search finds more mates with slightly sharper probabilities than were trained.
const SHARPNESS: f32 = 1.15;
/// Log-odds for each doubling of a move's successes, up to `MAX_SUCCESS_LEVEL` of them.
const SUCCESS_BONUS: f32 = 0.12;
const MAX_SUCCESS_LEVEL: u32 = 6;

const HEADER: &[u8; 8] = b"PMMP\x01\0\0\0";

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Policy {
    pub inputs: [[f32; WIDTH]; INPUTS],
    pub outputs: [f32; WIDTH],
}

impl Policy {
    pub fn embedded() -> &'static Policy {
        static EMBEDDED: LazyLock<Box<Policy>> = LazyLock::new(|| {
            Policy::from_bytes(include_bytes!("policy.bin")).expect("the tests load this policy")
        });
        &EMBEDDED
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Box<Policy>> {
        let weights = bytes.strip_prefix(HEADER).filter(|weights| weights.len() == size_of::<Policy>())?;
        let mut policy: Box<Policy> = bytemuck::zeroed_box();
        for (weight, &bytes) in bytemuck::cast_slice_mut(bytemuck::bytes_of_mut(&mut *policy))
            .iter_mut()
            .zip(weights.as_chunks().0)
        {
            *weight = f32::from_le_bytes(bytes);
        }
        Some(policy)
    }

    #[cfg(feature = "train")]
    pub fn as_file(&self) -> Vec<u8> {
        let weights =
            self.inputs.iter().flatten().chain(&self.outputs).flat_map(|weight| weight.to_le_bytes());
        HEADER.iter().copied().chain(weights).collect()
    }

    /// The hidden units, and the move's log-odds.
    #[inline(always)]
    pub fn forward(&self, description: &Description) -> ([f32; WIDTH], f32) {
        let mut hidden = [0.0; WIDTH];
        for input in description.inputs {
            for (unit, weight) in hidden.iter_mut().zip(&self.inputs[usize::from(input)]) {
                *unit += weight;
            }
        }
        hidden = hidden.map(|unit: f32| if unit > 0.0 { unit } else { 0.0 });
        let terms: [f32; 8] = std::array::from_fn(|lane| {
            hidden[lane] * self.outputs[lane] + hidden[lane + 8] * self.outputs[lane + 8]
        });
        (hidden, description.prior + terms.iter().sum::<f32>())
    }

    /// Fills `ranked` with the moves and their costs, cheapest first. Moves that have had
    /// `successes` elsewhere in the tree are cheaper, since a problem's plan keeps recurring.
    #[inline(always)]
    pub(super) fn rank(
        &self,
        position: &Position,
        length: u8,
        moves: &[Move],
        successes: &[u16; 64 * 64],
        ranked: &mut ArrayVec<Ranked, MAX_MOVES>,
    ) {
        let features = MoveFeatures::new(position, length);
        let mut odds = ArrayVec::<f32, MAX_MOVES>::new();
        let mut best = f32::MIN;
        for &mv in moves {
            let success_level =
                (u16::BITS - successes[mv.squares()].leading_zeros()).min(MAX_SUCCESS_LEVEL) as f32;
            let logit = self.forward(&features.describe(mv)).1 * SHARPNESS + success_level * SUCCESS_BONUS;
            best = best.max(logit);
            odds.push(logit);
        }
        let total = best + odds.iter().map(|logit| (logit - best).exp()).sum::<f32>().ln();
        for (&mv, logit) in moves.iter().zip(odds) {
            ranked
                .push(Ranked::new(mv, (((total - logit) * EFFORT_PER_NAT + 0.5) as i32).clamp(0, MAX_COST)));
        }
        ranked.sort_unstable();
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
        assert_eq!([policy.inputs.as_flattened(), &policy.outputs].concat(), weights);
        #[cfg(feature = "train")]
        assert_eq!(policy.as_file(), file);

        assert!(Policy::from_bytes(&file[..file.len() - 4]).is_none());
        file[4] = 2;
        assert!(Policy::from_bytes(&file).is_none());
    }
}
