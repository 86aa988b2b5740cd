//! The search thread, which runs the playing search and both provers, and its two interfaces: [`Engine`],
//! which queues jobs, and [`Client`], which waits for their results.

pub mod bench;
mod book_and_tables;
pub mod client;
mod handle;
mod log_file;
mod mate_job;
mod mate_watch;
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
