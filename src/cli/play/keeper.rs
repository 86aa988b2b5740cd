//! Keeping an unfinished game for next time. It is written after every change, so no way of ending
//! the program can lose it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::cli::output::Replacement;

/// Each running game holds the lock of one slot.
const SLOTS: u32 = 100;

pub struct Keeper {
    path: PathBuf,
    _lock: File,
    /// What the file holds, as far as this run has written it.
    written: Option<String>,
}

impl Keeper {
    /// The slot of the latest game that was left, if `wants_game` and there is one, or else an empty one.
    pub fn open(wants_game: bool) -> io::Result<Keeper> {
        let folder = folder().ok_or_else(|| io::Error::other("there is no home folder"))?;
        fs::create_dir_all(&folder)?;
        let mut slots: Vec<_> =
            (1..=SLOTS).map(|slot| folder.join(format!("unfinished-{slot}.pgn"))).collect();
        slots.retain(|path| wants_game || !path.exists());
        slots.sort_by_cached_key(|path| {
            std::cmp::Reverse(fs::metadata(path).and_then(|file| file.modified()).ok())
        });
        for path in slots {
            let lock = File::create(path.with_extension("lock"))?;
            if !matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
                return Ok(Keeper { path, _lock: lock, written: None });
            }
        }
        Err(io::Error::other(format!("{} holds {SLOTS} games already", folder.display())))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn keep(&mut self, game: String) -> io::Result<()> {
        if self.written.as_ref() != Some(&game) {
            Replacement::begin(&self.path)?.finish(game.as_bytes())?;
            self.written = Some(game);
        }
        Ok(())
    }

    /// Empties the slot. Its game stays a while longer in the file returned, in case of a slip.
    pub fn release(&mut self) -> io::Result<PathBuf> {
        let last = self.path.with_file_name("last.pgn");
        self.written = None;
        if self.path.exists() {
            fs::rename(&self.path, &last)?;
        }
        Ok(last)
    }
}

fn folder() -> Option<PathBuf> {
    let variable = |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let state = variable("XDG_STATE_HOME")
        .or_else(|| variable("LOCALAPPDATA").filter(|_| cfg!(windows)))
        .or_else(|| Some(std::env::home_dir()?.join(".local").join("state")));
    Some(state?.join("proofmate"))
}
