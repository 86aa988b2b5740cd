//! What the commands read: a FEN on the command line, a file, or standard input.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, select};

use crate::io::lines::{Lines, Met, is_remark, too_long};
use crate::notation::fen::{self, Rules};
use crate::notation::pgn::Record;

/// zstd's largest window, which `zstd --long=31` uses.
const MAX_WINDOW_LOG: u32 = if usize::BITS < 64 { 30 } else { 31 };
const CHUNK_BYTES: usize = 1 << 16;

pub type Stream = Box<dyn Read + Send>;

/// What a command's free words name.
pub enum Source {
    /// A file or standard input, with its name.
    Stream(Stream, PathBuf),
    Fen(String),
    /// With the cause.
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
            Err(_) if looks_like_fen(&text) => Source::Fen(text),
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

/// As opposed to a path: a board field has many slashes or only a board's letters, and no dot.
fn looks_like_fen(text: &str) -> bool {
    let board = text.split_whitespace().next().unwrap_or_default();
    let has_other_letters = board.contains(|letter| !"12345678/kqrbnspKQRBNSP".contains(letter));
    board.matches('/').count() >= if has_other_letters { 6 } else { 3 }
        && !board.contains('.')
        && !board.starts_with('/')
}

pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn open(path: &Path) -> io::Result<Stream> {
    Ok(if is_standard_input(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// Games may be compressed. The contents tell the format, whatever the name.
pub fn unpack(mut stored: impl Read + Send + 'static) -> io::Result<Stream> {
    let mut magic = Vec::new();
    stored.by_ref().take(4).read_to_end(&mut magic)?;
    let whole = Cursor::new(magic.clone()).chain(stored);
    let other_format = match magic[..] {
        // Parallel compressors begin with a frame to be skipped.
        [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => {
            let mut decoder = zstd::Decoder::new(whole)?;
            decoder.window_log_max(MAX_WINDOW_LOG)?;
            return Ok(Box::new(decoder));
        }
        [0x1f, 0x8b, ..] => "gzip",
        [b'B', b'Z', b'h', b'1'..=b'9'] => "bzip2",
        [0xfd, b'7', b'z', b'X'] => "xz",
        [b'7', b'z', 0xbc, 0xaf] => "7z",
        [b'P', b'K', 3, 4] => "zip",
        _ => return Ok(Box::new(whole)),
    };
    Err(io::Error::other(format!("it is packed with {other_format}; unpack it into a pipe, or use zstd")))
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

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a number of seconds")
}

/// Each line of a list that is no remark, or why it cannot be read, up to any `quit`.
pub fn numbered_lines(input: impl Read) -> impl Iterator<Item = (usize, Result<String, String>)> {
    let (mut lines, mut has_failed) = (Lines::new(input), false);
    std::iter::from_fn(move || {
        while !has_failed {
            let mut text = String::new();
            let line = match lines.read_or_skip(&mut text) {
                Ok(Met::End) => break,
                Ok(Met::Line) if text.trim_matches(fen::is_padding) == "quit" => break,
                Ok(Met::Line) if is_remark(text.trim_matches(fen::is_padding)) => continue,
                Ok(Met::Line) => Ok(text),
                Ok(Met::LongLine) => Err(too_long().to_string()),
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

/// A stream that another thread can end even while it waits for input.
pub struct Abandonable {
    chunks: Receiver<io::Result<Vec<u8>>>,
    abandoned: Receiver<()>,
    chunk: Cursor<Vec<u8>>,
}

impl Abandonable {
    /// It ends when the sender is dropped.
    pub fn new(mut input: Stream) -> io::Result<(Abandonable, Sender<()>)> {
        let ((sender, chunks), (keeper, abandoned)) =
            (crossbeam_channel::bounded(1), crossbeam_channel::bounded(0));
        std::thread::Builder::new().name("reader".into()).spawn(move || {
            let mut buffer = vec![0; CHUNK_BYTES];
            while let read @ (Ok(1..) | Err(_)) = input.read(&mut buffer)
                && sender.send(read.map(|length| buffer[..length].to_vec())).is_ok()
            {}
        })?;
        Ok((Abandonable { chunks, abandoned, chunk: Cursor::default() }, keeper))
    }
}

impl Read for Abandonable {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.chunk.position() == self.chunk.get_ref().len() as u64 {
            self.chunk = Cursor::new(select! {
                recv(self.chunks) -> chunk => chunk.unwrap_or(Ok(Vec::new()))?,
                recv(self.abandoned) -> _ => Vec::new(),
            });
        }
        self.chunk.read(buffer)
    }
}
