//! Turning games into labelled positions.

use std::io::Read;
use std::ops::Neg;
use std::sync::LazyLock;

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Color, Piece, Role};

use super::games::{Damage, Distinct, GamesError, Ply, Record};
use crate::board::{Men, Position, piece_index};
use crate::eval::features::View;
use crate::eval::network::{POINTS_PER_UNIT, bucket};
use crate::eval::pairs::Pairs;
use crate::eval::relations::patterns::{self, PATTERNS};
use crate::eval::relations::{self, CastlingRights};
use crate::score::Score;

const MAX_MEN: usize = 32;
/// Each man is the target of at most twelve kinds of piece, and a pawn pairs with at most 17 others.
const MAX_PAIRS: usize = MAX_MEN * 12 + MAX_MEN * 17 / 2;
/// One game in this many is kept from training, to measure it.
const HELD_OUT: u32 = 50;

pub fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

/// A position and its label in 28 bytes, so that 500 million fit in 14 GB.
#[derive(Clone, Copy)]
#[repr(Rust, packed(2))]
pub struct Sample {
    occupied: Bitboard,
    /// A piece's index in four bits for each occupied square.
    pieces: [u8; MAX_MEN / 2],
    /// In steps of `1 / u16::MAX`.
    target: u16,
    turn: Color,
    castling: CastlingRights,
}

const _: () = assert!(size_of::<Sample>() == 28);

impl Sample {
    /// `None` for more men than a game starts with.
    pub fn new(position: &Position, target: f32) -> Option<Sample> {
        let mut pieces = [0; MAX_MEN / 2];
        for (index, (_, piece)) in position.pieces().enumerate() {
            *pieces.get_mut(index / 2)? |= (piece_index(piece) as u8) << (4 * (index % 2));
        }
        let target = (target * f32::from(u16::MAX)).round() as u16;
        Some(Sample {
            occupied: position.occupied(),
            pieces,
            target,
            turn: position.turn(),
            castling: CastlingRights::of(position),
        })
    }

    /// The mover's expected share of the point.
    #[inline(always)]
    pub fn target(&self) -> f32 {
        f32::from(self.target) / f32::from(u16::MAX)
    }

    #[inline(always)]
    fn piece(&self, index: usize) -> Piece {
        let code = usize::from(self.pieces[index / 2] >> (4 * (index % 2)) & 15);
        Role::ALL[code % 6].of(Color::from_white(code >= 6))
    }

    #[inline(always)]
    pub fn inputs(&self) -> Inputs {
        let placed =
            || self.occupied.into_iter().enumerate().map(|(index, square)| (self.piece(index), square));
        let (mut men, mut roles) = (Men::default(), [None; 64]);
        for (piece, square) in placed() {
            men.toggle(piece, square);
            roles[square as usize] = Some(piece.role);
        }
        let views = [self.turn, !self.turn].map(|color| View::new(color, men.king(color)));
        let mut inputs = Inputs {
            features: ArrayVec::new(),
            pairs: ArrayVec::new(),
            relations: Default::default(),
            bucket: bucket(&men),
        };
        for (piece, square) in placed() {
            inputs.features.push(views.map(|view| view.feature(piece, square) as u16));
        }
        let [ours, theirs] = &mut inputs.relations;
        let attacks = relations::find(
            &men,
            self.turn,
            self.castling,
            if self.turn.is_white() { [theirs, ours] } else { [ours, theirs] },
        );
        Pairs::new(&men, &roles, &attacks).missing_from(
            &Pairs::default(),
            views,
            #[inline(always)]
            |[ours, theirs]| inputs.pairs.push([ours as u16, theirs as u16]),
        );
        inputs
    }
}

/// More than 32 men can give rise to.
type Relations = ArrayVec<u16, 256>;

impl relations::Receiver for Relations {
    #[inline(always)]
    fn add(&mut self, pattern: usize) {
        type Padded = ([u16; patterns::MAX_RELATIONS], u8);
        static BY_PATTERN: LazyLock<Vec<Padded>> = LazyLock::new(|| {
            let padded = |found: &[usize]| {
                std::array::from_fn(|index| found.get(index).map_or(0, |&input| input as u16))
            };
            (0..PATTERNS).map(patterns::relations).map(|found| (padded(&found), found.len() as u8)).collect()
        });
        // Copying the padding too avoids a branch that is hard to predict.
        let ((inputs, count), length) = (&BY_PATTERN[pattern], self.len());
        self.try_extend_from_slice(inputs).expect("the list has room for 32 men");
        self.truncate(length + usize::from(*count));
    }
}

/// The rows of weights that a position calls up.
pub struct Inputs {
    /// Each in the mover's view, and in the opponent's.
    pub features: ArrayVec<[u16; 2], MAX_MEN>,
    /// As `features`.
    pub pairs: ArrayVec<[u16; 2], MAX_PAIRS>,
    /// Those of the mover's men, and of the opponent's.
    pub relations: [Relations; 2],
    pub bucket: usize,
}

