//! The prover: direct, self and help play, series and proof games. `docs/solving.md` explains how it works.
//!
//! Every answer is proved, disproved or undetermined. The attacker's moves may be selected; the
//! defender's never are, and only a search that left out nothing can disprove.

mod attempt;
mod defences;
mod direct;
pub mod features;
mod help;
pub mod history;
mod in_one;
mod line;
mod mate_search;
mod mobility;
mod outcome;
pub mod policy;
mod progress;
mod prover;
mod queue;
mod restricted;
mod root;
mod rules;
#[cfg(test)]
mod samples;
mod selective;
mod shortest;
pub mod situation;
mod solver;
#[cfg(test)]
mod tests;

pub use in_one::mating_move;
pub use mate_search::{MateResult, MateSearch};
#[cfg(feature = "train")]
pub use outcome::EFFORT_PER_NAT;
#[cfg(feature = "cli")]
pub use rules::NonTrivial;
pub use rules::{Aim, Play, Provisos, Rules};
pub use shortest::ShortestMate;
pub use solver::{Key, Solver};

/// The longest mate that can be asked for.
pub const MAX_MATE_MOVES: u8 = (crate::score::MAX_PLY / 2) as u8;
