//! `proofmate perft`: counting lines of play, to check a move generator.

use std::cell::RefCell;
use std::io::Write;

use super::Failure;
use super::input::read_fen;
use crate::board::{MAX_PERFT_DEPTH, divide};
use crate::notation::pgn::Record;
use crate::protocol::uci::output::{perft_move, perft_total};

#[derive(clap::Args)]
pub struct Arguments {
    /// Plies in each line
    #[arg(value_parser = clap::value_parser!(u32).range(0..=i64::from(MAX_PERFT_DEPTH)))]
    depth: u32,
    /// The position, with or without quotes [default: the start]
    fen: Vec<String>,
    /// Read KQkq as Chess960 rights, and write castling as king takes rook
    #[arg(long)]
    chess960: bool,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let text = if arguments.fen.is_empty() { "startpos".into() } else { arguments.fen.join(" ") };
    let Record { start: position, mode, .. } = read_fen(&text, arguments.chess960).map_err(Failure::Input)?;

    super::closed_output::exit_when_closed();
    let written = RefCell::new(Ok(()));
    let total = divide(&position, arguments.depth, &|| written.borrow().is_err(), |mv, count| {
        *written.borrow_mut() = writeln!(out, "{}", perft_move(mv, mode, count));
    });
    written.into_inner()?;
    if let Some(total) = total {
        writeln!(out, "\n{}", perft_total(total))?;
    }
    Ok(())
}
