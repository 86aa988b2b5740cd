//! The right result of a finished game.

mod finding;
mod history;
mod judge;
mod laws;
#[cfg(feature = "cli")]
pub mod report;
mod termination;
#[cfg(test)]
mod tests;

#[cfg(feature = "cli")]
pub use finding::Finding;
pub use finding::Judgement;
pub use judge::judge;
