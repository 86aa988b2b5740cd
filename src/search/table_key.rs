//! The key of a position in the table. It takes in the fifty-move count, coarsely, because a score that was
//! found with a low count is too high for the same position with a high one.

use crate::board::{Move, Position};

/// Counts below this share one key, since they hardly change a score.
const FIRST_COUNTED_PLY: u16 = 16;
const PLIES_PER_KEY: u16 = 8;

#[inline(always)]
fn salt(halfmoves: u16) -> u64 {
    let step = halfmoves.saturating_sub(FIRST_COUNTED_PLY - PLIES_PER_KEY) / PLIES_PER_KEY;
    u64::from(step).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[inline(always)]
pub fn table_key(position: &Position) -> u64 {
    position.key() ^ salt(position.halfmoves())
}

/// Good enough for a prefetch; see [`Position::likely_key_after`].
#[inline(always)]
pub fn likely_table_key_after(position: &Position, mv: Move) -> u64 {
    position.likely_key_after(mv)
        ^ if mv.is_capture() { 0 } else { salt(position.halfmoves().saturating_add(1)) }
}
