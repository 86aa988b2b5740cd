//! Chess problems: reading them, solving them with the prover, and writing their solutions.

#[cfg(feature = "board")]
mod continuation;
mod definition;
#[cfg(feature = "cli")]
mod layout;
#[cfg(feature = "cli")]
mod read;
mod solution;
mod solving;
mod stipulation;
mod tree;
#[cfg(feature = "cli")]
pub mod write;

pub use definition::Problem;
pub use solution::{Answer, position_for};
pub use solving::{ProblemSolver, Resources};
pub use tree::{Attack, Scope};
#[cfg(feature = "board")]
pub use {
    continuation::Continuation,
    solution::{Solution, Verdict},
    tree::Variations,
};
#[cfg(feature = "cli")]
pub use {definition::Fault, read::Collection, solving::Stage, stipulation::Stipulation};
