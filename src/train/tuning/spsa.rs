//! Tuning the search by SPSA: in each pair of games every tunable is a step too high for one player and a step too
//! low for the other, and all then move towards the winner's values.

use std::io;

use fastrand::Rng;

use super::duel::play_pair;
use super::settings::{FINAL_RATE, final_step};
use crate::eval::Network;
use crate::io::parallel::in_order;
use crate::search::Tuning;
use crate::search::tunables::Tunable;
use crate::train::data::player::Player;
use crate::train::data::starts::Start;

/// Pairs played with the same values, so that the number of threads cannot change the result.
const BATCH_PAIRS: u64 = 32;
/// Spall's exponents for the decay of the rate and of the step, which OpenBench uses too.
const RATE_DECAY: f64 = 0.602;
const STEP_DECAY: f64 = 0.101;
/// The rate decays as if this share of the run had been played before it.
const HEAD_START: f64 = 0.1;

pub struct Spsa<'a> {
    pub network: &'a Network,
    /// The values of the tunables that stay as they are.
    pub fixed: Tuning,
    pub values: Vec<(&'static Tunable, f64)>,
    pub pairs: u64,
    pub pairs_done: u64,
    pub nodes: u64,
    pub threads: usize,
    pub seed: u64,
}

impl Spsa<'_> {
    pub fn play_batch(&mut self) -> io::Result<()> {
        let numbers = self.pairs_done..(self.pairs_done + BATCH_PAIRS).min(self.pairs);
        let mut results = Vec::new();
        let play = |number| self.play(number);
        in_order(self.threads, numbers, play, |result| result.map(|result| results.push(result)))?;
        results.iter().for_each(|(directions, lead)| self.learn(directions, *lead));
        Ok(())
    }

    /// The direction of each of the first player's steps, and its wins less its losses.
    fn play(&self, number: u64) -> io::Result<(Vec<f64>, f64)> {
        let mut rng = Rng::with_seed(Rng::with_seed(!self.seed).u64(..) ^ number);
        let directions: Vec<f64> = self.values.iter().map(|_| if rng.bool() { 1.0 } else { -1.0 }).collect();
        let [first, second] = [1.0, -1.0].map(|side| {
            let mut tuning = self.fixed;
            for (&(tunable, value), direction) in self.values.iter().zip(&directions) {
                // Rounding at random lets a fraction count.
                let stepped = value + side * direction * final_step(tunable) * self.step_factor() + rng.f64();
                tuning.set(tunable, (stepped.floor() as i32).clamp(tunable.min, tunable.max));
            }
            let mut player = Player::new(self.network, self.nodes)?;
            player.set_tuning(tuning);
            io::Result::Ok(player)
        });
        let [one, other] = play_pair(&mut [first?, second?], Start::Standard, self.seed, number);
        Ok((directions, f64::from(one + other) - 2.0))
    }

    fn step_factor(&self) -> f64 {
        (self.pairs as f64 / (self.pairs_done + 1) as f64).powf(STEP_DECAY)
    }

    fn learn(&mut self, directions: &[f64], lead: f64) {
        let done = (self.pairs_done + 1) as f64 / self.pairs as f64;
        let rate =
            FINAL_RATE * ((HEAD_START + 1.0) / (HEAD_START + done)).powf(RATE_DECAY) / self.step_factor();
        for ((tunable, value), direction) in self.values.iter_mut().zip(directions) {
            let moved = *value + rate * final_step(tunable) * lead * direction;
            *value = moved.clamp(tunable.min.into(), tunable.max.into());
        }
        self.pairs_done += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::train::tuning::settings::read_name;

    #[test]
    fn values_move_towards_the_winners_and_stay_in_range() {
        let [margin, razor] = ["futility_base", "razoring_per_ply"].map(|name| read_name(name).unwrap());
        let values = vec![(margin, 100.0), (razor, 100.0)];
        let (network, fixed) = (Network::embedded(), Tuning::DEFAULT);
        let mut spsa =
            Spsa { network, fixed, values, pairs: 1, pairs_done: 0, nodes: 1, threads: 1, seed: 1 };
        spsa.learn(&[-1.0, 1.0], -2.0);
        assert_eq!(spsa.values, [(margin, 100.0 + 2.0 * 0.002 * 14.0), (razor, 100.0)]);
    }
}
