//! `proofmate train`: self-play and the trainer.

use std::fs::File;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, value_parser};

use super::output::report_copy;
use super::{Failure, Threads};
use crate::eval::Network;
use crate::eval::file::read_weights;
use crate::io::replace::{Replacement, replace};
use crate::mate::policy::Policy;
use crate::problem::{Collection, Stipulation};
use crate::train::data::games::{Damage, Distinct, GamesError};
use crate::train::data::samples::{Dataset, Labelling};
use crate::train::data::selfplay;
use crate::train::network::calibration::Calibration;
use crate::train::network::{fit, seed};
use crate::train::tuning::duel;
use crate::train::{bitbase, policy};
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
    /// Train a network on files of games
    #[command(after_help = "Example: proofmate train fit games.pmg --out new.nnue")]
    Fit(Fit),
    /// Play two networks against each other at equal nodes
    #[command(after_help = "Example: proofmate train match new.nnue --games 2000")]
    Match(Match),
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
    /// The network that plays [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// Fixes the openings [default: that of the file's last game, or a random one]
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Args)]
pub struct Fit {
    /// Files that `selfplay` wrote
    #[arg(required = true, value_name = "GAMES")]
    files: Vec<PathBuf>,
    /// The network file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Carry on from this network [default: random weights]
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    /// Passes over the data
    #[arg(long, default_value_t = 12, value_parser = value_parser!(u32).range(1..))]
    epochs: u32,
    /// The first learning rate
    #[arg(long, default_value_t = 0.002, value_parser = fraction)]
    rate: f32,
    /// AdamW's pull of the weights towards zero
    #[arg(long, default_value_t = 0.05, value_parser = fraction)]
    weight_decay: f32,
    /// The pull between the weights of neighbouring squares; more helps when games are few
    #[arg(long, default_value_t = 0.5, value_parser = strength)]
    smoothing: f32,
    /// How much of a label is the game's result, the rest being the search's score
    #[arg(long, default_value_t = 0.3, value_parser = fraction)]
    result_weight: f32,
    /// The scores ahead in the game count too, each this much of the one before
    #[arg(long, default_value_t = 0.0, value_parser = fraction)]
    lookahead: f32,
    /// Fixes the first weights and the shuffling
    #[arg(long, default_value_t = 1)]
    seed: u64,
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
    /// Fixes the openings
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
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

fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|value| (0.0..=1.0).contains(value)).ok_or("expected a number from 0 to 1")
}

fn strength(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|value| (0.0..=100.0).contains(value)).ok_or("expected a number from 0 to 100")
}

pub fn run(command: Command, out: &mut impl Write) -> Result<(), Failure> {
    match command {
        Command::Seed { out } => WeightsFile::reserve(&out, read_network)?.write(&seed::network().to_bytes()),
        Command::Selfplay(arguments) => play(&arguments, out),
        Command::Fit(arguments) => train(&arguments, out),
        Command::Match(arguments) => play_match(&arguments, out),
        #[cfg(feature = "tune")]
        Command::Spsa => Ok(settings::spsa_inputs().try_for_each(|line| writeln!(out, "{line}"))?),
        Command::Calibrate { files } => calibrate(&files, out),
        Command::Mates(arguments) => train_policy(&arguments, out),
        Command::Bitbase { out: path } => build_bitbase(&path, out),
    }
}

