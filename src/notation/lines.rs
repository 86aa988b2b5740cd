//! The lines of a file as people save it: UTF-8, UTF-16 or Latin-1, with any line ends.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

pub const MAX_LINE_BYTES: usize = 1 << 20;

pub struct Lines<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    /// Of the last line given, from 1.
    pub number: usize,
    follows_return: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Lines<R> {
        let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(input);
        Lines { input: BufReader::new(decoder), number: 0, follows_return: false }
    }

    /// The next line without its end. One beyond [`MAX_LINE_BYTES`] is an error.
    pub fn read(&mut self) -> io::Result<Option<String>> {
        let mut bytes = Vec::new();
        self.number += 1;
        loop {
            let buffer = self.input.fill_buf()?;
            if std::mem::take(&mut self.follows_return) && buffer.starts_with(b"\n") {
                self.input.consume(1);
                continue;
            }
            if buffer.is_empty() && bytes.is_empty() {
                return Ok(None);
            }
            let end = buffer.iter().position(|byte| b"\r\n".contains(byte));
            bytes.extend(&buffer[..end.unwrap_or(buffer.len())]);
            self.follows_return = end.is_some_and(|end| buffer[end] == b'\r');
            let (is_whole, used) =
                (end.is_some() || buffer.is_empty(), end.map_or(buffer.len(), |end| end + 1));
            self.input.consume(used);
            if bytes.len() > MAX_LINE_BYTES {
                return Err(io::Error::other(format!("a line may have at most {MAX_LINE_BYTES} bytes")));
            }
            if is_whole {
                let text = String::from_utf8(bytes)
                    .unwrap_or_else(|error| error.as_bytes().iter().map(|&byte| char::from(byte)).collect());
                // Byte-order marks turn up inside joined files; DOS ends a file with Ctrl-Z.
                return Ok(Some(text.replace(['\u{feff}', '\u{200b}', '\u{1a}'], "")));
            }
        }
    }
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
    }
}
