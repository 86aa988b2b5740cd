//! `proofmate pawns print`.

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use super::shared::Board;
use crate::cli::Failure;
use crate::notation::text::json_line;
use crate::pawns::diagram::Width;
use crate::pawns::input::Input;
use crate::pawns::record::Description;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files of records, folders of them, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    board: Board,
    /// One object a line
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let input = Input::open(&arguments.paths, arguments.board.files)?;
    let (mut out, mut number, width) = (BufWriter::new(out), 0, input.width());
    input.read(|record| {
        number += 1;
        let record = Description::new(record, width);
        let text = if arguments.json { json_line(&record) } else { drawing(&record, number, width) };
        out.write_all(text.as_bytes()).map_err(Failure::from)
    })?;
    Ok(out.flush()?)
}

fn drawing(record: &Description, number: u64, width: Width) -> String {
    let spaced = |row: &str| row.chars().flat_map(|letter| [' ', letter]).collect::<String>();
    let mut text = format!("record {number}: category {}, images {}\n", record.category, record.images);
    for (rank, row) in (2..=7).rev().zip(&record.ranks) {
        text += &format!("{rank}{}\n", spaced(row));
    }
    let points: Vec<String> =
        record.curve.iter().map(|[white, black]| format!("{white} white and {black} black")).collect();
    let files = spaced(&"abcdefgh"[..width.files().into()]);
    format!("{text} {files}\nmen captured, at least: {}\n\n", points.join(", or "))
}
