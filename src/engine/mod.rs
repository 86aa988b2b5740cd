//! The search thread, which alone combines the three searches, and the two ways to drive it.

pub mod bench;
mod book_and_tables;
pub mod client;
mod handle;
mod log_file;
mod mate_job;
mod messages;
pub mod openings;
pub mod options;
pub mod score_history;
#[cfg(feature = "_fuzzing")]
pub mod stand_in;
mod thread;
mod winnability;

pub use client::Client;
pub use handle::Engine;
pub use messages::Report;
pub use winnability::Decision;

pub const NAME: &str = concat!("Proofmate ", env!("CARGO_PKG_VERSION"));
