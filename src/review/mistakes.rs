//! Finding the bad moves of a game.

use std::io;

use shakmaty::Color;

use super::analyst::Analyst;
use super::judgement::{Judgement, loss};
use crate::board::{Game, Move, Position};
use crate::limits::Limits;
use crate::search::Line;

const REVIEW_NODES: u64 = 60_000;

pub struct Mistake {
    pub ply: usize,
    pub loss: f64,
    pub judgement: Judgement,
    pub played: Line,
    pub best: Line,
}

/// The mistakes of `side` or of both, worst first, and the number of moves looked at.
pub fn find_mistakes(
    analyst: &mut Analyst,
    start: &Position,
    moves: &[Move],
    side: Option<Color>,
    progress: &dyn Fn(&Position),
) -> io::Result<(Vec<Mistake>, usize)> {
    let (mut game, mut mistakes, mut reviewed) = (Game::new(start.clone()), Vec::new(), 0);
    let limits = Limits { nodes: Some(REVIEW_NODES), ..Limits::default() };
    for (ply, &mv) in moves.iter().enumerate() {
        if !mv.is_null() && side.is_none_or(|side| side == game.position().turn()) {
            progress(game.position());
            let best = analyst.best_line(&game, limits.clone(), &[])?;
            let played = if best.moves[0] == mv {
                best.clone()
            } else {
                analyst.best_line(&game, limits.clone(), &[mv])?
            };
            if analyst.is_cancelled() {
                break;
            }
            reviewed += 1;
            let loss = loss(best.score, played.score);
            mistakes.extend(Judgement::of_loss(loss).map(|judgement| Mistake {
                ply,
                loss,
                judgement,
                played,
                best,
            }));
        }
        game.play(mv);
    }
    mistakes.sort_by(|first, second| second.loss.total_cmp(&first.loss));
    Ok((mistakes, reviewed))
}
