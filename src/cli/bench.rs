//! `proofmate bench`.

use std::io::Write;
use std::time::Instant;

use super::Failure;
use crate::engine::bench;
use crate::limits::Signals;
use crate::search::MAX_DEPTH;

#[derive(clap::Args)]
pub struct Arguments {
    /// Plies to search in each position
    #[arg(default_value_t = bench::DEFAULT_DEPTH, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: u32,
}

pub fn run(&Arguments { depth }: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    Ok(bench::run(depth, &Signals::new(Instant::now()), |count| writeln!(out, "{count}"))?)
}
