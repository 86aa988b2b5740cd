//! The transposition table: an arena of memory, and the entries that a search keeps in it.

mod arena;
mod play;

pub use arena::Arena;
pub use play::{Entry, PlayTable};
