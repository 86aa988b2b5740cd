//! The rows of the hidden layer.

use bytemuck::{Pod, Zeroable};

/// Hidden units for each side's view.
pub const HIDDEN: usize = 256;
/// The first this many hidden units also get the inputs of `relations`, such as mobility and threats.
pub const RELATED: usize = 32;
/// The integer that stands for 1 in the hidden layer.
pub const HIDDEN_ONE: i32 = 1020;
/// A unit's square is divided by two to this power, and rounded, so that it fits 13 bits.
pub const SQUARE_SHIFT: u32 = 7;

/// One value for each hidden unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Units(pub [i16; HIDDEN]);

/// One value for each related unit of a side's own view, then of its opponent's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct RelatedUnits(pub [[i16; RELATED]; 2]);
