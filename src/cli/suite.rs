//! `proofmate suite`: runs EPD tests and gives the tally.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::value_parser;
use serde::Serialize;

use super::input::{numbered_lines, seconds};
use super::output::progress_bar;
use super::{Failure, Threads};
use crate::io::parallel::in_order;
use crate::io::stream;
use crate::limits::Limits;
use crate::notation::text::{json_line, one_line};
use crate::review::Analyst;
use crate::review::suite::{Test, TestResult};

const DEFAULT_NODES: u64 = 1_000_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// EPD with bm, am or dm, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Nodes for each position [default: 1000000, unless --time is given]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Time for each position
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    #[command(flatten)]
    threads: Threads,
    /// One JSON object for each position, and the tally on standard error
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Row {
    file: String,
    line: usize,
    #[serde(flatten)]
    result: Option<TestResult>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

pub fn run(arguments: &Arguments, out: &mut (impl Write + Send)) -> Result<(), Failure> {
    let nodes = arguments.nodes.or(arguments.time.is_none().then_some(DEFAULT_NODES));
    let limits = Limits { nodes, move_time: arguments.time, ..Limits::default() };
    let progress = progress_bar("{spinner} {msg}");
    let (mut solved, mut total, mut has_faults) = (0, 0, false);
    for path in &arguments.files {
        let mut rows = 0;
        let show = |row: Row| {
            rows += 1;
            total += usize::from(row.result.is_some());
            solved += usize::from(row.result.as_ref().is_some_and(|result| result.solved));
            has_faults |= row.error.is_some();
            progress.set_message(format!("{solved} of {total} so far"));
            progress.suspend(|| {
                if let Some(cause) = &row.error {
                    super::warn_beside_output(format_args!("{}, line {}: {cause}", row.file, row.line));
                }
                let text =
                    if arguments.json { json_line(&row) } else { describe(&row, arguments.files.len() > 1) };
                out.write_all(text.as_bytes())
            })
        };
        let mut cause = "it holds no test".to_owned();
        match stream::open(path).and_then(stream::unpack) {
            Ok(input) => {
                let work = |(line, text)| run_test(path, line, text, &limits);
                in_order(arguments.threads.count(), numbered_lines(input), work, show)?
            }
            Err(error) => cause = error.to_string(),
        }
        if rows == 0 {
            has_faults = true;
            progress.suspend(|| super::warn(Failure::in_file(path, cause)));
        }
    }
    progress.finish_and_clear();
    let tally: &mut dyn Write = if arguments.json { &mut io::stderr() } else { out };
    writeln!(tally, "{solved} of {total}")?;
    if has_faults { Err(Failure::Reported) } else { Ok(()) }
}

fn run_test(path: &Path, line: usize, text: Result<String, String>, limits: &Limits) -> Row {
    let outcome =
        text.and_then(|text| Test::read(&text).map_err(|error| error.to_string())).and_then(|test| {
            let result = Analyst::start(&|| false).and_then(|mut analyst| test.run(&mut analyst, limits));
            result.map_err(|error| error.to_string())
        });
    let error = outcome.as_ref().err().cloned();
    Row { file: path.display().to_string(), line, result: outcome.ok(), error }
}

fn describe(row: &Row, names_file: bool) -> String {
    let place =
        if names_file { format!("{}, line {}", row.file, row.line) } else { format!("line {}", row.line) };
    let text = match &row.result {
        Some(TestResult { id, solved, san, evaluation, expected, .. }) => {
            let name = id.as_ref().unwrap_or(&place);
            match solved {
                true => format!("{name}: solved by {san} ({evaluation})"),
                false => format!("{name}: failed with {san} ({evaluation}); expected {expected}"),
            }
        }
        None => format!("{place}: error: {}", row.error.as_deref().unwrap_or_default()),
    };
    one_line(&text) + "\n"
}
