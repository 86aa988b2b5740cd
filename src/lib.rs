//! Proofmate, a chess engine.
//!
//! [`serve`] runs the engine over UCI or XBoard on any pair of streams. The default `cli` feature
//! adds the `proofmate` program, and `train` its commands for making networks.

mod board;
#[cfg(feature = "cli")]
mod cli;
mod cpu;
mod engine;
mod eval;
mod limits;
mod notation;
mod protocol;
mod score;
mod search;
mod table;
#[cfg(feature = "train")]
mod train;
#[cfg(feature = "cli")]
pub use cli::run_cli;
pub use protocol::serve;
