//! The files, folders and standard input that the tools read records from.

use std::path::{Path, PathBuf};

use crate::cli::input::{is_standard_input, open};
use crate::cli::warn;
use crate::pawns::diagram::Width;
use crate::pawns::folder::{Folder, parent, record_files, verify};
use crate::pawns::record::{Reader, Record};
use crate::pawns::sorter::{Scratch, Sorter, merge};
use crate::pawns::{FileError, Result};

#[derive(clap::Args)]
pub struct Board {
    /// The width of the board [default: that of the search which the records belong to, or 8]
    #[arg(long, value_name = "N", value_parser = super::width)]
    files: Option<Width>,
}

pub struct Input {
    files: Vec<PathBuf>,
    /// As given, or as a manifest has it.
    stated_width: Option<Width>,
    /// The search, if the input is just its folder.
    pub search: Option<Folder>,
}

impl Input {
    /// Checks the files of a search against its manifest.
    pub fn open(paths: &[PathBuf], board: &Board) -> Result<Input> {
        let mut input = Input { files: Vec::new(), stated_width: board.files, search: None };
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
        if let Some(seal) = search.as_ref().and_then(|search| search.seal_of(path)) {
            verify(path, seal)?;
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

    /// Gives each class once, folded and in order, and returns the number of records read.
    pub fn read_classes(
        &self,
        bytes: usize,
        scratch: &Scratch,
        sink: impl FnMut(Record) -> Result<()>,
    ) -> Result<u64> {
        let (mut sorter, mut count, mut used_squares) = (Sorter::new(bytes, scratch), 0, 0);
        self.read(|record| {
            count += 1;
            used_squares |= record.diagram().occupied;
            sorter.push(record.folded(self.width()))
        })?;
        let fits_narrow_board = Width::new(7).is_some_and(|narrow| used_squares & !narrow.squares() == 0);
        if self.stated_width.is_none() && used_squares != 0 && fits_narrow_board {
            warn(
                "no pawn stands on the h-file; the board is taken to have eight files unless --files is given",
            );
        }
        merge(&mut [sorter], sink)?;
        Ok(count)
    }
}
