//! The two rules that end a game without a claim (FIDE 9.6).

use crate::board::Position;

/// Seventy-five moves by each side without a capture or a pawn move.
pub const SEVENTY_FIVE_MOVE_PLIES: u16 = 150;

/// What the game so far means for a helpmate. A helpmate never needs to repeat a position of its own, so the
/// fivefold rule only forbids the positions that the game has already had four times.
#[derive(Clone, Debug, Default)]
pub struct Counters {
    pub seen_four_times: Vec<Position>,
}

impl Counters {
    /// Whether arriving at `position` draws the game, unless it is mate.
    #[inline(always)]
    pub fn draw(&self, position: &Position) -> bool {
        position.halfmoves() >= SEVENTY_FIVE_MOVE_PLIES
            || self.seen_four_times.iter().any(|seen| seen.is_same_as(position))
    }
}
