//! Positions and moves as text. Every command reads them here.

pub mod fen;
pub mod moves;
