//! The network's weights, and its value for a position. `docs/training.md` describes it.

use bytemuck::Zeroable;

use super::features::FEATURES;
use super::kernels;
use super::pairs::PAIRS;
use super::relations::patterns::{self, PATTERNS};
use super::relations::{self, AttacksByRole, CastlingRights, RELATIONS};
use super::units::{BLOCK_UNITS, HIDDEN_ONE, PairWeights, PairedUnits, RelatedUnits, SQUARE_SHIFT, Units};
use crate::board::{Men, Position};
use crate::cpu::{Cpu, Portable};

/// Sets of output weights, chosen by the number of men.
pub const BUCKETS: usize = 8;
/// The integer that stands for 1 in an output weight.
pub const OUTPUT_ONE: i32 = 512;
pub const MAX_OUTPUT_WEIGHT: i16 = 1016;
/// A block's share of the output must fit 32 bits.
const _: () = assert!(
    BLOCK_UNITS * (((HIDDEN_ONE * HIDDEN_ONE) >> SQUARE_SHIFT) * MAX_OUTPUT_WEIGHT as i32) as usize
        <= i32::MAX as usize
);
/// An output of 1 is worth this much, and makes the expected result `sigmoid(1)`.
pub const POINTS_PER_UNIT: i32 = 400;

#[derive(Clone, Debug, PartialEq, Eq, Zeroable)]
pub struct Network {
    pub feature_weights: [Units; FEATURES],
    pub relation_weights: [RelatedUnits; RELATIONS],
    /// What [`Network::sum_patterns`] makes of `relation_weights`.
    pattern_weights: [RelatedUnits; PATTERNS],
    pub pair_weights: [PairWeights; PAIRS],
    pub hidden_biases: Units,
    /// By bucket: for the mover's view, then the opponent's.
    pub output_weights: [[Units; 2]; BUCKETS],
    /// As `output_weights`, for a second sum. The output is multiplied by one plus that sum, which lets the
    /// network say that a position is drawish or sharp, whoever leads.
    pub scale_weights: [[Units; 2]; BUCKETS],
    /// In steps of `1 / (HIDDEN_ONE * OUTPUT_ONE)`.
    pub output_biases: [i32; BUCKETS],
}

#[inline(always)]
pub fn bucket(men: &Men) -> usize {
    ((men.occupied().count() - 1) / 4).min(BUCKETS - 1)
}

/// Adds up the weights of one side's relations as they are found.
struct RelationSums<'a, C> {
    cpu: C,
    rows: &'a [RelatedUnits; PATTERNS],
    sums: RelatedUnits,
}

impl<C: Cpu> relations::Receiver for RelationSums<'_, C> {
    #[inline(always)]
    fn add(&mut self, pattern: usize) {
        kernels::add_row(self.cpu, &mut self.sums, &self.rows[pattern]);
    }
}

impl Network {
    /// Must follow every change of `relation_weights`.
    pub fn sum_patterns(&mut self) {
        for (pattern, sums) in self.pattern_weights.iter_mut().enumerate() {
            *sums = RelatedUnits::zeroed();
            for relation in patterns::relations(pattern) {
                kernels::add_row(Portable, sums, &self.relation_weights[relation]);
            }
        }
    }

    /// The sums of each colour's relations, and the attacks that were found for them.
    #[inline(always)]
    pub(super) fn relate(&self, cpu: impl Cpu, position: &Position) -> ([RelatedUnits; 2], AttacksByRole) {
        let empty = || RelationSums { cpu, rows: &self.pattern_weights, sums: RelatedUnits::zeroed() };
        let (mut black, mut white) = (empty(), empty());
        let attacks = relations::find(
            position,
            position.turn(),
            CastlingRights::of(position),
            [&mut black, &mut white],
        );
        ([black.sums, white.sums], attacks)
    }

    /// Points for the mover, given the sums of each kind of input by colour.
    #[inline(always)]
    pub(super) fn output(
        &self,
        cpu: impl Cpu,
        position: &Position,
        sums: &[Units; 2],
        related: &[RelatedUnits; 2],
        paired: &[PairedUnits; 2],
    ) -> i32 {
        let (us, them) = (position.turn() as usize, !position.turn() as usize);
        let (ours, theirs) = (&related[us].0, &related[them].0);
        let bucket = bucket(position);
        let weights = |view: usize| [&self.output_weights[bucket][view], &self.scale_weights[bucket][view]];
        let mover = kernels::activated_dots(cpu, &sums[us], [&ours[0], &theirs[1]], &paired[us], weights(0));
        let opponent =
            kernels::activated_dots(cpu, &sums[them], [&theirs[0], &ours[1]], &paired[them], weights(1));
        let total = |sum: usize| ((mover[sum] + opponent[sum]) << SQUARE_SHIFT) / i64::from(HIDDEN_ONE);
        let one = i64::from(HIDDEN_ONE * OUTPUT_ONE);
        let output = (total(0) + i64::from(self.output_biases[bucket])) * (one + total(1)) / one;
        (output * i64::from(POINTS_PER_UNIT) / one).clamp(i32::MIN.into(), i32::MAX.into()) as i32
    }
}
