//! Keeping an unfinished game for next time. It is written after every change, so no way of ending
//! the program can lose it.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;

use etcetera::BaseStrategy;
use shakmaty::Color;

use super::live_game::LiveGame;
use super::loading::{LoadError, Loaded, read_games};
use super::opponent::DEFAULT_LEVEL;
use super::sides::EngineSides;
use crate::io::replace;
use crate::notation::letters::Letters;
use crate::search::Level;

/// Each running game locks one numbered file, its slot, so that two windows never share a game.
const SLOTS: u32 = 100;

pub struct Autosave {
    path: PathBuf,
    _lock: File,
    /// What the file holds, as far as this run has written it.
    written: Option<String>,
}

impl Autosave {
    /// The slot of the latest game that was left, if `wants_game` and there is one, or else an empty one.
    pub fn open(wants_game: bool) -> io::Result<Autosave> {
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
                return Ok(Autosave { path, _lock: lock, written: None });
            }
        }
        Err(io::Error::other(format!("{} holds {SLOTS} games already", folder.display())))
    }

    /// The unfinished game that an earlier run left in this slot, if there is one.
    pub fn kept_game(&self) -> Result<Option<Loaded>, LoadError> {
        if !self.path.exists() {
            return Ok(None);
        }
        let raw = &read_games(&self.path, Some(1))?[0];
        let sides = EngineSides::against(Color::White);
        let mut loaded = Loaded::new(&self.path, raw, Letters::default(), sides, DEFAULT_LEVEL)?;
        loaded.game.mark_never_saved();
        Ok(Some(loaded))
    }

    /// Keeps a game in progress, and frees the slot of one that has ended or not yet begun.
    pub fn update(&mut self, live: &LiveGame, level: Level) -> io::Result<()> {
        // A finished game is written once more, so that `last.pgn` has its ending.
        if live.is_in_progress() || (live.finish().is_some() && self.path.exists()) {
            self.write(live.to_record(level).to_string())?;
        }
        if live.is_in_progress() { Ok(()) } else { self.release().map(drop) }
    }

    fn write(&mut self, game: String) -> io::Result<()> {
        if self.written.as_ref() != Some(&game) {
            // The slot is locked, so it can only hold an earlier state of this game.
            replace::update(&self.path, game.as_bytes(), &fs::read(&self.path).unwrap_or_default())?;
            self.written = Some(game);
        }
        Ok(())
    }

    /// Empties the slot, and gives the path of `last.pgn`, where its game is kept until the next release.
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
    // The variable counts on every system, whereas etcetera heeds it only on Unix.
    let chosen = std::env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let usual = || {
        let folders = etcetera::choose_base_strategy().ok()?;
        // Windows has no state folder, and its cache folder is `%LOCALAPPDATA%`.
        Some(folders.state_dir().unwrap_or_else(|| folders.cache_dir()))
    };
    Some(chosen.or_else(usual)?.join("proofmate"))
}
