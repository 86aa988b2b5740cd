//! The files of Syzygy tables: finding them, and noting those that fail.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fmt, fs, io};

use shakmaty::Chess;
use shakmaty_syzygy::{Syzygy, SyzygyError, TableType, Tablebase};

use crate::io::plain_file;

pub struct TableFiles {
    pub tables: Tablebase<Chess>,
    /// The names of the files in use.
    files: HashSet<PathBuf>,
    /// Folders and files that were passed over, with the cause.
    faults: Vec<String>,
    failures: Mutex<Failures>,
}

/// A search repeats a failed probe thousands of times, and the user is told of each table once.
#[derive(Default)]
struct Failures {
    known: HashSet<String>,
    untold: Vec<String>,
}

impl TableFiles {
    /// `folders` are separated as in the system's `PATH`. It is an error if they hold no table.
    pub fn open(folders: &str) -> io::Result<TableFiles> {
        let mut found = TableFiles {
            tables: no_tables(),
            files: HashSet::new(),
            faults: Vec::new(),
            failures: Mutex::default(),
        };
        for folder in std::env::split_paths(folders).filter(|folder| !folder.as_os_str().is_empty()) {
            if let Err(error) = found.add_folder(&folder) {
                found.faults.push(format!("{}: {error}", folder.display()));
            }
        }
        if found.count(Chess::TBW) > 0 {
            return Ok(found);
        }
        let cause = found.faults.last().map_or("there is no .rtbw file", String::as_str);
        Err(io::Error::other(cause.strip_prefix(&format!("{folders}: ")).unwrap_or(cause)))
    }

    fn add_folder(&mut self, folder: &Path) -> io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            let Some(kind) = [Chess::TBW, Chess::TBZ].into_iter().find(|kind| is_of(kind, &path)) else {
                continue;
            };
            match check_signature(&path, kind).and_then(|()| self.tables.add_file(&path)) {
                Ok(()) => self.files.extend(path.file_name().map(PathBuf::from)),
                Err(error) => self.faults.push(format!("{}: {error}", path.display())),
            }
        }
        Ok(())
    }

    fn count(&self, kind: TableType) -> usize {
        self.files.iter().filter(|name| is_of(&kind, name)).count()
    }

    /// Gives the probe's result, and records a table that failed to read. A missing table is not recorded.
    pub fn readable<T>(&self, probed: Result<T, SyzygyError>) -> Option<T> {
        if let Err(SyzygyError::ProbeFailed { metric, material, error }) = &probed {
            let mut failures = self.failures.lock().unwrap_or_else(PoisonError::into_inner);
            let table = format!("{metric} table {material}");
            if failures.known.insert(table.clone()) {
                failures.untold.push(format!("searching without the {table}: {error}"));
            }
        }
        probed.ok()
    }

    /// The failures since the last call, in words.
    pub fn take_failures(&self) -> Vec<String> {
        std::mem::take(&mut self.failures.lock().unwrap_or_else(PoisonError::into_inner).untold)
    }
}

/// Tables are memory-mapped, because the thousand files for six men would use up the file descriptors.
#[cfg(target_pointer_width = "64")]
#[expect(unsafe_code)]
fn no_tables() -> Tablebase<Chess> {
    // SAFETY: nothing in this program writes to a table, and docs/protocols.md tells users not to
    // change one while it is in use.
    unsafe { Tablebase::with_mmap_filesystem() }
}

/// A small address space has no room to map the files.
#[cfg(not(target_pointer_width = "64"))]
fn no_tables() -> Tablebase<Chess> {
    Tablebase::new()
}

fn is_of(kind: &TableType, path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == kind.ext)
}

fn check_signature(path: &Path, kind: TableType) -> io::Result<()> {
    let mut signature = [0; 4];
    plain_file::open(path)?.read_exact(&mut signature)?;
    if signature == kind.magic { Ok(()) } else { Err(io::Error::other("it is no Syzygy table")) }
}

/// What was found.
impl fmt::Display for TableFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (wdl, dtz, men) = (self.count(Chess::TBW), self.count(Chess::TBZ), self.tables.max_pieces());
        write!(f, "found {wdl} WDL and {dtz} DTZ tables of up to {men} men")?;
        match self.faults.first() {
            Some(first) => write!(f, "; passed over {}, such as {first}", self.faults.len()),
            None => Ok(()),
        }
    }
}

impl fmt::Debug for TableFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
