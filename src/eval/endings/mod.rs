//! What is known about endings, set over the network's value.

pub mod bare_king;
pub mod bitbase;
mod drawish;
pub mod placement;

use shakmaty::{Color, Role};

use crate::board::{FIFTY_MOVE_PLIES, Position};
use crate::score::Score;
use bitbase::Wdl;

/// The least that a known win is worth. With all that is added, it stays below a win against a lone king.
const WON: i32 = 1000;
const MAX_NETWORK_SHARE: i32 = 1400;
const PER_PAWN_STEP: i32 = 60;
/// A known draw keeps a trace of the network's value, so that the better side keeps its men and its chances.
const DRAW_DIVISOR: i32 = 32;
pub const MAX_DRAW: i32 = 24;
/// In a drawish ending, material beyond this many points adds no chances.
const MAX_DRAWISH: i32 = 1100;

/// The value for the side to move, given the network's.
#[inline(always)]
pub fn adjust(position: &Position, points: i32) -> Score {
    match bitbase::probe(position) {
        Some(Wdl::Draw) => Score::estimate((points / DRAW_DIVISOR).clamp(-MAX_DRAW, MAX_DRAW)),
        _ if let Some(score) = bare_king::evaluate(position) => score,
        Some(Wdl::Win) => known_win(position, position.turn(), points),
        Some(Wdl::Loss) => -known_win(position, !position.turn(), -points),
        None => match drawish::scale(position, position.turn() ^ (points < 0)) {
            drawish::FULL_SCALE => Score::estimate(points),
            scale => Score::estimate(points.clamp(-MAX_DRAWISH, MAX_DRAWISH) * scale / drawish::FULL_SCALE),
        },
    }
}

/// Grows as the winner's pawns advance or, with no pawn on the board, as the king is cornered.
fn known_win(position: &Position, winner: Color, points: i32) -> Score {
    let steps = |pawn: shakmaty::Square| winner.relative_rank(pawn.rank()) as i32;
    let progress = match position.by_role(Role::Pawn).any() {
        true => PER_PAWN_STEP * position.by_piece(winner.pawn()).into_iter().map(steps).max().unwrap_or(0),
        false => 2 * bare_king::confinement(position, winner),
    };
    Score::estimate(WON + (points / 2).clamp(0, MAX_NETWORK_SHARE) + progress)
}

/// The part of a search's correction that applies to `value`. It shrinks with the value, and where the value
/// comes from a formula it would only hide the small steps towards mate.
#[inline(always)]
pub fn scale_correction(position: &Position, value: Score, correction: i32) -> i32 {
    if position.occupied().count() <= bitbase::MAX_MEN
        || position.has_lone_king(Color::White)
        || position.has_lone_king(Color::Black)
    {
        return 0;
    }
    correction * drawish::scale(position, position.turn() ^ (value < Score::DRAW)) / drawish::FULL_SCALE
}

/// A value shrinks while no capture or pawn move is made: slowly at first, and to nothing at fifty moves.
#[inline(always)]
pub fn fade(value: Score, position: &Position) -> Score {
    const WHOLE: i32 = 1024;
    const SHARES: [i16; FIFTY_MOVE_PLIES as usize + 1] = {
        let (mut shares, mut plies) = ([0; FIFTY_MOVE_PLIES as usize + 1], 0);
        while plies < shares.len() {
            let used = plies as f64 / FIFTY_MOVE_PLIES as f64;
            shares[plies] = (WHOLE as f64 * (1.0 - 0.45 * used - 0.55 * used * used * used * used)) as i16;
            plies += 1;
        }
        shares
    };
    Score::estimate(
        value.points() * i32::from(SHARES[usize::from(position.halfmoves().min(FIFTY_MOVE_PLIES))]) / WHOLE,
    )
}
