//! Proofmate, a chess engine.
//!
//! [`serve`] runs the engine over UCI or XBoard on any pair of streams. The default `cli` feature
//! adds the `proofmate` program, and `train` its commands for making networks.

// Parts of the inner modules serve only the command line.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod audit;
mod board;
#[cfg(feature = "cli")]
mod cli;
mod cpu;
mod engine;
mod eval;
mod limits;
mod mate;
mod notation;
#[cfg(feature = "cli")]
mod pawns;
#[cfg(feature = "cli")]
mod problem;
mod protocol;
mod score;
mod search;
mod table;
#[cfg(feature = "train")]
mod train;
mod unwinnable;
#[cfg(feature = "cli")]
pub use cli::run_cli;
pub use protocol::serve;
