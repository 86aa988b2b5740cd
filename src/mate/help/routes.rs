//! The fewest moves in which one man can get to each square, alone on the board but for some walls.

use std::sync::OnceLock;

use shakmaty::attacks::pawn_attacks;
use shakmaty::{Bitboard, Color, Piece, Rank, Role, Square};

use crate::board::role_index;
use crate::board::sliders::attacks;

const UNREACHABLE: u8 = u8::MAX;

/// Where one man can go.
pub struct Routes {
    /// By the role in which it arrives, then by square.
    moves: [[u8; 64]; 6],
}

impl Routes {
    /// The moves needed to stand on `square` as a `role`; 255 if that is impossible.
    pub fn moves_to(&self, role: Role, square: Square) -> u8 {
        self.moves[role_index(role)][square as usize]
    }
}

/// The routes of one side's men, each worked out when it is first asked for. Castling is left to the
/// callers.
pub struct RouteTable {
    color: Color,
    /// Men that never move and are never captured.
    walls: Bitboard,
    /// Squares that the enemy's walls attack, which the king can never enter.
    unsafe_for_king: Bitboard,
    /// The most captures that the side can make. A pawn needs one for each change of file.
    captures: usize,
    routes: Vec<OnceLock<Box<Routes>>>,
}

impl RouteTable {
    pub fn new(color: Color, captures: usize, walls: Bitboard, unsafe_for_king: Bitboard) -> RouteTable {
        RouteTable {
            color,
            walls,
            unsafe_for_king,
            captures,
            routes: (0..6 * 64).map(|_| OnceLock::new()).collect(),
        }
    }

    pub fn of(&self, role: Role, from: Square) -> &Routes {
        self.routes[role_index(role) * 64 + from as usize].get_or_init(|| self.find_routes(role, from))
    }

    #[cold]
    fn find_routes(&self, role: Role, from: Square) -> Box<Routes> {
        let mut moves = [[UNREACHABLE; 64]; 6];
        moves[role_index(role)] = self.distances(role.of(self.color), from);
        if role == Role::Pawn {
            for square in Bitboard::BACKRANKS {
                let to_promote = std::mem::replace(&mut moves[0][square as usize], UNREACHABLE);
                if to_promote == UNREACHABLE {
                    continue;
                }
                for promoted in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
                    let onward = &self.of(promoted, square).moves[role_index(promoted)];
                    for (best, onward) in moves[role_index(promoted)].iter_mut().zip(onward) {
                        *best = to_promote.saturating_add(*onward).min(*best);
                    }
                }
            }
        }
        Box::new(Routes { moves })
    }

    /// A breadth-first search, in which a pawn stops on the last rank.
    fn distances(&self, piece: Piece, from: Square) -> [u8; 64] {
        let mut distances = [UNREACHABLE; 64];
        let (mut frontier, mut closed, mut moves) = (Bitboard::from_square(from), self.walls, 0);
        match piece.role {
            Role::King => closed |= self.unsafe_for_king,
            Role::Pawn => {
                let too_far = |square: &Square| square.file().distance(from.file()) as usize > self.captures;
                closed.extend(Square::ALL.into_iter().filter(too_far));
            }
            _ => {}
        }
        while frontier.any() {
            closed |= frontier;
            let mut next = Bitboard::EMPTY;
            for square in frontier {
                distances[square as usize] = moves;
                next |= match piece.role {
                    Role::Pawn => self.pawn_moves(square),
                    _ => attacks(square, piece, self.walls),
                };
            }
            (frontier, moves) = (next & !closed, moves + 1);
        }
        distances
    }

    fn pawn_moves(&self, from: Square) -> Bitboard {
        let forward = self.color.fold_wb(8, -8);
        let single = Bitboard::from_square(from).shift(forward) & !self.walls;
        single
            | (single & self.color.relative_rank(Rank::Third)).shift(forward)
            | pawn_attacks(self.color, from)
    }
}
