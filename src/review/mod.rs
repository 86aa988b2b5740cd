//! Judging positions and the moves of a game. Nothing here reads a key or prints.

mod analyst;
mod judgement;
mod mistakes;
pub mod wording;

pub use analyst::{Analyst, MateSearch};
pub use mistakes::{Mistake, find_mistakes};
