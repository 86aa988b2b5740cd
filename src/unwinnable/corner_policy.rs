//! The playout policy for a winner with only knights and bishops. The loser's king goes to a corner, the
//! winner's king guards two of its three flights, and a third man of either side guards or blocks the last.

use shakmaty::attacks::king_attacks;
use shakmaty::{Bitboard, Color, Piece, Role, Square};

use super::geometry::{ahead, distance, knight_distance, nearer};
use super::policy::{Policy, when};
use crate::board::sliders::{attacks, diagonals, straights};
use crate::board::{Move, Position, mix};

/// The mates on a1 when a2 is guarded or blocked. Each has the checking piece, its square, and the square of
/// the winner's king.
const MATES: [(Role, Square, Square); 3] = [
    (Role::Knight, Square::B3, Square::C2),
    (Role::Knight, Square::C2, Square::C1),
    (Role::Bishop, Square::B2, Square::C2),
];
const NEVER: i32 = 100;

pub struct CornerPolicy {
    winner: Color,
    corner: Square,
    king_target: Square,
    flight: Square,
    check: Square,
    checker: Role,
}

pub struct Features {
    /// The man that is to give check, and the man that is to guard or block the last flight.
    checker: Option<Square>,
    blocker: Option<Square>,
    are_kings_near: bool,
}

/// Estimates the moves that a man needs on an empty board. A pawn is taken to promote to a knight first.
#[inline(always)]
fn moves_to(piece: Piece, from: Square, to: Square) -> i32 {
    match piece.role {
        _ if from == to => 0,
        Role::Pawn => 10 - piece.color.relative_rank(from.rank()) as i32,
        Role::Knight => knight_distance(from, to),
        Role::Bishop if from.is_light() != to.is_light() => NEVER,
        Role::Bishop => 2 - i32::from(diagonals(from).contains(to)),
        _ => 2 - i32::from(straights(from).contains(to)),
    }
}

impl CornerPolicy {
    /// Gives `None` if the winner has a rook, a queen or a pawn, or if its men can form none of the mates.
    /// The first `attempt` aims at the nearest mate, and later ones choose more and more at random.
    pub fn new(position: &Position, winner: Color, attempt: u64) -> Option<CornerPolicy> {
        if position.by_color(winner).intersects(position.straight_sliders() | position.by_role(Role::Pawn)) {
            return None;
        }
        let policies = (0..8).flat_map(|symmetry: usize| {
            let place = move |square: Square| {
                let square = if symmetry < 4 { square } else { square.flip_diagonal() };
                Square::new(square as u32 ^ [0, 7, 56, 63][symmetry % 4])
            };
            MATES.map(|(checker, check, king_target)| {
                let [corner, flight, check, king_target] =
                    [Square::A1, Square::A2, check, king_target].map(place);
                CornerPolicy { winner, corner, king_target, flight, check, checker }
            })
        });
        let rated = policies.zip(0..).filter_map(|(policy, index)| {
            let chance = mix(attempt, index) % attempt.min(8).pow(2);
            Some((policy.length(position)? + chance as i32, policy))
        });
        rated.min_by_key(|(length, _)| *length).map(|(_, policy)| policy)
    }

    /// Estimates the plies that this mate needs.
    fn length(&self, position: &Position) -> Option<i32> {
        let (checker, checking) = self.checker(position)?;
        let (_, closing) = self.blocker(position, Some(checker))?;
        let losers_walk = distance(position.king(!self.winner), self.corner);
        Some(losers_walk.max(distance(position.king(self.winner), self.king_target)) + 2 * closing + checking)
    }

    #[inline(always)]
    fn checker(&self, position: &Position) -> Option<(Square, i32)> {
        let piece = self.checker.of(self.winner);
        let men = position.by_piece(piece).into_iter().map(|man| (man, moves_to(piece, man, self.check)));
        men.filter(|&(_, moves)| moves < NEVER).min_by_key(|&(_, moves)| moves)
    }

