//! `proofmate pawns sort` and `merge`.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::Memory;
use super::input::{Board, Input};
use crate::cli::Failure;
use crate::cli::input::is_standard_input;
use crate::cli::output::file_name;
use crate::pawns::diagram::Width;
use crate::pawns::folder::{Folder, parent, rename};
use crate::pawns::record::{Reader, Writer};
use crate::pawns::search::sorting_bytes;
use crate::pawns::sorter::Scratch;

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
    let input = Input::open(std::slice::from_ref(file), &arguments.board)?;
    write_classes(&input, arguments.output.as_ref().unwrap_or(file), &arguments.memory, out)
}

pub fn merge(arguments: &MergeArguments, out: &mut impl Write) -> Result<(), Failure> {
    let input = Input::open(&arguments.paths, &arguments.board)?;
    write_classes(&input, &arguments.output, &arguments.memory, out)
}

/// The output appears whole or not at all.
fn write_classes(input: &Input, output: &Path, memory: &Memory, out: &mut impl Write) -> Result<(), Failure> {
    // A link is followed, so that the file behind it is the one replaced.
    let target = if output.is_symlink() { fs::canonicalize(output) } else { Ok(output.into()) };
    let target = target.map_err(|error| Failure::in_file(output, error))?;
    let scratch = Scratch::within(parent(&target))?;
    let part = scratch.new_path();
    let mut writer = Writer::create(&part)?;
    let read = input.read_classes(sorting_bytes(memory.bytes()), &scratch, |record| writer.write(record))?;
    let seal = writer.seal()?;

    let listed = Folder::open(parent(&target))?.and_then(|search| search.seal_of(&target));
    if listed.is_some_and(|listed| listed != seal) {
        return Err(Failure::in_file(output, "belongs to a search, so it will not be replaced"));
    }
    if target.exists() && !holds_records(&target) {
        return Err(Failure::in_file(
            output,
            "exists and is not a file of pawn records, so it will not be replaced",
        ));
    }
    if let Ok(replaced) = fs::metadata(&target) {
        fs::set_permissions(&part, replaced.permissions())
            .map_err(|error| Failure::in_file(output, error))?;
    }
    rename(&part, &target)?;
    Ok(writeln!(out, "{read} records read, {} written to {}", seal.records, output.display())?)
}

fn holds_records(path: &Path) -> bool {
    path.is_file()
        && File::open(path)
            .is_ok_and(|file| Reader::checking(Box::new(file), path, Width::FULL).read().is_ok())
}
