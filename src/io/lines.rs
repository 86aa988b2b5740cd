//! The lines of a file as people save it: UTF-8, UTF-16 or Latin-1, with any line ends.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

pub const MAX_LINE_BYTES: usize = 1 << 20;
/// A line of more times [`MAX_LINE_BYTES`] than this is taken to have no end.
const MAX_SKIPPED_PARTS: usize = 64;

pub struct Lines<R> {
    input: BufReader<DecodeReaderBytes<Marked<R>, Vec<u8>>>,
    /// Of the last line given, from 1.
    pub number: usize,
    bytes: Vec<u8>,
    follows_return: bool,
    max_bytes: usize,
    /// What ends a line besides a line feed.
    other_end: u8,
}

/// The decoder waits for three bytes to look for a byte-order mark, which would hold up a short first
/// line on a pipe. So a stream that begins with no mark is given that of UTF-8.
struct Marked<R> {
    start: Option<VecDeque<u8>>,
    input: R,
}

impl<R: Read> Read for Marked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.start.is_none() {
            let mut first = Vec::new();
            self.input.by_ref().take(1).read_to_end(&mut first)?;
            let mark = if first.first().is_some_and(u8::is_ascii) { "\u{feff}" } else { "" };
            self.start = Some(mark.bytes().chain(first).collect());
        }
        match &mut self.start {
            Some(start) if !start.is_empty() => start.read(buffer),
            _ => self.input.read(buffer),
        }
    }
}

/// What [`Lines::read_or_skip`] met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Met {
    Line,
    LongLine,
    End,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Lines<R> {
        let decoder =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).build(Marked { start: None, input });
        let input = BufReader::with_capacity(1 << 16, decoder);
        Lines {
            input,
            number: 0,
            bytes: Vec::new(),
            follows_return: false,
            max_bytes: MAX_LINE_BYTES,
            other_end: b'\r',
        }
    }

    /// Only a line feed ends a command, so that a return in a user's text cannot start another.
    pub fn of_commands(input: R, max_bytes: usize) -> Lines<R> {
        Lines { max_bytes, other_end: b'\n', ..Lines::new(input) }
    }

    /// The next line without its end. One beyond [`MAX_LINE_BYTES`] is an error.
    pub fn read(&mut self) -> io::Result<Option<String>> {
        match self.read_start()? {
            (Met::End, _) => Ok(None),
            (Met::LongLine, _) => Err(too_long()),
            (Met::Line, text) => Ok(Some(text)),
        }
    }

    /// Appends the next line to `text`, or passes over it if it is too long.
    pub fn read_or_skip(&mut self, text: &mut String) -> io::Result<Met> {
        self.number += 1;
        let met = self.gather()?;
        match met {
            Met::Line => text.push_str(&decode(&self.bytes)),
            Met::LongLine => self.skip_rest()?,
            Met::End => {}
        }
        Ok(met)
    }

    /// Gives the next line, or the start of a long one, whose rest [`Lines::skip_rest`] passes over.
    pub fn read_start(&mut self) -> io::Result<(Met, String)> {
        self.number += 1;
        Ok((self.gather()?, decode(&self.bytes).into_owned()))
    }

    pub fn skip_rest(&mut self) -> io::Result<()> {
        for _ in 0..MAX_SKIPPED_PARTS {
            if self.gather()? != Met::LongLine {
                return Ok(());
            }
        }
        Err(too_long())
    }

    /// Fills `bytes`. The end of a long line stays unread.
    fn gather(&mut self) -> io::Result<Met> {
        self.bytes.clear();
        loop {
            let buffer = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                buffer => buffer?,
            };
            if std::mem::take(&mut self.follows_return) && buffer.starts_with(b"\n") {
                self.input.consume(1);
                continue;
            }
            if buffer.is_empty() {
                return Ok(if self.bytes.is_empty() { Met::End } else { Met::Line });
            }
            let end = memchr::memchr2(self.other_end, b'\n', buffer);
            let (length, is_return) = end.map_or((buffer.len(), false), |end| (end, buffer[end] == b'\r'));
            self.bytes.extend_from_slice(&buffer[..length]);
            self.input.consume(length);
            if self.bytes.len() > self.max_bytes {
                return Ok(Met::LongLine);
            }
            if end.is_some() {
                self.input.consume(1);
                self.follows_return = is_return;
                return Ok(Met::Line);
            }
        }
    }
}

pub fn too_long() -> io::Error {
    io::Error::other(format!("a line may have at most {MAX_LINE_BYTES} bytes"))
}

/// Whether a trimmed line of a list is blank or a comment.
pub fn is_remark(line: &str) -> bool {
    line.is_empty() || ["#", "%", ";", "//"].iter().any(|mark| line.starts_with(mark))
}

fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    // What Windows calls Latin-1 has dashes and quotation marks too.
    let text = str::from_utf8(bytes)
        .map_or_else(|_| encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::Borrowed);
    if bytes.is_ascii() && memchr::memchr(0x1a, bytes).is_none() {
        return text;
    }
    // Byte-order marks turn up inside joined files; DOS ends a file with Ctrl-Z.
    text.replace(['\u{feff}', '\u{200b}', '\u{1a}'], "").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_and_line_end_gives_the_same_lines() {
        let utf16: Vec<u8> = "\u{feff}é\r\n\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in ["é\n\nb\n".as_bytes(), "\u{feff}é\r\n\r\nb".as_bytes(), b"\xe9\r\rb\r", &utf16] {
            let mut lines = Lines::new(bytes);
            assert_eq!(std::iter::from_fn(|| lines.read().unwrap()).collect::<Vec<_>>(), ["é", "", "b"]);
        }
    }

    #[test]
    fn an_endless_line_is_refused() {
        assert!(Lines::new(io::repeat(b'x')).read().is_err());
        assert!(Lines::new(io::repeat(b'x')).read_or_skip(&mut String::new()).is_err());
    }

    #[test]
    fn a_first_line_in_latin_1_gets_no_mark() {
        assert_eq!(Lines::new(&b"caf\xe9"[..]).read().unwrap().unwrap(), "café");
    }
}
