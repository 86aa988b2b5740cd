//! Searching every position of a game, and looking deeper where a judgement is close.

use std::io;

use super::analyst::{Analyst, MateSearch};
use super::judgement::{chances, is_close};
use crate::board::{Game, Move};
use crate::limits::Limits;
use crate::score::Score;
use crate::search::Line;

/// The second look at a position takes this many times the nodes or time of the first.
const DEEPER: u32 = 4;
/// A longer mate that the search sees is left unproved.
const LONGEST_PROOF: u32 = 8;
/// A side this many centipawns ahead may have a short mate that the search has pruned away.
const MATING_LEAD: i32 = 360;
const SHORT_MATE: u32 = 3;
const PROOF_NODES: u64 = 100_000;
const SHORT_MATE_NODES: u64 = 10_000;

/// What is known about one position.
#[derive(Clone, Debug)]
pub struct Assessment {
    pub line: Line,
    /// The length of the line's mate, if the prover has proved it for the side to move.
    pub proved_mate: Option<u32>,
    /// Whether a second look would add nothing.
    is_final: bool,
}

impl Assessment {
    /// The chances that `mv` loses on its way from this position to `next`.
    pub fn loss(&self, mv: Move, next: &Assessment) -> f64 {
        // Two searches differ a little even across the best move, and that is not the player's fault.
        if mv.is_null() || self.line.moves.first() == Some(&mv) {
            return 0.0;
        }
        (chances(self.line.score) - chances(-next.line.score)).max(0.0)
    }
}

/// Assesses each position of `game`, whose moves are `moves`, the last one included. If the analyst
/// is cancelled, the earliest are missing. `progress` is told the share done, from 0 to 1.
pub fn assess_game(
    analyst: &mut Analyst,
    game: &Game,
    moves: &[Move],
    limits: &Limits,
    progress: &dyn Fn(f64),
) -> io::Result<Vec<Assessment>> {
    // The game is searched backwards, so that each search finds the next position's results in the table.
    let (mut earlier, mut found) = (game.clone(), Vec::new());
    let share_after = |ply: usize| (moves.len() - ply) as f64 / (moves.len() + 1) as f64;
    for ply in (0..=moves.len()).rev() {
        progress(share_after(ply) / 2.0);
        let mut assessment = assess(analyst, &earlier, limits)?;
        if analyst.is_cancelled() {
            break;
        }
        // A draw that could be claimed counts only if the game stopped there.
        if ply == moves.len() && earlier.ending().is_some() && !earlier.position().is_checkmate() {
            let line = Line { score: Score::DRAW, moves: Vec::new(), ..assessment.line };
            assessment = Assessment { line, proved_mate: None, is_final: true };
        }
        found.push(assessment);
        earlier.undo();
    }
    found.reverse();

    let first_ply = moves.len() + 1 - found.len();
    // A new score changes the loss of the neighbouring move too, which may then be close in its turn.
    while let Some(index) = next_to_deepen(&found, &moves[first_ply.min(moves.len())..]) {
        let earlier = game_at(game, first_ply + index);
        progress(0.5 + share_after(first_ply + index) / 2.0);
        let assessment = assess(analyst, &earlier, &deeper(limits))?;
        if analyst.is_cancelled() {
            break;
        }
        found[index] = Assessment { is_final: true, ..assessment };
    }
    Ok(found)
}

/// The limits of the second look.
pub fn deeper(limits: &Limits) -> Limits {
    Limits {
        nodes: limits.nodes.map(|nodes| nodes.saturating_mul(DEEPER.into())),
        move_time: limits.move_time.map(|time| time.saturating_mul(DEEPER)),
        ..limits.clone()
    }
}

/// The game after its first `plies` moves.
fn game_at(game: &Game, plies: usize) -> Game {
    let mut earlier = game.clone();
    (plies..game.plies()).for_each(|_| earlier.undo());
    earlier
}

/// The latest position that borders on a close judgement and has had only one look.
fn next_to_deepen(found: &[Assessment], moves: &[Move]) -> Option<usize> {
    let close = (0..moves.len()).rev().filter(|&ply| is_close(found[ply].loss(moves[ply], &found[ply + 1])));
    close.flat_map(|ply| [ply + 1, ply]).find(|&index| !found[index].is_final)
}

fn assess(analyst: &mut Analyst, game: &Game, limits: &Limits) -> io::Result<Assessment> {
    let line = analyst.best_line(game, limits.clone())?;
    let attempt = match line.score.mate_moves() {
        Some(length @ 1..) => Some((length.unsigned_abs().min(LONGEST_PROOF), PROOF_NODES)),
        None if line.score.centipawns() >= MATING_LEAD => Some((SHORT_MATE, SHORT_MATE_NODES)),
        _ => None,
    };
    if let Some((length, nodes)) = attempt
        && let MateSearch::Proved(proof) =
            analyst.shortest_mate(game, length, &Limits { nodes: Some(nodes), ..Limits::default() })?
        && let Some(length @ 1..) = proof.score.mate_moves()
    {
        return Ok(Assessment { line: proof, proved_mate: Some(length.unsigned_abs()), is_final: true });
    }
    Ok(Assessment { is_final: line.moves.is_empty(), line, proved_mate: None })
}
