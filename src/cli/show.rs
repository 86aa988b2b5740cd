//! `proofmate show`: a position, each position of a list, or the end of each game in a file.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use shakmaty::Color;

use super::Failure;
use super::input::{LettersArgument, Source, numbered_lines, read_fen};
use super::output::{file_name, save_picture};
use crate::board::Game;
use crate::io::stream::{Stream, peek, unpack};
use crate::notation::diagram::{self, Style, View};
use crate::notation::file_kind::lists_positions;
use crate::notation::pgn::{Record, Splitter};
use crate::notation::summary::Summary;
use crate::notation::text::{excerpt, json_line, one_line, wrap};
use crate::notation::{fen, moves, words};

const WIDTH: usize = 79;

#[derive(clap::Args)]
pub struct Arguments {
    /// A FEN, a file of PGN, FENs or EPD, or - for standard input [default: the start]
    #[arg(value_name = "INPUT")]
    input: Vec<OsString>,
    /// Play these moves first
    #[arg(long, value_name = "M", num_args = 1..)]
    moves: Vec<String>,
    /// Draw with letters in place of figurines
    #[arg(long)]
    ascii: bool,
    /// Also draw the board in this file; later games go to FILE-2 and so on
    #[arg(long, value_name = "FILE", value_parser = file_name())]
    svg: Option<PathBuf>,
    /// One object a line
    #[arg(long)]
    json: bool,
    /// Read a FEN's KQkq as Chess960 rights, and write castling as king takes rook
    #[arg(long)]
    chess960: bool,
    #[command(flatten)]
    letters: LettersArgument,
}

/// What is printed in place of a game or position that cannot be read.
#[derive(Serialize)]
struct Fault {
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<usize>,
    line: usize,
    error: String,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let source = if arguments.input.is_empty() {
        Source::Fen(fen::START.into())
    } else {
        Source::of(&arguments.input)
    };
    let record = match source {
        Source::Stream(input, name) => return show_file(input, &name, arguments, out),
        Source::Fen(text) => read_fen(&text, arguments.chess960).map_err(Failure::Input)?,
        Source::Neither(_, cause) => return Err(Failure::Input(cause)),
    };
    Ok(out.write_all(show(record, None, 1, arguments).map_err(Failure::Input)?.as_bytes())?)
}

fn show_file(input: Stream, name: &Path, arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let (is_list, input) =
        peek(unpack(input).map_err(|error| Failure::in_file(name, error))?, lists_positions);
    let (mut count, mut has_fault) = (0, false);
    let mut emit = |shown: Result<String, Fault>| {
        let gap = if count > 0 && !arguments.json { "\n" } else { "" };
        (count, has_fault) = (count + 1, has_fault || shown.is_err());
        print(gap, shown, arguments, out)
    };
    if is_list {
        for (number, (line, text)) in (1..).zip(numbered_lines(input)) {
            let record = text.and_then(|text| read_fen(&text, arguments.chess960));
            let shown = record.and_then(|record| show(record, None, number, arguments));
            emit(shown.map_err(|cause| Fault { game: None, line, error: format!("line {line}: {cause}") }))?;
        }
    } else {
        for game in Splitter::new(input) {
            let game = game.map_err(|error| Failure::in_file(name, error))?;
            let (number, line) = (game.number, game.line);
            let record = game.parse_with(arguments.letters.letters).map_err(|error| error.to_string());
            let shown = record.and_then(|record| {
                record.warnings.iter().for_each(|warning| super::warn(format_args!("warning: {warning}")));
                show(record, Some(number), number, arguments)
                    .map_err(|cause| format!("game {number}, line {line}: {cause}"))
            });
            emit(shown.map_err(|error| Fault { game: Some(number), line, error }))?;
        }
    }
    match (count, has_fault) {
        (0, _) => Err(Failure::in_file(name, "no PGN game was found, and no FEN")),
        (_, true) => Err(Failure::Reported),
        _ => Ok(()),
    }
}

fn print(
    gap: &str,
    shown: Result<String, Fault>,
    arguments: &Arguments,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let written = match &shown {
        Ok(text) => write!(out, "{gap}{text}"),
        Err(fault) if arguments.json => write!(out, "{}", json_line(fault)),
        Err(fault) => writeln!(out, "{gap}error: {}", one_line(&fault.error)),
    };
    if let Err(fault) = shown {
        super::warn_beside_output(fault.error);
    }
    written.map_err(|error| match error.kind() {
        // A closed output is no failure in itself, but here it leaves later pictures unwritten.
        io::ErrorKind::BrokenPipe if arguments.svg.is_some() => {
            Failure::Input("the output was closed, so any later pictures were not written".into())
        }
        _ => error.into(),
    })
}

/// The output for a position, or for the `number`th game of a file. Its picture is the `picture`th.
fn show(
    mut record: Record,
    number: Option<usize>,
    picture: usize,
    arguments: &Arguments,
) -> Result<String, String> {
    let mut game = record.game();
    for text in arguments.moves.iter().flat_map(|text| moves::without_numbers(text)) {
        let mv =
            moves::read(game.position(), &arguments.letters.letters.to_english(text)).map_err(|error| {
                format!("move {} '{}' is {error}", moves::number(game.position()), excerpt(text))
            })?;
        record.line.moves.push(mv);
        game.play(mv);
    }
    if let Some(path) = &arguments.svg {
        let arrow = record.line.last_step();
        let title = number.map_or_else(|| fen::write(game.position()), |_| record.title());
        save_picture(path, picture, &diagram::svg(game.position(), arrow.as_slice(), &title))?;
    }
    // Rooks' files are needed only where nothing else says that the position is one of Chess960.
    let write = if arguments.chess960 || number.is_some() { fen::write } else { fen::write_to_read_back };
    let fen = write(game.position());
    Ok(match arguments.json {
        true => json_line(&Summary::new(&record, &game, fen, number)),
        false => text(&record, &game, &fen, number, arguments.ascii),
    })
}

fn text(record: &Record, game: &Game, fen: &str, number: Option<usize>, is_ascii: bool) -> String {
    let position = game.position();
    let style = match console::colors_enabled() {
        _ if is_ascii => Style::Ascii,
        true => Style::Colored,
        false => Style::Unicode,
    };
    let view =
        View { style, side: Color::White, last_move: record.line.moves.last().copied(), marks_check: true };
    let mut lines = Vec::new();
    if let Some(number) = number {
        let plies = if game.plies() == 1 { "ply" } else { "plies" };
        let result = record.award.map_or(record.result.to_string(), |award| award.to_string());
        lines.push(format!("Game {number}: {}, {} {plies}, {result}", record.title(), game.plies()));
    }
    lines.extend(diagram::draw(position, view).lines().map(str::to_owned));
    lines.push(words::turn(position));
    lines.extend(game.ending().map(|ending| words::ending(ending) + "."));
    lines.push(format!("FEN: {fen}"));
    let key = record.polyglot_key(position);
    lines.push(format!("Polyglot key: {key:016x} ({key})"));
    let mut legal: Vec<String> = position.legal_moves().iter().map(|&mv| moves::san(position, mv)).collect();
    legal.sort();
    let head = words::count(legal.len(), "legal move") + if legal.is_empty() { "" } else { ":" };
    lines.extend(wrap([head].iter().chain(&legal).map(String::as_str), WIDTH));
    lines.join("\n") + "\n"
}
