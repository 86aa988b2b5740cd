//! `proofmate pawns bfs`.

use std::io::Write;
use std::path::PathBuf;

use indicatif::ProgressBar;

use super::shared::{Memory, extent, width};
use crate::cli::output::progress_bar;
use crate::cli::{Failure, Threads, warn};
use crate::pawns::diagram::{Category, Width};
use crate::pawns::search::{Observer, Settings, search};

/// The widest board whose whole search fits on an ordinary disk.
const WIDEST_WHOLE_SEARCH: u8 = 4;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder for the files W-B.records, made if need be
    #[arg(long)]
    dir: PathBuf,
    /// The width of the board
    #[arg(long, value_name = "N", default_value = "8", value_parser = width)]
    files: Width,
    /// Stop where the pawns have lost this many moves in all [default: search to the end]
    #[arg(long, value_name = "T")]
    deficit: Option<u8>,
    #[command(flatten)]
    memory: Memory,
    #[command(flatten)]
    threads: Threads,
}

struct Progress {
    bar: ProgressBar,
    width: Width,
}

impl Observer for Progress {
    fn begin(&self, category: Category, work: u64) {
        self.bar.set_message(format!("deficit {}, category {category}", category.deficit(self.width)));
        self.bar.set_position(0);
        self.bar.set_length(work);
    }

    fn advance(&self, work: u64) {
        self.bar.inc(work);
    }
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let settings = Settings {
        width: arguments.files,
        deficit: arguments.deficit,
        memory_bytes: arguments.memory.bytes(),
        threads: arguments.threads.count(),
    };
    if settings.deficit.is_none() && settings.width.files() > WIDEST_WHOLE_SEARCH {
        warn("without --deficit, a board this wide is searched until you stop it or the disk is full");
    }
    let bar = progress_bar("{elapsed} {msg} {wide_bar} {percent}%").with_message("checking the folder");
    let folder = search(&arguments.dir, &settings, &Progress { bar, width: settings.width })?;
    let fingerprints: Vec<_> =
        Category::all(folder.width).filter_map(|category| folder.fingerprint(category)).collect();
    let classes: u64 = fingerprints.iter().map(|fingerprint| fingerprint.records).sum();
    Ok(writeln!(out, "{}: {classes} classes in {} categories", extent(&folder), fingerprints.len())?)
}
