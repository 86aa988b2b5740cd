//! Spelling lines of play with their move numbers.

use crate::board::{Move, Position};
use crate::notation::moves::san;

/// Spells the move at a ply of a line; the flag tells whether it is the line's first.
pub type Spelling<'a> = &'a dyn Fn(&Position, Move, usize, bool) -> String;

/// Gives each line's text, counting plies from `first_ply`.
pub fn spell(
    start: &Position,
    lines: &[Vec<Move>],
    first_ply: usize,
    word: Spelling,
) -> impl Iterator<Item = String> {
    lines.iter().map(move |line| {
        let (mut position, mut words) = (start.clone(), Vec::new());
        for (ply, &mv) in (first_ply..).zip(line) {
            words.push(word(&position, mv, ply, ply == first_ply));
            position = position.play(mv);
        }
        words.join(" ")
    })
}

/// SAN, in which the side that starts the problem has the numbered moves, whatever its colour.
pub fn numbered_san(position: &Position, mv: Move, ply: usize, is_first: bool) -> String {
    match (ply % 2, is_first) {
        (0, _) => format!("{}. {}", ply / 2 + 1, san(position, mv)),
        (_, true) => format!("{}. ... {}", ply / 2 + 1, san(position, mv)),
        _ => san(position, mv),
    }
}

/// One line in numbered SAN.
pub fn numbered(start: &Position, line: &[Move], first_ply: usize) -> String {
    spell(start, &[line.to_vec()], first_ply, &numbered_san).collect()
}
