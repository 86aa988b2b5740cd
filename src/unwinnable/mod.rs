//! Whether a side can still mate by any series of legal moves (FIDE 6.9). `docs/unwinnable.md` explains how.
//!
//! A helpmate is its own proof, so the searches for one may use any heuristic. "Unwinnable" comes only from
//! `material`, from `reachability` with `mate_pattern`, or from a search that left nothing out.

mod abstract_position;
mod abstract_search;
mod best_first;
pub mod chess960;
mod corner_policy;
mod counters;
mod decide;
mod geometry;
#[cfg(feature = "cli")]
pub mod labelled;
mod mate_pattern;
mod material;
mod playout;
mod policy;
mod priority;
mod queen_policy;
#[cfg(feature = "cli")]
pub mod query;
mod question;
mod quick_proof;
mod range;
mod reachability;
#[cfg(feature = "cli")]
pub mod report;
mod store;
#[cfg(test)]
mod tests;

pub use counters::{Counters, SEVENTY_FIVE_MOVE_PLIES};
pub use decide::{Answer, DEFAULT_NODES, Method, is_dead};
pub use question::{Question, Reason, Winnability};
