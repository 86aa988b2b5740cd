//! Reading the client's lines on a thread of their own.

use std::io::{self, BufRead, BufReader, Read};
use std::time::Instant;

use crossbeam_channel::Receiver;

/// The moves of the longest game that the rules allow take under 100 kB.
pub const MAX_LINE_BYTES: usize = 4 << 20;
/// The reader waits when this many lines are unanswered, which bounds the memory of a flood.
const QUEUED_LINES: usize = 8;

pub struct Line {
    /// Without blanks at either end. Bytes that are not UTF-8 are replaced.
    pub text: String,
    /// When a clock that this line starts began to run.
    pub received: Instant,
    /// Whether `text` is only the start of a line beyond [`MAX_LINE_BYTES`].
    pub is_too_long: bool,
}

/// The channel closes when the input ends or fails.
pub fn spawn_reader(input: impl Read + Send + 'static) -> io::Result<Receiver<Line>> {
    let (sender, lines) = crossbeam_channel::bounded(QUEUED_LINES);
    std::thread::Builder::new().name("reader".into()).spawn(move || {
        let mut input = BufReader::new(input);
        while let Ok(Some(line)) = read_line(&mut input) {
            let is_too_long = line.is_too_long;
            if sender.send(line).is_err() || (is_too_long && input.skip_until(b'\n').is_err()) {
                break;
            }
        }
    })?;
    Ok(lines)
}

fn read_line(input: &mut impl BufRead) -> io::Result<Option<Line>> {
    let mut bytes = Vec::new();
    if input.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    let is_too_long = bytes.len() > MAX_LINE_BYTES && !bytes.ends_with(b"\n");
    let text = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned();
    Ok(Some(Line { text, received: Instant::now(), is_too_long }))
}
