//! Play in which nobody resists: help play, series and proof games.
//!
//! One search lists the lines of all of them. It leaves out a position only when a lower bound shows
//! that the aim is too far away. Every bound ignores some of the rules, such as checks and most
//! obstacles, which can only make the aim look nearer. So no solution is lost.

mod distances;
mod patterns;
mod proof_game;
mod routes;
mod search;
#[cfg(test)]
mod tests;

pub use search::{LineSearch, Target};
