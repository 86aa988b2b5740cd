//! Popeye's language, as far as orthodox problems go.

mod commands;
mod twins;
mod vocabulary;
mod words;

pub use commands::read_problem;
pub use vocabulary::opening;
