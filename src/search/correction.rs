//! Correction history: how far the static evaluation has been off in positions with the same pawns, the same
//! pieces or the same last moves.
//!
//! The corrections by the mover's own last move are small, and follow only the last few results. They carry what
//! one reply has shown about that move to the replies searched next.

use bytemuck::Zeroable;

use super::history::{PIECE_TO_COUNT, PieceTo, update_with_gravity};
use super::tunables::*;
use crate::board::{Position, STRUCTURE_KEYS};
use crate::cpu::prefetch;
use crate::eval::endings::{fade, scale_correction};
use crate::score::Score;

const SLOTS: usize = 1 << 13;
const LINE_SLOTS: usize = 1 << 15;
const RECENT_SLOTS: usize = 1 << 12;

/// The latest first, so the second is the mover's own.
pub type LastMoves = [PieceTo; 3];

#[derive(Zeroable)]
pub struct Corrections {
    /// By structure, its key, and the side to move.
    structures: [[[i16; 2]; SLOTS]; STRUCTURE_KEYS],
    /// By a hash of the last two moves.
    lines: [i16; LINE_SLOTS],
    /// By the last move alone.
    moves: [i16; PIECE_TO_COUNT],
    /// By the mover's own last move: alone, and with the move that it answered.
    recent: [[i16; RECENT_SLOTS]; 2],
}

#[inline(always)]
fn pair_key(later: PieceTo, earlier: PieceTo) -> usize {
    earlier.index() * (PIECE_TO_COUNT + 1) + later.index()
}

#[inline(always)]
fn line_slot([last, own, _]: LastMoves) -> usize {
    pair_key(last, own) % LINE_SLOTS
}

#[inline(always)]
fn recent_slots([_, own, answered]: LastMoves) -> [usize; 2] {
    [own.index() % RECENT_SLOTS, pair_key(own, answered) % RECENT_SLOTS]
}

impl Corrections {
    #[inline(always)]
    pub fn prefetch(&self, position: &Position, line: LastMoves) {
        prefetch(&self.lines[line_slot(line)]);
        for (table, key) in self.structures.iter().zip(position.structure_keys()) {
            prefetch(&table[usize::from(key) % SLOTS]);
        }
    }

    #[inline(always)]
    pub fn correct(&self, position: &Position, line: LastMoves, eval: Score) -> Score {
        let (piece, side) = (piece_correction_weight(), side_correction_weight());
        let weights: [i32; STRUCTURE_KEYS] = [pawn_correction_weight(), piece, piece, side, side];
        let mut correction = i32::from(self.lines[line_slot(line)]) * line_correction_weight()
            + i32::from(self.moves[line[0].index()]) * move_correction_weight();
        for ((table, key), weight) in self.structures.iter().zip(position.structure_keys()).zip(weights) {
            correction += i32::from(table[usize::from(key) % SLOTS][position.turn() as usize]) * weight;
        }
        for (table, slot) in self.recent.iter().zip(recent_slots(line)) {
            correction += i32::from(table[slot]) * recent_correction_weight();
        }
        fade(eval + scale_correction(position, eval, correction / 1024), position)
    }

    /// A search of `depth` found the position `error` better than its corrected evaluation.
    #[inline(always)]
    pub fn learn(&mut self, position: &Position, line: LastMoves, error: i32, depth: i32) {
        let bonus =
            (error * depth * correction_rate() / 64).clamp(-CORRECTION_LIMIT / 4, CORRECTION_LIMIT / 4);
        update_with_gravity(&mut self.moves[line[0].index()], bonus, CORRECTION_LIMIT);
        update_with_gravity(&mut self.lines[line_slot(line)], bonus, CORRECTION_LIMIT);
        for (table, key) in self.structures.iter_mut().zip(position.structure_keys()) {
            update_with_gravity(
                &mut table[usize::from(key) % SLOTS][position.turn() as usize],
                bonus,
                CORRECTION_LIMIT,
            );
        }
        let rate = recent_correction_base() + recent_correction_per_ply() * depth;
        let bonus = (error * rate / 64).clamp(-recent_correction_max_bonus(), recent_correction_max_bonus());
        for (table, slot) in self.recent.iter_mut().zip(recent_slots(line)) {
            update_with_gravity(&mut table[slot], bonus, RECENT_CORRECTION_LIMIT);
        }
    }
}
