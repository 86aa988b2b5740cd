//! `proofmate pawns`.

mod bfs;
mod bound;
mod check;
mod print;
mod shared;
mod sort;
mod tally;

use std::io::Write;

use super::Failure;
use crate::pawns::error::FileError;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Search all pawn diagrams breadth-first, on disk; the same command resumes
    #[command(after_help = "Example: proofmate pawns bfs --dir search --deficit 5")]
    Bfs(bfs::Arguments),
    /// Draw each record with its curve
    #[command(after_help = "Example: proofmate pawns print search/40-39.records")]
    Print(print::Arguments),
    /// Count diagrams by category and by captures, and the ways to place the armies
    #[command(after_help = "Example: proofmate pawns tally search")]
    Tally(tally::Arguments),
    /// Fold and sort a file of records, joining the curves of equal diagrams
    #[command(after_help = "Example: proofmate pawns sort mine.records")]
    Sort(sort::SortArguments),
    /// Make one sorted file of several, joining the curves of equal diagrams
    #[command(after_help = "Example: proofmate pawns merge a.records b.records --output both.records")]
    Merge(sort::MergeArguments),
    /// Compute an upper bound on the number of reachable positions, rule by rule
    #[command(after_help = "Example: proofmate pawns bound --json")]
    Bound(bound::Arguments),
    /// Say whether the bound's rules show that a position cannot be reached
    #[command(after_help = "Example: proofmate pawns check 'rnbqkbnr/pppppppp/8/8/8/P7/P1PPPPPP/RNBQKBNR w'")]
    Check(check::Arguments),
}

pub fn run(command: Command, out: &mut impl Write) -> Result<(), Failure> {
    match command {
        Command::Bfs(arguments) => bfs::run(&arguments, out),
        Command::Print(arguments) => print::run(&arguments, out),
        Command::Tally(arguments) => tally::run(&arguments, out),
        Command::Sort(arguments) => sort::sort(&arguments, out),
        Command::Merge(arguments) => sort::merge(&arguments, out),
        Command::Bound(arguments) => bound::run(&arguments, out),
        Command::Check(arguments) => check::run(&arguments, out),
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Failure {
        Failure::Input(error.to_string())
    }
}
