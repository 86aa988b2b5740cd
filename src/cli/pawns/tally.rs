//! `proofmate pawns tally`.

use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::Memory;
use super::input::{Board, Input};
use crate::cli::Failure;
use crate::pawns::FileError;
use crate::pawns::diagram::{Category, Width};
use crate::pawns::folder::Folder;
use crate::pawns::search::sorting_bytes;
use crate::pawns::sorter::Scratch;
use crate::pawns::tally::Tally;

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
    let input = Input::open(&arguments.paths, &arguments.board)?;
    let mut tally = Tally::new(input.width());
    let add = |record| {
        tally.add(record);
        Ok::<(), FileError>(())
    };
    if input.search.is_some() {
        input.read(add)?;
    } else {
        // Other files may hold a class twice, or as different images.
        input.read_classes(
            sorting_bytes(arguments.memory.bytes()),
            &Scratch::within(&std::env::temp_dir())?,
            add,
        )?;
    }
    if arguments.json {
        writeln!(out, "{}", object(&tally, &input))?
    } else {
        write_tables(&tally, &input, out)?
    }
    Ok(())
}

/// How far a search has come.
pub fn extent(search: &Folder) -> String {
    let progress = match search.depth() {
        Some(depth) if depth == 2 * search.width.moves() => "complete".into(),
        Some(depth) => format!("finished to deficit {depth}"),
        None => "nothing finished".into(),
    };
    format!("board of width {}, {progress}", search.width.files())
}

/// In the order of the search.
fn categories(tally: &Tally, width: Width) -> Vec<(Category, u64)> {
    let mut rows: Vec<_> =
        tally.by_category.iter().rev().map(|(&category, &count)| (category, count)).collect();
    rows.sort_by_key(|(category, _)| category.deficit(width));
    rows
}

/// Readers of JSON lose digits beyond 2^53.
fn count(number: u64) -> Value {
    if number > 1 << 53 { number.to_string().into() } else { number.into() }
}

fn object(tally: &Tally, input: &Input) -> Value {
    let by_name = |(category, diagrams): (Category, u64)| (category.to_string(), count(diagrams));
    json!({
        "diagrams": count(tally.diagrams()),
        "classes": count(tally.classes),
        "categories": categories(tally, input.width()).into_iter().map(by_name).collect::<Map<_, _>>(),
        "captures": tally.by_captures().into_iter().map(count).collect::<Vec<_>>(),
        "placements": tally.placements().to_string(),
        "files": input.width().files(),
        "deficit": input.search.as_ref().and_then(Folder::depth),
    })
}

fn write_tables(tally: &Tally, input: &Input, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "deficit  category      diagrams")?;
    for (category, diagrams) in categories(tally, input.width()) {
        writeln!(out, "{:>7}  {:>8}  {diagrams:>12}", category.deficit(input.width()), category.to_string())?;
    }
    writeln!(out, "\n   least captures      diagrams")?;
    for (captures, diagrams) in tally.by_captures().into_iter().enumerate() {
        writeln!(out, "{captures:>17}  {diagrams:>12}")?;
    }
    writeln!(out)?;
    if let Some(search) = &input.search {
        writeln!(out, "{}", extent(search))?;
    }
    writeln!(out, "diagrams: {}", tally.diagrams())?;
    writeln!(out, "classes up to symmetry: {}", tally.classes)?;
    writeln!(out, "ways to place the armies: {}", tally.placements())
}
