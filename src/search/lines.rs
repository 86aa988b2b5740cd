//! What a search reports.

use std::time::Duration;

use super::Request;
use crate::board::{Ending, Game, Move};
use crate::score::{Bound, Score};

/// A move with its score and expected continuation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub depth: u32,
    /// The furthest ply reached.
    pub selective_depth: u32,
    pub score: Score,
    pub bound: Bound,
    /// Empty only when the root has no legal move.
    pub moves: Vec<Move>,
}

impl Line {
    /// A line that ends in mate, by either side.
    pub fn of_mate(moves: &[Move], game: &Game) -> Line {
        let (plies, depth) = (moves.len(), moves.len() as u32);
        let score = if plies % 2 == 1 { Score::mate_in(plies) } else { Score::mated_in(plies) };
        Line { depth, selective_depth: depth, score, bound: Bound::Exact, moves: moves.to_vec() }
            .checked(game)
    }

    /// Whether to play this thread's line rather than another's.
    pub(super) fn outranks(&self, other: &Line) -> bool {
        if self.score.is_win() || other.score.is_win() {
            self.score > other.score
        } else {
            self.depth > other.depth && self.bound == Bound::Exact
        }
    }

    /// The line in a form that match runners accept: it stops where a draw could be claimed, and an exact
    /// mate score becomes a bound unless the moves reach that mate.
    pub fn checked(&self, game: &Game) -> Line {
        let mut line = self.clone();
        let mut game = game.clone();
        let last = line.moves.iter().position(|&mv| {
            game.play(mv);
            game.ending().is_some_and(|ending| ending != Ending::InsufficientMaterial)
        });
        line.moves.truncate(last.map_or(usize::MAX, |index| index + 1));
        if let Some(plies) = line.score.mate_plies()
            && line.bound == Bound::Exact
            && !(plies == line.moves.len() && game.position().is_checkmate())
        {
            line.bound = if line.score.is_win() { Bound::Lower } else { Bound::Upper };
        }
        line
    }
}

/// The state of a search after an iteration, or at its end.
#[derive(Clone, Debug)]
pub struct Analysis {
    /// Best first; never empty.
    pub lines: Vec<Line>,
    pub nodes: u64,
    pub elapsed: Duration,
    pub table_permille: u32,
    pub tablebase_hits: u64,
    /// For the mover and its opponent: whether a score that is not decisive leaves a chance to win.
    pub may_win: [bool; 2],
}

impl Analysis {
    /// An answer that needs no search.
    pub fn of_any_move(request: &Request, elapsed: Duration) -> Analysis {
        let line = Line {
            depth: 0,
            selective_depth: 0,
            score: Score::DRAW,
            bound: Bound::Exact,
            moves: request.playable_moves().into_iter().take(1).collect(),
        };
        Analysis {
            lines: vec![line],
            nodes: 0,
            elapsed,
            table_permille: 0,
            tablebase_hits: 0,
            may_win: [true; 2],
        }
    }

    pub fn best(&self) -> &Line {
        &self.lines[0]
    }

    pub fn best_move(&self) -> Option<Move> {
        self.best().moves.first().copied()
    }

    pub fn expected_reply(&self) -> Option<Move> {
        self.best().moves.get(1).copied()
    }

    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.elapsed.as_secs_f64().max(1e-6)) as u64
    }
}

#[derive(Clone, Debug)]
pub enum Progress {
    /// An iteration is complete.
    Iteration(Analysis),
    /// A long search turns to move `number` of `total`, counted from 1.
    RootMove { depth: u32, mv: Move, number: usize, total: usize, nodes: u64 },
}
