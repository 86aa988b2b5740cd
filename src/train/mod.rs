//! Making networks from our own games. `docs/training.md` gives the recipe and the formats.

pub mod fit;
pub mod games;
pub mod mate_policy;
mod model;
mod optimiser;
pub mod samples;
pub mod seed;
pub mod selfplay;
