//! Writing one sorted file of records.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::diagram::Width;
use super::error::{FileError, Result};
use super::folder::Folder;
use super::input::{ClassesRead, Input};
use super::record::{Reader, write_records};
use crate::io::replace::{Replacement, parent};

pub struct Sorted {
    pub read: ClassesRead,
    pub written: u64,
    /// Where the output's old content was kept.
    pub backup: Option<PathBuf>,
}

/// Writes each class of `input` once. The output appears whole or not at all.
pub fn sort_into(input: &Input, output: &Path, memory_bytes: usize) -> Result<Sorted> {
    let refuse = |cause| Err(FileError::new(output, format!("{cause}, so it will not be replaced")));
    const NO_RECORDS: &str = "exists and is not a file of pawn records";
    if output.exists() && !output.is_file() {
        return refuse(NO_RECORDS);
    }
    // Behind a symbolic link there may be a search's file.
    let target = fs::canonicalize(output).unwrap_or_else(|_| output.into());
    let mut file = Replacement::begin(output).map_err(FileError::at(output))?;
    let mut read = ClassesRead::default();
    let fingerprint = write_records(&mut file, output, |sink| {
        input.read_classes(memory_bytes, parent(&target), sink).map(|classes| read = classes)
    })?;
    let listed = Folder::open(parent(&target))?.and_then(|search| search.fingerprint_of(&target));
    if listed.is_some_and(|listed| listed != fingerprint) {
        return refuse("belongs to a search");
    }
    // This is checked last, so that a damaged file that is sorted in place is reported with its fault.
    if output.exists() && !holds_records(output) {
        return refuse(NO_RECORDS);
    }
    Ok(Sorted { read, written: fingerprint.records, backup: file.finish().map_err(FileError::at(output))? })
}

fn holds_records(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| Reader::checking(Box::new(file), path, Width::FULL).read().is_ok())
}
