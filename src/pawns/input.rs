//! The files, folders and standard input that the tools read records from.

use std::path::{Path, PathBuf};

use super::diagram::Width;
use super::error::{FileError, Result};
use super::folder::{Folder, record_files, verify};
use super::record::{Reader, Record};
use super::sorter::{Sorter, merge, sorting_bytes};
use crate::io::replace::parent;
use crate::io::stream::{is_standard_input, open};

/// What [`Input::read_classes`] has seen.
#[derive(Default)]
pub struct ClassesRead {
    pub records: u64,
    /// Whether eight files were assumed for records that would also fit a narrower board.
    pub is_width_doubtful: bool,
}

pub struct Input {
    files: Vec<PathBuf>,
    /// The width that the user or a manifest has stated.
    stated_width: Option<Width>,
    /// The search, if the input is just its folder.
    pub search: Option<Folder>,
}

impl Input {
    /// Finds the files, and checks those that belong to a search against its manifest.
    pub fn open(paths: &[PathBuf], stated_width: Option<Width>) -> Result<Input> {
        let mut input = Input { files: Vec::new(), stated_width, search: None };
        for path in paths {
            let search = if path.is_dir() { input.add_folder(path)? } else { input.add_file(path)? };
            let Some(search) = search else { continue };
            let stated = *input.stated_width.get_or_insert(search.width);
            if stated != search.width {
                let (own, stated) = (search.width.files(), stated.files());
                return Err(FileError::new(path, format!("from a search with --files {own}, not {stated}")));
            }
            input.search = (paths.len() == 1 && path.is_dir()).then_some(search);
        }
        Ok(input)
    }

    fn add_folder(&mut self, path: &Path) -> Result<Option<Folder>> {
        let search = Folder::open(path)?;
        match &search {
            Some(search) => {
                search.verify_all()?;
                self.files.extend(search.files());
            }
            None => match record_files(path)? {
                files if files.is_empty() => {
                    return Err(FileError::new(path, "no search and no .records files here"));
                }
                files => self.files.extend(files),
            },
        }
        Ok(search)
    }

    fn add_file(&mut self, path: &Path) -> Result<Option<Folder>> {
        self.files.push(path.into());
        let search = if is_standard_input(path) { None } else { Folder::open(parent(path))? };
        if let Some(fingerprint) = search.as_ref().and_then(|search| search.fingerprint_of(path)) {
            verify(path, fingerprint)?;
        }
        Ok(search)
    }

    pub fn width(&self) -> Width {
        self.stated_width.unwrap_or(Width::FULL)
    }

    /// Gives each record as it is stored.
    pub fn read<E: From<FileError>>(
        &self,
        mut sink: impl FnMut(Record) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        for path in &self.files {
            let name = if is_standard_input(path) { Path::new("standard input") } else { path };
            let mut reader = Reader::checking(open(path).map_err(FileError::at(path))?, name, self.width());
            while let Some(record) = reader.read()? {
                sink(record)?;
            }
        }
        Ok(())
    }

    /// Gives each class to `sink` once, folded and in order.
    pub fn read_classes(
        &self,
        memory_bytes: usize,
        scratch: &Path,
        sink: impl FnMut(Record) -> Result<()>,
    ) -> Result<ClassesRead> {
        let (mut sorter, mut count, mut used_squares) =
            (Sorter::new(sorting_bytes(memory_bytes, 1), scratch), 0, 0);
        self.read(|record| {
            count += 1;
            used_squares |= record.diagram().occupied;
            sorter.push(record.folded(self.width()))
        })?;
        let fits_narrow_board = Width::new(7).is_some_and(|narrow| used_squares & !narrow.squares() == 0);
        merge(&mut [sorter], sink)?;
        let is_width_doubtful = self.stated_width.is_none() && used_squares != 0 && fits_narrow_board;
        Ok(ClassesRead { records: count, is_width_doubtful })
    }
}
