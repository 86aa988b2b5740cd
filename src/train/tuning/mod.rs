//! Telling which of two players is the stronger.

pub mod duel;
#[cfg(feature = "tune")]
pub mod settings;
