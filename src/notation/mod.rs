//! Positions, moves and games as text. Every command reads them here.

pub mod diagram;
pub mod fen;
mod fields;
#[allow(dead_code)]
pub mod letters;
pub mod moves;
pub mod operations;
pub mod pgn;
pub mod spelling;
pub mod text;
pub mod words;