/// How a position's label is made from its game.
#[derive(Clone, Copy)]
pub struct Labelling {
    /// The share of the game's result.
    pub result_weight: f32,
    /// The rest averages the scores from here to the end, whose weights fall by this factor with each ply.
    pub lookahead: f32,
    /// How many unsearched positions after a search take its score.
    pub line_plies: usize,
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
    let result = |mover| record.winner.map_or(0.5, |winner| f32::from(winner == mover));
    let scores = line_scores(&record.plies, labelling.line_plies);
    let mut averages = vec![0.0; record.plies.len()];
    // The average at the next search, and its share.
    let (mut later, mut later_share) = (result(record.start.turn() ^ (record.plies.len() % 2 == 1)), 1.0);
    for ply in (0..averages.len()).rev() {
        (later, later_share) = (1.0 - later, later_share * labelling.lookahead);
        if let Some(score) = scores[ply] {
            let expected = sigmoid(score.points() as f32 / POINTS_PER_UNIT as f32);
            averages[ply] = expected + later_share * (later - expected);
        }
        if record.plies[ply].1.is_some() {
            (later, later_share) = (averages[ply], 1.0);
        }
    }

    let mut position = record.start.clone();
    for ((&(mv, _), score), average) in record.plies.iter().zip(scores).zip(averages) {
        if !position.in_check() && !mv.is_noisy() && score.is_some_and(|score| !score.is_mate()) {
            let target = average + labelling.result_weight * (result(position.turn()) - average);
            samples.extend(Sample::new(&position, target));
        }
        position = position.play(mv);
    }
}

/// The mover's score at each ply, with each search's score carried `line_plies` along its line.
fn line_scores(plies: &[Ply], line_plies: usize) -> Vec<Option<Score>> {
    let (mut carried, mut distance) = (None, 0);
    let mut carry = |score: Option<Score>| {
        (carried, distance) =
            if score.is_some() { (score, 0) } else { (carried.map(Neg::neg), distance + 1) };
        carried.filter(|_| distance <= line_plies)
    };
    plies.iter().map(|&(_, score)| carry(score)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::samples::{find_move, position};

    /// The labels, in 256ths, of a game that White wins: a capture, two calm moves, and a move out of check.
    fn labels(scores: [Option<Score>; 4], result_weight: f32, lookahead: f32, line_plies: usize) -> Vec<f32> {
        let start = position("4k3/8/8/8/8/8/r7/R3K3 w - -");
        let mut current = start.clone();
        let moves = ["a1a2", "e8d8", "a2d2", "d8c8"].map(|text| {
            let mv = find_move(&current, text);
            current = current.play(mv);
            mv
        });
        let plies = moves.into_iter().zip(scores).collect();
        let bytes = Record { seed: 1, number: 2, winner: Some(Color::White), start, plies }.to_bytes();
        let mut dataset = Dataset::default();
        dataset.add(&bytes.repeat(2)[..], Labelling { result_weight, lookahead, line_plies }).unwrap();
        assert_eq!(dataset.games.repeats, 1);
        dataset
            .training
            .iter()
            .chain(&dataset.held_out)
            .map(|sample| (sample.target() * 256.0).round())
            .collect()
    }

    #[test]
    fn calm_positions_are_labelled_for_the_mover_and_games_count_once() {
        let level = [Some(Score::DRAW); 4];
        assert_eq!(labels(level, 0.5, 0.0, 0), [64.0, 192.0]);
        // The win lies three plies and two plies ahead.
        assert_eq!(labels(level, 0.0, 0.5, 0), [128.0 - 128.0 / 8.0, 128.0 + 128.0 / 4.0]);
    }

    #[test]
    fn a_line_takes_its_score_and_more_of_the_next_one_as_it_nears_it() {
        // White expects three quarters of the point.
        let scores = [Some(Score::estimate(439)), None, None, Some(Score::DRAW)];
        let next = 128.0 + 128.0 / 2.0;
        assert_eq!(labels(scores, 0.0, 0.0, 1), [64.0]);
        assert_eq!(labels(scores, 0.0, 0.5, 2), [256.0 - next, next]);
        let scores = [Some(Score::DRAW), None, None, Some(Score::DRAW)];
        assert_eq!(labels(scores, 0.0, 0.5, 2), [128.0 - 64.0 / 4.0, 128.0 + 64.0 / 2.0]);
    }

    #[test]
    fn unsearched_plies_get_no_label_but_count_towards_the_distance() {
        assert_eq!(labels([None, Some(Score::DRAW), None, None], 0.0, 0.5, 0), [128.0 - 128.0 / 8.0]);
        // Black's mate, two plies after the labelled position, outweighs the result that follows it.
        let turn = [None, Some(Score::DRAW), None, Some(Score::mate_in(1))];
        assert_eq!(labels(turn, 0.0, 0.25, 0), [128.0 + (192.0 - 128.0) / 16.0]);
    }
}
