//! Turning a file's bytes into text. encoding_rs_io decodes UTF-16, and chardetng names the code page
//! of lines that are not UTF-8.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytes;

/// Fewer different letters fit many code pages, so the text is taken for Latin-1, which PGN prescribes.
const FEWEST_LETTERS: u32 = 3;

/// A stream in which a line feed is one byte. Only one that may begin with a mark of UTF-16 goes through
/// the decoder, which waits for three bytes and so would hold up a short first line on a pipe.
pub struct Transcoded<R> {
    plain: Option<BufReader<R>>,
    decoded: Option<DecodeReaderBytes<BufReader<R>, Vec<u8>>>,
    has_begun: bool,
}

impl<R: Read> Transcoded<R> {
    pub fn new(input: R) -> Transcoded<R> {
        Transcoded { plain: Some(BufReader::with_capacity(1 << 16, input)), decoded: None, has_begun: false }
    }
}

impl<R: Read> Read for Transcoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(plain) = &mut self.plain
            && (self.has_begun || !matches!(plain.fill_buf()?, [0xfe | 0xff, ..]))
        {
            self.has_begun = true;
            return plain.read(buffer);
        }
        let start = || DecodeReaderBytes::new(self.plain.take().expect("it has not moved yet"));
        self.decoded.get_or_insert_with(start).read(buffer)
    }
}

/// Decodes each line by itself, because files that were joined or added to mix UTF-8 with a code page.
#[derive(Default)]
pub struct LineDecoder {
    detector: Option<Box<EncodingDetector>>,
    /// A bit for each letter outside ASCII that the detector has seen.
    letters_seen: u64,
    /// The best guess so far, if any line was not UTF-8.
    pub code_page: Option<&'static Encoding>,
}

impl LineDecoder {
    /// `ahead` is whatever has arrived of the following lines: one name is little to guess from.
    pub fn decode<'a>(&mut self, line: &'a [u8], ahead: &[u8]) -> Cow<'a, str> {
        if let Ok(text) = str::from_utf8(line) {
            return text.into();
        }
        // The detector is slow, and letters that it has seen already tell it little.
        if self.code_page.is_none() || letters(line) & !self.letters_seen != 0 {
            self.revise_guess(line, if self.code_page.is_none() { ahead } else { &[] });
        }
        self.code_page.unwrap_or(WINDOWS_1252).decode_without_bom_handling(line).0
    }

    fn revise_guess(&mut self, line: &[u8], ahead: &[u8]) {
        let detector =
            self.detector.get_or_insert_with(|| EncodingDetector::new(Iso2022JpDetection::Deny).into());
        let later = ahead.split(|byte| b"\r\n".contains(byte)).filter(|line| str::from_utf8(line).is_err());
        // The detector knows only prose, and would take chess's own ±, ½ and × for letters.
        for sample in [line].into_iter().chain(later).filter(|sample| letters(sample) != 0) {
            detector.feed(sample, false);
            detector.feed(b"\n", false);
            self.letters_seen |= letters(sample);
        }
        let can_tell = self.letters_seen.count_ones() >= FEWEST_LETTERS;
        self.code_page =
            Some(if can_tell { detector.guess(None, Utf8Detection::Deny) } else { WINDOWS_1252 });
    }
}

/// A bit for each byte of `line` that is an accented letter in Latin-1.
fn letters(line: &[u8]) -> u64 {
    line.iter().filter(|&&byte| byte >= 0xc0 && byte != 0xd7).fold(0, |set, byte| set | 1 << (byte - 0xc0))
}
