//! `proofmate pawns tally`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::shared::{Board, Memory, extent, warn_of_width};
use crate::cli::Failure;
use crate::notation::text::json_line;
use crate::pawns::input::Input;
use crate::pawns::tally::{Count, Summary, summarise};

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder of a search, files of records, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    board: Board,
    #[command(flatten)]
    memory: Memory,
    /// One object on one line
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let input = Input::open(&arguments.paths, arguments.board.files)?;
    let summary = summarise(&input, arguments.memory.bytes())?;
    warn_of_width(summary.is_width_doubtful);
    Ok(if arguments.json {
        out.write_all(json_line(&summary).as_bytes())
    } else {
        write_tables(&summary, &input, out)
    }?)
}

fn write_tables(summary: &Summary, input: &Input, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "deficit  category      diagrams")?;
    for (category, Count(diagrams)) in &summary.categories {
        writeln!(out, "{:>7}  {:>8}  {diagrams:>12}", category.deficit(input.width()), category.to_string())?;
    }
    writeln!(out, "\n   least captures      diagrams")?;
    for (captures, Count(diagrams)) in summary.captures.iter().enumerate() {
        writeln!(out, "{captures:>17}  {diagrams:>12}")?;
    }
    writeln!(out)?;
    if let Some(search) = &input.search {
        writeln!(out, "{}", extent(search))?;
    }
    writeln!(out, "diagrams: {}", summary.diagrams.0)?;
    writeln!(out, "classes up to symmetry: {}", summary.classes.0)?;
    writeln!(out, "ways to place the armies: {}", summary.placements)
}
