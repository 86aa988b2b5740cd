//! How a playout chooses its moves.

use crate::board::{Move, Position};

pub trait Policy {
    /// What is computed once for a position, to rate all of its moves.
    type Features;

    fn features(&self, position: &Position) -> Self::Features;

    /// The move with the highest rating is played.
    fn rate(&self, position: &Position, features: &Self::Features, mv: Move) -> i32;

    /// Whether a move of the loser is worth testing for a mate in reply.
    #[inline(always)]
    fn may_allow_mate(&self, _: &Self::Features, _: Move) -> bool {
        false
    }
}

#[inline(always)]
pub fn when(holds: bool, weight: i32) -> i32 {
    i32::from(holds) * weight
}
