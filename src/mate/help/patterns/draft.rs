//! A part of a final position, and what still keeps it from being a mate or a stalemate.
//!
//! The real final position has these men and others. The others can only block lines and add attacks, so
//! each flaw of the draft is a flaw there too, unless one of those others mends it.

use shakmaty::attacks::{between, king_attacks, pawn_attacks, ray};
use shakmaty::{Bitboard, ByColor, Color, Piece, Rank, Role, Square};

use crate::board::Men;
use crate::board::sliders::attacks;
use crate::mate::help::distances::{Distances, Fate};

/// One man of the present position.
#[derive(Clone, Copy)]
pub struct Man<'a> {
    pub piece: Piece,
    pub from: Square,
    pub distances: &'a Distances,
}

/// Some of the men, by their numbers.
pub type ManSet = u32;

#[inline]
pub fn members(set: ManSet) -> impl Iterator<Item = usize> {
    Bitboard(set.into()).into_iter().map(|bit| bit as usize)
}

#[derive(Clone, Copy)]
pub struct Draft {
    pub loser: Color,
    pub king: Square,
    /// The man that gives mate; `None` in a stalemate.
    pub checker: Option<Square>,
    pub placed: Men,
    /// Lines of checks, guards and pins, on which no man ends.
    pub empty: Bitboard,
    /// Flights that the winner does not attack, so that the loser's own men must fill them.
    pub self_blocks: Bitboard,
    /// The men whose fate is open.
    pub undecided: ByColor<ManSet>,
    pub captured: ManSet,
    /// Undecided men that do not end on their present squares.
    pub leaving: ManSet,
    /// What each side has left after bringing its placed men to their squares.
    pub spare_moves: ByColor<u8>,
}

impl Draft {
    /// The squares that are sure to be occupied.
    #[inline]
    pub fn filled(&self) -> Bitboard {
        self.placed.occupied() | self.self_blocks
    }

    /// The squares on which another man of `color` may end.
    #[inline]
    pub fn free_for(&self, color: Color) -> Bitboard {
        !self.empty & !if color == self.loser { self.placed.occupied() } else { self.filled() }
    }

    /// The fate of a placed man, whose side can make `captures` captures. A check that has no line to be blocked on
    /// cannot be uncovered, so its man makes the last move.
    #[inline]
    pub fn fate(&self, role: Role, square: Square, captures: usize) -> Fate {
        let fate = Fate::stands(role, square, captures);
        if self.checker == Some(square) && between(self.king, square).is_empty() {
            fate.arriving_last()
        } else {
            fate
        }
    }

    /// The flights that are neither attacked nor filled.
    #[inline]
    pub fn open_flights(&self) -> Bitboard {
        let obstacles = self.filled().without(self.king);
        let guards = self.placed.by_color(!self.loser).into_iter();
        let flights = king_attacks(self.king) & !self.placed.by_color(self.loser) & !self.self_blocks;
        guards.fold(flights, |open, guard| {
            open & !attacks(guard, self.role_at(guard).of(!self.loser), obstacles)
        })
    }

    #[inline]
    pub fn role_at(&self, square: Square) -> Role {
        Role::ALL[self.placed.role_index_at(square)]
    }

    /// The placed men of `color` that attack `square`.
    #[inline]
    pub fn attackers(&self, square: Square, color: Color) -> Bitboard {
        self.placed.attackers(square, self.filled()) & self.placed.by_color(color)
    }

    /// The squares from which a `role` would pin the loser's man on `square`.
    #[inline]
    pub fn pinning_squares(&self, square: Square, role: Role) -> Bitboard {
        let line = ray(self.king, square);
        if line.is_empty() || !matches!(role, Role::Bishop | Role::Rook | Role::Queen) {
            return Bitboard::EMPTY;
        }
        let seen = |obstacles| attacks(self.king, role.of(self.loser), obstacles);
        line & seen(self.filled().without(square)) & !seen(self.filled().with(square))
    }

    #[inline]
    fn is_pinned(&self, square: Square) -> bool {
        let sliders = self.placed.by_color(!self.loser) & ray(self.king, square);
        sliders.into_iter().any(|slider| self.pinning_squares(square, self.role_at(slider)).contains(slider))
    }

    /// A square on which the loser's man on `square` could capture or block the only checker.
    #[inline]
    pub fn parry(&self, role: Role, square: Square, checker: Square) -> Option<Square> {
        let line = between(self.king, checker);
        let mut parries = attacks(square, role.of(self.loser), self.filled());
        if role == Role::Pawn {
            let step = |from: Bitboard| from.shift(self.loser.fold_wb(8, -8)) & !self.filled();
            let single = step(square.into());
            parries =
                parries & checker | (single | step(single & self.loser.relative_rank(Rank::Third))) & line;
        }
        (parries & line.with(checker)).first().filter(|_| !self.is_pinned(square))
    }

    /// A neighbouring square to which the loser's man on `square` could move, when there is no check.
    #[inline]
    pub fn first_step(&self, role: Role, square: Square) -> Option<Square> {
        let mut steps = attacks(square, role.of(self.loser), Bitboard::FULL);
        if role == Role::Pawn {
            let push = Bitboard::from_square(square).shift(self.loser.fold_wb(8, -8)) & !self.filled();
            steps = steps & self.placed.by_color(!self.loser) | push;
        }
        steps &= !self.placed.by_color(self.loser) & !self.self_blocks;
        if steps.any() && self.is_pinned(square) {
            steps &= ray(self.king, square);
        }
        steps.first()
    }

    /// Whether one move could have made both men check. The king was not in check before it.
    pub fn may_check_together(&self, checkers: [(Role, Square); 2], has_en_passant: bool) -> bool {
        let winner = !self.loser;
        let uncovers = |(role, square): (Role, Square), (_, other): (Role, Square)| {
            // A slider that stood on a line of its own kind would have been checking already.
            let sliding = |from| attacks(from, role.of(winner), Bitboard::EMPTY);
            let mut origins =
                if role == Role::Pawn { Bitboard::EMPTY } else { sliding(square) & !sliding(self.king) };
            if role == Role::Pawn || square.rank() == winner.relative_rank(Rank::Eighth) {
                let behind = Bitboard::from_square(square).shift(winner.fold_wb(-8, 8));
                origins |= pawn_attacks(!winner, square) | behind | behind.shift(winner.fold_wb(-8, 8));
            }
            origins.intersects(between(self.king, other))
        };
        // A capture en passant opens two squares of the fifth rank, and puts a pawn on the sixth.
        let follows_en_passant = |(role, square): (Role, Square)| match role {
            Role::Pawn => square.rank() == winner.relative_rank(Rank::Sixth),
            _ => between(self.king, square).intersects(winner.relative_rank(Rank::Fifth)),
        };
        let [one, other] = checkers;
        uncovers(one, other)
            || uncovers(other, one)
            || (has_en_passant && checkers.into_iter().all(follows_en_passant))
    }
}
