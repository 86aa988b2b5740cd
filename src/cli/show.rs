//! `proofmate show`: a position, or the end of each game in a file.

use std::io::{Read, Write};
use std::path::PathBuf;

use serde_json::{Map, Value, json};
use shakmaty::Color;

use super::Failure;
use super::solve::{open, save};
use crate::board::{Ending, Game};
use crate::notation::diagram::{self, Style, View};
use crate::notation::fen::{self, Rules};
use crate::notation::pgn::{Record, Splitter};
use crate::notation::text::{excerpt, one_line, wrap};
use crate::notation::{moves, words};

const WIDTH: usize = 79;

#[derive(clap::Args)]
pub struct Arguments {
    /// A FEN, a PGN file, or - for PGN on standard input [default: the start]
    #[arg(value_name = "INPUT")]
    input: Vec<String>,
    /// Play these moves first
    #[arg(long, value_name = "M", num_args = 1..)]
    moves: Vec<String>,
    /// Draw with letters in place of figurines
    #[arg(long)]
    ascii: bool,
    /// Also draw the board in this file; later games go to FILE-2 and so on
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// One object a line
    #[arg(long)]
    json: bool,
    /// Read a FEN's KQkq as Chess960 rights, and write castling as king takes rook
    #[arg(long)]
    chess960: bool,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let input = arguments.input.join(" ");
    let input = if arguments.input.is_empty() || input == "startpos" { fen::START } else { &input };
    if let (games, true) = open(input)? {
        return show_games(games, input, arguments, out);
    }
    let record = read_fen(input, arguments.chess960).map_err(Failure::Input)?;
    Ok(out.write_all(show(record, None, arguments).map_err(Failure::Input)?.as_bytes())?)
}

/// Warns of a dropped castling right.
pub(super) fn read_fen(text: &str, is_chess960: bool) -> Result<Record, String> {
    let rules = if is_chess960 { Rules::Chess960 } else { Rules::Guess };
    let (record, dropped_castling) =
        Record::from_fen(text, rules).map_err(|error| one_line(&format!("bad FEN: {error}")))?;
    if dropped_castling {
        super::warn("ignoring a castling right that the board rules out");
    }
    Ok(record)
}

fn show_games(
    input: impl Read,
    name: &str,
    arguments: &Arguments,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let (mut count, mut has_fault) = (0, false);
    for game in Splitter::new(input) {
        let game = game.map_err(|error| Failure::in_file(name.as_ref(), error))?;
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
        (0, _) => Err(Failure::in_file(name.as_ref(), "no PGN game was found")),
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
        save(path, number.unwrap_or(1), &diagram::svg(game.position(), arrow.as_slice(), &title))?;
    }
    Ok(match arguments.json {
        true => format!("{}\n", object(&record, &game, number)),
        false => text(&record, &game, number, arguments.ascii),
    })
}

fn text(record: &Record, game: &Game, number: Option<usize>, is_ascii: bool) -> String {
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
    lines.push(format!("FEN: {}", fen::write(position)));
    let key = record.polyglot_key(position);
    lines.push(format!("Polyglot key: {key:016x} ({key})"));
    let mut legal: Vec<String> = position.legal_moves().iter().map(|&mv| moves::san(position, mv)).collect();
    legal.sort();
    let head = words::count(legal.len(), "legal move") + if legal.is_empty() { "" } else { ":" };
    lines.extend(wrap([head].iter().chain(&legal).map(String::as_str), WIDTH));
    lines.join("\n") + "\n"
}

fn object(record: &Record, game: &Game, number: Option<usize>) -> Value {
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
        "fen": fen::write(position),
        "legal": legal,
        "hash": format!("{:016x}", record.polyglot_key(position)),
        "turn": position.turn().fold_wb("white", "black"),
        "check": position.in_check(),
        "ending": ending,
    });
    if let Some(number) = number {
        let mut tags = Map::new();
        for (name, value) in &record.tags {
            tags.entry(name).or_insert_with(|| value.as_str().into());
        }
        object["game"] = number.into();
        object["plies"] = game.plies().into();
        object["result"] = record.result.to_string().into();
        object["tags"] = tags.into();
    }
    object
}
