//! `proofmate pawns sort` and `merge`.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::shared::{Board, Memory, warn_of_width};
use crate::cli::Failure;
use crate::cli::output::{file_name, report_copy};
use crate::io::stream::is_standard_input;
use crate::pawns::input::Input;
use crate::pawns::output::sort_into;

#[derive(clap::Args)]
pub struct SortArguments {
    /// A file of records, or - for standard input
    file: PathBuf,
    /// Where to write [default: in place of the file]
    #[arg(short, long, value_name = "FILE", value_parser = file_name())]
    output: Option<PathBuf>,
    #[command(flatten)]
    board: Board,
    #[command(flatten)]
    memory: Memory,
}

#[derive(clap::Args)]
pub struct MergeArguments {
    /// Files of records in any order, folders of them, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Where to write; it may be one of the inputs
    #[arg(short, long, value_name = "FILE", value_parser = file_name())]
    output: PathBuf,
    #[command(flatten)]
    board: Board,
    #[command(flatten)]
    memory: Memory,
}

pub fn sort(arguments: &SortArguments, out: &mut impl Write) -> Result<(), Failure> {
    let file = &arguments.file;
    if arguments.output.is_none() && (is_standard_input(file) || file.is_dir()) {
        return Err(Failure::Usage("only a file can be sorted in place; give --output"));
    }
    let input = Input::open(std::slice::from_ref(file), arguments.board.files)?;
    write_classes(&input, arguments.output.as_ref().unwrap_or(file), &arguments.memory, out)
}

pub fn merge(arguments: &MergeArguments, out: &mut impl Write) -> Result<(), Failure> {
    let input = Input::open(&arguments.paths, arguments.board.files)?;
    write_classes(&input, &arguments.output, &arguments.memory, out)
}

fn write_classes(input: &Input, output: &Path, memory: &Memory, out: &mut impl Write) -> Result<(), Failure> {
    let sorted = sort_into(input, output, memory.bytes())?;
    report_copy(output, sorted.backup);
    warn_of_width(sorted.read.is_width_doubtful);
    Ok(writeln!(
        out,
        "{} records read, {} written to {}",
        sorted.read.records,
        sorted.written,
        output.display()
    )?)
}
