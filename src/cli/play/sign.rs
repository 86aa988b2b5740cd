//! The sign that the engine is at work.

use std::io::{self, Write};
use std::time::{Duration, Instant};

const FRAMES: [char; 4] = ['|', '/', '-', '\\'];
const FRAME_TIME: Duration = Duration::from_millis(150);
/// Room for the `^C` that the terminal echoes. A progress bar would fill the line, and the echo
/// would push the cursor off it.
const ECHO_WIDTH: usize = 4;

/// Shown only on a terminal, and wiped when dropped.
pub struct Sign {
    pub message: String,
    is_visible: bool,
    started: Instant,
    frame: usize,
    width: usize,
}

impl Sign {
    pub fn new(message: &str, is_visible: bool) -> Sign {
        Sign { message: message.into(), is_visible, started: Instant::now(), frame: 0, width: 0 }
    }

    /// Quick work is over before the first frame.
    pub fn tick(&mut self) {
        let frame = self.started.elapsed().div_duration_f64(FRAME_TIME) as usize;
        if self.is_visible && frame != std::mem::replace(&mut self.frame, frame) {
            let mut text = format!("{} {}", FRAMES[frame % FRAMES.len()], self.message);
            text.truncate(usize::from(console::Term::stdout().size().1).saturating_sub(ECHO_WIDTH + 1));
            self.width = self.width.max(text.len());
            let _ = write!(io::stderr(), "\r{text}");
        }
    }
}

impl Drop for Sign {
    fn drop(&mut self) {
        if self.is_visible {
            let _ = write!(io::stderr(), "\r{}\r", " ".repeat(self.width + ECHO_WIDTH));
        }
    }
}
