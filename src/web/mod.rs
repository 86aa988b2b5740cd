//! The browser board: a server on loopback, and its page.
//!
//! The page calls `api/NAME` and draws the answer. Each call runs as a job that can report progress and be
//! stopped. Only the game being played is kept here; the page holds what is analysed or solved.

mod analyse;
mod assets;
mod guard;
mod import;
mod jobs;
mod play;
mod routes;
mod scene;
mod server;
mod solve;
mod variations;
mod winnability;

pub use import::Launch;
pub use server::Server;
