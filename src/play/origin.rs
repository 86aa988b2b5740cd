//! Recognising the file that a game came from.

use std::fs;
use std::path::{Path, PathBuf};

use crate::io::lines::Lines;
use crate::io::stored::StoredText;
use crate::notation::pgn::RawGame;

/// The file that a game was loaded from or saved to, as it was then.
#[derive(Clone)]
pub struct Origin {
    path: PathBuf,
    checksum: u32,
    /// The bytes before the game, which belong to others.
    pub kept: usize,
}

impl Origin {
    pub fn new(path: &Path, content: &[u8], kept: usize) -> Origin {
        Origin { path: real(path), checksum: crc32fast::hash(content), kept }
    }

    /// `None` if the file holds more than this game, so that saving over it would lose something.
    pub fn of_loaded(path: &Path, game: &RawGame) -> Option<Origin> {
        // Beyond this it must hold more, even in UTF-16.
        let most = 4 * game.text.len() as u64 + (1 << 16);
        let content =
            fs::metadata(path).is_ok_and(|file| file.len() < most).then(|| StoredText::read(path))?.ok()?;
        let ink = |text: &str| text.chars().filter(|character| !character.is_whitespace()).count();
        let mut lines = Lines::new(content.bytes());
        let all: usize = std::iter::from_fn(|| lines.read().ok()?).map(|line| ink(&line)).sum();
        let has_escaped_line = game.text.lines().any(|line| line.starts_with('%'));
        (all == ink(&game.text) && !has_escaped_line).then(|| Origin::new(path, content.bytes(), 0))
    }

    pub fn is_still(&self, path: &Path, content: &[u8]) -> bool {
        self.path == real(path) && self.checksum == crc32fast::hash(content) && self.kept <= content.len()
    }
}

/// The same for every name of a file.
fn real(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}
