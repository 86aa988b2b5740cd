//! XBoard's time controls, and the engine's own count of its clock.

use std::time::Duration;

use crate::limits::{Clock, Limits, Timer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// `base` for every `moves` moves, or for the whole game if that is zero.
    Level {
        moves: u32,
        base: Duration,
        increment: Duration,
    },
    PerMove(Duration),
}

/// For a client that gives no limit at all.
const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Timekeeper {
    control: Option<Control>,
    /// The ply of the game at which the control began.
    first_ply: usize,
    remaining: Option<Duration>,
    /// Whether the client has given `remaining` since the engine last moved.
    is_confirmed: bool,
    pub depth: Option<u32>,
    pub timer: Timer,
}

impl Timekeeper {
    /// The control stays; the clock starts afresh, and `sd` and `nps` are forgotten.
    pub fn new_game(&mut self) {
        let control = self.control;
        *self = Timekeeper::default();
        if let Some(control) = control {
            self.set_control(control, 0);
        }
    }

    pub fn set_control(&mut self, control: Control, ply: usize) {
        (self.control, self.first_ply) = (Some(control), ply);
        if !self.is_confirmed {
            self.remaining = match control {
                Control::Level { base, .. } => Some(base),
                Control::PerMove(_) => None,
            };
        }
    }

    /// Moves are counted from here, never from a FEN's move number.
    pub fn restart_count(&mut self) {
        self.first_ply = 0;
    }

    pub fn set_remaining(&mut self, remaining: Duration) {
        (self.remaining, self.is_confirmed) = (Some(remaining), true);
    }

    fn moves_to_go(&self, ply: usize) -> Option<u32> {
        let Some(Control::Level { moves, .. }) = self.control else { return None };
        let played = (ply.saturating_sub(self.first_ply) / 2) as u32;
        played.checked_rem(moves).map(|played| moves - played)
    }

    /// The limits for the engine's move at this ply of the game.
    pub fn limits(&self, ply: usize) -> Limits {
        let mut limits =
            Limits { depth: self.depth, timer: self.timer, saves_time: true, ..Limits::default() };
        let clock = |increment, moves_to_go| {
            self.remaining.map(|remaining| Clock { remaining, increment, moves_to_go })
        };
        match self.control {
            Some(Control::Level { increment, .. }) => limits.clock = clock(increment, self.moves_to_go(ply)),
            // cutechess cuts `st` to whole seconds, and gives the true time in `time`.
            Some(Control::PerMove(Duration::ZERO)) => {
                limits.move_time = Some(self.remaining.unwrap_or_default())
            }
            Some(Control::PerMove(time)) => {
                let stated = self.remaining.filter(|_| self.is_confirmed && self.timer == Timer::Wall);
                limits.move_time = Some(stated.map_or(time, |stated| stated.min(time)));
            }
            // With a fixed depth, the clock is only an upper limit on the search.
            None if self.depth.is_some() => {
                limits.saves_time = false;
                limits.move_time = self.remaining.map(|remaining| remaining / 2);
            }
            None if self.remaining.is_some() => limits.clock = clock(Duration::ZERO, None),
            None => limits.move_time = Some(DEFAULT_MOVE_TIME),
        }
        limits
    }

    /// A search for mate is not on the game's clock, but `st` limits it.
    pub fn proof_limits(&self) -> Limits {
        let move_time =
            self.limits(0).move_time.filter(|_| matches!(self.control, Some(Control::PerMove(_))));
        Limits { move_time, timer: self.timer, ..Limits::default() }
    }

    /// Counts the engine's move at this ply, for clients that send no `time`.
    pub fn charge(&mut self, ply: usize, spent: Duration) {
        let earned = match self.control {
            Some(Control::PerMove(_)) => spent,
            Some(Control::Level { base, increment, .. }) if self.moves_to_go(ply) == Some(1) => {
                base + increment
            }
            Some(Control::Level { increment, .. }) => increment,
            None => Duration::ZERO,
        };
        self.remaining =
            self.remaining.map(|remaining| remaining.saturating_add(earned).saturating_sub(spent));
        self.is_confirmed = false;
    }
}

/// Whether a search begun under `assumed` limits may go on now that they are `actual`.
pub fn still_fits(assumed: &Limits, actual: &Limits) -> bool {
    let mut updated = assumed.clone();
    if let (Some(old), Some(new)) = (&mut updated.clock, actual.clock)
        && old.remaining.abs_diff(new.remaining) <= new.remaining / 8
    {
        old.remaining = new.remaining;
    }
    updated == *actual
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn on_level(moves: u32, ply: usize) -> Timekeeper {
        let mut keeper = Timekeeper::default();
        keeper.set_control(Control::Level { moves, base: 60 * SECOND, increment: SECOND }, ply);
        keeper
    }

    #[test]
    fn moves_to_go_count_from_the_level_command() {
        let keeper = on_level(3, 10);
        assert_eq!([10, 11, 12, 15, 16, 4].map(|ply| keeper.moves_to_go(ply).unwrap()), [3, 3, 2, 1, 3, 3]);
        assert_eq!(on_level(0, 0).moves_to_go(9), None);
    }

    #[test]
    fn the_own_count_adds_increments_and_periods_until_time_overrides_it() {
        let mut keeper = on_level(2, 0);
        let remaining = |keeper: &Timekeeper| keeper.limits(0).clock.unwrap().remaining.as_secs();
        keeper.charge(0, 11 * SECOND);
        assert_eq!(remaining(&keeper), 50);
        keeper.charge(2, 11 * SECOND);
        assert_eq!(remaining(&keeper), 100);
        keeper.set_remaining(7 * SECOND);
        assert_eq!(remaining(&keeper), 7);
        keeper.new_game();
        assert_eq!(remaining(&keeper), 60);
    }

    #[test]
    fn pondering_survives_only_small_changes_of_the_clock() {
        let mut keeper = on_level(0, 0);
        let assumed = keeper.limits(2);
        keeper.set_remaining(59 * SECOND);
        assert!(still_fits(&assumed, &keeper.limits(2)));
        keeper.set_remaining(30 * SECOND);
        assert!(!still_fits(&assumed, &keeper.limits(2)));
    }
}
