//! Positions and moves as text. Every command reads them here.

pub mod diagram;
pub mod fen;
#[cfg(feature = "cli")]
pub mod lines;
pub mod moves;
pub mod text;
