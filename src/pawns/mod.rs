//! Pawn diagrams, their search, and the bound on the number of positions.

pub mod bound;
pub mod curve;
pub mod diagram;
pub mod error;
pub mod folder;
pub mod input;
mod moves;
#[cfg(test)]
mod naive;
pub mod output;
pub mod record;
pub mod search;
pub mod sorter;
pub mod tally;
#[cfg(test)]
mod tests;
