//! `proofmate audit`: wrongly decided games in PGN files.

mod batch;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::value_parser;
use indicatif::ProgressBar;
use same_file::Handle;

use super::input::{GameFile, LettersArgument};
use super::output::{self, OutputFile, file_name};
use super::shard::Shard;
use super::{Failure, Threads};
use crate::audit::report::Tally;
use crate::io::parallel::in_order;
use crate::io::stream::{is_standard_input, open};
use crate::notation::pgn::RawGame;
use crate::unwinnable::DEFAULT_NODES;
use batch::{Output, Settings, next_batch};

#[derive(clap::Args)]
pub struct Arguments {
    /// PGN, plain or packed with zstd, or - for standard input [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// One JSON object for each wrongly decided game
    #[arg(long)]
    json: bool,
    /// Write the wrongly decided games here, with their right results
    #[arg(long, value_name = "FILE", value_parser = file_name())]
    pgn_out: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    /// Take only game I of each file and every Nth after it; 0/N is the same as N/N
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Give up on a position after this many nodes
    #[arg(long, value_name = "NODES", default_value_t = DEFAULT_NODES, value_parser = value_parser!(u64).range(1..))]
    limit: u64,
    #[command(flatten)]
    letters: LettersArgument,
}

pub fn run(arguments: &Arguments, out: &mut (impl Write + Send)) -> Result<(), Failure> {
    let standard_input = [PathBuf::from("-")];
    let files = if arguments.files.is_empty() { &standard_input[..] } else { &arguments.files };
    let corrected = arguments.pgn_out.as_deref().map(|path| begin_pgn_out(path, files)).transpose()?;
    let progress = progress_bar(files);
    let mut audit =
        Audit { arguments, out, corrected, progress, tally: Tally::default(), has_bad_file: false };
    for path in files {
        audit.read(path, files.len() > 1)?;
    }
    audit.progress.finish_and_clear();
    let _ = writeln!(io::stderr(), "{}", batch::summary(&audit.tally));
    if let Some(file) = audit.corrected {
        // Findings from incomplete input may go into a new file, but must not replace an existing one.
        if audit.has_bad_file && (file.path().is_file() || audit.tally.wrong.is_empty()) {
            return Err(Failure::in_file(file.path(), "not written, since some input could not be read"));
        }
        file.finish()?;
    }
    if audit.has_bad_file || audit.tally.broken > 0 { Err(Failure::Reported) } else { Ok(()) }
}

/// Opens the `--pgn-out` file. It must not be one of the inputs, because it gets only the corrected games. A
/// missing input is reported here, before any long work.
fn begin_pgn_out(path: &Path, inputs: &[PathBuf]) -> Result<OutputFile, Failure> {
    let existing = path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    for input in inputs {
        let handle = if is_standard_input(input) {
            Handle::stdin().ok()
        } else {
            let is_file = fs::metadata(input).map_err(|error| Failure::in_file(input, error))?.is_file();
            is_file.then(|| Handle::from_path(input).ok()).flatten()
        };
        if existing.is_some() && handle == existing {
            return Err(Failure::Usage("--pgn-out must not be one of the files to read"));
        }
    }
    OutputFile::begin(path)
}

/// The bar counts the bytes of the files as they are stored, before any unpacking.
fn progress_bar(files: &[PathBuf]) -> ProgressBar {
    let size = |path| fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|file| file.len());
    let Some(bytes) = files.iter().map(size).sum() else {
        return output::progress_bar("{spinner} {bytes}, {msg}");
    };
    let bar = output::progress_bar("{wide_bar} {bytes} of {total_bytes}, {msg}, {eta} left");
    bar.set_length(bytes);
    bar
}

struct Audit<'a, W> {
    arguments: &'a Arguments,
    out: &'a mut W,
    corrected: Option<OutputFile>,
    progress: ProgressBar,
    tally: Tally,
    has_bad_file: bool,
}

impl<W: Write + Send> Audit<'_, W> {
    /// Only a failure to write is an error; faults of the input are reported and counted.
    fn read(&mut self, path: &Path, names_file: bool) -> io::Result<()> {
        let arguments = self.arguments;
        let mut games = GameFile::new(open(path).map(|file| self.progress.wrap_read(file)), arguments.shard);
        let settings = Settings {
            path,
            names_file,
            is_json: arguments.json,
            corrects: arguments.pgn_out.is_some(),
            nodes: arguments.limit,
            letters: arguments.letters.letters,
        };
        let batches = std::iter::from_fn(|| next_batch(&mut games));
        let work = |games: Vec<RawGame>| batch::audit(&games, &settings);
        in_order(arguments.threads.count(), batches, work, |report| self.publish(report))?;
        if let Some(cause) = games.fault() {
            self.has_bad_file = true;
            self.progress.suspend(|| super::warn(Failure::in_file(path, cause)));
        }
        Ok(())
    }

    fn publish(&mut self, report: Output) -> io::Result<()> {
        self.tally.add(&report.tally);
        self.progress.set_message(format!("{} games", self.tally.games));
        if report.findings.is_empty() && report.warnings.is_empty() {
            return Ok(());
        }
        if let Some(file) = &mut self.corrected {
            file.write(&report.corrected).map_err(io::Error::other)?;
        }
        let shown = self.progress.suspend(|| {
            report.warnings.iter().for_each(super::warn);
            self.out.write_all(report.findings.as_bytes())
        });
        match shown {
            // A reader such as `head` has seen enough, but the file is still to be written whole.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe && self.corrected.is_some() => Ok(()),
            shown => shown,
        }
    }
}
