//! Whether a side can still bring its men to their places in a diagram, by counting moves and captures.

use shakmaty::attacks::pawn_attacks;
use shakmaty::{ByColor, CastlingSide, Color, Rank, Role, Square};

use super::routes::RouteTable;
use crate::board::{Men, Position};

/// An assignment that takes more steps than this gives up, and allows the position.
const MAX_STEPS: u32 = 2000;

pub struct DiagramBound {
    diagram: Men,
    routes: ByColor<RouteTable>,
}

impl DiagramBound {
    pub fn new(start: &Men, diagram: Men) -> DiagramBound {
        // Nothing returns to a pawn's first square as a pawn, so one that ends there stood there all along.
        let unmoved = |color: Color| diagram.by_piece(color.pawn()) & color.relative_rank(Rank::Second);
        let routes = ByColor::new_with(|color| {
            let captures = start.by_color(!color).count().saturating_sub(diagram.by_color(!color).count());
            let attacked = unmoved(!color).into_iter().flat_map(|pawn| pawn_attacks(!color, pawn)).collect();
            RouteTable::new(color, captures, unmoved(color) | unmoved(!color), attacked)
        });
        DiagramBound { diagram, routes }
    }

    pub fn is_reached(&self, position: &Position) -> bool {
        **position == self.diagram
    }

    /// False only if `color` cannot do its part in `moves`.
    pub fn allows(&self, position: &Position, color: Color, moves: u8) -> bool {
        // Each enemy man too many takes a move to capture, and a missing one never comes back.
        let surplus = position.by_color(!color).count().checked_sub(self.diagram.by_color(!color).count());
        let Some(captures) = surplus.filter(|&captures| captures <= moves.into()) else { return false };
        // The king and the rook stay at home until they castle, so that move may as well be made now.
        let castled = (position.castling_rooks() & position.by_color(color)).into_iter().filter_map(|rook| {
            let (king, mut men) = (position.king(color), **position);
            let side = CastlingSide::from_king_side(rook > king);
            let (king_to, rook_to) = (side.king_to(color), side.rook_to(color));
            men.toggle(color.king(), king);
            men.toggle(color.rook(), rook);
            Some((men, [(Role::King, king_to), (Role::Rook, rook_to)], moves.checked_sub(1)?))
        });
        self.can_place(position, &[], color, moves, captures) || { castled }
            .any(|(men, pair, moves)| self.can_place(&men, &pair, color, moves, captures))
    }

    /// The side has the `extra` men as well as those on the board.
    fn can_place(
        &self,
        men: &Men,
        extra: &[(Role, Square)],
        color: Color,
        moves: u8,
        captures: usize,
    ) -> bool {
        let mut assignment = Assignment {
            routes: self.routes.get(color),
            men: Default::default(),
            places: Default::default(),
            steps: 0,
        };
        // A man already on a target square for its kind keeps that square. Moving it to a second target and
        // another man to the first is never quicker than sending the other man to the second.
        for role in Role::ALL.into_iter().rev() {
            let (present, wanted) = (men.by_piece(role.of(color)), self.diagram.by_piece(role.of(color)));
            assignment.men.extend((present & !wanted).into_iter().map(|square| (role, square)));
            assignment.places.extend((wanted & !present).into_iter().map(|square| (role, square)));
        }
        assignment.men.extend(extra.iter().copied());
        assignment.fills(0, 0, moves, captures)
    }
}

/// The search for a different man for each empty place of the diagram.
struct Assignment<'a> {
    routes: &'a RouteTable,
    men: arrayvec::ArrayVec<(Role, Square), 64>,
    places: arrayvec::ArrayVec<(Role, Square), 64>,
    steps: u32,
}

impl Assignment<'_> {
    /// Whether the places from `first` on can be filled. `used` has a bit for each man that is taken.
    fn fills(&mut self, first: usize, used: u64, moves: u8, captures: usize) -> bool {
        self.steps += 1;
        let Some(&(role, place)) = self.places.get(first).filter(|_| self.steps <= MAX_STEPS) else {
            return true;
        };
        (0..self.men.len()).any(|index| {
            let (own_role, from) = self.men[index];
            if used >> index & 1 == 1 || (own_role != role && own_role != Role::Pawn) {
                return false;
            }
            let needed = self.routes.of(own_role, from).moves_to(role, place);
            // A pawn captures once for each file that it crosses.
            let crossed = if role == Role::Pawn { from.file().distance(place.file()) as usize } else { 0 };
            needed <= moves
                && crossed <= captures
                && self.fills(first + 1, used | 1 << index, moves - needed, captures - crossed)
        })
    }
}
