//! `proofmate bench`: a fixed search whose node count is the signature of the engine's play.

use std::io::Write;
use std::time::{Duration, Instant};

use super::Failure;
use crate::board::Game;
use crate::eval::Network;
use crate::limits::{Limits, Signals};
use crate::notation::fen;
use crate::search::{MAX_DEPTH, Request, Searcher};
use crate::table::Arena;

/// Openings, middlegames and endings from the engine's own games.
const POSITIONS: &str = include_str!("bench.fen");
const TABLE_MEGABYTES: usize = 16;

#[derive(clap::Args)]
pub struct Arguments {
    /// Plies to search in each position
    #[arg(default_value_t = 13, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: u32,
}

pub fn run(&Arguments { depth }: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let mut arena = Arena::new(TABLE_MEGABYTES)?;
    let mut searcher = Searcher::default();
    let (mut nodes, mut elapsed) = (0, Duration::ZERO);
    for text in POSITIONS.lines() {
        let position = fen::read(text, fen::Rules::Guess).expect("the tests run the bench").position;
        let request = Request::new(&Game::new(position), Limits { depth: Some(depth), ..Limits::default() });
        arena.clear();
        searcher.forget();
        let analysis = searcher.search(
            &arena,
            Network::embedded(),
            &request,
            &Signals::new(Instant::now()),
            &mut |_| {},
        );
        writeln!(out, "{:>10}  {text}", analysis.nodes)?;
        nodes += analysis.nodes;
        elapsed += analysis.elapsed;
    }
    Ok(writeln!(out, "{nodes} nodes {} nps", (nodes as f64 / elapsed.as_secs_f64()) as u64)?)
}