    #[inline(always)]
    fn blocker(&self, position: &Position, checker: Option<Square>) -> Option<(Square, i32)> {
        let (mut best, mut fewest) = (None, NEVER - 1);
        for (square, piece) in position.pieces() {
            let is_blocked = piece.role == Role::Pawn
                && ahead(piece.color, square).intersects(position.by_role(Role::Pawn));
            let moves = self.moves_to_close(piece, square);
            if Some(square) != checker && !is_blocked && moves < fewest {
                (best, fewest) = (Some((square, moves)), moves);
            }
        }
        best
    }

    /// Estimates the moves until a man closes the last flight. The winner's men do so by guarding it, and the
    /// loser's by standing on it, unless they could capture the checker from there.
    #[inline(always)]
    fn moves_to_close(&self, piece: Piece, from: Square) -> i32 {
        match piece.role {
            Role::King => NEVER,
            _ if piece.color == self.winner => (moves_to(piece, from, self.flight) - 1).abs(),
            Role::Pawn => moves_to(piece, from, self.flight),
            _ if attacks(self.flight, piece, Bitboard::EMPTY).contains(self.check) => NEVER,
            _ => moves_to(piece, from, self.flight),
        }
    }

    #[inline(always)]
    fn rate_piece_move(&self, position: &Position, features: &Features, mv: Move) -> i32 {
        let (from, to, piece) = (mv.from(), mv.to(), position.mover(mv));
        if Some(from) == features.blocker {
            match mv.promotion() {
                Some(Role::Knight) => 40,
                Some(_) => -100,
                None => 38 * (self.moves_to_close(piece, from) - self.moves_to_close(piece, to)),
            }
        } else if Some(from) == features.checker {
            // The checker waits one move from its checking square, where it does not keep the king out of the
            // corner.
            let moves_off = |square| {
                let is_in_the_way =
                    attacks(square, piece, Bitboard::EMPTY).with(square).contains(self.corner);
                (moves_to(piece, square, self.check) - 1).abs() + when(is_in_the_way, 2)
            };
            26 * (moves_off(from) - moves_off(to))
        } else {
            // The loser's other men might parry the check, so they are offered to the winner's king.
            let is_offered =
                piece.color != self.winner && king_attacks(position.king(self.winner)).contains(to);
            when(is_offered, 30) - nearer(mv, self.corner) - when(mv.promotion().is_some(), 28)
        }
    }
}

impl Policy for CornerPolicy {
    type Features = Features;

    #[inline(always)]
    fn features(&self, position: &Position) -> Features {
        let checker = self.checker(position).map(|(square, _)| square);
        let from_corner = |color| distance(position.king(color), self.corner);
        Features {
            checker,
            blocker: self.blocker(position, checker).map(|(square, _)| square),
            are_kings_near: from_corner(!self.winner) <= 2 && from_corner(self.winner) <= 4,
        }
    }

    #[inline(always)]
    fn rate(&self, position: &Position, features: &Features, mv: Move) -> i32 {
        let (to, piece) = (mv.to(), position.mover(mv));
        let wins = piece.color == self.winner;
        let by_role = match piece.role {
            Role::King if wins => 14 * nearer(mv, self.king_target),
            Role::King => 26 * nearer(mv, self.corner),
            _ => {
                let landed = mv.promotion().unwrap_or(piece.role).of(piece.color);
                let checks = attacks(to, landed, position.occupied()).contains(position.king(!piece.color));
                self.rate_piece_move(position, features, mv) - when(checks, 36)
            }
        };
        by_role + when(mv.is_capture(), if wins && Some(to) != features.blocker { 58 } else { -500 })
    }

    #[inline(always)]
    fn may_allow_mate(&self, features: &Features, mv: Move) -> bool {
        features.are_kings_near && (mv.to() == self.corner || mv.to() == self.flight)
    }
}
