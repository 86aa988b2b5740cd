//! Popeye's language, as far as orthodox problems go.

mod commands;
mod twins;
mod vocabulary;
mod words;

pub use commands::{Block, Draft, read_problem};
pub use vocabulary::{Command, opening};
pub use words::{MAX_PROBLEM_BYTES, NextLine};
