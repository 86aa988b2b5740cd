//! `proofmate train tune`.

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, value_parser};

use super::files::read_network;
use crate::cli::{Failure, Threads};
use crate::eval::Network;
use crate::search::tunables::Tunable;
use crate::train::tuning::settings;
use crate::train::tuning::spsa::Spsa;

/// The values are printed this many times, so that an interrupted run still gives some.
const REPORTS: u64 = 20;

#[derive(Args)]
pub struct Arguments {
    /// The tunables to tune
    #[arg(required = true, value_name = "NAME", value_parser = settings::read_name)]
    tunables: Vec<&'static Tunable>,
    /// A tunable's value at the start; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = settings::read_setting)]
    set: Vec<(&'static Tunable, i32)>,
    /// The network that plays [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// Rounded up to an even number, since each opening is played with both colours
    #[arg(long, default_value_t = 40_000, value_parser = value_parser!(u64).range(1..))]
    games: u64,
    /// Start no new iteration after this many nodes
    #[arg(long, default_value_t = 5000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// Fixes the openings and the steps
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(arguments: Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let Arguments { mut tunables, set, network, games, nodes, seed, threads } = arguments;
    tunables.sort_by_key(|tunable| tunable.index);
    tunables.dedup();
    let loaded = network.as_deref().map(read_network).transpose()?;
    let (fixed, pairs) = (settings::with_settings(&set), games.div_ceil(2));
    let mut spsa = Spsa {
        network: loaded.as_deref().unwrap_or_else(|| Network::embedded()),
        fixed,
        values: tunables.into_iter().map(|tunable| (tunable, fixed.get(tunable).into())).collect(),
        pairs,
        pairs_done: 0,
        nodes,
        threads: threads.count(),
        seed,
    };
    while spsa.pairs_done < pairs {
        let next_report = (spsa.pairs_done + pairs.div_ceil(REPORTS)).min(pairs);
        while spsa.pairs_done < next_report {
            spsa.play_batch()?;
        }
        let values =
            spsa.values.iter().map(|(tunable, value)| format!(" {}={}", tunable.name, value.round() as i32));
        writeln!(out, "{} games:{}", 2 * spsa.pairs_done, values.collect::<String>())?;
        out.flush()?;
    }
    Ok(())
}
