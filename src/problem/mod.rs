//! Chess problems: reading them, solving them with the prover, and writing their solutions.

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

#[cfg(feature = "cli")]
pub use definition::Fault;
pub use definition::Problem;
#[cfg(feature = "cli")]
pub use read::Collection;
pub use solution::Verdict;
pub use solving::{ProblemSolver, Resources, Stage};
pub use stipulation::Stipulation;
