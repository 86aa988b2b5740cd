//! Making networks from our own games. `docs/training.md` gives the recipe and the formats.

pub mod calibration;
pub mod duel;
pub mod fit;
pub mod games;
pub mod mate_policy;
mod model;
mod optimiser;
mod player;
pub mod samples;
pub mod seed;
pub mod selfplay;
