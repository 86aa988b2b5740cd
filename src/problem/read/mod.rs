//! Reading problems.

mod collection;
mod epd;
mod popeye;

pub use collection::Collection;
