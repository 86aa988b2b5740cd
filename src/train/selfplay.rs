//! The engine playing itself from random openings.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Mutex;

use super::games::{self, GamesError, Record};
use super::player::{self, Player};
use crate::eval::Network;
use crate::limits::searching_thread;

/// One game in this many is played out, so that the network learns how wins are finished.
const PLAYED_OUT: u64 = 8;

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
            let (mut player, sender) = (Player::new(plan.network, plan.nodes)?, sender.clone());
            searching_thread("player").spawn_scoped(scope, move || {
                while next_number().is_some_and(|number| sender.send(play(&mut player, seed, number)).is_ok())
                {
                }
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

/// The same seed and number always give the same game.
fn play(player: &mut Player, seed: u64, number: u64) -> Record {
    let game = player.opening(seed, number);
    let start = game.position().clone();
    let (winner, plies) =
        player::play_out(game, !number.is_multiple_of(PLAYED_OUT), |game| player.choose(game));
    Record { seed, number, winner, start, plies }
}
