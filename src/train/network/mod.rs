//! Fitting a network, and the scale of its scores.

pub mod calibration;
pub mod checkpoint;
pub mod fit;
pub mod model;
pub mod seed;
mod spread;
