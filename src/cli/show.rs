//! `proofmate show`: a position, or the end of each game in a file.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use shakmaty::Color;

use super::Failure;
use super::input::{Source, Stream, read_fen, unpack};
use super::output::{file_name, save_picture, tags_object};
use crate::board::{Ending, Game};
use crate::notation::diagram::{self, Style, View};
use crate::notation::fen;
use crate::notation::pgn::{Record, Splitter};
use crate::notation::text::{excerpt, wrap};
use crate::notation::{moves, words};

const WIDTH: usize = 79;

#[derive(clap::Args)]
pub struct Arguments {
    /// A FEN, a PGN file, or - for PGN on standard input [default: the start]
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
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let source = if arguments.input.is_empty() {
        Source::Fen(fen::START.into())
    } else {
        Source::of(&arguments.input)
    };
    let record = match source {
        Source::Stream(games, name) => return show_games(games, &name, arguments, out),
        Source::Fen(text) => read_fen(&text, arguments.chess960).map_err(Failure::Input)?,
        Source::Neither(_, cause) => return Err(Failure::Input(cause)),
    };
    Ok(out.write_all(show(record, None, arguments).map_err(Failure::Input)?.as_bytes())?)
}

fn show_games(
    input: Stream,
    name: &Path,
    arguments: &Arguments,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let (mut count, mut has_fault) = (0, false);
    for game in Splitter::new(unpack(input).map_err(|error| Failure::in_file(name, error))?) {
        let game = game.map_err(|error| Failure::in_file(name, error))?;
        count = game.number;
        if count > 1 && !arguments.json {
            writeln!(out)?;
        }
        let shown = game.parse().map_err(|error| error.to_string()).and_then(|record| {
            show(record, Some(count), arguments)
                .map_err(|cause| format!("game {count}, line {}: {cause}", game.line))
        });
        match shown {
            Ok(text) => out.write_all(text.as_bytes())?,
            Err(message) => {
                has_fault = true;
                match arguments.json {
                    true => {
                        writeln!(out, "{}", json!({ "game": count, "line": game.line, "error": message }))?
                    }
                    false => writeln!(out, "error: {message}")?,
                }
                super::warn_beside_output(message);
            }
        }
    }
    match (count, has_fault) {
        (0, _) => Err(Failure::in_file(name, "no PGN game was found")),
        (_, true) => Err(Failure::Reported),
        _ => Ok(()),
    }
}

/// The output for a position, or for the `number`th game of a file.
fn show(mut record: Record, number: Option<usize>, arguments: &Arguments) -> Result<String, String> {
    let mut game = record.game();
    for text in arguments.moves.iter().flat_map(|text| moves::without_numbers(text)) {
        let mv = moves::read(game.position(), text).map_err(|error| {
            format!("move {} '{}' is {error}", moves::number(game.position()), excerpt(text))
        })?;
        record.line.moves.push(mv);
        game.play(mv);
    }
    if let Some(path) = &arguments.svg {
        let arrow = record.line.last_step();
        let title = number.map_or_else(|| fen::write(game.position()), |_| record.title());
        save_picture(path, number.unwrap_or(1), &diagram::svg(game.position(), arrow.as_slice(), &title))?;
    }
    // Where the variant is stated, X-FEN cannot be mistaken.
    let write = if arguments.chess960 || number.is_some() { fen::write } else { fen::write_to_read_back };
    let fen = write(game.position());
    Ok(match arguments.json {
        true => format!("{}\n", object(&record, &game, &fen, number)),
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
        lines.push(format!("Game {number}: {}, {} {plies}, {}", record.title(), game.plies(), record.result));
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

fn object(record: &Record, game: &Game, fen: &str, number: Option<usize>) -> Value {
    let position = game.position();
    let mut legal: Vec<_> =
        position.legal_moves().iter().map(|&mv| moves::coordinates(mv, record.mode)).collect();
    legal.sort();
    let ending = game.ending().map(|ending| match ending {
        Ending::Checkmate { .. } => "checkmate",
        Ending::Stalemate => "stalemate",
        Ending::InsufficientMaterial => "insufficient-material",
        Ending::Repetition => "repetition",
        Ending::FiftyMoves => "fifty-moves",
    });
    let mut object = json!({
        "fen": fen,
        "legal": legal,
        "hash": format!("{:016x}", record.polyglot_key(position)),
        "turn": position.turn().fold_wb("white", "black"),
        "check": position.in_check(),
        "ending": ending,
    });
    if let Some(number) = number {
        object["game"] = number.into();
        object["plies"] = game.plies().into();
        object["result"] = record.result.to_string().into();
        object["tags"] = tags_object(record);
    }
    object
}
