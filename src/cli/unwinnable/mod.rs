//! `proofmate unwinnable`: whether a side can still mate.

mod style;

use std::ffi::OsString;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::value_parser;

use super::input::{Source, numbered_lines};
use super::{Failure, Threads};
use crate::io::parallel::in_order;
use crate::io::stream::{Abandonable, Stream};
use crate::unwinnable::labelled::{self, Tally};
use crate::unwinnable::query::Query;
use crate::unwinnable::{DEFAULT_NODES, Method};
use style::{Format, Style};

#[derive(clap::Args)]
pub struct Arguments {
    /// A FEN, then white or black (by default the side that moved last), then any label; or a file
    /// of such lines [default: standard input]
    #[arg(value_name = "FEN")]
    query: Vec<OsString>,
    /// Add the helpmate, its length, the nodes and the time
    #[arg(long)]
    show_info: bool,
    /// Find a shortest helpmate
    #[arg(long, conflicts_with = "quick")]
    min: bool,
    /// Try only the cheapest proofs, and leave the rest undetermined
    #[arg(long)]
    quick: bool,
    /// Give up on a query after this many nodes
    #[arg(long, value_name = "NODES", default_value_t = DEFAULT_NODES, value_parser = value_parser!(u64).range(1..))]
    limit: u64,
    #[command(flatten)]
    threads: Threads,
    /// One JSON object a line
    #[arg(long)]
    json: bool,
    /// How to write the answers; with d3, --quick shows only the unwinnable ones
    #[arg(long, default_value = "text", conflicts_with = "json")]
    format: Format,
    /// Leave out the winnable answers
    #[arg(short = 'u', long)]
    hide_winnable: bool,
    /// Check lines of WB, W-, -B or -- (who can mate) and a FEN, and print the tally and times
    #[arg(long, value_name = "FILE", conflicts_with = "query")]
    test: Option<PathBuf>,
}

/// Adds the second dash to the long options that the Dead Draw Detector (D3) spells with one.
pub fn translate_arguments(mut words: Vec<OsString>) -> Vec<OsString> {
    if words.get(1).is_some_and(|command| command == "unwinnable") {
        for word in &mut words {
            if ["-min", "-quick", "-limit", "-show-info"].iter().any(|flag| word == flag) {
                *word = format!("-{}", word.display()).into();
            }
        }
    }
    words
}

pub fn run(arguments: &Arguments, out: &mut (impl Write + Send)) -> Result<(), Failure> {
    let method = match (arguments.quick, arguments.min) {
        (true, _) => Method::Quick,
        (_, true) => Method::shortest()?,
        _ => Method::Full,
    };
    let format = if arguments.json { Format::Json } else { arguments.format };
    let style = Style {
        format,
        hides_winnable: arguments.hide_winnable || (arguments.quick && format == Format::D3),
        hides_undetermined: arguments.quick && format == Format::D3,
        shows_info: arguments.show_info,
    };
    let settings = Settings { method, nodes: arguments.limit, threads: arguments.threads.count(), style };
    if let Some(path) = &arguments.test {
        return settings.check_labels(path, out);
    }
    let (text, cause) = match Source::of(&arguments.query) {
        Source::Stream(input, _) => return settings.answer_each(input, out),
        Source::Fen(text) => match settings.answer(&text) {
            Ok(answer) => return Ok(out.write_all(answer.as_bytes())?),
            Err(cause) => (text, cause),
        },
        Source::Neither(text, cause) => (text, cause),
    };
    out.write_all(style.error(None, &text, &cause).as_bytes())?;
    super::warn_beside_output(&cause);
    Err(Failure::Reported)
}

struct Settings {
    method: Method,
    nodes: u64,
    threads: usize,
    style: Style,
}

impl Settings {
    fn answer(&self, text: &str) -> Result<String, String> {
        let query = Query::read(text)?;
        Ok(self.style.answer(text, &query, &query.question().answer_by(&self.method, self.nodes)))
    }

    fn answer_each(&self, input: Stream, out: &mut (impl Write + Send)) -> Result<(), Failure> {
        // Dropping `open_input` ends the input, so that no thread waits for it once the output has closed.
        let (input, open_input) = Abandonable::new(input)?;
        let (mut open_input, mut has_fault) = (Some(open_input), false);
        let work = |(number, line): (usize, Result<String, String>)| {
            let text = line.map_err(|cause| self.style.error(Some(number), "", &cause))?;
            self.answer(&text).map_err(|cause| self.style.error(Some(number), &text, &cause))
        };
        in_order(self.threads, numbered_lines(input), work, |line: Result<String, String>| {
            has_fault |= line.is_err();
            let (Ok(line) | Err(line)) = line;
            out.write_all(line.as_bytes()).and_then(|()| out.flush()).inspect_err(|_| drop(open_input.take()))
        })?;
        if has_fault { Err(Failure::Reported) } else { Ok(()) }
    }

    fn check_labels(&self, path: &Path, out: &mut (impl Write + Send)) -> Result<(), Failure> {
        let file = File::open(path).map_err(|error| Failure::in_file(path, error))?;
        let (mut tally, mut bad_lines) = (Tally::default(), 0);
        let work = |(number, line): (usize, Result<String, String>)| {
            (number, line.and_then(|text| labelled::check(&text, &self.method, self.nodes)))
        };
        in_order(self.threads, numbered_lines(file), work, |(number, trials)| match trials {
            Err(cause) => {
                bad_lines += 1;
                out.write_all(self.style.error(Some(number), "", &cause).as_bytes())
            }
            Ok(trials) => trials.iter().try_for_each(|trial| {
                tally.add(trial);
                let Some(fault) = trial.fault(&self.method) else { return Ok(()) };
                out.write_all(self.style.fault(fault, number, trial).as_bytes())
            }),
        })?;
        if tally.queries + bad_lines == 0 {
            return Err(Failure::in_file(path, "it holds no position"));
        }
        out.write_all(self.style.tally(&tally).as_bytes())?;
        if tally.wrong + bad_lines > 0 { Err(Failure::Reported) } else { Ok(()) }
    }
}
