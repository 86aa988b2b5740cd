//! Self-play, its files, and the labelled positions that they give.

pub mod games;
pub mod import;
pub mod player;
pub mod samples;
pub mod selfplay;
pub mod starts;
