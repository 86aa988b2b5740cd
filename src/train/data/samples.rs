//! Turning games into labelled positions.

use std::io::Read;

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Color, Role, Square};

use super::games::{Damage, Distinct, GamesError, Record};
use crate::board::{Men, Position, piece_index};
use crate::eval::features::View;
use crate::eval::network::{POINTS_PER_UNIT, bucket};
use crate::eval::relations;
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

    #[inline(always)]
    pub fn inputs(&self) -> Inputs {
        let views = [View::new(self.turn, self.kings[0]), View::new(!self.turn, self.kings[1])];
        let (mut men, mut features, mut relations) = (Men::default(), ArrayVec::new(), ArrayVec::new());
        for (index, square) in self.occupied.into_iter().enumerate() {
            let code = usize::from(self.pieces[index / 2] >> (4 * (index % 2)) & 15);
            let piece = Role::ALL[code % 6].of(Color::from_white(code >= 6));
            features.push([views[0].feature(piece, square) as u16, views[1].feature(piece, square) as u16]);
            men.toggle(piece, square);
        }
        for (color, active) in [Color::Black, Color::White].into_iter().zip(&relations::find(&men)) {
            for &input in active.inputs() {
                let row = 2 * input + u16::from(color != self.turn);
                relations.push([row, row ^ 1]);
            }
        }
        Inputs { features, relations, bucket: bucket(&men) }
    }
}

/// The rows of weights that a position calls up: in the mover's view, and in the opponent's.
pub struct Inputs {
    pub features: ArrayVec<[u16; 2], MAX_MEN>,
    pub relations: ArrayVec<[u16; 2], { 2 * relations::MAX_ACTIVE }>,
    pub bucket: usize,
}

/// How a position's label is made from its game.
#[derive(Clone, Copy)]
pub struct Labelling {
    /// The share of the game's result.
    pub result_weight: f32,
    /// The rest averages the scores from here to the end, each weighing this much of the one before.
    pub lookahead: f32,
}

#[derive(Default)]
pub struct Dataset {
    pub training: Vec<Sample>,
    pub held_out: Vec<Sample>,
    pub games: Distinct,
}

impl Dataset {
    pub fn add(&mut self, input: impl Read, labelling: Labelling) -> Result<Damage, GamesError> {
        self.games.read(input, |record, checksum| {
            let is_held_out = checksum.is_multiple_of(HELD_OUT);
            label(&record, labelling, if is_held_out { &mut self.held_out } else { &mut self.training });
        })
    }
}

/// Keeps the calm positions: the search never relies on the evaluation of the others.
fn label(record: &Record, labelling: Labelling, samples: &mut Vec<Sample>) {
    let score = |stored| Score::from_stored(stored, 0, usize::MAX);
    let result = |mover| record.winner.map_or(0.5, |winner| f32::from(winner == mover));
    let mut score_historys = vec![0.0; record.plies.len()];
    let mut score_history = result(record.start.turn() ^ (record.plies.len() % 2 == 1));
    for (slot, &(_, stored)) in score_historys.iter_mut().zip(&record.plies).rev() {
        let expected = sigmoid(score(stored).points() as f32 / POINTS_PER_UNIT as f32);
        score_history = expected + labelling.lookahead * (1.0 - score_history - expected);
        *slot = score_history;
    }

    let mut position = record.start.clone();
    for (&(mv, stored), score_history) in record.plies.iter().zip(score_historys) {
        if !position.in_check() && !mv.is_noisy() && !score(stored).is_mate() {
            let target = score_history + labelling.result_weight * (result(position.turn()) - score_history);
            samples.extend(Sample::new(&position, target));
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

        let labelled = |result_weight, lookahead| {
            let mut dataset = Dataset::default();
            dataset.add(&bytes.repeat(2)[..], Labelling { result_weight, lookahead }).unwrap();
            assert_eq!(dataset.games.repeats, 1);
            dataset.training.iter().chain(&dataset.held_out).map(|sample| sample.target).collect::<Vec<_>>()
        };
        assert_eq!(labelled(0.5, 0.0), [0.25, 0.75]);
        // The win lies three plies and two plies ahead.
        assert_eq!(labelled(0.0, 0.5), [0.5 - 0.5 / 8.0, 0.5 + 0.5 / 4.0]);
    }
}
