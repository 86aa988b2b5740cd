//! `proofmate solve`: chess problems.

use std::ffi::{OsStr, OsString};
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::value_parser;

use super::input::{Source, seconds};
use super::output::{file_name, progress_bar, save_picture};
use super::{Failure, Threads};
use crate::engine::options::MAX_HASH;
use crate::io::stream::{Stream, unpack};
use crate::limits::Signals;
use crate::notation::moves::san;
use crate::notation::text::one_line;
use crate::problem::write::{Format, Request, json};
use crate::problem::{Collection, Fault, Problem, Resources, Stage, Stipulation};
use crate::table::Arena;

#[derive(clap::Args)]
pub struct Arguments {
    /// A FEN, a file (Popeye, Olive, PGN, EPD or one FEN a line), or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    input: Vec<OsString>,
    /// Such as #2, =2, s#3, r#2, h#2.5, hs#3, ser-h#9 or dia7, in place of the input's own [default: the shortest direct mate]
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
    /// Popeye's limit of memory, which `translate_arguments` passes on. It also asks for a banner.
    #[arg(long, hide = true, value_name = "SIZE", value_parser = megabytes)]
    maxmem: Option<usize>,
}

/// Turns Popeye's way of being called, `[-maxmem SIZE] FILE`, into a `solve` command.
pub fn translate_arguments(words: Vec<OsString>, is_subcommand: impl Fn(&OsStr) -> bool) -> Vec<OsString> {
    let (program, size, file) = match &words[..] {
        [program, flag, size, file @ ..] if flag == "-maxmem" => (program, size.as_os_str(), file),
        [program, file] if file != "help" && !is_subcommand(file) && Path::new(file).is_file() => {
            (program, OsStr::new("256M"), &words[1..])
        }
        _ => return words,
    };
    let flags = ["solve", "--format", "popeye", "--maxmem"].map(OsString::from);
    [std::slice::from_ref(program), &flags[..], &[size.into(), "--".into()], file].concat()
}

/// A size such as `1024M`. Without a unit it is in kilobytes, as for Popeye.
fn megabytes(text: &str) -> Result<usize, &'static str> {
    let (number, unit) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let kilobytes = match (number.parse::<usize>(), unit) {
        (Ok(number), "" | "k" | "K") => number,
        (Ok(number), "m" | "M") => number.saturating_mul(1 << 10),
        (Ok(number), "g" | "G") => number.saturating_mul(1 << 20),
        _ => return Err("expected a size such as 1024M or 2G"),
    };
    Ok((kilobytes >> 10).clamp(1, MAX_HASH as usize))
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    if arguments.why.is_some() && matches!(arguments.format, Format::Popeye | Format::Pgn) {
        return Err(Failure::Usage("--why needs --format grouped or json"));
    }
    let stipulation =
        arguments.stip.as_deref().map(str::parse::<Stipulation>).transpose().map_err(Failure::Input)?;
    let (input, is_batch): (Stream, _) = match Source::of(&arguments.input) {
        Source::Stream(stream, path) => {
            (unpack(stream).map_err(|error| Failure::in_file(&path, error))?, true)
        }
        Source::Fen(text) => (Box::new(Cursor::new(text)), false),
        Source::Neither(_, cause) => return Err(Failure::Input(cause)),
    };
    let wanted = arguments.maxmem.unwrap_or(arguments.hash as usize);
    // Olive asks for a gigabyte on every machine, so with `-maxmem` less will do.
    let mut smaller =
        (1..usize::BITS).map(|halvings| wanted >> halvings).filter(|_| arguments.maxmem.is_some());
    let arena = Arena::new(wanted)
        .or_else(|error| smaller.find_map(|megabytes| Arena::new(megabytes).ok()).ok_or(error))
        .map_err(|error| Failure::Input(format!("cannot allocate {wanted} MB: {error}")))?;
    if arguments.maxmem.is_some() {
        writeln!(out, "{} ({} MB)", crate::engine::NAME, arena.megabytes())?;
    }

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
