//! How far the static evaluation has been off in positions that share part of the board.

use bytemuck::Zeroable;

use super::history::nudge;
use super::tunables::*;
use crate::board::{Position, STRUCTURE_KEYS};
use crate::score::Score;

const SLOTS: usize = 1 << 13;
/// The evaluation would fade to nothing over this many plies without a capture or a pawn move.
const FADING_PLIES: i32 = 220;

/// By structure, its key, and the side to move.
#[derive(Zeroable)]
pub struct Corrections([[[i16; 2]; SLOTS]; STRUCTURE_KEYS]);

impl Corrections {
    #[inline(always)]
    pub fn correct(&self, position: &Position, eval: Score) -> Score {
        let mut correction = 0;
        for ((table, key), weight) in self.0.iter().zip(position.structure_keys()).zip(CORRECTION_WEIGHTS) {
            correction += i32::from(table[usize::from(key) % SLOTS][position.turn() as usize]) * weight;
        }
        let unfaded = (FADING_PLIES - i32::from(position.halfmoves())).max(0);
        Score::estimate(eval.centipawns() * unfaded / FADING_PLIES + correction / 1024)
    }

    /// A search of `depth` found the position `error` better than its corrected evaluation.
    #[inline(always)]
    pub fn learn(&mut self, position: &Position, error: i32, depth: i32) {
        let bonus = (error * depth / 8).clamp(-CORRECTION_LIMIT / 4, CORRECTION_LIMIT / 4);
        for (table, key) in self.0.iter_mut().zip(position.structure_keys()) {
            nudge(&mut table[usize::from(key) % SLOTS][position.turn() as usize], bonus, CORRECTION_LIMIT);
        }
    }
}
