//! `proofmate pawns print`.

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use serde_json::json;

use super::input::{Board, Input};
use crate::cli::Failure;
use crate::pawns::diagram::Width;
use crate::pawns::record::Record;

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
    let input = Input::open(&arguments.paths, &arguments.board)?;
    let (mut out, mut number) = (BufWriter::new(out), 0);
    input.read(|record| {
        number += 1;
        let text = if arguments.json {
            object(record, input.width())
        } else {
            drawing(record, number, input.width())
        };
        writeln!(out, "{text}").map_err(Failure::from)
    })?;
    Ok(out.flush()?)
}

fn object(record: Record, width: Width) -> String {
    let diagram = record.diagram();
    let object = json!({
        "category": diagram.category().to_string(),
        "images": diagram.images(width),
        "ranks": diagram.rows(width),
        "curve": record.curve().points().collect::<Vec<_>>(),
    });
    object.to_string()
}

fn drawing(record: Record, number: u64, width: Width) -> String {
    let spaced = |row: &str| row.chars().flat_map(|letter| [' ', letter]).collect::<String>();
    let diagram = record.diagram();
    let mut text =
        format!("record {number}: category {}, images {}\n", diagram.category(), diagram.images(width));
    for (rank, row) in (2..=7).rev().zip(diagram.rows(width)) {
        text += &format!("{rank}{}\n", spaced(&row));
    }
    let points: Vec<String> =
        record.curve().points().map(|[white, black]| format!("{white} white and {black} black")).collect();
    let files = spaced(&"abcdefgh"[..width.files().into()]);
    format!("{text} {files}\nmen captured, at least: {}\n", points.join(", or "))
}
