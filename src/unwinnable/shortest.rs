//! The shortest helpmate, by the search that solves help play.

use crate::board::{Move, Position};
use crate::limits::Interrupted;
use crate::mate::{MAX_MATE_MOVES, Solver};

/// Replaces a helpmate by a shortest one for the same winner, or leaves it if that takes too long.
pub fn shorten(solver: &mut Solver, position: &Position, line: &mut Vec<Move>) -> Result<(), Interrupted> {
    for plies in (2 - line.len() % 2..line.len()).step_by(2) {
        let plies = u8::try_from(plies).ok().filter(|plies| plies / 2 < MAX_MATE_MOVES).ok_or(Interrupted)?;
        let (mut found, outcome) = solver.help_solutions(position, plies, 0);
        outcome?;
        if let Some(shortest) = found.pop() {
            *line = shortest;
            break;
        }
    }
    Ok(())
}
