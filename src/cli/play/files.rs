//! The files that games are loaded from and saved to.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::cli::output::real;
use crate::io::lines::Lines;
use crate::notation::pgn::RawGame;

/// A file is held in memory to add a game to it.
const MAX_SAVED_BYTES: u64 = 256 << 20;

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
        let content = fs::metadata(path).is_ok_and(|file| file.len() < most).then(|| existing(path))?.ok()?;
        let ink = |text: &str| text.chars().filter(|character| !character.is_whitespace()).count();
        let mut lines = Lines::new(&content[..]);
        let all: usize = std::iter::from_fn(|| lines.read().ok()?).map(|line| ink(&line)).sum();
        let has_escaped_line = game.text.lines().any(|line| line.starts_with('%'));
        (all == ink(&game.text) && !has_escaped_line).then(|| Origin::new(path, &content, 0))
    }

    pub fn is_still(&self, path: &Path, content: &[u8]) -> bool {
        self.path == real(path) && self.checksum == crc32fast::hash(content) && self.kept <= content.len()
    }
}

/// A file's name as typed, perhaps in quotes or under `~`.
pub fn typed_path(text: &str) -> PathBuf {
    let unquoted = ['"', '\''].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote));
    let text = unquoted.unwrap_or(text);
    let at_home = text.strip_prefix("~/").zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
    at_home.unwrap_or_else(|| text.into())
}

/// What a file that is about to be saved to holds; nothing if it is missing.
pub fn existing(path: &Path) -> io::Result<Vec<u8>> {
    let mut content = Vec::new();
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => return Err(error),
        Ok(metadata) if !metadata.is_file() => return Err(io::Error::other("it is not an ordinary file")),
        Ok(metadata) if metadata.len() > MAX_SAVED_BYTES => {
            return Err(io::Error::other(format!("it is larger than {} MB", MAX_SAVED_BYTES >> 20)));
        }
        Ok(_) => drop(File::open(path)?.read_to_end(&mut content)?),
    }
    Ok(content)
}

/// `others` and then `game`, in UTF-16 if they are.
pub fn appended(others: &[u8], game: &str) -> Vec<u8> {
    let gap = if others.is_empty() || others.ends_with(b"\n\n") { "" } else { "\n\n" };
    let text = format!("{gap}{game}");
    let added: Vec<u8> = match others {
        [0xff, 0xfe, ..] => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, ..] => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into_bytes(),
    };
    [others, &added].concat()
}
