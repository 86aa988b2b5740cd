//! Mating a lone king. The network rates all these positions as won, which shows the search no
//! way forward; a formula drives the king to the edge.

use shakmaty::attacks::king_attacks;
use shakmaty::{Bitboard, Color, Role, Square};

use crate::board::{Position, exchange_value};
use crate::score::Score;

/// Above what the network gives, so that the winning side is glad to simplify.
const KNOWN_WIN: i32 = 3000;
const PER_STEP_FROM_CENTRE: i32 = 30;
const PER_STEP_BETWEEN_KINGS: i32 = 20;
/// Bishop and knight need a steep slope, or the wrong corner looks good enough.
const PER_STEP_TO_BISHOPS_CORNER: i32 = 450;
const PER_STEP_OF_KNIGHT: i32 = 40;
const PER_STEP_OF_ESCORT: i32 = 80;

/// The value for the side to move when one side has a lone king and the other can force mate
/// without promoting.
#[inline(always)]
pub fn evaluate(position: &Position) -> Option<Score> {
    let loser = Color::ALL.into_iter().find(|&color| position.has_lone_king(color))?;
    let bishops = position.by_role(Role::Bishop);
    let on_dark = bishops.intersects(Bitboard::DARK_SQUARES);
    let (lone, winners_king) = (position.king(loser), position.king(!loser));

    let cornered =
        if position.straight_sliders().any() || (on_dark && bishops.intersects(Bitboard::LIGHT_SQUARES)) {
            confinement(position, !loser)
        } else if bishops.any() && position.by_role(Role::Knight).any() {
            // Bishop and knight mate only in a corner of the bishop's colour; a1 and h8 are dark.
            let king = if on_dark { lone } else { lone.flip_horizontal() };
            let knight = position.by_role(Role::Knight).first()?;
            PER_STEP_TO_BISHOPS_CORNER * (7 - king.file() as i32 - king.rank() as i32).abs()
                - PER_STEP_OF_KNIGHT * knight.distance(lone) as i32
                - PER_STEP_OF_ESCORT * winners_king.distance(lone) as i32
                + closeness(position)
        } else {
            return None;
        };
    let material: i32 =
        Role::ALL.into_iter().map(|role| exchange_value(role) * position.by_role(role).count() as i32).sum();
    let value = KNOWN_WIN + material + cornered;
    Some(Score::estimate(if position.turn() == loser { -value } else { value }))
}

/// Whether the side not to move has a lone king that attacks a man. [`evaluate`] does not see that the man
/// may be lost, so such a node must not be pruned on its evaluation.
#[inline(always)]
pub fn lone_king_attacks_a_man(position: &Position) -> bool {
    position.them().single_square().is_some_and(|king| king_attacks(king).intersects(position.us()))
}

/// Grows as the loser's king nears a corner and the winner's king nears it.
pub fn confinement(position: &Position, winner: Color) -> i32 {
    PER_STEP_FROM_CENTRE * steps_from_centre(position.king(!winner)) + closeness(position)
}

fn closeness(position: &Position) -> i32 {
    let [white, black] = Color::ALL.map(|color| position.king(color));
    PER_STEP_BETWEEN_KINGS
        * (14 - (white.file().distance(black.file()) + white.rank().distance(black.rank())) as i32)
}

fn steps_from_centre(square: Square) -> i32 {
    [square.file() as i32, square.rank() as i32].into_iter().map(|line| (2 * line - 7).abs() / 2).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::samples::position;

    #[test]
    fn only_forced_mates_are_claimed() {
        for fen in [
            "7k/8/8/8/8/8/8/KNN5 w",
            "7k/8/8/8/8/8/P7/KB6 w",
            "7k/7p/8/8/8/8/8/KQ6 w",
            "7k/8/8/8/8/8/8/KB1B4 w",
        ] {
            assert_eq!(evaluate(&position(fen)), None, "{fen}");
        }
        assert!(evaluate(&position("7k/8/8/8/8/8/8/KR6 b")).unwrap() < Score::estimate(-KNOWN_WIN));
    }

    #[test]
    fn bishop_and_knight_prefer_the_bishops_corner() {
        let value = |fen| evaluate(&position(fen)).unwrap();
        assert!(value("7k/8/5K2/8/8/8/8/2B2N2 w") > value("k7/8/2K5/8/8/8/8/2B2N2 w"));
        assert!(value("7k/8/5K2/8/8/8/8/3B1N2 w") < value("k7/8/2K5/8/8/8/8/3B1N2 w"));
    }
}
