//! A text file as it lies on disk, so that text can be added in the file's own encoding and packing.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use super::lines::{LineStatus, Lines};
use super::stream::{is_zstd, unpack};

/// The whole file is held in memory.
const MAX_BYTES: u64 = 256 << 20;

pub struct StoredText(Vec<u8>);

impl StoredText {
    /// A missing file is empty.
    pub fn read(path: &Path) -> io::Result<StoredText> {
        match fs::metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(StoredText(Vec::new())),
            Err(error) => Err(error),
            Ok(file) if !file.is_file() => Err(io::Error::other("it is not an ordinary file")),
            Ok(file) if file.len() > MAX_BYTES => {
                Err(io::Error::other(format!("it is larger than {} MB", MAX_BYTES >> 20)))
            }
            Ok(_) => fs::read(path).map(StoredText),
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn unpacked(&self) -> io::Result<impl Read> {
        unpack(self.bytes())
    }

    /// The file's first `kept` bytes, untouched, and then `text` after a blank line, encoded as they
    /// are. With nothing kept the text is in UTF-8. It is packed if the file is.
    pub fn followed_by(&self, kept: usize, text: &str) -> io::Result<Vec<u8>> {
        let earlier = &self.0[..kept];
        let added = if kept == 0 { text.into() } else { continuation(earlier, text)? };
        // A zstd file may have any number of frames, so the earlier ones need not be packed again.
        let added = if is_zstd(&self.0) { zstd::encode_all(&added[..], 0)? } else { added };
        Ok([earlier, &added].concat())
    }
}

/// Reads all of `earlier`, because text after a damaged archive could never be read back.
fn continuation(earlier: &[u8], text: &str) -> io::Result<Vec<u8>> {
    let (mut lines, mut line, mut ends_blank) = (Lines::new(unpack(earlier)?), String::new(), false);
    while lines.read_or_skip(&mut line)? != LineStatus::End {
        ends_blank = line.is_empty();
        line.clear();
    }
    let text = if ends_blank { text.into() } else { format!("\n\n{text}") };
    let mut mark = Vec::new();
    unpack(earlier)?.take(2).read_to_end(&mut mark)?;
    // encoding_rs has no encoders for UTF-16.
    Ok(match (&mark[..], lines.code_page().map(|code_page| code_page.encode(&text))) {
        ([0xff, 0xfe], _) => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ([0xfe, 0xff], _) => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        (_, Some((bytes, _, false))) => bytes.into_owned(),
        // Letters that the code page lacks are kept by UTF-8, which `Lines` reads in any file.
        _ => text.as_bytes().into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(stored: Vec<u8>) -> Vec<String> {
        let stored = StoredText(stored);
        let mut lines = Lines::new(stored.unpacked().unwrap());
        std::iter::from_fn(|| lines.read().unwrap()).collect()
    }

    #[test]
    fn added_text_is_stored_as_the_rest_is() {
        let encodings: [fn(&str) -> Vec<u8>; 4] = [
            |text| text.into(),
            |text| encoding_rs::WINDOWS_1251.encode(text).0.into(),
            |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        for encode in encodings {
            let old = encode("Карпов Анатолий\n\n");
            let add = |old: &[u8], text| StoredText(old.into()).followed_by(old.len(), text).unwrap();
            assert_eq!(add(&old, "Таль"), encode("Карпов Анатолий\n\nТаль"));
            assert_eq!(lines(add(&old, "Hübner")), ["Карпов Анатолий", "", "Hübner"]);
            let packed = zstd::encode_all(&old[..], 0).unwrap();
            assert!(add(&packed, "Таль").starts_with(&packed));
            assert_eq!(lines(add(&packed, "Таль")), ["Карпов Анатолий", "", "Таль"]);
        }
    }

    #[test]
    fn nothing_is_added_to_a_damaged_or_foreign_archive() {
        let packed = zstd::encode_all(&b"1. e4 e5 *"[..], 0).unwrap();
        for old in [&packed[..packed.len() - 2], b"\x1f\x8b\x08\0"] {
            assert!(StoredText(old.into()).followed_by(old.len(), "1. d4 *").is_err());
        }
    }
}
