//! `proofmate train`: self-play and the trainer.

mod files;
mod fit;
mod import;
#[cfg(feature = "tune")]
mod tune;

use std::fs::File;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, value_parser};

use self::files::{WeightsFile, read_book, read_games, read_network, read_ordering, read_policy};
use super::{Failure, Threads};
use crate::eval::Network;
use crate::problem::{Collection, Stipulation};
use crate::train::data::games::Distinct;
use crate::train::data::selfplay;
use crate::train::data::starts::Start;
use crate::train::network::calibration::Calibration;
use crate::train::network::seed;
use crate::train::tuning::duel;
use crate::train::{bitbase, ordering, policy};
#[cfg(feature = "tune")]
use crate::{search::tunables::Tunable, train::tuning::settings};

#[derive(Subcommand)]
pub enum Command {
    /// Write the piece-square network that plays the first games
    #[command(after_help = "Example: proofmate train seed --out seed.nnue")]
    Seed {
        /// The network file to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Play games against itself; the same command carries on after an interruption
    #[command(after_help = "Example: proofmate train selfplay --out games.pmg --games 10000")]
    Selfplay(Selfplay),
    /// Make a file of games from the PGN of a match, with the engine's scores in its comments
    #[command(after_help = "Example: proofmate train import match.pgn --out games.pmg")]
    Import(import::Arguments),
    /// Train a network on files of games
    #[command(after_help = "Example: proofmate train fit games.pmg --out new.nnue")]
    Fit(fit::Arguments),
    /// Play two networks against each other at equal nodes
    #[command(after_help = "Example: proofmate train match new.nnue --games 2000")]
    Match(Match),
    /// Tune numbers of the search by SPSA, in games at equal nodes
    #[cfg(feature = "tune")]
    #[command(after_help = "Example: proofmate train tune futility_base razoring_per_ply")]
    Tune(tune::Arguments),
    /// Print the tunables as the inputs of an SPSA test on OpenBench
    #[cfg(feature = "tune")]
    #[command(after_help = "Example: proofmate train spsa")]
    Spsa,
    /// Fit the curve of winning chances, which sets the scale of centipawns, to files of games
    #[command(after_help = "Example: proofmate train calibrate games.pmg")]
    Calibrate {
        /// Files that `selfplay` wrote
        #[arg(required = true, value_name = "GAMES")]
        files: Vec<PathBuf>,
    },
    /// Train the search's policy, which orders quiet moves, on files of games
    #[command(after_help = "Example: proofmate train ordering games.pmg --out weights.bin")]
    Ordering(Ordering),
    /// Train the prover's policy on the proofs that it finds for a file of direct mates
    #[command(after_help = "Example: proofmate train mates problems.epd --out policy.bin")]
    Mates(Mates),
    /// Solve all endings of three and four men, and write the decision trees that the engine has built in
    #[command(after_help = "Example: proofmate train bitbase --out bitbase.bin")]
    Bitbase {
        /// The file to write, which must not exist
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
}

#[derive(Args)]
pub struct Selfplay {
    /// The file to add games to
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Stop when the file holds this many games of the seed
    #[arg(long)]
    games: u64,
    /// Start no new iteration after this many nodes
    #[arg(long, default_value_t = 2000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// Play the whole of each search's line before searching again; such games teach more for their time
    #[arg(long)]
    whole_lines: bool,
    /// The network that plays [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// FEN or EPD lines, from which six games in ten start after a few random plies
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Fixes the openings [default: that of the file's last game, or a random one]
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Args)]
pub struct Match {
    /// The network whose results are given [default: the built-in one]
    network: Option<PathBuf>,
    /// Its opponent [default: the built-in one]
    opponent: Option<PathBuf>,
    /// A tunable of the first player; may be repeated
    #[cfg(feature = "tune")]
    #[arg(long, value_name = "NAME=VALUE", value_parser = settings::read_setting)]
    set: Vec<(&'static Tunable, i32)>,
    /// Rounded up to an even number, since each opening is played with both colours
    #[arg(long, default_value_t = 2000, value_parser = value_parser!(u64).range(1..))]
    games: u64,
    /// Start no new iteration after this many nodes
    #[arg(long, default_value_t = 2000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// FEN or EPD lines, from which the games start after a few random plies
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Fixes the openings
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Args)]
pub struct Ordering {
    /// Files that `selfplay` wrote
    #[arg(required = true, value_name = "GAMES")]
    files: Vec<PathBuf>,
    /// The file of weights to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Passes over the data
    #[arg(long, default_value_t = 2, value_parser = value_parser!(u32).range(1..))]
    epochs: u32,
}

#[derive(Args)]
pub struct Mates {
    /// Problems, as `solve` reads them
    problems: PathBuf,
    /// The policy file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The policy that looks for the proofs [default: an untrained one]
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    /// Nodes for each problem
    #[arg(long, default_value_t = 500_000)]
    nodes: u64,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(command: Command, out: &mut impl Write) -> Result<(), Failure> {
    match command {
        Command::Seed { out } => WeightsFile::reserve(&out, read_network)?.write(&seed::network().to_bytes()),
        Command::Selfplay(arguments) => play(&arguments, out),
        Command::Import(arguments) => import::run(&arguments, out),
        Command::Fit(arguments) => fit::run(&arguments, out),
        Command::Match(arguments) => play_match(&arguments, out),
        #[cfg(feature = "tune")]
        Command::Tune(arguments) => tune::run(arguments, out),
        #[cfg(feature = "tune")]
        Command::Spsa => Ok(settings::spsa_inputs().try_for_each(|line| writeln!(out, "{line}"))?),
        Command::Calibrate { files } => calibrate(&files, out),
        Command::Ordering(arguments) => train_ordering(&arguments, out),
        Command::Mates(arguments) => train_policy(&arguments, out),
        Command::Bitbase { out: path } => build_bitbase(&path, out),
    }
}

fn play(arguments: &Selfplay, out: &mut impl Write) -> Result<(), Failure> {
    let Selfplay { out: path, games, nodes, whole_lines, network, book, seed, threads } = arguments;
    let book = &read_book(book.as_deref())?;
    let loaded = network.as_deref().map(read_network).transpose()?;
    let network = loaded.as_deref().unwrap_or_else(|| Network::embedded());
    let plan = selfplay::Batch {
        network,
        book,
        games: *games,
        nodes: *nodes,
        plays_whole_lines: *whole_lines,
        threads: threads.count(),
        seed: *seed,
    };
    let shows_progress = std::io::stderr().is_terminal();
    let tally = selfplay::run(path, &plan, |tally| {
        if shows_progress {
            eprint!("{} of {games} games\r", tally.games);
        }
    });
    let tally = tally.map_err(|error| Failure::in_file(path, error))?;
    Ok(writeln!(out, "{}: {} games, {} plies", path.display(), tally.games, tally.plies)?)
}

fn play_match(arguments: &Match, out: &mut impl Write) -> Result<(), Failure> {
    let Match { network, opponent, games, nodes, book, seed, threads, .. } = arguments;
    let book = read_book(book.as_deref())?;
    let [network, opponent] = [network, opponent].map(|path| path.as_deref().map(read_network).transpose());
    let loaded = [network?, opponent?];
    let networks = loaded.each_ref().map(|network| network.as_deref().unwrap_or_else(|| Network::embedded()));
    let openings = games.div_ceil(2);
    let plan = duel::Pairing {
        networks,
        #[cfg(feature = "tune")]
        tuning: settings::with_settings(&arguments.set),
        start: Start::ordinary(&book),
        openings,
        nodes: *nodes,
        threads: threads.count(),
        seed: *seed,
    };
    let outcome = duel::run(&plan)?;
    let ([won, drawn, lost], [elo, low, high]) = (outcome.counts(), outcome.elo());
    let games = won + drawn + lost;
    Ok(writeln!(out, "{games} games: +{won} ={drawn} -{lost}, {elo:+.0} Elo (95%: {low:+.0} to {high:+.0})")?)
}

fn calibrate(files: &[PathBuf], out: &mut impl Write) -> Result<(), Failure> {
    let (mut calibration, mut games) = (Calibration::default(), Distinct::default());
    read_games(files, |file| games.read(file, |record, _| calibration.add(&record)))?;
    let [even_chance, spread] =
        calibration.fit().ok_or(Failure::Input("the files hold no position".into()))?;
    Ok(writeln!(out, "even chance {even_chance}, spread {spread}")?)
}

fn train_ordering(arguments: &Ordering, out: &mut impl Write) -> Result<(), Failure> {
    let destination = WeightsFile::reserve(&arguments.out, read_ordering)?;
    let (mut records, mut games) = (Vec::new(), Distinct::default());
    read_games(&arguments.files, |file| games.read(file, |record, _| records.push(record)))?;
    // The weights are worth finishing even if nobody reads this.
    let weights = ordering::fit(records, arguments.epochs, |epoch, loss| {
        _ = writeln!(out, "epoch {epoch}: loss {loss:.4}")
    });
    destination
        .write(&weights.ok_or(Failure::Input("the files hold no quiet move to train on".into()))?.as_file())
}

fn train_policy(arguments: &Mates, out: &mut impl Write) -> Result<(), Failure> {
    let start = arguments.start.as_deref().map(read_policy).transpose()?.unwrap_or_else(bytemuck::zeroed_box);
    let destination = WeightsFile::reserve(&arguments.out, read_policy)?;
    let path = &arguments.problems;
    let mut problems = Vec::new();
    for problem in Collection::new(File::open(path).map_err(|error| Failure::in_file(path, error))?, None) {
        let problem = problem
            .map_err(|fault| Failure::in_file(path, format!("line {}: {}", fault.line, fault.cause)))?;
        let Some(moves) = problem.stipulation.filter(|asked| asked.is_direct_mate()).map(Stipulation::moves)
        else {
            return Err(Failure::in_file(path, format!("line {}: not a direct mate", problem.line)));
        };
        problems.push((problem.position, moves - u8::from(problem.options.is_post_key)));
    }
    let (policy, summary) = policy::run(&problems, &start, arguments.nodes, arguments.threads.count())?;
    if summary.examples == 0 {
        return Err(Failure::in_file(path, "too few mates of three moves or more were proved to train on"));
    }
    let policy::Summary { solved, examples, costs } = summary;
    let costs = costs.map(|[before, after]| format!("; held-out cost {before:.3} before, {after:.3} after"));
    let (total, costs) = (problems.len(), costs.unwrap_or_default());
    writeln!(out, "{solved} of {total} proved in three moves or more, {examples} examples{costs}")?;
    destination.write(&policy.as_file())
}

fn build_bitbase(path: &Path, out: &mut impl Write) -> Result<(), Failure> {
    let destination = WeightsFile::reserve::<()>(path, |path| Err(Failure::in_file(path, "exists")))?;
    destination.write(&bitbase::build(|ending, nodes| _ = writeln!(out, "{ending}: {nodes} nodes")))
}
