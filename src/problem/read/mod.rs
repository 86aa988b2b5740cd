//! Reading problems.

mod collection;
mod epd;
mod olive;
mod pgn;
mod popeye;

pub use collection::Collection;
