//! The prover: direct, self and help play, series and proof games. `docs/solving.md` explains how it works.
//!
//! Every answer is proved, disproved or undetermined. The attacker's moves may be selected; the
//! defender's never are, and only a search that left out nothing can disprove.

mod defences;
mod direct;
mod features;
mod help;
mod in_one;
mod line;
mod mate_search;
mod outcome;
pub mod policy;
mod prover;
mod queue;
mod restricted;
mod root;
mod rules;
#[cfg(test)]
mod samples;
mod selective;
mod solver;
#[cfg(test)]
mod tests;

pub use in_one::mating_move;
pub use mate_search::{MateResult, MateSearch};
#[cfg(feature = "cli")]
pub use rules::NonTrivial;
pub use rules::{Aim, Play, Provisos, Rules};
pub use solver::{Key, Solver};

/// The longest mate that can be asked for.
pub const MAX_MATE_MOVES: u8 = (crate::score::MAX_PLY / 2) as u8;
