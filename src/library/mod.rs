//! The public surface. Its types wrap the inner ones, which stay free to change.

mod annotations;
mod audit;
mod engine;
mod error;
mod game;
mod solve;
mod support;
mod winnability;

#[allow(unused_imports)]
pub use audit::*;
pub use engine::*;
pub use error::Error;
pub use game::*;
pub use solve::*;
pub use winnability::*;
