//! A chess clock with an increment. It is told the time of each event, so tests need not wait.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::time::{Duration, Instant};

use shakmaty::{ByColor, Color};

const MAX_MINUTES: f64 = 180.0;
const MAX_INCREMENT_SECONDS: f64 = 180.0;

/// The time that each side starts with, and gains with each of its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    pub base: Duration,
    pub increment: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a clock is given as minutes + seconds a move, such as 5+3, with at most {MAX_MINUTES} minutes and \
    {MAX_INCREMENT_SECONDS} seconds"
)]
pub struct TimeControlError;

/// Reads minutes and seconds as players write them: `5+3`, `5|3`, `0.5+0` or `10`.
impl FromStr for TimeControl {
    type Err = TimeControlError;

    fn from_str(text: &str) -> Result<TimeControl, TimeControlError> {
        let (minutes, seconds) = text.split_once(['+', '|']).unwrap_or((text, "0"));
        let read = |text: &str, most: f64, unit_seconds: f64| {
            let number =
                text.trim().replace(',', ".").parse().ok().filter(|number| (0.0..=most).contains(number));
            number.map(|number: f64| Duration::from_millis((number * unit_seconds * 1000.0).round() as u64))
        };
        let base = read(minutes, MAX_MINUTES, 60.0).filter(|base| !base.is_zero()).ok_or(TimeControlError)?;
        Ok(TimeControl {
            base,
            increment: read(seconds, MAX_INCREMENT_SECONDS, 1.0).ok_or(TimeControlError)?,
        })
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}+{}", self.base.as_millis() as f64 / 60_000.0, self.increment.as_secs_f64())
    }
}

impl TimeControl {
    /// The value of PGN's `TimeControl` tag, which counts both parts in seconds.
    pub(super) fn to_tag(self) -> String {
        format!("{}+{}", self.base.as_secs_f64(), self.increment.as_secs_f64())
    }
}

#[derive(Clone, Debug)]
pub struct Clock {
    control: TimeControl,
    /// Each side's time when the clock was last started or stopped.
    times: ByColor<Duration>,
    /// Whose time is running, and since when.
    running: Option<(Color, Instant)>,
    /// The times at the start of each turn, by the plies played, so that a takeback can restore them.
    history: BTreeMap<usize, ByColor<Duration>>,
}

impl Clock {
    /// A stopped clock that shows `times` after so many plies.
    pub(super) fn new(control: TimeControl, times: ByColor<Duration>, plies: usize) -> Clock {
        Clock { control, times, running: None, history: BTreeMap::from([(plies, times)]) }
    }

    pub fn control(&self) -> TimeControl {
        self.control
    }

    /// The side whose time is running, unless the clock is stopped.
    pub fn running(&self) -> Option<Color> {
        self.running.map(|(color, _)| color)
    }

    pub fn remaining(&self, color: Color) -> Duration {
        self.remaining_at(color, Instant::now())
    }

    fn remaining_at(&self, color: Color, now: Instant) -> Duration {
        let running = self.running.filter(|&(side, _)| side == color);
        self.times[color].saturating_sub(running.map_or(Duration::ZERO, |(_, since)| now - since))
    }

    /// The side whose time has run out.
    pub(super) fn fallen_flag(&self, now: Instant) -> Option<Color> {
        self.running().filter(|&color| self.remaining_at(color, now).is_zero())
    }

    pub(super) fn stop(&mut self, now: Instant) {
        self.times = ByColor::new_with(|color| self.remaining_at(color, now));
        self.running = None;
    }

    pub(super) fn start(&mut self, color: Color, now: Instant) {
        self.stop(now);
        self.running = Some((color, now));
    }

    /// `mover` has made the move that brings the game to so many plies.
    pub(super) fn press(&mut self, mover: Color, plies: usize, now: Instant) {
        self.start(!mover, now);
        self.times[mover] += self.control.increment;
        self.history.retain(|&earlier, _| earlier < plies);
        self.history.insert(plies, self.times);
    }

    /// Stops, and shows the times that it showed after so many plies, or else the earliest that it knows.
    pub(super) fn rewind(&mut self, plies: usize) {
        let known = self.history.range(..=plies).next_back().or(self.history.first_key_value());
        (self.times, self.running) = (*known.expect("the history is never empty").1, None);
    }
}

/// As a clock shows it: `1:30:00`, `4:58`, or with tenths below ten seconds, `0:09.4`.
pub fn clock_reading(time: Duration) -> String {
    match time.as_secs() {
        seconds @ ..10 => format!("0:{seconds:02}.{}", time.subsec_millis() / 100),
        seconds @ ..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        _ => with_hours(time),
    }
}

/// The comment that tells other programs a side's time after its move.
pub(super) fn clock_comment(time: Duration) -> String {
    format!("[%clk {}]", with_hours(time))
}

fn with_hours(time: Duration) -> String {
    let seconds = time.as_secs();
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

#[cfg(test)]
mod tests {
    use Color::{Black, White};

    use super::*;

    #[test]
    fn time_controls_are_read_as_players_write_them() {
        for (text, tag) in [("5+3", "300+3"), (" 5 | 3 ", "300+3"), ("10", "600+0"), ("0,5+0.5", "30+0.5")] {
            let control: TimeControl = text.parse().unwrap();
            assert_eq!((control.to_tag(), control.to_string().parse()), (tag.into(), Ok(control)));
        }
        for text in ["", "0+5", "300+3", "5+", "5+-1", "nan", "inf+1", "5+3+1", "5:00"] {
            assert_eq!(text.parse::<TimeControl>(), Err(TimeControlError), "{text}");
        }
    }

    #[test]
    fn only_the_mover_loses_time_and_a_takeback_restores_it() {
        let (control, began): (TimeControl, _) = ("1+2".parse().unwrap(), Instant::now());
        let at = |seconds| began + Duration::from_secs(seconds);
        let shown =
            |clock: &Clock, now| [White, Black].map(|color| clock.remaining_at(color, at(now)).as_secs());
        let mut clock = Clock::new(control, ByColor::new_with(|_| control.base), 0);
        clock.press(White, 1, at(100));
        assert_eq!(shown(&clock, 110), [62, 50]);
        clock.press(Black, 2, at(110));
        assert_eq!([171, 172].map(|now| clock.fallen_flag(at(now))), [None, Some(White)]);
        assert_eq!(shown(&clock, 500), [0, 52]);
        clock.rewind(1);
        assert_eq!((shown(&clock, 900), clock.fallen_flag(at(900))), ([62, 60], None));
        clock.rewind(2);
        assert_eq!(shown(&clock, 900), [62, 52]);
    }

    #[test]
    fn readings_never_show_more_time_than_is_left() {
        let readings = [9_990, 298_900, 5_400_000].map(|time| clock_reading(Duration::from_millis(time)));
        assert_eq!(readings, ["0:09.9", "4:58", "1:30:00"]);
    }
}
