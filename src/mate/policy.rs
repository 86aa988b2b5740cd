//! How likely each move is to be the one that mates: a tiny network over `features`, trained on the
//! prover's own proofs. It only orders and selects, so no weights can make a proof wrong.

use std::sync::LazyLock;

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use super::defences::Ranked;
pub use super::features::{Description, INPUTS, Scene};
use super::selective::EFFORT_PER_NAT;
use crate::board::{MAX_MOVES, Move, Position};

pub const WIDTH: usize = 16;
/// No move costs more, so that enough effort always reaches every one.
const MAX_COST: i32 = 100;

/// The search does best trusting the policy a little more than its training does.
const SHARPNESS: f32 = 1.15;
/// Log-odds for each doubling of a move's successes, up to `MAX_FAMILIARITY` of them.
const FAMILIARITY_BONUS: f32 = 0.12;
const MAX_FAMILIARITY: u32 = 6;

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
        let scene = Scene::new(position, length);
        let mut odds = ArrayVec::<f32, MAX_MOVES>::new();
        let mut best = f32::MIN;
        for &mv in moves {
            let familiarity =
                (u16::BITS - successes[mv.squares()].leading_zeros()).min(MAX_FAMILIARITY) as f32;
            let logit = self.forward(&scene.describe(mv)).1 * SHARPNESS + familiarity * FAMILIARITY_BONUS;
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
