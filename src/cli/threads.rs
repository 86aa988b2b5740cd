//! The `--threads` flag, which several subcommands share.

use clap::value_parser;

use crate::engine::options::MAX_THREADS;

#[derive(clap::Args)]
pub struct Threads {
    /// Threads to use [default: one for each core]
    #[arg(long, value_parser = value_parser!(u16).range(1..=i64::from(MAX_THREADS)))]
    threads: Option<u16>,
}

impl Threads {
    pub fn count(&self) -> usize {
        self.threads.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
    }
}
