//! Lines on their way to the client.

use std::fmt::Display;
use std::io::{self, Write};

use crate::notation::text::one_line;

/// Messages that quote the client are cut to this many characters.
const MAX_QUOTED_CHARS: usize = 400;

#[derive(Default)]
pub struct Outbox(String);

impl Outbox {
    /// Whatever `line` quotes, it stays one line: nothing that a reader may split at gets through.
    pub fn send(&mut self, line: impl Display) {
        let line = one_line(&line.to_string());
        log::debug!("> {line}");
        self.0.push_str(&line);
        self.0.push('\n');
    }

    /// For a line that may quote any amount of the client's text.
    pub fn send_abridged(&mut self, line: impl Display) {
        let mut line = line.to_string();
        if let Some((end, _)) = line.char_indices().nth(MAX_QUOTED_CHARS) {
            line.replace_range(end.., "...");
        }
        self.send(line);
    }

    pub fn flush(&mut self, output: &mut impl Write) -> io::Result<()> {
        if !self.0.is_empty() {
            output.write_all(std::mem::take(&mut self.0).as_bytes())?;
            output.flush()?;
        }
        Ok(())
    }
}
