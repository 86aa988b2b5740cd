//! The usual playout policy: the winner promotes a pawn and approaches, while the loser's king goes to the
//! squares with the fewest flights.
//!
//! The weights only rank the moves of one position. They were tuned to give the shortest helpmates on
//! positions from real games.

use shakmaty::attacks::king_attacks;
use shakmaty::{Bitboard, Color, Role, Square};

use super::geometry::{ahead, distance, edge_distance, first_ahead, nearer};
use super::policy::{Policy, when};
use crate::board::{Move, Position, role_index};

pub struct QueenPolicy {
    winner: Color,
}

pub struct Features {
    king: Square,
    winners_king: Square,
    has_queen: bool,
    /// The winner's queen, or else a rook.
    heavy: Option<Square>,
    /// With two pieces or fewer, the winner needs its own king and the edge of the board to mate.
    is_ending: bool,
    /// The pawn that is to promote, the squares in front of it, and the first pawn that stands on them.
    candidate: Bitboard,
    path: Bitboard,
    blocker: Option<Square>,
    /// The squares that the winner attacks. They are computed only when the loser is to move.
    attacked: Bitboard,
    checking_squares: [Bitboard; 6],
}

impl QueenPolicy {
    pub fn new(winner: Color) -> QueenPolicy {
        QueenPolicy { winner }
    }

    #[inline(always)]
    fn rank(&self, square: Square) -> i32 {
        self.winner.relative_rank(square.rank()) as i32
    }

    #[inline(always)]
    fn choose_candidate(&self, position: &Position, features: &mut Features) {
        let (ours, pawns) = (position.by_color(self.winner), position.by_role(Role::Pawn));
        let mut least = i32::MAX;
        for pawn in ours & pawns {
            let blocker = first_ahead(self.winner, pawn, pawns);
            let clearing = |man| 12 + distance(features.winners_king, man) + when(ours.contains(man), 40);
            let cost = blocker.map_or(0, clearing) - 4 * self.rank(pawn);
            if cost < least {
                (least, features.candidate, features.path) = (cost, pawn.into(), ahead(self.winner, pawn));
                features.blocker = blocker;
            }
        }
    }

    #[inline(always)]
    fn rate_winners_move(&self, position: &Position, features: &Features, mv: Move) -> i32 {
        let (from, to, role) = (mv.from(), mv.to(), position.mover(mv).role);
        let has_heavy = features.heavy.is_some();
        let capture = if has_heavy { 4 } else { 20 }
            + when(features.path.contains(to), 50)
            + when(!position.by_role(Role::Pawn).contains(to), 10);
        let approach = |ideal: i32| {
            (distance(from, features.king) - ideal).abs() - (distance(to, features.king) - ideal).abs()
        };
        let by_role = match role {
            Role::Pawn => self.rate_pawn_move(features, mv),
            Role::King if has_heavy => {
                nearer(mv, features.king) * (2 + when(features.is_ending, 8)) + 10 * clears(features, mv)
            }
            Role::King => {
                14 * nearer(mv, features.blocker.unwrap_or(features.king)) + 10 * clears(features, mv)
            }
            Role::Queen => 6 * approach(4),
            Role::Rook => 3 * approach(1) + 4 * clears(features, mv),
            Role::Knight => 4 * approach(4) + 4 * clears(features, mv),
            Role::Bishop => 3 * approach(5) + 4 * clears(features, mv),
        };
        let checks = features.checking_squares[role_index(role)].contains(to);
        by_role + when(mv.is_capture(), capture) - when(checks, 10)
    }

    #[inline(always)]
    fn rate_pawn_move(&self, features: &Features, mv: Move) -> i32 {
        let run = match (features.heavy, features.blocker) {
            (None, None) => 60,
            (None, Some(_)) => 10,
            (Some(_), None) => 10 + 8 * self.rank(mv.to()),
            (Some(_), Some(_)) => 0,
        };
        match mv.promotion() {
            Some(Role::Queen) => 40 + when(!features.has_queen, 160),
            Some(_) => -100,
            None => {
                when(features.candidate.contains(mv.from()), run)
                    + when(mv.is_capture() && features.heavy.is_none(), 30)
            }
        }
    }

    #[inline(always)]
    fn rate_losers_move(&self, position: &Position, features: &Features, mv: Move) -> i32 {
        let (to, role) = (mv.to(), position.mover(mv).role);
        let has_heavy = features.heavy.is_some();
        let takes_spare_pawn = has_heavy && position.by_role(Role::Pawn).contains(to);
        let by_role = if role == Role::King {
            self.rate_losers_king_move(position, features, mv)
        } else {
            // The winner's blocked pawn can only get past by a capture, so the loser offers it one.
            let offers_capture =
                features.blocker.is_some() && position.pawn_threats(self.winner).contains(to);
            when(offers_capture, if has_heavy { 8 } else { 50 }) + when(features.attacked.contains(to), 6)
                - when(mv.promotion().is_some(), 30)
                - when(role == Role::Pawn, 4)
                - when(features.checking_squares[role_index(role)].contains(to), 20)
                - 3 * nearer(mv, features.king)
        };
        by_role + clears(features, mv) * if has_heavy { 16 } else { 40 }
            - when(mv.is_capture(), if takes_spare_pawn { 10 } else { 200 })
    }

    #[inline(always)]
    fn rate_losers_king_move(&self, position: &Position, features: &Features, mv: Move) -> i32 {
        let (from, to) = (mv.from(), mv.to());
        let to_edge = edge_distance(from) - edge_distance(to);
        let Some(heavy) = features.heavy else {
            let hinders = features.blocker.map_or(0, |blocker| nearer(mv, blocker));
            return 10 + 8 * to_edge + 6 * nearer(mv, features.winners_king) - 6 * hinders;
        };
        let flights = (king_attacks(to) & !features.attacked & !position.us().without(from)).count() as i32;
        let room = nearer(mv, features.winners_king) + nearer(mv, heavy);
        30 - 6 * flights + when(features.is_ending, 8 * to_edge) + 4 * (self.rank(from) - self.rank(to))
            - 10 * room
    }
}

impl Policy for QueenPolicy {
    type Features = Features;

    #[inline(always)]
    fn features(&self, position: &Position) -> Features {
        let ours = position.by_color(self.winner);
        let queens = ours & position.by_role(Role::Queen);
        let mut features = Features {
            king: position.king(!self.winner),
            winners_king: position.king(self.winner),
            has_queen: queens.any(),
            heavy: queens.first().or((ours & position.by_role(Role::Rook)).first()),
            is_ending: (ours & !position.by_role(Role::Pawn)).count() <= 3,
            candidate: Bitboard::EMPTY,
            path: Bitboard::EMPTY,
            blocker: None,
            attacked: if position.turn() == self.winner { Bitboard::EMPTY } else { position.threats() },
            checking_squares: position.checking_squares(),
        };
        if queens.is_empty() {
            self.choose_candidate(position, &mut features);
        }
        features
    }

    #[inline(always)]
    fn rate(&self, position: &Position, features: &Features, mv: Move) -> i32 {
        if position.turn() == self.winner {
            self.rate_winners_move(position, features, mv)
        } else {
            self.rate_losers_move(position, features, mv)
        }
    }
}

/// Gives 1 for a move out of the promoting pawn's path, and -1 for a move into it.
#[inline(always)]
fn clears(features: &Features, mv: Move) -> i32 {
    i32::from(features.path.contains(mv.from())) - i32::from(features.path.contains(mv.to()))
}
