//! One player's values of the tunables.

use std::cell::Cell;

use super::tunables::{TUNABLES, Tunable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tuning([i32; TUNABLES.len()]);

thread_local! {
    /// The values of the player that this thread searches for. Keeping them here lets the search call the
    /// same functions in both builds.
    static CURRENT: Cell<Tuning> = const { Cell::new(Tuning::DEFAULT) };
}

impl Tuning {
    pub const DEFAULT: Tuning = {
        let (mut values, mut index) = ([0; TUNABLES.len()], 0);
        while index < values.len() {
            values[index] = TUNABLES[index].default;
            index += 1;
        }
        Tuning(values)
    };

    pub fn set(&mut self, tunable: &Tunable, value: i32) {
        self.0[tunable.index] = value;
    }

    /// Makes these the values that the calling thread searches with.
    pub(super) fn install(self) {
        CURRENT.set(self);
    }

    pub(super) fn installed() -> Tuning {
        CURRENT.get()
    }
}

#[inline]
pub(super) fn current(index: usize) -> i32 {
    CURRENT.with(|tuning| tuning.get().0[index])
}
