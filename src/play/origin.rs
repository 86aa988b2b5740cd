//! Recognising the file that a game came from, so that saving it there again loses nothing.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::io::stored::StoredText;

/// The file that a game was loaded from or saved to, as it was then.
#[derive(Clone)]
pub struct Origin {
    path: PathBuf,
    checksum: u32,
    pub authorship: Authorship,
}

#[derive(Clone)]
pub enum Authorship {
    /// We wrote the game, after this many bytes of other games, so a later state may replace it.
    Ours { after: usize },
    /// Someone else wrote or edited the file. It holds the game that we would write as this text.
    Foreign { as_loaded: String },
}

impl Origin {
    pub fn new(path: &Path, content: &[u8], authorship: Authorship) -> Origin {
        Origin { path: real(path), checksum: crc32fast::hash(content), authorship }
    }

    /// `as_loaded` is what saving the game would write now. `None` if the file cannot be saved to.
    pub fn of_loaded(path: &Path, as_loaded: String) -> Option<Origin> {
        let stored = StoredText::read(path).ok()?;
        let mut start = Vec::new();
        stored.unpacked().ok()?.take(as_loaded.len() as u64 + 1).read_to_end(&mut start).ok()?;
        let is_ours = start == as_loaded.as_bytes();
        let authorship =
            if is_ours { Authorship::Ours { after: 0 } } else { Authorship::Foreign { as_loaded } };
        Some(Origin::new(path, stored.bytes(), authorship))
    }

    /// Whether this is the same file, and nobody has changed it since.
    pub fn is_still(&self, path: &Path, content: &[u8]) -> bool {
        let is_long_enough = !matches!(self.authorship, Authorship::Ours { after } if after > content.len());
        self.path == real(path) && self.checksum == crc32fast::hash(content) && is_long_enough
    }
}

/// The same for every name of a file.
fn real(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}
