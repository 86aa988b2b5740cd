//! Whether a side can still bring its men to their places in a diagram, by counting moves and captures.

use shakmaty::attacks::pawn_attacks;
use shakmaty::{Bitboard, ByColor, CastlingSide, Color, Rank, Role, Square};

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

    /// False only if no move reaches the diagram. A move changes at most four squares, when it castles.
    pub fn is_one_move_away(&self, position: &Position) -> bool {
        let differences = |color| (position.by_color(color) ^ self.diagram.by_color(color)).count();
        let mover = position.turn();
        differences(mover) <= 4 && differences(!mover) <= 1 && self.allows(position, mover, 1)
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
        // A man that stands on a place of its kind may as well keep it: for another to come there while
        // it goes on to a second place is no quicker than for the other to go there itself.
        let alike = Role::ALL
            .into_iter()
            .fold(Bitboard::EMPTY, |all, role| all | men.by_role(role) & self.diagram.by_role(role));
        let (present, wanted) = (men.by_color(color), self.diagram.by_color(color));
        let (misplaced, places) = (present & !(alike & wanted), wanted & !(alike & present));
        if places.count() > usize::from(moves) + extra.len() {
            return false;
        }
        let mut assignment = Assignment {
            routes: self.routes.get(color),
            diagram: &self.diagram,
            men: Default::default(),
            steps: 0,
        };
        let misplaced = misplaced.into_iter().map(|square| (Role::ALL[men.role_index_at(square)], square));
        misplaced.chain(extra.iter().copied()).for_each(|man| assignment.men.push(man));
        assignment.fills(places, 0, moves, captures)
    }
}

/// The search for a different man for each empty place of the diagram.
struct Assignment<'a> {
    routes: &'a RouteTable,
    men: arrayvec::ArrayVec<(Role, Square), 64>,
    diagram: &'a Men,
    steps: u32,
}

impl Assignment<'_> {
    /// Whether the `places` can be filled. `used` has a bit for each man that is taken.
    fn fills(&mut self, mut places: Bitboard, used: u64, moves: u8, captures: usize) -> bool {
        self.steps += 1;
        let Some(place) = places.pop_front().filter(|_| self.steps <= MAX_STEPS) else { return true };
        let role = Role::ALL[self.diagram.role_index_at(place)];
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
                && self.fills(places, used | 1 << index, moves - needed, captures - crossed)
        })
    }
}
