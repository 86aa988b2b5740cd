//! Material that cannot mate, wherever it stands.

use shakmaty::{Bitboard, Color, Role};

use crate::board::Position;

/// No capture or promotion can take a position out of these cases, so the answer holds for all later play.
#[inline(always)]
pub fn is_insufficient(position: &Position, winner: Color) -> bool {
    let [pawns, knights, bishops, kings] =
        [Role::Pawn, Role::Knight, Role::Bishop, Role::King].map(|role| position.by_role(role));
    let (army, opponents) = (position.by_color(winner) & !kings, position.by_color(!winner) & !kings);
    if army.is_empty() {
        true
    } else if army.is_subset(knights) {
        // A lone knight needs the king to be blocked in, and a queen that blocks can take the knight.
        !army.more_than_one() && opponents.is_subset(position.by_role(Role::Queen))
    } else if army.is_subset(bishops) {
        // Bishops of one colour check through a diagonal neighbour of the king. The other king guards
        // only one of the two squares that flank it. The other must be blocked, and a rook or a queen
        // that stands there can step in.
        (pawns | knights).is_empty()
            && (bishops.is_subset(Bitboard::DARK_SQUARES) || bishops.is_subset(Bitboard::LIGHT_SQUARES))
    } else {
        false
    }
}
