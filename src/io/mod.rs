//! Plumbing that knows nothing of chess: files, text, and work in parallel.

mod decoding;
pub mod lines;
#[cfg(feature = "cli")]
pub mod parallel;
pub mod plain_file;
#[cfg(feature = "cli")]
pub mod replace;
#[cfg(feature = "cli")]
pub mod stored;
#[cfg(feature = "cli")]
pub mod stream;
