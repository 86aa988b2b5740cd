//! From what the player types to the legal moves that it may mean.

use shakmaty::Role;

use super::refusal::{self, Refusal};
use crate::board::{Game, Move, Position};
use crate::notation::letters::Letters;
use crate::notation::moves::without_numbers;
use crate::notation::spelling::Spelling;

/// A legal move that fits the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    pub mv: Move,
    /// Whether it is a promotion whose piece the player has yet to name.
    pub needs_piece: bool,
}

impl Choice {
    pub fn promoting_to(self, role: Role) -> Move {
        Move::normal(self.mv.from(), self.mv.to(), self.mv.is_capture()).promoting_to(role)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    Legal(Choice),
    Ambiguous(Vec<Choice>),
    Refused(Refusal),
    SeveralMoves,
    NoMove,
}

impl Entry {
    pub fn read(game: &Game, text: &str, letters: Letters) -> Entry {
        let (position, readings) = (game.position(), readings(text, letters));
        let mut choices = Vec::new();
        for reading in readings.iter().filter(|&&reading| reading != Spelling::Null) {
            let choice =
                |mv: Move| Choice { mv, needs_piece: mv.promotion().is_some() && !reading.names_promotion() };
            choices.extend(reading.candidates(position).into_iter().map(choice));
            // Coordinates that are legal have no second reading: `b2c3` is then no bishop's move.
            if matches!(reading, Spelling::Step(step) if step.role.is_none()) && !choices.is_empty() {
                break;
            }
        }
        let names_capture = matches!(readings.first(), Some(Spelling::Step(step)) if step.captures);
        match choices[..] {
            [] if is_several_moves(position, text, letters) => Entry::SeveralMoves,
            [] => refusal::explain(game, &readings).map_or(Entry::NoMove, Entry::Refused),
            // The player has misread the board, and may not want the move at all.
            [Choice { mv, .. }] if names_capture && !mv.is_capture() => {
                Entry::Refused(refusal::nothing_to_take(position, mv))
            }
            [only] => Entry::Legal(only),
            _ => Entry::Ambiguous(choices),
        }
    }
}

/// Whether the text is written like a move, legal or not. `1. e4`, `e2 e4` and `e2 to e4` are.
pub fn looks_like_move(text: &str, letters: Letters) -> bool {
    !readings(text, letters).is_empty()
}

fn readings(text: &str, letters: Letters) -> Vec<Spelling> {
    let parts: Vec<&str> = without_numbers(text).filter(|word| !word.eq_ignore_ascii_case("to")).collect();
    Spelling::read_any_case(&letters.to_english(&parts.concat())).to_vec()
}

fn is_several_moves(position: &Position, text: &str, letters: Letters) -> bool {
    let is_legal =
        |word| readings(word, letters).iter().any(|reading| !reading.candidates(position).is_empty());
    let mut words = without_numbers(text);
    words.next().is_some_and(is_legal) && words.next().is_some_and(|word| looks_like_move(word, letters))
}
