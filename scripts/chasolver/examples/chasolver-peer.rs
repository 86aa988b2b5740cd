//! Answers lines of `FEN white|black` with chasolver: the nanoseconds taken, then the verdict.
//! With `--quick` it asks the fast check.

use std::io;
use std::time::Instant;

use chasolver::Winnability;
use chess::{Board, Color};

fn verdict(board: &Board, winner: Color, is_quick: bool) -> &'static str {
    if is_quick {
        return if chasolver::is_unwinnable_fast(board, winner) { "unwinnable" } else { "undetermined" };
    }
    match chasolver::winnability(board, winner) {
        Some(Winnability::Winnable { .. }) => "winnable",
        Some(Winnability::Unwinnable) => "unwinnable",
        None => "undetermined",
    }
}

fn main() -> io::Result<()> {
    let is_quick = std::env::args().any(|argument| argument == "--quick");
    for line in io::stdin().lines() {
        let line = line?;
        let (fen, side) = line.rsplit_once(' ').unwrap_or_default();
        let winner = if side == "white" { Color::White } else { Color::Black };
        let board = fen.parse::<Board>();
        let started = Instant::now();
        let verdict = board.map_or("refused", |board| verdict(&board, winner, is_quick));
        println!("{} {verdict}", started.elapsed().as_nanos());
    }
    Ok(())
}