fn play(arguments: &Selfplay, out: &mut impl Write) -> Result<(), Failure> {
    let Selfplay { out: path, games, nodes, network, seed, threads } = arguments;
    let loaded = network.as_deref().map(read_network).transpose()?;
    let network = loaded.as_deref().unwrap_or_else(|| Network::embedded());
    let plan =
        selfplay::Batch { network, games: *games, nodes: *nodes, threads: threads.count(), seed: *seed };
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
    let Match { network, opponent, games, nodes, seed, threads, .. } = arguments;
    let [network, opponent] = [network, opponent].map(|path| path.as_deref().map(read_network).transpose());
    let loaded = [network?, opponent?];
    let networks = loaded.each_ref().map(|network| network.as_deref().unwrap_or_else(|| Network::embedded()));
    let openings = games.div_ceil(2);
    let plan = duel::Pairing {
        networks,
        #[cfg(feature = "tune")]
        tuning: settings::with_settings(&arguments.set),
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

fn train(arguments: &Fit, out: &mut impl Write) -> Result<(), Failure> {
    let start = arguments.start.as_deref().map(read_network).transpose()?;
    let destination = WeightsFile::reserve(&arguments.out, read_network)?;
    let labelling = Labelling { result_weight: arguments.result_weight, lookahead: arguments.lookahead };
    let mut dataset = Dataset::default();
    read_games(&arguments.files, |file| dataset.add(file, labelling))?;
    if dataset.training.is_empty() {
        return Err(Failure::Input("the files hold no position to train on".into()));
    }
    let (games, repeats) = (dataset.games.count(), dataset.games.repeats);
    let (training, held_out) = (dataset.training.len(), dataset.held_out.len());
    writeln!(out, "{games} games ({repeats} repeats dropped), {training} positions, {held_out} held out")?;

    let Fit { epochs, rate, weight_decay, smoothing, seed, .. } = *arguments;
    let plan = fit::Schedule {
        start: start.as_deref(),
        epochs,
        rate,
        weight_decay,
        smoothing,
        threads: arguments.threads.count(),
        seed,
    };
    let network = fit::run(&mut dataset, &plan, |epoch| {
        let held_out = epoch.held_out_error.map(|error| format!(", held out {error:.6}")).unwrap_or_default();
        // The network is worth finishing even if nobody reads this.
        let _ = writeln!(out, "epoch {}: error {:.6}{held_out}", epoch.number, epoch.training_error);
    });
    destination.write(&network.to_bytes())
}

fn calibrate(files: &[PathBuf], out: &mut impl Write) -> Result<(), Failure> {
    let (mut calibration, mut games) = (Calibration::default(), Distinct::default());
    read_games(files, |file| games.read(file, |record, _| calibration.add(&record)))?;
    let [even_chance, spread] =
        calibration.fit().ok_or(Failure::Input("the files hold no position".into()))?;
    Ok(writeln!(out, "even chance {even_chance}, spread {spread}")?)
}

fn read_games(
    files: &[PathBuf],
    mut read: impl FnMut(File) -> Result<Damage, GamesError>,
) -> Result<(), Failure> {
    for path in files {
        let damage = File::open(path).map_err(GamesError::from).and_then(&mut read);
        let Damage { skipped_bytes } = damage.map_err(|error| Failure::in_file(path, error))?;
        if skipped_bytes > 0 {
            super::warn(format_args!(
                "{}: skipped {skipped_bytes} bytes that are no whole game",
                path.display()
            ));
        }
    }
    Ok(())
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

fn read_network(path: &Path) -> Result<Box<Network>, Failure> {
    File::open(path).and_then(Network::read).map_err(|error| Failure::in_file(path, error))
}

fn read_policy(path: &Path) -> Result<Box<Policy>, Failure> {
    let bytes = File::open(path).and_then(read_weights).map_err(|error| Failure::in_file(path, error))?;
    Policy::from_bytes(&bytes)
        .ok_or_else(|| Failure::in_file(path, "not a whole policy of this release's format"))
}

/// A place for weights, tried before the long work and filled in one step after it.
struct WeightsFile<'a>(&'a Path);

impl<'a> WeightsFile<'a> {
    /// Only a file that `read` accepts may be replaced: a slip must not cost a file of games.
    fn reserve<T>(path: &'a Path, read: fn(&Path) -> Result<T, Failure>) -> Result<WeightsFile<'a>, Failure> {
        if path.metadata().is_ok_and(|found| found.len() > 0) && read(path).is_err() {
            return Err(Failure::in_file(
                path,
                "exists and holds something else, so it will not be replaced",
            ));
        }
        Replacement::begin(path).map_err(|error| Failure::in_file(path, error))?;
        Ok(WeightsFile(path))
    }

    fn write(self, bytes: &[u8]) -> Result<(), Failure> {
        let copy = replace(self.0, bytes).map_err(|error| Failure::in_file(self.0, error))?;
        report_copy(self.0, copy);
        Ok(())
    }
}
