//! One player's values of the tunables.

use super::tunables::{CURRENT, DEFAULTS, Tunable, Values};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tuning(Values);

impl Tuning {
    pub const DEFAULT: Tuning = Tuning(DEFAULTS);

    #[cfg(feature = "train")]
    pub fn get(&self, tunable: &Tunable) -> i32 {
        self.0[tunable.index]
    }

    pub fn set(&mut self, tunable: &Tunable, value: i32) {
        self.0[tunable.index] = value;
    }

    /// Makes these the values that the calling thread searches with.
    pub(super) fn install(self) {
        CURRENT.set(self.0);
    }

    pub(super) fn installed() -> Tuning {
        Tuning(CURRENT.get())
    }
}
