//! What a search is asked.

use std::time::Duration;

use shakmaty::{ByColor, Color};

use super::level::Level;
use super::tablebases::Tablebases;
use crate::board::{Game, Move, MoveList};
use crate::limits::Limits;
use crate::score::Score;

/// The deepest iteration.
pub const MAX_DEPTH: u32 = crate::score::MAX_PLY as u32 - 1;

#[derive(Clone, Debug)]
pub struct Request {
    pub game: Game,
    pub limits: Limits,
    /// The moves to choose from. Illegal ones are ignored, and if none is left, all are searched.
    pub root_moves: Vec<Move>,
    /// How many of the best moves get a line.
    pub lines: usize,
    /// Time lost on each move outside the search.
    pub move_overhead: Duration,
    pub level: Level,
    /// False for a side that is proved unable to mate. Its score is then at most a draw.
    pub may_win: ByColor<bool>,
    pub tablebases: Option<Tablebases>,
}

impl Request {
    pub fn new(game: &Game, limits: Limits) -> Request {
        Request {
            game: game.recent(),
            limits,
            root_moves: Vec::new(),
            lines: 1,
            move_overhead: Duration::ZERO,
            level: Level::FULL,
            may_win: ByColor { white: true, black: true },
            tablebases: None,
        }
    }

    /// The lowest and the highest score that `color` can have.
    pub(super) fn score_caps(&self, color: Color) -> (Score, Score) {
        let cap = |color| if self.may_win[color] { Score::INFINITE } else { Score::DRAW };
        (-cap(!color), cap(color))
    }

    /// The legal moves that may be chosen.
    pub fn playable_moves(&self) -> MoveList {
        let mut moves = self.game.position().legal_moves();
        if moves.iter().any(|mv| self.root_moves.contains(mv)) {
            moves.retain(|mv| self.root_moves.contains(mv));
        }
        moves
    }
}
