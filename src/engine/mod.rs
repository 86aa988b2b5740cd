//! The search thread, which alone combines the three searches, and the two ways to drive it.

pub mod bench;
pub mod client;
mod handle;
mod knowledge;
mod log_file;
mod messages;
pub mod options;
pub mod outlook;
mod proving;
#[cfg(feature = "_fuzzing")]
pub mod stand_in;
mod thread;
mod winnability;

pub use client::Client;
pub use handle::Engine;
pub use messages::Report;
pub use winnability::Ruling;

pub const NAME: &str = concat!("Proofmate ", env!("CARGO_PKG_VERSION"));
