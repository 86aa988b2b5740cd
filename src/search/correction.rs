//! Correction history: how far the static evaluation has been off in positions with the same pawns, the same
//! pieces or the same last two moves.

use bytemuck::Zeroable;
use shakmaty::Color;

use super::history::{PIECE_TO_COUNT, PieceTo, update_with_gravity};
use super::tunables::*;
use crate::board::{Position, STRUCTURE_KEYS};
use crate::score::Score;

const SLOTS: usize = 1 << 13;
const LINE_SLOTS: usize = 1 << 15;
/// The evaluation would fade to nothing over this many plies without a capture or a pawn move.
const FADING_PLIES: i32 = 220;

#[derive(Zeroable)]
pub struct Corrections {
    /// By structure, its key, and the side to move.
    structures: [[[i16; 2]; SLOTS]; STRUCTURE_KEYS],
    /// By a hash of the last two moves.
    lines: [i16; LINE_SLOTS],
}

#[inline(always)]
fn line_slot([last, before]: [PieceTo; 2]) -> usize {
    (before.index() * (PIECE_TO_COUNT + 1) + last.index()) % LINE_SLOTS
}

#[inline(always)]
fn fade(eval: Score, position: &Position) -> Score {
    Score::estimate(eval.points() * (FADING_PLIES - i32::from(position.halfmoves())).max(0) / FADING_PLIES)
}

impl Corrections {
    #[inline(always)]
    pub fn correct(&self, position: &Position, line: [PieceTo; 2], eval: Score) -> Score {
        // Against a lone king, corrections would hide the small differences that lead towards mate.
        if position.has_lone_king(Color::White) || position.has_lone_king(Color::Black) {
            return fade(eval, position);
        }
        let (piece, side) = (piece_correction_weight(), side_correction_weight());
        let weights: [i32; STRUCTURE_KEYS] = [pawn_correction_weight(), piece, piece, side, side];
        let mut correction = i32::from(self.lines[line_slot(line)]) * line_correction_weight();
        for ((table, key), weight) in self.structures.iter().zip(position.structure_keys()).zip(weights) {
            correction += i32::from(table[usize::from(key) % SLOTS][position.turn() as usize]) * weight;
        }
        Score::estimate(fade(eval, position).points() + correction / 1024)
    }

    /// A search of `depth` found the position `error` better than its corrected evaluation.
    #[inline(always)]
    pub fn learn(&mut self, position: &Position, line: [PieceTo; 2], error: i32, depth: i32) {
        let bonus =
            (error * depth * correction_rate() / 64).clamp(-CORRECTION_LIMIT / 4, CORRECTION_LIMIT / 4);
        update_with_gravity(&mut self.lines[line_slot(line)], bonus, CORRECTION_LIMIT);
        for (table, key) in self.structures.iter_mut().zip(position.structure_keys()) {
            update_with_gravity(
                &mut table[usize::from(key) % SLOTS][position.turn() as usize],
                bonus,
                CORRECTION_LIMIT,
            );
        }
    }
}
