//! `proofmate train fit`: training a network on games.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::value_parser;

use super::files::{WeightsFile, read_bytes, read_games, read_network};
use crate::cli::output::{progress_bar, report_copy};
use crate::cli::{Failure, Threads};
use crate::eval::Network;
use crate::io::replace::update;
use crate::train::data::samples::{Dataset, Labelling};
use crate::train::network::checkpoint::{self, Checkpoint};
use crate::train::network::fit::{Errors, Fit, Schedule};
use crate::train::network::model::Model;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files that `selfplay` wrote
    #[arg(required = true, value_name = "GAMES")]
    files: Vec<PathBuf>,
    /// The network file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Carry on from this network, or from a checkpoint's unrounded weights [default: random weights]
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    /// The share of the starting weights in the network that is written; it averages away some of the fit's noise
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = fraction, requires = "start")]
    start_share: f32,
    /// Save the fit here after each epoch; the same command then carries on after an interruption
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Passes over the data
    #[arg(long, default_value_t = 12, value_parser = value_parser!(u32).range(1..))]
    epochs: u32,
    /// The first learning rate
    #[arg(long, default_value_t = 0.002, value_parser = fraction)]
    rate: f32,
    /// The same for the weights of the men on their squares [default: --rate]
    #[arg(long, value_name = "RATE", value_parser = fraction)]
    square_rate: Option<f32>,
    /// The same for the weights of pairs of men [default: --rate]
    #[arg(long, value_name = "RATE", value_parser = fraction)]
    pair_rate: Option<f32>,
    /// The same for the scale weights; 0 with no smoothing keeps them as they are [default: --rate]
    #[arg(long, value_name = "RATE", value_parser = fraction)]
    scale_rate: Option<f32>,
    /// AdamW's pull of the weights towards zero
    #[arg(long, default_value_t = 0.05, value_parser = fraction)]
    weight_decay: f32,
    /// The pull between the weights of neighbouring squares; more helps when games are few
    #[arg(long, default_value_t = 0.5, value_parser = strength)]
    smoothing: f32,
    /// How much of a label is the game's result, the rest being the search's score
    #[arg(long, default_value_t = 0.3, value_parser = fraction)]
    result_weight: f32,
    /// The scores ahead in the game count too, less by this factor for each ply
    #[arg(long, default_value_t = 0.0, value_parser = fraction)]
    lookahead: f32,
    /// In games of whole lines, how many positions after each search take its score
    #[arg(long, value_name = "PLIES", default_value_t = 0)]
    line_plies: usize,
    /// Fixes the first weights and the shuffling
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
}

fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|value| (0.0..=1.0).contains(value)).ok_or("expected a number from 0 to 1")
}

fn strength(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|value| (0.0..=100.0).contains(value)).ok_or("expected a number from 0 to 100")
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let Arguments { epochs, rate, weight_decay, smoothing, seed, .. } = *arguments;
    let square_rate = arguments.square_rate.unwrap_or(rate);
    let start = arguments.start.as_deref().map(read_start).transpose()?;
    let destination = WeightsFile::reserve(&arguments.out, read_network)?;
    let checkpoint_path = arguments.checkpoint.as_deref();
    if let Some(path) = checkpoint_path {
        if path == arguments.out {
            return Err(Failure::in_file(path, "cannot hold both the network and the checkpoint"));
        }
        WeightsFile::reserve(path, read_checkpoint)?;
    }
    let dataset = read_dataset(arguments, out)?;
    let positions = dataset.training.len() as u64;
    let schedule = Schedule {
        epochs,
        rate,
        square_rate,
        pair_rate: arguments.pair_rate.unwrap_or(rate),
        scale_rate: arguments.scale_rate.unwrap_or(rate),
        weight_decay,
        smoothing,
        threads: arguments.threads.count(),
        seed,
    };
    let mut fit = Fit::new(dataset, schedule, start);
    let first_model = (arguments.start_share > 0.0).then(|| fit.state.model.clone());
    if let Some(path) = checkpoint_path.filter(|path| path.metadata().is_ok_and(|file| file.len() > 0))
        && !fit.resume(read_checkpoint(path)?)
    {
        return Err(Failure::in_file(path, "is the checkpoint of a fit with other games or settings"));
    }

    let bar = progress_bar("{wide_bar} {percent}%, {eta} left");
    bar.set_length(positions * u64::from(epochs.saturating_sub(fit.state.epochs_done)));
    while fit.state.epochs_done < epochs {
        let earlier = fit.state.to_bytes();
        let Errors { training, held_out } = fit.epoch(|batch| bar.inc(batch as u64));
        if let Some(path) = checkpoint_path {
            let copy = update(path, &fit.state.to_bytes(), &earlier);
            report_copy(path, copy.map_err(|error| Failure::in_file(path, error))?);
        }
        let held_out = held_out.map(|error| format!(", held out {error:.6}")).unwrap_or_default();
        // The network is worth finishing even if nobody reads this.
        let _ =
            bar.suspend(|| writeln!(out, "epoch {}: error {training:.6}{held_out}", fit.state.epochs_done));
    }
    if let Some(first_model) = first_model {
        fit.state.model.move_towards(&first_model, arguments.start_share);
    }
    destination.write(&fit.state.model.quantise().to_bytes())
}

fn read_dataset(arguments: &Arguments, out: &mut impl Write) -> Result<Dataset, Failure> {
    let Arguments { result_weight, lookahead, line_plies, .. } = *arguments;
    let labelling = Labelling { result_weight, lookahead, line_plies };
    let mut dataset = Dataset::default();
    read_games(&arguments.files, |file| dataset.add(file, labelling))?;
    if dataset.training.is_empty() {
        return Err(Failure::Input("the files hold no position to train on".into()));
    }
    let (games, repeats) = (dataset.games.count(), dataset.games.repeats);
    let (training, held_out) = (dataset.training.len(), dataset.held_out.len());
    writeln!(out, "{games} games ({repeats} repeats dropped), {training} positions, {held_out} held out")?;
    Ok(dataset)
}

fn read_checkpoint(path: &Path) -> Result<Checkpoint, Failure> {
    Checkpoint::from_bytes(&read_bytes(path)?).map_err(|error| Failure::in_file(path, error))
}

fn read_start(path: &Path) -> Result<Box<Model>, Failure> {
    let bytes = read_bytes(path)?;
    if bytes.starts_with(checkpoint::MAGIC) {
        Ok(Checkpoint::from_bytes(&bytes).map_err(|error| Failure::in_file(path, error))?.model)
    } else {
        let network = Network::from_bytes(&bytes).map_err(|error| Failure::in_file(path, error))?;
        Ok(Model::from_network(&network))
    }
}
