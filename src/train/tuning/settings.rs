//! The tunables as text: read from the command line, and written for a tuning run.

use crate::search::Tuning;
use crate::search::tunables::{TUNABLES, Tunable};

/// At the end of a run, a win moves each value by this share of its step.
pub const FINAL_RATE: f64 = 0.002;

/// How far a tunable is varied at the end of a run. A smaller step than a half would be rounded away.
pub fn final_step(tunable: &Tunable) -> f64 {
    (f64::from(tunable.max - tunable.min) / 20.0).max(0.5)
}

pub fn read_name(name: &str) -> Result<&'static Tunable, String> {
    TUNABLES.iter().find(|tunable| tunable.name == name).ok_or(format!("no tunable is called '{name}'"))
}

/// From `NAME=VALUE`.
pub fn read_setting(text: &str) -> Result<(&'static Tunable, i32), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    let tunable = read_name(name)?;
    let value = value.parse().ok().filter(|value| (tunable.min..=tunable.max).contains(value));
    Ok((tunable, value.ok_or(format!("{name} must be a number from {} to {}", tunable.min, tunable.max))?))
}

pub fn with_settings(settings: &[(&Tunable, i32)]) -> Tuning {
    let mut tuning = Tuning::DEFAULT;
    settings.iter().for_each(|&(tunable, value)| tuning.set(tunable, value));
    tuning
}

/// A line for each tunable: its name, type, value and range, and the final step and learning rate.
pub fn spsa_inputs() -> impl Iterator<Item = String> {
    TUNABLES.iter().map(|tunable @ Tunable { name, default, min, max, .. }| {
        format!("{name}, int, {default}, {min}, {max}, {}, {FINAL_RATE}", final_step(tunable))
    })
}
