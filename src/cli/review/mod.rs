//! `proofmate review`: judges every move of the games in PGN files.

mod output;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;
use indicatif::ProgressBar;

use self::output::{Destinations, Output, Reviewed};
use super::input::{GameFile, LettersArgument, seconds};
use super::output::progress_bar;
use super::shard::Shard;
use super::{Failure, Threads, warn};
use crate::io::parallel::in_order;
use crate::io::stream;
use crate::limits::Limits;
use crate::notation::pgn::RawGame;
use crate::review::{Analyst, default_limits, review_game};

/// Counting the games of a larger file for the progress bar would delay the start.
const MAX_COUNTED_BYTES: u64 = 64 << 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// PGN, plain or packed with zstd, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    destinations: Destinations,
    /// Add a summary over this player's games
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Nodes for each position, and four times as many where a verdict is close [default: 12000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Time for each position, likewise; the verdicts may then differ from run to run
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    #[command(flatten)]
    threads: Threads,
    /// Take only game I of each file and every Nth after it; 0/N is the same as N/N
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    letters: LettersArgument,
}

pub fn run(arguments: &Arguments, out: &mut (impl Write + Send)) -> Result<(), Failure> {
    let writes_files = arguments.destinations.has_files();
    if writes_files {
        // A bad input leaves the files unwritten, so a mistyped name should show before the long work.
        for path in arguments.files.iter().filter(|path| !stream::is_standard_input(path)) {
            path.metadata().map_err(|error| unwritten(Failure::in_file(path, error)))?;
        }
    }
    let progress = progress_for(arguments);
    let mut output = Output::begin(&arguments.destinations, arguments.player.as_deref(), out, &progress)?;
    let mut has_bad_file = false;
    for path in &arguments.files {
        let mut games = GameFile::new(stream::open(path), arguments.shard);
        let work = |game: RawGame| (review(&game, arguments), game);
        in_order(arguments.threads.count(), &mut games, work, |(outcome, game)| match outcome {
            Ok(reviewed) => output.write_game(path, game.number, reviewed),
            Err(cause) => output.write_bad_game(path, &game, &cause),
        })?;
        match games.fault() {
            None => {}
            // An incomplete review must not replace output files that may hold a complete one.
            Some(cause) if writes_files => return Err(unwritten(Failure::in_file(path, cause))),
            Some(cause) => {
                progress.suspend(|| warn(Failure::in_file(path, cause)));
                has_bad_file = true;
            }
        }
    }
    progress.finish_and_clear();
    output.finish()?;
    if has_bad_file { Err(Failure::Reported) } else { Ok(()) }
}

fn unwritten(cause: Failure) -> Failure {
    Failure::Input(format!("{cause}; the review is not written"))
}

/// The files are read well ahead of the searches, so the bar counts games and not bytes.
fn progress_for(arguments: &Arguments) -> ProgressBar {
    let count_games = |path: &PathBuf| {
        path.metadata().ok().filter(|file| file.is_file() && file.len() <= MAX_COUNTED_BYTES)?;
        Some(GameFile::new(stream::open(path), arguments.shard).count() as u64)
    };
    match io::stderr().is_terminal().then(|| arguments.files.iter().map(count_games).sum()).flatten() {
        Some(games) => {
            let bar = progress_bar("{wide_bar} {pos} of {len} games, {eta} left");
            bar.set_length(games);
            bar
        }
        None => progress_bar("{spinner} {pos} games"),
    }
}

fn review(game: &RawGame, arguments: &Arguments) -> Result<Reviewed, String> {
    let record = game.parse_with(arguments.letters.letters).map_err(|error| error.to_string())?;
    let limits = match (arguments.nodes, arguments.time) {
        (None, None) => default_limits(),
        (nodes, move_time) => Limits { nodes, move_time, ..Limits::default() },
    };
    // Each game gets a new analyst, so that its verdicts do not depend on the games before it.
    let reviews = Analyst::start(&|| false)
        .and_then(|mut analyst| {
            review_game(&mut analyst, &record.start, &record.line.moves, &limits, &|_| {})
        })
        .map_err(|error| format!("game {}: {error}", game.number))?;
    Ok(Reviewed { record, reviews })
}
