//! Commands beyond the protocol, for people at the prompt and for tools that were made for Stockfish.

use std::path::PathBuf;

use shakmaty::{File, Rank, Square};

use super::output::info_string;
use crate::board::Position;
use crate::engine::bench;
use crate::engine::openings::OpeningsRequest;
use crate::notation::fen;
use crate::protocol::words::{split_at_keyword, split_first};
use crate::score::Score;
use crate::search::MAX_DEPTH;

pub const HELP: [&str; 4] = [
    "Proofmate is a chess engine. Load it in a GUI such as xboard or cutechess, or type UCI or XBoard commands.",
    "Try 'position startpos moves e2e4', then 'go movetime 1000'; 'quit' ends it.",
    "'d' draws the position, 'eval' rates it, 'flip' swaps its colours, and 'bench' measures the speed.",
    "For the subcommands, such as solve and perft, run 'proofmate --help'.",
];

#[derive(Debug, PartialEq)]
pub enum Prompt<'a> {
    Help,
    Display,
    Eval,
    Flip,
    /// These two have the text that follows the keyword.
    Bench(&'a str),
    GenFens(&'a str),
}

impl Prompt<'_> {
    /// Only the first word counts, since a word as short as `d` turns up in other text.
    pub fn read(text: &str) -> Option<Prompt<'_>> {
        let (word, rest) = split_first(text);
        Some(match word.to_ascii_lowercase().as_str() {
            "help" | "--help" | "?" => Prompt::Help,
            "d" => Prompt::Display,
            "eval" => Prompt::Eval,
            "flip" => Prompt::Flip,
            "bench" => Prompt::Bench(rest),
            "genfens" => Prompt::GenFens(rest),
            _ => return None,
        })
    }
}

/// From `DEPTH`, or from Stockfish's `HASH THREADS DEPTH`. The bench has a table and a thread of its own.
pub fn bench_depth(text: &str) -> Result<u32, String> {
    let depth = match text.split_whitespace().collect::<Vec<_>>()[..] {
        [] | [_, _] => Some(bench::DEFAULT_DEPTH),
        [depth] | [_, _, depth] | [_, _, depth, "default"] | [_, _, depth, "default", "depth"] => {
            depth.parse().ok()
        }
        _ => None,
    };
    depth
        .filter(|depth| (1..=MAX_DEPTH).contains(depth))
        .ok_or(format!("bench takes a depth from 1 to {MAX_DEPTH}"))
}

/// From `N seed S book FILE`. OpenBench may add words of a test's own, which are ignored.
pub fn genfens_order(text: &str) -> Result<OpeningsRequest, &'static str> {
    let after = |keyword| split_at_keyword(text, keyword).map(|(_, rest)| split_first(rest).0);
    match (split_first(text).0.parse(), after("seed").unwrap_or("0").parse()) {
        (Ok(count), Ok(seed)) => {
            let book = after("book").filter(|name| !name.eq_ignore_ascii_case("none")).map(PathBuf::from);
            Ok(OpeningsRequest { count, seed, book })
        }
        _ => Err("genfens needs 'N seed S book FILE', with whole numbers, and None for no book"),
    }
}

pub fn opening(position: &Position) -> String {
    info_string(format_args!("genfens {}", fen::write_to_read_back(position)))
}

/// Laid out as Stockfish does it, because wrappers pick out its lines.
pub fn display(position: &Position) -> Vec<String> {
    let rule = format!(" {}+", "+---".repeat(8));
    let mut lines = vec![String::new(), rule.clone()];
    for rank in Rank::ALL.into_iter().rev() {
        let letter =
            |file| position.piece_at(Square::from_coords(file, rank)).map_or(' ', |piece| piece.char());
        let cells = File::ALL.map(|file| format!("| {} ", letter(file))).concat();
        lines.extend([format!(" {cells}| {rank}"), rule.clone()]);
    }
    let checkers: Vec<String> = position.checkers().into_iter().map(|square| square.to_string()).collect();
    lines.extend([
        File::ALL.map(|file| format!("   {file}")).concat(),
        String::new(),
        format!("Fen: {}", fen::write_to_read_back(position)),
        format!("Key: {:016X}", position.key()),
        format!("Checkers: {}", checkers.join(" ")),
    ]);
    lines
}

/// In Stockfish's words too. `score` is the mover's.
pub fn evaluation(position: &Position, score: Score) -> String {
    if position.in_check() {
        return "Final evaluation: none (in check)".into();
    }
    let centipawns = position.turn().fold_wb(score, -score).centipawns();
    format!("Final evaluation       {:+.2} (white side)", f64::from(centipawns) / 100.0)
}

/// The FEN of the position with the colours swapped.
pub fn flipped(position: &Position) -> String {
    let mut setup = position.to_setup();
    setup.mirror();
    shakmaty::fen::Fen::try_from_setup(setup).unwrap_or_else(|lossy| lossy.ignore()).to_string()
}
