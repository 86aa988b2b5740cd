//! Spelling lines of play with their move numbers.

use crate::board::{Move, Position};
use crate::notation::moves::san;
use crate::problem::solution::position_for;

/// Spells the move at a ply of a line; the flag tells whether it is the line's first.
pub type Spelling<'a> = &'a dyn Fn(&Position, Move, usize, bool) -> String;

/// Gives each line's text, counting plies from `first_ply`. A long list has few different beginnings,
/// so the moves that a line shares with the one before are not spelt again.
pub fn spell(
    start: &Position,
    lines: &[Vec<Move>],
    first_ply: usize,
    word: Spelling,
) -> impl Iterator<Item = String> {
    // For each move of the last line: itself, then the position, the ply and the length of the text after it.
    let (mut spelt, mut text) = (Vec::<(Move, Position, usize, usize)>::new(), String::new());
    lines.iter().map(move |line| {
        let shared = spelt.iter().zip(line).take_while(|(earlier, mv)| earlier.0 == **mv).count();
        spelt.truncate(shared);
        text.truncate(spelt.last().map_or(0, |last| last.3));
        for &mv in &line[shared..] {
            let (reached, ply) = spelt.last().map_or((start, first_ply), |last| (&last.1, last.2));
            let position = position_for(reached.clone(), mv);
            let ply = ply + usize::from(position.turn() != reached.turn());
            text.extend([
                if spelt.is_empty() { "" } else { " " },
                &word(&position, mv, ply, spelt.is_empty()),
            ]);
            spelt.push((mv, position.play(mv), ply + 1, text.len()));
        }
        text.clone()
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
