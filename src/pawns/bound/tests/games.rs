//! Positions that have been reached must not be excluded.

use shakmaty::{Chess, Move, Position, Role};

use crate::pawns::bound::check::broken_rule;
use crate::pawns::bound::variant::Variant;

/// The weights of a pawn taking a pawn, a pawn taking a piece, and any other capture. The first styles move
/// the most pawns with the fewest captures, which brings them closest to what the rules exclude.
const STYLES: [[u32; 3]; 4] = [[400, 0, 0], [400, 100, 0], [30, 400, 1], [100, 100, 30]];

fn weight(mv: Move, style: [u32; 3]) -> u32 {
    match (mv.role(), mv.capture()) {
        (Role::Pawn, Some(Role::Pawn)) => 10 * style[0] + 1,
        (Role::Pawn, Some(_)) => 10 * style[1] + 1,
        (_, Some(_)) => 10 * style[2] + 1,
        _ if mv.is_promotion() || mv.is_castle() => 2000,
        (Role::Pawn, None) => 400,
        _ => 100,
    }
}

#[test]
fn a_million_positions_of_random_games_are_not_excluded() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut positions, mut promotions, mut en_passants) = (0, 0, 0);
    while positions < 1_000_000 {
        let (mut position, style) = (Chess::default(), STYLES[random.usize(..STYLES.len())]);
        while position.board().pawns().any() && position.fullmoves().get() < 150 {
            let moves = position.legal_moves();
            let mut lot = random.u32(..moves.iter().map(|&mv| weight(mv, style)).sum::<u32>().max(1));
            let is_drawn = |mv: &Move| lot.checked_sub(weight(*mv, style)).map(|rest| lot = rest).is_none();
            let Some(mv) = moves.into_iter().find(is_drawn) else { break };
            position.play_unchecked(mv);
            assert_eq!(
                broken_rule(Variant::CHESS, position.board(), position.turn()),
                None,
                "{}",
                position.board()
            );
            positions += 1;
            promotions += u32::from(mv.is_promotion());
            en_passants += u32::from(mv.is_en_passant());
        }
    }
    assert!(promotions > 20_000 && en_passants > 500, "{promotions} {en_passants}");
}
