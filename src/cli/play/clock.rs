//! The clock in the terminal: setting it, showing it, and saying when a flag falls.

use std::io::{self, Write};

use crossbeam_channel::{RecvTimeoutError, Sender};
use shakmaty::Color;

use super::state::Play;
use crate::notation::words;
use crate::play::clock_reading;

impl Play<'_> {
    pub(super) fn choose_clock(&mut self, argument: &str) -> io::Result<()> {
        match (argument.to_lowercase().as_str(), argument.parse()) {
            ("", _) => {}
            ("off" | "none", _) => self.live.set_time_control(None),
            (_, Ok(control)) => self.live.set_time_control(Some(control)),
            (_, Err(cause)) => return self.console.say(format!("Nothing has changed: {cause}.")),
        }
        self.say_clock()
    }

    pub(super) fn say_clock(&mut self) -> io::Result<()> {
        let Some(clock) = self.live.clock() else {
            return self
                .console
                .say("There is no clock. Type clock 5+3 for 5 minutes, and 3 seconds a move.");
        };
        let [white, black] = [Color::White, Color::Black].map(|color| clock_reading(clock.remaining(color)));
        let waits = clock.running().is_none() && self.live.finish().is_none();
        let start = if waits { " It starts with the next move." } else { "" };
        self.console.say(format!("Clock {}: White has {white}, Black has {black}.{start}", clock.control()))
    }

    /// Announces a flag that falls while the prompt waits, until the returned sender is dropped.
    pub(super) fn watch_flag(&self) -> Option<Sender<()>> {
        let clock = self.live.clock().filter(|_| self.console.is_terminal())?;
        let mover = clock.running()?;
        let (remaining, (guard, dropped)) = (clock.remaining(mover), crossbeam_channel::bounded(0));
        let watch = move || {
            if dropped.recv_timeout(remaining) == Err(RecvTimeoutError::Timeout) {
                // The line editor has the terminal in raw mode, where a line feed alone keeps the column.
                let _ =
                    write!(io::stdout(), "\r\n{}'s flag has fallen. Press Enter.\r\n", words::side(mover));
            }
        };
        std::thread::Builder::new().name("flag".into()).spawn(watch).ok().map(|_| guard)
    }
}
