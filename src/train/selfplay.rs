//! The engine playing itself from random openings.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Mutex;
use std::time::Instant;

use fastrand::Rng;
use shakmaty::Color;

use super::games::{self, GamesError, Record};
use crate::board::{Ending, Game};
use crate::eval::Network;
use crate::limits::{Limits, Signals, searching_thread};
use crate::search::{Analysis, Request, Searcher};
use crate::table::Arena;

const TABLE_MEGABYTES: usize = 2;
const RANDOM_PLIES: std::ops::RangeInclusive<usize> = 8..=9;
/// Openings that leave a side further ahead than this are drawn again.
const MAX_OPENING_SCORE: i32 = 400;
const MAX_PLIES: usize = 600;
/// An iteration that overruns the soft limit by this factor is abandoned.
const HARD_TO_SOFT_NODES: u64 = 20;

const WIN_SCORE: i32 = 1300;
const WIN_PLIES: usize = 4;
/// One game in this many is played out, so that the network learns how wins are finished.
const PLAYED_OUT: u64 = 8;
const DRAW_SCORE: i32 = 12;
const DRAW_PLIES: usize = 10;
const FIRST_DRAW_PLY: usize = 70;

pub struct Plan<'a> {
    pub network: &'a Network,
    /// How many games of this seed the file is to hold.
    pub games: u64,
    pub nodes: u64,
    pub threads: usize,
    /// By default that of the file's last game, or a random one.
    pub seed: Option<u64>,
}

/// Games and plies in the file, of the seed being played.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub games: u64,
    pub plies: u64,
}

/// Appends the games that the file still lacks, calling `progress` after each.
pub fn run(path: &Path, plan: &Plan, mut progress: impl FnMut(Tally)) -> Result<Tally, GamesError> {
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    file.try_lock().map_err(|_| io::Error::other("another process is writing this file"))?;
    let mut stored = Vec::new();
    games::read(&file, |record, _| stored.push((record.seed, record.number, record.plies.len() as u64)))?;
    let seed = plan.seed.or(stored.last().map(|&(seed, ..)| seed)).unwrap_or_else(|| fastrand::u64(..));
    let mut done = HashSet::new();
    stored.retain(|&(stored_seed, number, _)| stored_seed == seed && done.insert(number));
    let mut tally =
        Tally { games: stored.len() as u64, plies: stored.iter().map(|&(.., plies)| plies).sum() };

    let missing = Mutex::new((0..plan.games).filter(|number| !done.contains(number)));
    let next_number = || missing.lock().ok()?.next();
    std::thread::scope(|scope| {
        // Dropped on an error, which ends the players.
        let (sender, finished) = crossbeam_channel::bounded(plan.threads);
        for _ in 0..plan.threads {
            let (mut player, sender) = (Player::new(plan)?, sender.clone());
            searching_thread("player").spawn_scoped(scope, move || {
                while next_number().is_some_and(|number| sender.send(player.play(seed, number)).is_ok()) {}
            })?;
        }
        drop(sender);
        for record in finished {
            file.write_all(&record.to_bytes())?;
            tally.games += 1;
            tally.plies += record.plies.len() as u64;
            progress(tally);
        }
        Ok(tally)
    })
}

struct Player<'a> {
    network: &'a Network,
    limits: Limits,
    arena: Arena,
    searcher: Searcher,
}

impl<'a> Player<'a> {
    fn new(plan: &Plan<'a>) -> io::Result<Player<'a>> {
        let limits = Limits {
            soft_nodes: Some(plan.nodes),
            nodes: Some(plan.nodes.saturating_mul(HARD_TO_SOFT_NODES)),
            ..Limits::default()
        };
        Ok(Player {
            network: plan.network,
            limits,
            arena: Arena::new(TABLE_MEGABYTES)?,
            searcher: Searcher::default(),
        })
    }

    /// The same seed and number always give the same game.
    fn play(&mut self, seed: u64, number: u64) -> Record {
        self.arena.clear();
        self.searcher.forget();
        let mut game = self.opening(&mut Rng::with_seed(Rng::with_seed(seed).u64(..) ^ number));
        let mut record =
            Record { seed, number, winner: None, start: game.position().clone(), plies: Vec::new() };
        let mut white_scores = Vec::new();
        record.winner = loop {
            match game.ending() {
                Some(Ending::Checkmate { winner }) => break Some(winner),
                Some(_) => break None,
                None => {}
            }
            if let Some(verdict) = adjudicate(&white_scores, !number.is_multiple_of(PLAYED_OUT)) {
                break verdict;
            }
            let analysis = self.think(&game);
            let (mv, score) = (analysis.best().moves[0], analysis.best().score);
            white_scores.push(game.position().turn().fold_wb(score, -score).centipawns());
            record.plies.push((mv, score.to_stored(0)));
            game.play(mv);
        };
        record
    }

    fn opening(&mut self, rng: &mut Rng) -> Game {
        let mut tries = 0;
        loop {
            let mut game = Game::default();
            for _ in 0..rng.usize(RANDOM_PLIES) {
                if let Some(mv) = rng.choice(game.position().legal_moves()) {
                    game.play(mv);
                }
            }
            // The bar rises, so that a network that sees nothing as level still gets its games.
            tries += 1;
            if game.ending().is_none()
                && self.think(&game).best().score.centipawns().abs() <= MAX_OPENING_SCORE + tries
            {
                return game;
            }
        }
    }

    fn think(&mut self, game: &Game) -> Analysis {
        let request = Request::new(game, self.limits.clone());
        self.searcher.search(&self.arena, self.network, &request, &Signals::new(Instant::now()), &mut |_| {})
    }
}

/// The winner, or `Some(None)` for a draw, once the latest scores leave no doubt.
fn adjudicate(white_scores: &[i32], stops_at_wins: bool) -> Option<Option<Color>> {
    let lately = |plies: usize, holds: &dyn Fn(i32) -> bool| {
        white_scores.len() >= plies && white_scores.iter().rev().take(plies).all(|&score| holds(score))
    };
    let winner = Color::ALL
        .into_iter()
        .find(|color| lately(WIN_PLIES, &|score| color.fold_wb(score, -score) >= WIN_SCORE));
    let is_level =
        white_scores.len() >= FIRST_DRAW_PLY && lately(DRAW_PLIES, &|score| score.abs() <= DRAW_SCORE);
    if stops_at_wins && winner.is_some() {
        Some(winner)
    } else {
        (is_level || white_scores.len() >= MAX_PLIES).then_some(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lasting_scores_decide_a_game() {
        assert_eq!(adjudicate(&[-2000; 4], true), Some(Some(Color::Black)));
        assert_eq!(adjudicate(&[-2000; 4], false), None);
        assert_eq!(adjudicate(&[2000, 2000, 900, 2000], true), None);
        assert_eq!(adjudicate(&[0; FIRST_DRAW_PLY - 1], true), None);
        assert_eq!(adjudicate(&[0; FIRST_DRAW_PLY], true), Some(None));
    }
}
