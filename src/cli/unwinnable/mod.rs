//! `proofmate unwinnable`: whether a side can still mate.

mod answer;
mod labelled;
mod query;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use clap::value_parser;

use super::input::{Abandonable, Source, Stream, numbered_lines};
use super::{Failure, Threads};
use crate::io::parallel::in_order;
use crate::table::Arena;
use crate::unwinnable::DEFAULT_NODES;
use answer::{Judge, Method};
use query::Query;

/// The table of `--min`. Pages that a search does not reach cost nothing.
const SHORTEST_MEGABYTES: usize = 256;

#[derive(clap::Args)]
pub struct Arguments {
    /// A FEN and then white or black, which by default is the side that moved last; or a file of
    /// such lines [default: standard input]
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
    /// Check lines of WB, W-, -B or -- (who can mate) and a FEN, and print the tally and times
    #[arg(long, value_name = "FILE", conflicts_with = "query")]
    test: Option<PathBuf>,
}

/// The Dead Draw Detector writes long options with one dash.
pub fn respell(mut words: Vec<OsString>) -> Vec<OsString> {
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
        (_, true) => Method::Shortest(Arena::new(SHORTEST_MEGABYTES)?),
        _ => Method::Full,
    };
    let judge = Judge { method, nodes: arguments.limit };
    if let Some(path) = &arguments.test {
        return labelled::check(path, &judge, arguments, out);
    }
    let (text, cause) = match Source::of(&arguments.query) {
        Source::Stream(input, _) => return answer_each(input, &judge, arguments, out),
        Source::Fen(text) => match Query::read(&text) {
            Ok(query) => return Ok(out.write_all(judge.answer(&query).line(&query, arguments).as_bytes())?),
            Err(cause) => (text, cause),
        },
        Source::Neither(text, cause) => (text, cause),
    };
    out.write_all(answer::error_line(None, &text, &cause, arguments).as_bytes())?;
    super::warn_beside_output(&cause);
    Err(Failure::Reported)
}

fn answer_each(
    input: Stream,
    judge: &Judge,
    arguments: &Arguments,
    out: &mut (impl Write + Send),
) -> Result<(), Failure> {
    // Once the output has closed, no thread may go on waiting for input.
    let (input, keeper) = Abandonable::new(input)?;
    let (mut keeper, mut has_fault) = (Some(keeper), false);
    let work = |(number, line): (usize, Result<String, String>)| {
        let text = line.map_err(|cause| answer::error_line(Some(number), "", &cause, arguments))?;
        let query =
            Query::read(&text).map_err(|cause| answer::error_line(Some(number), &text, &cause, arguments))?;
        Ok(judge.answer(&query).line(&query, arguments))
    };
    in_order(arguments.threads.count(), numbered_lines(input), work, |line: Result<String, String>| {
        has_fault |= line.is_err();
        let (Ok(line) | Err(line)) = line;
        out.write_all(line.as_bytes()).and_then(|()| out.flush()).inspect_err(|_| drop(keeper.take()))
    })?;
    if has_fault { Err(Failure::Reported) } else { Ok(()) }
}
