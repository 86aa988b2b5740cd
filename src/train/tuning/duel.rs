//! A match of two networks, or two settings of the search, at equal nodes. With no clock and no protocol it is quick, and the
//! load of the machine cannot change its result.

use std::io;

use shakmaty::Color;

use crate::eval::Network;
use crate::io::parallel::in_order;
use crate::train::data::player::{self, Conduct, Player};
use crate::train::data::starts::Start;

const Z_95: f64 = 1.96;

pub struct Pairing<'a> {
    pub networks: [&'a Network; 2],
    /// The first player's; the second has the defaults.
    #[cfg(feature = "tune")]
    pub tuning: crate::search::Tuning,
    /// Each opening is played with both colours.
    pub start: Start<'a>,
    pub openings: u64,
    pub nodes: u64,
    pub threads: usize,
    pub seed: u64,
}

/// For each opening, the first network's half points in the two games.
pub struct Outcome(Vec<[u8; 2]>);

impl Outcome {
    /// The games won, drawn and lost.
    pub fn counts(&self) -> [usize; 3] {
        [2, 1, 0].map(|halves| self.0.as_flattened().iter().filter(|&&found| found == halves).count())
    }

    /// The Elo difference and the ends of its 95% interval. The two games of an opening are not
    /// independent, so the pair is the unit. The variance counts one won and one lost pair too, so
    /// that a few equal results do not look certain.
    pub fn elo(&self) -> [f64; 3] {
        let scores = || self.0.iter().map(|&[first, second]| f64::from(first + second) / 4.0);
        let pairs = self.0.len() as f64;
        let mean = scores().sum::<f64>() / pairs;
        let squares: f64 = scores().chain([0.0, 1.0]).map(|score| (score - mean).powi(2)).sum();
        let margin = Z_95 * (squares / (pairs + 2.0) / pairs).sqrt();
        [mean, (mean - margin).max(0.0), (mean + margin).min(1.0)]
            .map(|score| 400.0 * (score / (1.0 - score)).log10())
    }
}

pub fn run(pairing: &Pairing) -> io::Result<Outcome> {
    let play = |number| {
        let [first, second] = pairing.networks.map(|network| Player::new(network, pairing.nodes));
        let players = &mut [first?, second?];
        #[cfg(feature = "tune")]
        players[0].set_tuning(pairing.tuning);
        Ok(play_pair(players, pairing.start, pairing.seed, number))
    };
    let mut pairs = Vec::new();
    in_order(pairing.threads, 0..pairing.openings, play, |pair: io::Result<_>| {
        pair.map(|pair| pairs.push(pair))
    })?;
    Ok(Outcome(pairs))
}

pub(super) fn play_pair(players: &mut [Player; 2], start: Start, seed: u64, number: u64) -> [u8; 2] {
    let opening = players[1].opening(start, seed, number);
    Color::ALL.map(|color| {
        players.iter_mut().for_each(Player::forget);
        let conduct = Conduct { stops_at_wins: true, plays_whole_lines: false };
        let (winner, _) = player::play_out(opening.clone(), conduct, |game| {
            players[usize::from(game.position().turn() != color)].best_line(game)
        });
        winner.map_or(1, |winner| 2 * u8::from(winner == color))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_points_in_four_are_191_elo() {
        let outcome = Outcome([[2, 2], [2, 0], [1, 2], [1, 2]].repeat(25));
        assert_eq!(outcome.counts(), [125, 50, 25]);
        assert_eq!(outcome.elo().map(f64::round), [191.0, 158.0, 228.0]);
        assert_eq!(Outcome(vec![[2, 2]]).elo()[1], f64::NEG_INFINITY);
    }
}
