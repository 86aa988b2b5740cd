//! What a pattern can demand of one man, and the fewest moves in which that man can meet each demand.
//!
//! The men move as on an empty board, so no distance is more than a real game would need.

use std::sync::OnceLock;

use shakmaty::{Bitboard, ByColor, CastlingSide, Color, Piece, Role, Square};

use super::routes::RouteTable;
use crate::board::sliders::attacks;
use crate::board::{Position, role_index};

/// No square is further than this from any man that can reach it.
const LONGEST_ROUTE: usize = 12;
/// A pawn's routes are kept for a side that can make no capture, one, or more.
const CAPTURE_LIMITS: usize = 3;
const FIRST_PLACE: usize = 2 + 64;
const PLACES: usize = CAPTURE_LIMITS * 6 * 64;
const FATES: usize = FIRST_PLACE + 2 * PLACES;
pub const UNREACHABLE: u8 = u8::MAX;

/// What becomes of one man in the final position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fate(u16);

impl Fate {
    pub const ANY: Fate = Fate(0);
    pub const CAPTURED: Fate = Fate(1);

    /// It moves away from `square`, where nothing can capture it.
    pub fn leaves(square: Square) -> Fate {
        Fate(2 + square as u16)
    }

    /// It ends on `square` as a `role`, and its side can make at most `captures` captures on the way.
    #[inline]
    pub fn stands(role: Role, square: Square, captures: usize) -> Fate {
        let table = captures.min(CAPTURE_LIMITS - 1) * 6 + role_index(role);
        Fate((FIRST_PLACE + table * 64 + square as usize) as u16)
    }

    /// As this [`Fate::stands`], and it gets there with the last move of all.
    #[inline]
    pub fn arriving_last(self) -> Fate {
        Fate(self.0 + PLACES as u16)
    }
}

/// The distances of one man from its present square.
pub struct Distances {
    to_fate: [u8; FATES],
    /// By the number of moves, then by role: the squares on which it can stand by then.
    within: [[Bitboard; 6]; LONGEST_ROUTE + 1],
    /// By the number of moves: the squares that it can attack by then.
    attacks_within: [Bitboard; LONGEST_ROUTE + 1],
}

/// A captured man meets every demand except that of standing somewhere.
pub static OF_CAPTURED_MAN: Distances = {
    let mut to_fate = [UNREACHABLE; FATES];
    let mut fate = 0;
    while fate < FIRST_PLACE {
        to_fate[fate] = 0;
        fate += 1;
    }
    Distances {
        to_fate,
        within: [[Bitboard::EMPTY; 6]; LONGEST_ROUTE + 1],
        attacks_within: [Bitboard::EMPTY; LONGEST_ROUTE + 1],
    }
};

impl Distances {
    /// `moves_to` is given a limit of captures, a role and a square. `free_moves` is 1 for a rook that may
    /// castle, since the king pays for that move.
    fn new(
        man: Piece,
        from: Square,
        free_moves: u8,
        moves_to: impl Fn(usize, Role, Square) -> u8,
    ) -> Box<Distances> {
        let mut distances = Box::new(Distances { ..OF_CAPTURED_MAN });
        distances.to_fate[usize::from(Fate::leaves(from).0)] = 1 - free_moves;
        for &role in possible_roles(man.role) {
            for square in Square::ALL {
                for captures in 0..CAPTURE_LIMITS {
                    let fate = Fate::stands(role, square, captures);
                    let moves = moves_to(captures, role, square);
                    distances.to_fate[usize::from(fate.0)] = moves;
                    // A man that is there already must go away and come back, which a pawn cannot.
                    distances.to_fate[usize::from(fate.arriving_last().0)] = match role {
                        _ if moves > 0 || square != from => moves,
                        Role::Pawn => UNREACHABLE,
                        _ => 2 - free_moves,
                    };
                }
                let moves = usize::from(distances.to_square(role, square));
                if moves != usize::from(UNREACHABLE) {
                    distances.within[moves][role_index(role)].add(square);
                    distances.attacks_within[moves] |= attacks(square, role.of(man.color), Bitboard::EMPTY);
                }
            }
        }
        for moves in 1..=LONGEST_ROUTE {
            let (nearer, attacked) = (distances.within[moves - 1], distances.attacks_within[moves - 1]);
            distances.within[moves].iter_mut().zip(nearer).for_each(|(squares, nearer)| *squares |= nearer);
            distances.attacks_within[moves] |= attacked;
        }
        distances
    }

