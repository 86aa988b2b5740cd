//! The lines of a file as people save it: in UTF-8, UTF-16 or a code page, with any line ends.

use std::io::{self, BufRead, BufReader, Read};

use super::decoding::{LineDecoder, Transcoded};

pub const MAX_LINE_BYTES: usize = 1 << 20;
/// Reading fails at a line this many times longer than the limit, so that an endless one cannot hang it.
const MAX_SKIPPED_PARTS: usize = 64;

pub struct Lines<R> {
    input: BufReader<Transcoded<R>>,
    decoder: LineDecoder,
    /// The number of the line last read, from 1.
    pub number: usize,
    bytes: Vec<u8>,
    follows_return: bool,
    max_bytes: usize,
    /// What ends a line besides a line feed.
    other_end: u8,
}

/// What [`Lines::read_or_skip`] met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineStatus {
    Line,
    LongLine,
    End,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Lines<R> {
        Lines {
            input: BufReader::with_capacity(1 << 16, Transcoded::new(input)),
            decoder: LineDecoder::default(),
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
            (LineStatus::End, _) => Ok(None),
            (LineStatus::LongLine, _) => Err(too_long()),
            (LineStatus::Line, text) => Ok(Some(text)),
        }
    }

    /// Appends the next line to `text`, or passes over it if it is too long.
    pub fn read_or_skip(&mut self, text: &mut String) -> io::Result<LineStatus> {
        self.number += 1;
        let met = self.gather()?;
        match met {
            LineStatus::Line => self.decode_onto(text),
            LineStatus::LongLine => self.skip_rest()?,
            LineStatus::End => {}
        }
        Ok(met)
    }

    /// Gives the next line, or the start of a long one, whose rest [`Lines::skip_rest`] passes over.
    pub fn read_start(&mut self) -> io::Result<(LineStatus, String)> {
        self.number += 1;
        let (met, mut text) = (self.gather()?, String::new());
        self.decode_onto(&mut text);
        Ok((met, text))
    }

    /// The encoding of the lines so far that were not UTF-8.
    #[cfg(feature = "cli")]
    pub fn code_page(&self) -> Option<&'static encoding_rs::Encoding> {
        self.decoder.code_page
    }

    fn decode_onto(&mut self, text: &mut String) {
        let bytes = self.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.bytes);
        let line = self.decoder.decode(bytes, self.input.buffer());
        if line.is_ascii() && memchr::memchr(0x1a, bytes).is_none() {
            return text.push_str(&line);
        }
        // Joined files have byte-order marks inside, web pages zero-width spaces, and DOS a final Ctrl-Z.
        text.extend(line.split(['\u{feff}', '\u{200b}', '\u{1a}']));
    }

    pub fn skip_rest(&mut self) -> io::Result<()> {
        for _ in 0..MAX_SKIPPED_PARTS {
            if self.gather()? != LineStatus::LongLine {
                return Ok(());
            }
        }
        Err(too_long())
    }

    /// Reads the next line into `bytes`. The end of a line that is too long stays unread.
    fn gather(&mut self) -> io::Result<LineStatus> {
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
                return Ok(if self.bytes.is_empty() { LineStatus::End } else { LineStatus::Line });
            }
            let end = memchr::memchr2(self.other_end, b'\n', buffer);
            let (length, is_return) = end.map_or((buffer.len(), false), |end| (end, buffer[end] == b'\r'));
            self.bytes.extend_from_slice(&buffer[..length]);
            self.input.consume(length);
            if self.bytes.len() > self.max_bytes {
                return Ok(LineStatus::LongLine);
            }
            if end.is_some() {
                self.input.consume(1);
                self.follows_return = is_return;
                return Ok(LineStatus::Line);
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

    fn read_all(bytes: &[u8]) -> String {
        let mut lines = Lines::new(bytes);
        std::iter::from_fn(|| lines.read().unwrap()).collect::<Vec<_>>().join("\n")
    }

    #[test]
    fn a_little_latin_1_is_not_taken_for_another_code_page() {
        let mut misread = Vec::new();
        for word in "café Müller Hübner Réti Peña Ibáñez João Gonçalves Sørensen Bjørn Åström Ståhlberg Jóhann \
            Þórir Guðmundur Ólafsson Eröffnung Weiß größer François Hélène Noël Niccolò città però à é è ½ ½-½ ± \
            1º 2ª N° § £5 © «a» “a” a–b l’a … † × ¿Qué? España Zürich Île ÉCHECS MÜNCHEN KÖLN Sämisch Grünfeld \
            Tromsø e4×d5 Hélène-à-Genève città-è-però Sørensen-Åse-Bræk Peña-Ibáñez-José"
            .split(' ')
        {
            for text in [format!("[White \"{word}\"]"), format!("1. e4 {{{word}}} e5"), format!("1. e4 {word}")] {
                let read = read_all(&encoding_rs::WINDOWS_1252.encode(&text).0);
                misread.extend((read != text).then(|| format!("{text} as {read}")));
            }
        }
        assert_eq!(misread, [""; 0]);
    }

    #[test]
    fn other_code_pages_give_their_own_letters() {
        let mut misread = Vec::new();
        for (label, white, black) in [
            ("windows-1251", "Карпов", "Smith"),
            ("windows-1251", "Таль, Михаил", "Ботвинник, Михаил"),
            ("koi8-r", "Таль, Михаил", "Ботвинник, Михаил"),
            ("ibm866", "Таль, Михаил", "Ботвинник, Михаил"),
            ("windows-1250", "Dvořák, Jiří", "Navara, Lukáš"),
            ("windows-1250", "Soćko, Bartłomiej", "Gdański, Józef"),
            ("windows-1253", "Παπαϊωάννου, Ιωάννης", "Μπανίκας, Χρήστος"),
            ("windows-1254", "Yılmaz, Barış", "Erdoğdu, Şükrü"),
            ("gbk", "丁立人", "侯逸凡，中国国际象棋"),
        ] {
            let text = format!("[White \"{white}\"]\n[Black \"{black}\"]");
            let read = read_all(&encoding_rs::Encoding::for_label(label.as_bytes()).unwrap().encode(&text).0);
            misread.extend((read != text).then(|| format!("{text} as {read}")));
        }
        assert_eq!(misread, [""; 0]);
    }

    #[test]
    fn joined_files_may_differ_in_encoding() {
        assert_eq!(
            read_all(b"M\xc3\xbcller\nM\xfcller\n\xef\xbb\xbfM\xc3\xbcller"),
            ["Müller"; 3].join("\n")
        );
    }

    #[test]
    fn a_short_first_line_does_not_wait_for_more() {
        struct Silent;
        impl Read for Silent {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                panic!("a pipe would block here")
            }
        }
        assert_eq!(Lines::new(b"?\n".chain(Silent)).read().unwrap().unwrap(), "?");
    }
}
