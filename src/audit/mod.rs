//! The right result of a finished game.

mod finding;
mod history;
mod judge;
#[cfg(feature = "cli")]
pub mod report;
mod termination;
#[cfg(test)]
mod tests;

pub use finding::{Finding, Judgement, ORIGINAL_RESULT};
pub use judge::judge;
