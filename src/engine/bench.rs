//! A fixed search whose node count is the signature of the engine's play.

use std::fmt;
use std::io;
use std::time::{Duration, Instant};

use crate::board::Game;
use crate::eval::Network;
use crate::limits::{Limits, Signals};
use crate::notation::fen;
use crate::search::{Request, Searcher};
use crate::table::Arena;

pub const DEFAULT_DEPTH: u32 = 13;
/// Openings, middlegames and endings from the engine's own games.
const POSITIONS: &str = include_str!("bench.fen");
const TABLE_MEGABYTES: usize = 16;

/// A line of the bench's output.
pub enum Count {
    Position { fen: &'static str, nodes: u64 },
    Total { nodes: u64, elapsed: Duration },
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Count::Position { fen, nodes } => write!(f, "{nodes:>10}  {fen}"),
            Count::Total { nodes, elapsed } => {
                write!(f, "{nodes} nodes {} nps", (nodes as f64 / elapsed.as_secs_f64()) as u64)
            }
        }
    }
}

/// Searches each position from empty tables, whatever options an engine has. A stopped run has no total.
pub fn run(depth: u32, signals: &Signals, mut report: impl FnMut(Count) -> io::Result<()>) -> io::Result<()> {
    let mut arena = Arena::new(TABLE_MEGABYTES)?;
    let mut searcher = Searcher::default();
    let (mut total, mut elapsed) = (0, Duration::ZERO);
    for fen in POSITIONS.lines() {
        let position = fen::read(fen, fen::Rules::Guess).expect("the tests run the bench").position;
        let request = Request::new(&Game::new(position), Limits { depth: Some(depth), ..Limits::default() });
        arena.clear();
        searcher.forget();
        let started = Instant::now();
        let nodes = searcher.search(&arena, Network::embedded(), &request, signals, &mut |_| {}).nodes;
        (total, elapsed) = (total + nodes, elapsed + started.elapsed());
        if signals.is_stopped() {
            return Ok(());
        }
        report(Count::Position { fen, nodes })?;
    }
    report(Count::Total { nodes: total, elapsed })
}
