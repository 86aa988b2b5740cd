//! Reading the client's lines on a thread of their own.

use std::io::{self, Read};
use std::time::Instant;

use crossbeam_channel::Receiver;

use crate::io::lines::{LineStatus, Lines};

/// The moves of the longest game that the rules allow take under 100 kB.
pub const MAX_LINE_BYTES: usize = 4 << 20;
/// The reader waits when this many lines are unanswered, which bounds the memory of a flood.
const QUEUED_LINES: usize = 8;

pub struct Line {
    /// Without blanks at either end.
    pub text: String,
    /// When a clock that this line starts began to run.
    pub received: Instant,
    /// Whether `text` is only the start of a line beyond [`MAX_LINE_BYTES`].
    pub is_too_long: bool,
}

/// The channel closes when the input ends or fails.
pub fn spawn_reader(input: impl Read + Send + 'static) -> io::Result<Receiver<Line>> {
    let (sender, lines) = crossbeam_channel::bounded(QUEUED_LINES);
    std::thread::Builder::new()
        .name("reader".into())
        .spawn(move || lines_of(input).try_for_each(|line| sender.send(line)))?;
    Ok(lines)
}

pub fn lines_of(input: impl Read) -> impl Iterator<Item = Line> {
    let (mut lines, mut is_too_long) = (Lines::of_commands(input, MAX_LINE_BYTES), false);
    std::iter::from_fn(move || {
        if is_too_long {
            lines.skip_rest().ok()?;
        }
        let (met, text) = lines.read_start().ok().filter(|(met, _)| *met != LineStatus::End)?;
        is_too_long = met == LineStatus::LongLine;
        Some(Line { text: text.trim().into(), received: Instant::now(), is_too_long })
    })
}
