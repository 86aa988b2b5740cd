//! Positions, moves and games as text. Every command reads them here.

#[cfg(feature = "cli")]
pub mod chess960;
pub mod diagram;
pub mod fen;
mod fields;
#[cfg(feature = "cli")]
pub mod file_kind;
pub mod letters;
pub mod moves;
pub mod operations;
pub mod page;
pub mod pgn;
pub mod spelling;
#[cfg(feature = "cli")]
pub mod summary;
pub mod text;
pub mod words;
