//! What the commands read: a FEN on the command line, a file, or standard input.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::shard::Shard;
use crate::io::lines::{LineStatus, Lines, is_remark, too_long};
pub use crate::io::stream::Stream;
use crate::io::stream::{open, unpack};
use crate::notation::fen::{self, Rules};
use crate::notation::letters::Letters;
use crate::notation::pgn::{RawGame, Record, Splitter};

#[derive(clap::Args, Clone, Copy)]
pub struct LettersArgument {
    /// Read the piece letters of this language (de, fr, es, it, nl, hu ...), or five letters in the order KQRBN
    #[arg(long, value_name = "LANGUAGE", default_value = "en")]
    pub letters: Letters,
}

/// What a command's positional arguments name.
pub enum Source {
    /// A file or standard input, with its name.
    Stream(Stream, PathBuf),
    Fen(String),
    /// The words as typed, and why they are neither.
    Neither(String, String),
}

impl Source {
    /// No words mean standard input. A FEN needs no quotes, so the words are joined.
    pub fn of(words: &[OsString]) -> Source {
        let path = PathBuf::from(if words.is_empty() { "-".into() } else { words.join(" ".as_ref()) });
        let text = path.to_string_lossy().into_owned();
        if text == "startpos" {
            return Source::Fen(fen::START.into());
        }
        match open(&path) {
            Ok(stream) => Source::Stream(stream, path),
            Err(_) if fen::is_meant(&text) => Source::Fen(text),
            Err(_) if words.len() > 1 && words.iter().all(|word| Path::new(word).is_file()) => {
                Source::Neither(text, "give one file at a time".into())
            }
            Err(error) => {
                let cause = format!("{text}: not a FEN, and not a readable file: {error}");
                Source::Neither(text, cause)
            }
        }
    }
}

/// A FEN or `startpos`. Warns of a dropped castling right.
pub fn read_fen(text: &str, is_chess960: bool) -> Result<Record, String> {
    let rules = if is_chess960 { Rules::Chess960 } else { Rules::Guess };
    let (record, dropped_castling) =
        Record::from_fen(if text == "startpos" { fen::START } else { text }, rules)
            .map_err(|error| format!("bad FEN: {error}"))?;
    if dropped_castling {
        let hint = if is_chess960 { "" } else { "; for Chess960, add --chess960" };
        super::warn(format_args!("ignoring a castling right that the board rules out{hint}"));
    }
    Ok(record)
}

/// A shard's games of one PGN file. A fault of the file ends them, and [`GameFile::fault`] then names it.
pub struct GameFile {
    splitter: io::Result<Splitter<Stream>>,
    shard: Shard,
    games: usize,
}

impl GameFile {
    pub fn new(stored: io::Result<impl Read + Send + 'static>, shard: Shard) -> GameFile {
        GameFile { splitter: stored.and_then(unpack).map(Splitter::new), shard, games: 0 }
    }

    pub fn fault(self) -> Option<String> {
        match (self.splitter, self.games) {
            (Ok(_), 1..) => None,
            (Ok(_), 0) => Some("it holds no game".into()),
            (Err(error), 0) => Some(error.to_string()),
            (Err(error), games) => Some(format!("after game {games}: {error}")),
        }
    }
}

impl Iterator for GameFile {
    type Item = RawGame;

    fn next(&mut self) -> Option<RawGame> {
        loop {
            let game =
                self.splitter.as_mut().ok()?.next()?.map_err(|error| self.splitter = Err(error)).ok()?;
            self.games = game.number;
            if self.shard.takes(game.number) {
                return Some(game);
            }
        }
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a number of seconds")
}

/// The lines of a list with their numbers, up to any `quit` and without blanks or comments. A line that
/// cannot be read gives the cause.
pub fn numbered_lines(input: impl Read) -> impl Iterator<Item = (usize, Result<String, String>)> {
    let (mut lines, mut has_failed) = (Lines::new(input), false);
    std::iter::from_fn(move || {
        while !has_failed {
            let mut text = String::new();
            let line = match lines.read_or_skip(&mut text) {
                Ok(LineStatus::End) => break,
                Ok(LineStatus::Line) if text.trim_matches(fen::is_padding) == "quit" => break,
                Ok(LineStatus::Line) if is_remark(text.trim_matches(fen::is_padding)) => continue,
                Ok(LineStatus::Line) => Ok(text),
                Ok(LineStatus::LongLine) => Err(too_long().to_string()),
                Err(error) => {
                    has_failed = true;
                    Err(error.to_string())
                }
            };
            return Some((lines.number, line));
        }
        None
    })
}
