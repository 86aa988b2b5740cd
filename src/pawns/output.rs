//! Writing one sorted file of records.

use std::fs::{self, File};
use std::path::Path;

use super::diagram::Width;
use super::error::{FileError, Result};
use super::folder::{Folder, rename};
use super::input::{ClassesRead, Input};
use super::record::{Reader, Writer};
use super::sorter::Scratch;
use crate::io::replace::parent;

pub struct Sorted {
    pub read: ClassesRead,
    pub written: u64,
}

/// Writes each class of `input` once. The output appears whole or not at all.
pub fn sort_into(input: &Input, output: &Path, memory_bytes: usize) -> Result<Sorted> {
    // A link is followed, so that the file behind it is the one replaced.
    let target = if output.is_symlink() { fs::canonicalize(output) } else { Ok(output.into()) };
    let target = target.map_err(|error| FileError::new(output, error))?;
    let scratch = Scratch::within(parent(&target))?;
    let part = scratch.new_path();
    let mut writer = Writer::create(&part)?;
    let read = input.read_classes(memory_bytes, &scratch, |record| writer.write(record))?;
    let fingerprint = writer.finish()?;

    let listed = Folder::open(parent(&target))?.and_then(|search| search.fingerprint_of(&target));
    if listed.is_some_and(|listed| listed != fingerprint) {
        return Err(FileError::new(output, "belongs to a search, so it will not be replaced"));
    }
    if target.exists() && !holds_records(&target) {
        return Err(FileError::new(
            output,
            "exists and is not a file of pawn records, so it will not be replaced",
        ));
    }
    if let Ok(replaced) = fs::metadata(&target) {
        fs::set_permissions(&part, replaced.permissions()).map_err(|error| FileError::new(output, error))?;
    }
    rename(&part, &target)?;
    Ok(Sorted { read, written: fingerprint.records })
}

fn holds_records(path: &Path) -> bool {
    path.is_file()
        && File::open(path)
            .is_ok_and(|file| Reader::checking(Box::new(file), path, Width::FULL).read().is_ok())
}
