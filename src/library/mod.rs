//! The public surface. Its types wrap the inner ones, which stay free to change.

mod annotations;
mod audit;
mod engine;
mod error;
mod game;
mod solve;
mod support;
mod winnability;

pub use audit::{Audit, audit};
pub use engine::{Analysis, Chances, Engine, Evaluation, Limit, Search, Stopper, best_move};
pub use error::Error;
pub use game::{Game, Games, read_pgn};
pub use solve::{Attack, Defence, Problem, Solution, solve};
pub use winnability::{Winnability, winnability};
