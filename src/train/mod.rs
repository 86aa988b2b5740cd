//! Making networks from our own games. `docs/training.md` gives the recipe and the formats.

pub mod bitbase;
pub mod data;
pub mod network;
mod optimiser;
pub mod ordering;
pub mod policy;
pub mod tuning;
