//! The rows of the hidden layer.

use bytemuck::{Pod, Zeroable};

/// Hidden units for each side's view: any multiple of `BLOCK_UNITS`.
pub const HIDDEN: usize = 256;
/// The output is totalled for this many units at a time, since the total of more would not fit 32 bits.
pub const BLOCK_UNITS: usize = 256;
const _: () = assert!(HIDDEN.is_multiple_of(BLOCK_UNITS));
/// The first this many hidden units also get the inputs of `relations`, such as mobility and threats.
pub const RELATED: usize = 32;
/// The first this many hidden units also get the inputs of `pairs`.
pub const PAIRED: usize = 128;
/// The weights of pairs have 8 bits, so that more stay in the cache, and count this many times.
pub const PAIR_STEP: i16 = 2;
/// The integer that stands for 1 in the hidden layer.
pub const HIDDEN_ONE: i32 = 1020;
/// A unit's square is divided by two to this power, and rounded, so that it fits 13 bits.
pub const SQUARE_SHIFT: u32 = 7;

/// One value for each hidden unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Units(pub [i16; HIDDEN]);

/// One value for each unit of a block.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [i16; BLOCK_UNITS]);

impl Units {
    #[inline(always)]
    pub fn blocks(&self) -> &[Block; HIDDEN / BLOCK_UNITS] {
        bytemuck::cast_ref(self)
    }
}

/// One value for each related unit of a side's own view, then of its opponent's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct RelatedUnits(pub [[i16; RELATED]; 2]);

/// The weights of one pair of men.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct PairWeights(pub [i8; PAIRED]);

/// A sum of [`PairWeights`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct PairedUnits(pub [i16; PAIRED]);
