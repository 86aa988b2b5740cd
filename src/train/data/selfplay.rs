//! The engine playing itself from random openings.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use super::games::{self, GamesError, Record};
use super::player::{self, Conduct, Player};
use super::starts::Start;
use crate::board::Position;
use crate::eval::Network;
use crate::io::parallel::in_order;

/// One game in this many is played out, so that the network learns how wins are finished.
const PLAYED_OUT: u64 = 7;

pub struct Batch<'a> {
    pub network: &'a Network,
    /// Positions to start most games from; may be empty.
    pub book: &'a [Position],
    /// How many games of this seed the file is to hold.
    pub games: u64,
    pub nodes: u64,
    pub plays_whole_lines: bool,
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
pub fn run(path: &Path, batch: &Batch, mut progress: impl FnMut(Tally) + Send) -> Result<Tally, GamesError> {
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    file.try_lock().map_err(|_| io::Error::other("another process is writing this file"))?;
    let mut stored = Vec::new();
    games::read(&file, |record, _| stored.push((record.seed, record.number, record.plies.len() as u64)))?;
    let seed = batch.seed.or(stored.last().map(|&(seed, ..)| seed)).unwrap_or_else(|| fastrand::u64(..));
    let mut done = HashSet::new();
    stored.retain(|&(stored_seed, number, _)| stored_seed == seed && done.insert(number));
    let mut tally =
        Tally { games: stored.len() as u64, plies: stored.iter().map(|&(.., plies)| plies).sum() };

    let missing = (0..batch.games).filter(|number| !done.contains(number));
    // A game takes a few milliseconds, so allocating a player for each would show.
    let (give_back, idle) = crossbeam_channel::unbounded();
    let play = |number| {
        let mut player = idle.try_recv().or_else(|_| Player::new(batch.network, batch.nodes))?;
        let record = play(&mut player, batch, seed, number);
        let _ = give_back.send(player);
        Ok(record)
    };
    in_order(batch.threads, missing, play, |record: io::Result<Record>| {
        let record = record?;
        file.write_all(&record.to_bytes())?;
        tally.games += 1;
        tally.plies += record.plies.len() as u64;
        progress(tally);
        Ok(())
    })?;
    Ok(tally)
}

/// The same settings, seed and number always give the same game.
fn play(player: &mut Player, batch: &Batch, seed: u64, number: u64) -> Record {
    let game = player.opening(Start::of_game(number, batch.book), seed, number);
    let start = game.position().clone();
    let conduct = Conduct {
        stops_at_wins: !number.is_multiple_of(PLAYED_OUT),
        plays_whole_lines: batch.plays_whole_lines,
    };
    let (winner, plies) = player::play_out(game, conduct, |game| player.best_line(game));
    Record { seed, number, winner, start, plies }
}