    #[inline]
    pub fn to(&self, fate: Fate) -> u8 {
        self.to_fate[usize::from(fate.0)]
    }

    #[inline]
    pub fn to_square(&self, role: Role, square: Square) -> u8 {
        self.to(Fate::stands(role, square, usize::MAX))
    }

    #[inline]
    pub fn within(&self, moves: u8, role: Role) -> Bitboard {
        self.within[usize::from(moves).min(LONGEST_ROUTE)][role_index(role)]
    }

    #[inline]
    pub fn within_in_any_role(&self, moves: u8) -> Bitboard {
        self.within[usize::from(moves).min(LONGEST_ROUTE)]
            .iter()
            .fold(Bitboard::EMPTY, |all, &squares| all | squares)
    }

    /// The fewest moves to any of `squares`, if that is at most `most`.
    #[inline]
    pub fn to_nearest(&self, squares: Bitboard, most: u8) -> Option<u8> {
        (0..=most.min(LONGEST_ROUTE as u8)).find(|&moves| self.within_in_any_role(moves).intersects(squares))
    }

    #[inline]
    pub fn attacks_within(&self, moves: u8) -> Bitboard {
        self.attacks_within[usize::from(moves).min(LONGEST_ROUTE)]
    }
}

/// What a man can be in the end.
#[inline]
pub fn possible_roles(role: Role) -> &'static [Role] {
    static ROLES: [Role; 6] = Role::ALL;
    let first = role_index(role);
    &ROLES[first..if role == Role::Pawn { role_index(Role::King) } else { first + 1 }]
}

/// The distances of any man in one problem, each worked out when it is first asked for.
pub struct DistanceTable {
    routes: ByColor<[RouteTable; CAPTURE_LIMITS]>,
    by_man: Vec<OnceLock<Box<Distances>>>,
    /// For each king and rook that may castle at the start, by its square.
    with_castling: Vec<(Square, Box<Distances>)>,
}

impl DistanceTable {
    /// `captures` is the most that each side can make.
    pub fn new(start: &Position, captures: ByColor<usize>) -> DistanceTable {
        let routes = ByColor::new_with(|color| {
            [0, 1, usize::MAX].map(|limit| {
                RouteTable::new(color, captures[color].min(limit), Bitboard::EMPTY, Bitboard::EMPTY)
            })
        });
        let by_man = (0..2 * 6 * 64).map(|_| OnceLock::new()).collect();
        let mut table = DistanceTable { routes, by_man, with_castling: Vec::new() };
        for color in Color::ALL {
            let (king, rooks) = (start.king(color), start.castling_rooks() & start.by_color(color));
            let side = |rook| CastlingSide::from_king_side(rook > king);
            let king_squares = rooks.into_iter().map(|rook| side(rook).king_to(color)).collect();
            table.add_castling(color.king(), king, king_squares, 1);
            for rook in rooks {
                table.add_castling(color.rook(), rook, side(rook).rook_to(color).into(), 0);
            }
        }
        table
    }

    /// The man may begin by going to one of `landings` for `moves`.
    fn add_castling(&mut self, man: Piece, from: Square, landings: Bitboard, moves: u8) {
        if landings.is_empty() {
            return;
        }
        let distances = Distances::new(man, from, 1 - moves, |_, role, square| {
            let castled =
                landings.into_iter().map(|landing| moves + self.of(man, landing).to_square(role, square));
            castled.fold(self.of(man, from).to_square(role, square), u8::min)
        });
        self.with_castling.push((from, distances));
    }

    /// Of a man that cannot castle.
    #[inline]
    pub fn of(&self, man: Piece, from: Square) -> &Distances {
        self.by_man[(man.color as usize * 6 + role_index(man.role)) * 64 + from as usize].get_or_init(|| {
            let limit = |captures| if man.role == Role::Pawn { captures } else { CAPTURE_LIMITS - 1 };
            let routes =
                [0, 1, 2].map(|captures| self.routes.get(man.color)[limit(captures)].of(man.role, from));
            Distances::new(man, from, 0, |captures, role, square| routes[captures].moves_to(role, square))
        })
    }

    /// Of a man of `position`, which has arisen from the start.
    pub fn in_position(&self, position: &Position, man: Piece, from: Square) -> &Distances {
        let rooks = position.castling_rooks() & position.by_color(man.color);
        let may_castle = if man.role == Role::King { rooks.any() } else { rooks.contains(from) };
        let castling = self.with_castling.iter().find(|(square, _)| may_castle && *square == from);
        castling.map_or_else(|| self.of(man, from), |(_, distances)| distances)
    }
}
