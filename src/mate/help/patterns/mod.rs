//! The mates or stalemates that the men could still form in the moves left.
//!
//! A pattern places only the men that the mate needs, and says nothing of the others. Every final position
//! that can be reached has one of the listed patterns, so a move that leaves none within reach loses no solution.

mod budget;
mod draft;
mod finder;
mod tracker;

pub use finder::Goal;
pub use tracker::{Candidates, Patterns};

/// No pattern is made for a position with more men, since the men are the bits of a word.
const MAX_MEN: usize = 32;
