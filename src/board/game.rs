//! A game: a start, the moves since, and whether the rules have ended it.

use shakmaty::{Color, KnownOutcome};

use super::{FIFTY_MOVE_PLIES, Move, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Checkmate { winner: Color },
    Stalemate,
    InsufficientMaterial,
    Repetition,
    FiftyMoves,
}

impl Ending {
    /// Whether the draw has to be claimed, so that play may also go on.
    pub fn is_claim(self) -> bool {
        matches!(self, Ending::Repetition | Ending::FiftyMoves)
    }

    pub fn outcome(self) -> KnownOutcome {
        match self {
            Ending::Checkmate { winner } => KnownOutcome::Decisive { winner },
            _ => KnownOutcome::Draw,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Game {
    earlier: Vec<Position>,
    position: Position,
}

impl Game {
    pub fn new(start: Position) -> Game {
        Game { earlier: Vec::new(), position: start }
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn plies(&self) -> usize {
        self.earlier.len()
    }

    /// The position before each move.
    pub fn earlier(&self) -> &[Position] {
        &self.earlier
    }

    /// Plays a legal move, or passes on [`Move::NULL`] when not in check.
    pub fn play(&mut self, mv: Move) {
        let next = self.position.after(mv);
        self.earlier.push(std::mem::replace(&mut self.position, next));
    }

    /// Takes back one ply, if there is one.
    pub fn undo(&mut self) {
        if let Some(previous) = self.earlier.pop() {
            self.position = previous;
        }
    }

    /// The earlier positions that can still recur, oldest first. Older ones than the fifty-move
    /// rule spans do not matter, since by then the game is drawn anyway.
    pub fn repeatable(&self) -> &[Position] {
        let span = self.position.reversible_plies().min(FIFTY_MOVE_PLIES.into());
        &self.earlier[self.earlier.len().saturating_sub(span)..]
    }

    /// The same game for every rule, without the history that no longer matters.
    pub fn recent(&self) -> Game {
        Game { earlier: self.repeatable().to_vec(), position: self.position.clone() }
    }

    pub fn ending(&self) -> Option<Ending> {
        let position = &self.position;
        if !position.has_legal_move() {
            Some(if position.in_check() {
                Ending::Checkmate { winner: !position.turn() }
            } else {
                Ending::Stalemate
            })
        } else if position.halfmoves() >= FIFTY_MOVE_PLIES {
            Some(Ending::FiftyMoves)
        } else if self.repeatable().iter().filter(|earlier| earlier.key() == position.key()).count() >= 2 {
            Some(Ending::Repetition)
        } else {
            position.lacks_mating_material().then_some(Ending::InsufficientMaterial)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::samples::{START, game};

    #[test]
    fn third_occurrence_is_a_repetition_and_undo_forgets_it() {
        let mut game = game(START, "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1 f6g8");
        assert_eq!(game.ending(), Some(Ending::Repetition));
        assert_eq!(game.recent().ending(), Some(Ending::Repetition));
        game.undo();
        assert_eq!(game.ending(), None);
    }

    #[test]
    fn en_passant_square_counts_only_when_the_capture_is_legal() {
        let moves = "d7d5 h1h2 a8b8 h2h1 b8a8 h1h2 a8b8 h2h1 b8a8";
        assert_eq!(game("k3r3/3p4/8/4P3/8/8/8/4K2R b - -", moves).ending(), Some(Ending::Repetition));
        assert_eq!(game("k4r2/3p4/8/4P3/8/8/8/4K2R b - -", moves).ending(), None);
    }

    #[test]
    fn mate_beats_the_fifty_move_rule() {
        let fen = "7k/8/6K1/8/8/8/8/R7 w - - 99 80";
        assert_eq!(game(fen, "a1a8").ending(), Some(Ending::Checkmate { winner: Color::White }));
        assert_eq!(game(fen, "a1a7").ending(), Some(Ending::FiftyMoves));
    }
}
