//! Turning games into labelled positions.

use std::collections::HashSet;
use std::io::Read;

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Color, Role, Square};

use super::games::{self, Damage, GamesError, Record};
use crate::board::{Position, piece_index};
use crate::eval::features::View;
use crate::eval::network::CENTIPAWNS_PER_UNIT;
use crate::score::Score;

const MAX_MEN: usize = 32;
/// One game in this many is kept from training, to measure it.
const HELD_OUT: u32 = 50;

pub fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

/// A position and its label in 32 bytes.
#[derive(Clone, Copy)]
pub struct Sample {
    occupied: Bitboard,
    /// A piece's index in four bits for each occupied square.
    pieces: [u8; MAX_MEN / 2],
    /// The mover's expected share of the point.
    pub target: f32,
    turn: Color,
    /// The mover's, then the opponent's.
    kings: [Square; 2],
}

impl Sample {
    /// `None` for more men than a game starts with.
    pub fn new(position: &Position, target: f32) -> Option<Sample> {
        let mut pieces = [0; MAX_MEN / 2];
        for (index, (_, piece)) in position.pieces().enumerate() {
            *pieces.get_mut(index / 2)? |= (piece_index(piece) as u8) << (4 * (index % 2));
        }
        let turn = position.turn();
        Some(Sample {
            occupied: position.occupied(),
            pieces,
            target,
            turn,
            kings: [position.king(turn), position.king(!turn)],
        })
    }

    /// The active inputs in the mover's view, each with its twin in the opponent's.
    #[inline(always)]
    pub fn features(&self) -> ArrayVec<[u16; 2], MAX_MEN> {
        let views = [View::new(self.turn, self.kings[0]), View::new(!self.turn, self.kings[1])];
        let mut features = ArrayVec::new();
        for (index, square) in self.occupied.into_iter().enumerate() {
            let code = usize::from(self.pieces[index / 2] >> (4 * (index % 2)) & 15);
            let piece = Role::ALL[code % 6].of(Color::from_white(code >= 6));
            features.push(views.map(|view| view.feature(piece, square) as u16));
        }
        features
    }
}

#[derive(Default)]
pub struct Dataset {
    pub training: Vec<Sample>,
    pub held_out: Vec<Sample>,
    pub repeated_games: u64,
    seen: HashSet<(u64, u64, u32)>,
}

impl Dataset {
    pub fn games(&self) -> usize {
        self.seen.len()
    }

    /// Adds a file's games, but none twice. A label is the game's result by `result_weight`, and
    /// the search's score for the rest.
    pub fn add(&mut self, input: impl Read, result_weight: f32) -> Result<Damage, GamesError> {
        games::read(input, |record, checksum| {
            if !self.seen.insert((record.seed, record.number, checksum)) {
                self.repeated_games += 1;
            } else if checksum.is_multiple_of(HELD_OUT) {
                label(&record, result_weight, &mut self.held_out);
            } else {
                label(&record, result_weight, &mut self.training);
            }
        })
    }
}

/// Keeps the calm positions: the search never relies on the evaluation of the others.
fn label(record: &Record, result_weight: f32, samples: &mut Vec<Sample>) {
    let mut position = record.start.clone();
    for &(mv, stored) in &record.plies {
        let score = Score::from_stored(stored, 0, usize::MAX);
        if !position.in_check() && !mv.is_noisy() && !score.is_mate() {
            let result = record.winner.map_or(0.5, |winner| f32::from(winner == position.turn()));
            let expected = sigmoid(score.centipawns() as f32 / CENTIPAWNS_PER_UNIT as f32);
            samples.extend(Sample::new(&position, result_weight * result + (1.0 - result_weight) * expected));
        }
        position = position.play(mv);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::samples::{find_move, position};

    #[test]
    fn calm_positions_are_labelled_for_the_mover_and_games_count_once() {
        let start = position("4k3/8/8/8/8/8/r7/R3K3 w - -");
        let mut current = start.clone();
        // A capture, two calm moves, and a move out of check.
        let plies = ["a1a2", "e8d8", "a2d2", "d8c8"].map(|text| {
            let mv = find_move(&current, text);
            current = current.play(mv);
            (mv, 0)
        });
        let bytes =
            Record { seed: 1, number: 2, winner: Some(Color::White), start, plies: plies.into() }.to_bytes();

        let mut dataset = Dataset::default();
        dataset.add(&bytes.repeat(2)[..], 0.5).unwrap();
        let targets: Vec<f32> =
            dataset.training.iter().chain(&dataset.held_out).map(|sample| sample.target).collect();
        assert_eq!((targets, dataset.repeated_games), (vec![0.25, 0.75], 1));
    }
}
