//! The question whether a side can still mate, and its three possible answers.

use std::fmt;

use shakmaty::Color;

use super::counters::Counters;
use crate::board::{Move, Position};

#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub position: &'a Position,
    pub winner: Color,
    /// This is given if the mate must come before the 75-move and fivefold rules end the game.
    pub counters: Option<&'a Counters>,
    /// The position with further castling rights, if its FEN may have been meant as Chess960. A proof that
    /// there is no mate must then hold for this position too.
    pub as_chess960: Option<&'a Position>,
}

impl<'a> Question<'a> {
    pub fn new(position: &'a Position, winner: Color) -> Question<'a> {
        Question { position, winner, counters: None, as_chess960: None }
    }

    /// Whether arriving at `later` draws the game by a rule that this question honours.
    #[inline(always)]
    pub(super) fn is_drawn(&self, later: &Position) -> bool {
        self.counters.is_some_and(|counters| counters.draw(later))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Winnability {
    /// It holds a helpmate, which is empty if the mate is on the board.
    Winnable(Vec<Move>),
    Unwinnable(Reason),
    Undetermined,
}

impl Winnability {
    pub fn name(&self) -> &'static str {
        match self {
            Winnability::Winnable(_) => "winnable",
            Winnability::Unwinnable(_) => "unwinnable",
            Winnability::Undetermined => "undetermined",
        }
    }

    pub fn is_unwinnable(&self) -> bool {
        matches!(self, Winnability::Unwinnable(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The position is stalemate, or the other side has mated.
    GameOver,
    Material,
    ForcedLines,
    Blockade,
    Exhausted,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Reason::GameOver => "game-over",
            Reason::Material => "material",
            Reason::ForcedLines => "forced-lines",
            Reason::Blockade => "blockade",
            Reason::Exhausted => "exhausted-search",
        })
    }
}
