//! `proofmate solve`: chess problems.

use std::ffi::OsString;
use std::io::{self, Cursor, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::value_parser;

use super::input::{Source, Stream, seconds};
use super::output::{file_name, progress_bar, save_picture};
use super::{Failure, Threads};
use crate::engine::options::MAX_HASH;
use crate::limits::Signals;
use crate::notation::moves::san;
use crate::notation::text::one_line;
use crate::problem::write::{Format, Request, json};
use crate::problem::{Collection, Fault, Problem, Resources, Stage, Stipulation};
use crate::table::Arena;

#[derive(clap::Args)]
pub struct Arguments {
    /// A FEN, a file (Popeye, EPD or one FEN a line), or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    input: Vec<OsString>,
    /// #n, =n, s#n, h#n or h=n, in place of the input's own [default: the shortest direct mate]
    #[arg(long, value_name = "S")]
    stip: Option<String>,
    #[arg(long, value_enum, default_value = "grouped")]
    format: Format,
    /// Leave out the play after the keys
    #[arg(long)]
    keys_only: bool,
    /// Show the first moves that fail to just one defence, or to stalemate
    #[arg(long)]
    tries: bool,
    /// Show what would happen if the other side moved first
    #[arg(long)]
    set_play: bool,
    /// Explain a first move, or a line such as "Rxf7 Qf5"
    #[arg(long, value_name = "MOVE")]
    why: Option<String>,
    /// Draw the diagram with the key as an arrow; later problems go to FILE-2 and so on
    #[arg(long, value_name = "FILE", value_parser = file_name())]
    svg: Option<PathBuf>,
    /// Write a page on which to click through the defences; numbered like --svg
    #[arg(long, value_name = "FILE", value_parser = file_name())]
    html: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    /// Megabytes for the table, at most
    #[arg(long, value_name = "MB", default_value_t = 256, value_parser = value_parser!(u32).range(1..=i64::from(MAX_HASH)))]
    hash: u32,
    /// Give up on a problem after this long [default: never, or 60 with no stipulation]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Cut a tree when it has this many moves
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    max_moves: usize,
}

/// Turns Popeye's way of being called into a `solve` command.
pub fn respell(
    words: Vec<std::ffi::OsString>,
    _: impl Fn(&std::ffi::OsStr) -> bool,
) -> Vec<std::ffi::OsString> {
    words
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    if arguments.why.is_some() && matches!(arguments.format, Format::Popeye | Format::Pgn) {
        return Err(Failure::Usage("--why needs --format grouped or json"));
    }
    let stipulation =
        arguments.stip.as_deref().map(str::parse::<Stipulation>).transpose().map_err(Failure::Input)?;
    let (input, is_batch): (Stream, _) = match Source::of(&arguments.input) {
        Source::Stream(stream, _) => (stream, true),
        Source::Fen(text) => (Box::new(Cursor::new(text)), false),
        Source::Neither(_, cause) => return Err(Failure::Input(cause)),
    };
    let arena = Arena::new(arguments.hash as usize)
        .map_err(|error| Failure::Input(format!("cannot allocate {} MB: {error}", arguments.hash)))?;

    let (mut count, mut has_fault) = (0, false);
    for problem in Collection::new(input, stipulation) {
        count += 1;
        if count > 1 && arguments.format == Format::Grouped {
            writeln!(out)?;
        }
        match problem.and_then(|problem| solve(problem, count, arguments, &arena)) {
            Ok((text, unsaved)) => {
                out.write_all(text.as_bytes())?;
                has_fault |= unsaved.inspect(|cause| super::warn(cause)).is_some();
            }
            Err(fault) => {
                has_fault = true;
                report_fault(&fault, is_batch, arguments.format, out)?;
            }
        }
    }
    match (count, has_fault) {
        (0, _) => Err(Failure::Input("the input holds no problem".into())),
        (_, true) => Err(Failure::Reported),
        _ => Ok(()),
    }
}

fn report_fault(fault: &Fault, is_batch: bool, format: Format, out: &mut impl Write) -> io::Result<()> {
    let place = if is_batch { format!("line {}: ", fault.line) } else { String::new() };
    let message = format!("{place}{}", one_line(&fault.cause));
    let is_in_place = is_batch && matches!(format, Format::Grouped | Format::Popeye);
    if format == Format::Json {
        write!(out, "{}", json::fault(fault))?;
    } else if is_in_place {
        writeln!(out, "error: {message}")?;
    }
    if is_in_place {
        super::warn_beside_output(message)
    } else {
        super::warn(message)
    }
    Ok(())
}

/// The output for the `number`th problem, and why a picture of it could not be saved.
fn solve(
    mut problem: Problem,
    number: usize,
    arguments: &Arguments,
    arena: &Arena,
) -> Result<(String, Option<String>), Fault> {
    let options = &mut problem.options;
    options.try_refutations = options.try_refutations.max(arguments.tries.into());
    options.set_play |= arguments.set_play && !options.is_post_key;
    options.max_time = arguments.time.or(options.max_time);
    problem.notes.iter().for_each(|note| super::warn(format_args!("line {}: {}", problem.line, note)));

    let signals = Signals::new(Instant::now());
    let spinner = progress_bar("{spinner} {elapsed} {wide_msg}").with_message("solving");
    let resources = Resources {
        arena,
        threads: arguments.threads.count(),
        signals: &signals,
        max_moves: arguments.max_moves,
    };
    let request = Request {
        format: arguments.format,
        is_keys_only: arguments.keys_only,
        why: arguments.why.as_deref(),
        wants_svg: arguments.svg.is_some(),
        wants_html: arguments.html.is_some(),
    };
    let mut key = String::new();
    let output = request.answer(&problem, resources, &mut |stage| match stage {
        Stage::Key(mv) => key = format!("; {} is a key", san(&problem.position, mv)),
        Stage::Length(moves) => {
            spinner.set_message(format!("line {}: looking for all keys of {moves} moves{key}", problem.line))
        }
    })?;
    let pictures = [(&arguments.svg, output.svg), (&arguments.html, output.html)];
    let [svg_fault, html_fault] =
        pictures.map(|(path, content)| save_picture(path.as_ref()?, number, &content?).err());
    Ok((output.text, svg_fault.or(html_fault)))
}
