//! Random openings for games of self-play.

use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use fastrand::Rng;

use crate::board::{Game, Position};
use crate::eval::Network;
use crate::io::lines::{Lines, is_remark};
use crate::io::plain_file;
use crate::limits::{Limits, Signals};
use crate::notation::fen;
use crate::search::{Request, Searcher};
use crate::table::Arena;

pub const PLIES_FROM_START: RangeInclusive<usize> = 8..=9;
pub const PLIES_FROM_BOOK: RangeInclusive<usize> = 2..=3;
/// Openings that leave a side more points ahead than this are drawn again.
pub const MAX_SCORE: i32 = 400;
const NODES: u64 = 2000;
/// A book may hold only lopsided positions. After so many tries, one is taken as it stands.
const TRIES: usize = 50;

/// What `genfens` asks for.
#[derive(Debug, PartialEq, Eq)]
pub struct OpeningsRequest {
    pub count: u64,
    pub seed: u64,
    /// A file of FEN or EPD lines to start from.
    pub book: Option<PathBuf>,
}

pub fn random_moves(start: &Position, plies: RangeInclusive<usize>, rng: &mut Rng) -> Game {
    let mut game = Game::new(start.clone());
    for _ in 0..rng.usize(plies) {
        if let Some(mv) = rng.choice(game.position().legal_moves()) {
            game.play(mv);
        }
    }
    game
}

/// Reports roughly level positions. The same order and network always give the same ones.
pub fn list(
    order: &OpeningsRequest,
    network: &Network,
    signals: &Signals,
    mut report: impl FnMut(Position),
) -> io::Result<()> {
    let (starts, plies) = match &order.book {
        Some(path) => {
            let name = |error| io::Error::other(format!("{}: {error}", path.display()));
            (read_book(path).map_err(name)?, PLIES_FROM_BOOK)
        }
        None => (vec![Position::default()], PLIES_FROM_START),
    };
    let (arena, mut searcher, mut rng) = (Arena::new(1)?, Searcher::default(), Rng::with_seed(order.seed));
    let mut is_level = |game: &Game| {
        let request = Request::new(game, Limits { nodes: Some(NODES), ..Limits::default() });
        searcher.search(&arena, network, &request, signals, &mut |_| {}).best().score.points().abs()
            <= MAX_SCORE
    };
    for _ in (0..order.count).take_while(|_| !signals.is_stopped()) {
        let start = &starts[rng.usize(..starts.len())];
        let level = (0..TRIES)
            .map(|_| random_moves(start, plies.clone(), &mut rng))
            .find(|game| game.ending().is_none() && is_level(game));
        report(level.as_ref().map_or(start, Game::position).clone());
    }
    Ok(())
}

/// The positions of a file of FEN or EPD lines that have a move to play. There is at least one.
pub fn read_book(path: &Path) -> io::Result<Vec<Position>> {
    let (mut lines, mut starts, mut number) = (Lines::new(plain_file::open(path)?), Vec::new(), 0);
    while let Some(line) = lines.read()? {
        number += 1;
        if !is_remark(line.trim()) {
            let reading = fen::read(&line, fen::Rules::Guess);
            starts
                .push(reading.map_err(|cause| io::Error::other(format!("line {number}: {cause}")))?.position);
        }
    }
    starts.retain(Position::has_legal_move);
    if starts.is_empty() { Err(io::Error::other("it has no position to play from")) } else { Ok(starts) }
}
