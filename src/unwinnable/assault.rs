//! The usual plan: the winner makes a queen and closes in, while the loser's king seeks the squares
//! with the fewest flights.
//!
//! The weights only rank the moves of one position. They were tuned for the fewest plies on
//! positions from real games.

use shakmaty::attacks::king_attacks;
use shakmaty::{Bitboard, Color, Role, Square};

use super::geometry::{ahead, distance, first_ahead, from_rim, nearer};
use super::sprint::{Plan, when};
use crate::board::{Move, Position, role_index};

pub struct Assault {
    winner: Color,
}

pub struct View {
    king: Square,
    winners_king: Square,
    has_queen: bool,
    /// The winner's queen, or else a rook.
    heavy: Option<Square>,
    /// With two pieces or fewer, the mate needs the winner's king and the rim.
    is_ending: bool,
    /// The pawn that is to queen, the squares in front of it, and the pawn that stands there.
    runner: Bitboard,
    path: Bitboard,
    blocker: Option<Square>,
    /// What the winner attacks; only at the loser's turn.
    attacked: Bitboard,
    checking_squares: [Bitboard; 6],
}

impl Assault {
    pub fn new(winner: Color) -> Assault {
        Assault { winner }
    }

    #[inline(always)]
    fn rank(&self, square: Square) -> i32 {
        self.winner.relative_rank(square.rank()) as i32
    }

    #[inline(always)]
    fn choose_runner(&self, position: &Position, view: &mut View) {
        let (ours, pawns) = (position.by_color(self.winner), position.by_role(Role::Pawn));
        let mut least = i32::MAX;
        for pawn in ours & pawns {
            let blocker = first_ahead(self.winner, pawn, pawns);
            let clearing = |man| 12 + distance(view.winners_king, man) + when(ours.contains(man), 40);
            let cost = blocker.map_or(0, clearing) - 4 * self.rank(pawn);
            if cost < least {
                (least, view.runner, view.path) = (cost, pawn.into(), ahead(self.winner, pawn));
                view.blocker = blocker;
            }
        }
    }

    #[inline(always)]
    fn rate_attack(&self, position: &Position, view: &View, mv: Move) -> i32 {
        let (from, to, role) = (mv.from(), mv.to(), position.mover(mv).role);
        let is_armed = view.heavy.is_some();
        let capture = if is_armed { 4 } else { 20 }
            + when(view.path.contains(to), 50)
            + when(!position.by_role(Role::Pawn).contains(to), 10);
        let approach =
            |ideal: i32| (distance(from, view.king) - ideal).abs() - (distance(to, view.king) - ideal).abs();
        let by_role = match role {
            Role::Pawn => self.rate_pawn_move(view, mv),
            Role::King if is_armed => {
                nearer(mv, view.king) * (2 + when(view.is_ending, 8)) + 10 * clears(view, mv)
            }
            Role::King => 14 * nearer(mv, view.blocker.unwrap_or(view.king)) + 10 * clears(view, mv),
            Role::Queen => 6 * approach(4),
            Role::Rook => 3 * approach(1) + 4 * clears(view, mv),
            Role::Knight => 4 * approach(4) + 4 * clears(view, mv),
            Role::Bishop => 3 * approach(5) + 4 * clears(view, mv),
        };
        let checks = view.checking_squares[role_index(role)].contains(to);
        by_role + when(mv.is_capture(), capture) - when(checks, 10)
    }

    #[inline(always)]
    fn rate_pawn_move(&self, view: &View, mv: Move) -> i32 {
        let run = match (view.heavy, view.blocker) {
            (None, None) => 60,
            (None, Some(_)) => 10,
            (Some(_), None) => 10 + 8 * self.rank(mv.to()),
            (Some(_), Some(_)) => 0,
        };
        match mv.promotion() {
            Some(Role::Queen) => 40 + when(!view.has_queen, 160),
            Some(_) => -100,
            None => {
                when(view.runner.contains(mv.from()), run) + when(mv.is_capture() && view.heavy.is_none(), 30)
            }
        }
    }

    #[inline(always)]
    fn rate_help(&self, position: &Position, view: &View, mv: Move) -> i32 {
        let (to, role) = (mv.to(), position.mover(mv).role);
        let is_armed = view.heavy.is_some();
        let takes_spare_pawn = is_armed && position.by_role(Role::Pawn).contains(to);
        let by_role = if role == Role::King {
            self.rate_king_walk(position, view, mv)
        } else {
            // A blocked pawn gets past only by a capture.
            let feeds_pawn = view.blocker.is_some() && position.pawn_threats(self.winner).contains(to);
            when(feeds_pawn, if is_armed { 8 } else { 50 }) + when(view.attacked.contains(to), 6)
                - when(mv.promotion().is_some(), 30)
                - when(role == Role::Pawn, 4)
                - when(view.checking_squares[role_index(role)].contains(to), 20)
                - 3 * nearer(mv, view.king)
        };
        by_role + clears(view, mv) * if is_armed { 16 } else { 40 }
            - when(mv.is_capture(), if takes_spare_pawn { 10 } else { 200 })
    }

    #[inline(always)]
    fn rate_king_walk(&self, position: &Position, view: &View, mv: Move) -> i32 {
        let (from, to) = (mv.from(), mv.to());
        let to_rim = from_rim(from) - from_rim(to);
        let Some(heavy) = view.heavy else {
            let hinders = view.blocker.map_or(0, |blocker| nearer(mv, blocker));
            return 10 + 8 * to_rim + 6 * nearer(mv, view.winners_king) - 6 * hinders;
        };
        let flights = (king_attacks(to) & !view.attacked & !position.us().without(from)).count() as i32;
        let room = nearer(mv, view.winners_king) + nearer(mv, heavy);
        30 - 6 * flights + when(view.is_ending, 8 * to_rim) + 4 * (self.rank(from) - self.rank(to))
            - 10 * room
    }
}

impl Plan for Assault {
    type View = View;

    #[inline(always)]
    fn view(&self, position: &Position) -> View {
        let ours = position.by_color(self.winner);
        let queens = ours & position.by_role(Role::Queen);
        let mut view = View {
            king: position.king(!self.winner),
            winners_king: position.king(self.winner),
            has_queen: queens.any(),
            heavy: queens.first().or((ours & position.by_role(Role::Rook)).first()),
            is_ending: (ours & !position.by_role(Role::Pawn)).count() <= 3,
            runner: Bitboard::EMPTY,
            path: Bitboard::EMPTY,
            blocker: None,
            attacked: if position.turn() == self.winner { Bitboard::EMPTY } else { position.threats() },
            checking_squares: position.checking_squares(),
        };
        if queens.is_empty() {
            self.choose_runner(position, &mut view);
        }
        view
    }

    #[inline(always)]
    fn rate(&self, position: &Position, view: &View, mv: Move) -> i32 {
        if position.turn() == self.winner {
            self.rate_attack(position, view, mv)
        } else {
            self.rate_help(position, view, mv)
        }
    }
}

/// 1 for a move out of the runner's path, and -1 for one into it.
#[inline(always)]
fn clears(view: &View, mv: Move) -> i32 {
    i32::from(view.path.contains(mv.from())) - i32::from(view.path.contains(mv.to()))
}
