//! Writing solutions.

mod grouped;
mod html;
pub mod json;
mod lines;
mod pgn;
mod popeye;
mod report;
mod request;
mod why;

pub use request::{Format, Request};
