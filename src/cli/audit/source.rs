//! Opening a file of games, which may be compressed.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use indicatif::ProgressBar;

/// zstd's largest window, which `zstd --long=31` uses.
const MAX_WINDOW_LOG: u32 = if usize::BITS < 64 { 30 } else { 31 };

pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// The contents tell the format, whatever the name. `progress` counts the bytes as stored.
pub fn open(path: &Path, progress: &ProgressBar) -> io::Result<Box<dyn Read + Send>> {
    let stored: Box<dyn Read + Send> =
        if is_standard_input(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let (mut stored, mut magic) = (progress.wrap_read(stored), Vec::new());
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
