//! Telling which of two players is the stronger, and tuning the search by that.

pub mod duel;
#[cfg(feature = "tune")]
pub mod settings;
#[cfg(feature = "tune")]
pub mod spsa;
