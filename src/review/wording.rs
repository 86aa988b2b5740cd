//! Scores in plain words.

use shakmaty::Color;

use crate::notation::words;
use crate::score::Score;

/// The mover's score in words, and in pawns from White's side.
pub fn standing(score: Score, mover: Color) -> String {
    let for_white = mover.fold_wb(score, -score);
    let leader = words::side(Color::from_white(for_white > Score::DRAW));
    let pawns = f64::from(for_white.centipawns()) / 100.0;
    match (score.mate_moves(), pawns.abs()) {
        (Some(moves), _) => format!("{leader} has mate in {}", moves.abs()),
        (_, ..0.4) => format!("the game is about level ({pawns:+.2})"),
        (_, ..1.2) => format!("{leader} is slightly better ({pawns:+.2})"),
        (_, ..3.0) => format!("{leader} is better ({pawns:+.2})"),
        _ => format!("{leader} is winning ({pawns:+.2})"),
    }
}
