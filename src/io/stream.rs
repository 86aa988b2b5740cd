//! Opening a file or standard input, and unpacking it.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use crossbeam_channel::{Receiver, Sender, select};

/// zstd's largest window, which `zstd --long=31` uses.
const MAX_WINDOW_LOG: u32 = if usize::BITS < 64 { 30 } else { 31 };
const CHUNK_BYTES: usize = 1 << 16;

pub type Stream = Box<dyn Read + Send>;

pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn open(path: &Path) -> io::Result<Stream> {
    Ok(if is_standard_input(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

pub fn is_zstd(start: &[u8]) -> bool {
    // The second pattern is a skippable frame, with which parallel compressors such as pzstd begin.
    matches!(start, [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..])
}

/// Decompresses zstd and refuses other archives. The first bytes tell the format, whatever the name.
pub fn unpack<'a>(mut stored: impl Read + Send + 'a) -> io::Result<Box<dyn Read + Send + 'a>> {
    let mut magic = Vec::new();
    stored.by_ref().take(4).read_to_end(&mut magic)?;
    let whole = Cursor::new(magic.clone()).chain(stored);
    let other_format = match magic[..] {
        _ if is_zstd(&magic) => {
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

/// A stream that another thread can end even while it waits for input.
pub struct Abandonable {
    chunks: Receiver<io::Result<Vec<u8>>>,
    abandoned: Receiver<()>,
    chunk: Cursor<Vec<u8>>,
}

impl Abandonable {
    /// The stream ends as soon as the returned sender is dropped.
    pub fn new(mut input: Stream) -> io::Result<(Abandonable, Sender<()>)> {
        let ((sender, chunks), (handle, abandoned)) =
            (crossbeam_channel::bounded(1), crossbeam_channel::bounded(0));
        std::thread::Builder::new().name("reader".into()).spawn(move || {
            let mut buffer = vec![0; CHUNK_BYTES];
            while let read @ (Ok(1..) | Err(_)) = input.read(&mut buffer)
                && sender.send(read.map(|length| buffer[..length].to_vec())).is_ok()
            {}
        })?;
        Ok((Abandonable { chunks, abandoned, chunk: Cursor::default() }, handle))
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

/// Lets `examine` read the start of a stream, and returns its finding with the whole stream.
pub fn peek<T>(input: Stream, examine: impl FnOnce(&mut dyn Read) -> T) -> (T, Stream) {
    struct Recorded(Stream, Vec<u8>);

    impl Read for Recorded {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(buffer).inspect(|&length| self.1.extend(&buffer[..length]))
        }
    }

    let mut recorded = Recorded(input, Vec::new());
    let finding = examine(&mut recorded);
    (finding, Box::new(Cursor::new(recorded.1).chain(recorded.0)))
}
