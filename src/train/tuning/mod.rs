//! Telling which of two players is the stronger.

pub mod duel;
