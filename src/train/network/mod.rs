//! Fitting a network, and the scale of its scores.

pub mod calibration;
pub mod fit;
mod model;
mod optimiser;
pub mod seed;
