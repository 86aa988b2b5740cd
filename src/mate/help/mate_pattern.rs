//! On which squares the loser's king could still be mated or stalemated in the moves left.
//!
//! The king must walk there, and each flight that the winner cannot guard must be filled by another
//! of the loser's men. In a stalemate, each of those men must also be captured or unable to move.
//! A move brings only one man nearer, so the men's distances add up to a lower bound.

use shakmaty::{Bitboard, CastlingSide, Color, Role, Square};

use super::guards::{GuardFinder, Guards};
use super::routes::{Destination, RouteTable, Routes};
use crate::board::Position;
use crate::board::sliders::attacks;

/// A search for a pattern that takes more steps than this gives up, and allows the square.
const MAX_STEPS: u32 = 20_000;

/// One thread's means of bounding the distance to a mate or stalemate.
pub struct PatternBound<'a> {
    pub loser: Color,
    pub is_mate: bool,
    pub loser_routes: &'a RouteTable,
    pub finder: GuardFinder<'a>,
}

impl PatternBound<'_> {
    /// Those of the `candidates` on which the king could still end.
    pub fn king_squares(
        &mut self,
        position: &Position,
        loser_moves: u8,
        winner_moves: u8,
        mut candidates: Bitboard,
    ) -> Bitboard {
        let (loser, king) = (self.loser, position.king(self.loser));
        let loser_moves = with_castling(position, loser, loser_moves);
        let winner_moves = with_castling(position, !loser, winner_moves);
        candidates &= within_steps(king, loser_moves);
        for square in candidates {
            let guards = self.finder.guards(position, winner_moves, square);
            let mut search = PatternSearch {
                position,
                loser,
                is_mate: self.is_mate,
                routes: self.loser_routes,
                guards,
                steps: 0,
            };
            let start = Pattern {
                unplaced: position.by_color(loser).without(king),
                filled: square.into(),
                to_fill: Bitboard::EMPTY,
                moves: loser_moves - king.distance(square) as u8,
                // A move captures at most one man, and a man blocks at most one pawn.
                captures: winner_moves,
                blockers: position.by_color(!loser).count() as u8,
                pinners: guards.pinners,
            };
            if !guards.self_blocks.iter().any(|&to_fill| search.completes(Pattern { to_fill, ..start })) {
                candidates.discard(square);
            }
        }
        candidates
    }
}

/// Castling moves the rook and the king at once, so the king's steps are added to the moves available.
fn with_castling(position: &Position, color: Color, moves: u8) -> u8 {
    let king = position.king(color);
    let walk = |rook| king.distance(CastlingSide::from_king_side(rook > king).king_to(color)) as u8;
    let rooks = position.castling_rooks() & position.by_color(color);
    moves + rooks.into_iter().map(walk).max().filter(|_| moves > 0).unwrap_or(0)
}

/// The squares that a king reaches in at most `steps` moves.
fn within_steps(king: Square, steps: u8) -> Bitboard {
    let mut squares = Bitboard::from_square(king);
    for _ in 0..steps.min(7) {
        squares |= squares.without(shakmaty::File::A).shift(-1) | squares.without(shakmaty::File::H).shift(1);
        squares |= squares.shift(8) | squares.shift(-8);
    }
    squares
}

/// A part of the loser's final position, and what is left to complete it with.
#[derive(Clone, Copy)]
struct Pattern {
    /// The men, by their present squares, that have no final place yet.
    unplaced: Bitboard,
    filled: Bitboard,
    /// Squares on which a man of the loser must end.
    to_fill: Bitboard,
    moves: u8,
    captures: u8,
    blockers: u8,
    pinners: u8,
}

struct PatternSearch<'a> {
    position: &'a Position,
    loser: Color,
    is_mate: bool,
    routes: &'a RouteTable,
    guards: &'a Guards,
    steps: u32,
}

impl<'a> PatternSearch<'a> {
    fn routes_of(&self, man: Square) -> &'a Routes {
        self.routes.of(self.position.role_at(man).unwrap_or(Role::Pawn), man)
    }

    /// Whether the pattern may have a completion.
    #[inline]
    fn completes(&mut self, pattern: Pattern) -> bool {
        let open = pattern.to_fill & !pattern.filled;
        // Each open square takes a man, and a move unless one stands there already.
        open.count() <= pattern.unplaced.count()
            && (open & !pattern.unplaced).count() <= pattern.moves.into()
            && self.branch(pattern, open)
    }

    fn branch(&mut self, pattern: Pattern, open: Bitboard) -> bool {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return true;
        }
        match ((open & !pattern.unplaced).first().or(open.first()), pattern.unplaced.first()) {
            (Some(square), _) => pattern.unplaced.into_iter().any(|man| self.fills(pattern, man, square)),
            (None, Some(man)) if !self.is_mate => self.disposes_of(pattern, man),
            _ => true,
        }
    }

    /// Whether the pattern can be completed with `man` on `square`.
    fn fills(&mut self, pattern: Pattern, man: Square, square: Square) -> bool {
        let routes = self.routes_of(man);
        let moves = routes.moves_in_any_role(square);
        if moves > pattern.moves {
            false
        } else if self.is_mate {
            self.completes(pattern.with(man, square, moves))
        } else {
            Role::ALL.into_iter().any(|role| {
                let moves = routes.moves_to(role, square);
                moves <= pattern.moves && self.immobilises(pattern, man, Destination { moves, role, square })
            })
        }
    }

    /// Whether a stalemate can be completed with `man` captured, or unable to move wherever it ends.
    fn disposes_of(&mut self, pattern: Pattern, man: Square) -> bool {
        let destinations = || self.routes_of(man).within(pattern.moves);
        let (mut to_be_captured, mut to_stay) = (destinations(), destinations());
        if pattern.captures > 0
            && let Some(nearest) = to_be_captured.find(|to| self.guards.reach.contains(to.square))
            && self.completes(Pattern {
                unplaced: pattern.unplaced.without(man),
                moves: pattern.moves - nearest.moves,
                captures: pattern.captures - 1,
                ..pattern
            })
        {
            return true;
        }
        to_stay.any(|to| !pattern.filled.contains(to.square) && self.immobilises(pattern, man, to))
    }

    /// A man has no move only if it is pinned, or is a pawn with an enemy in front of it, or has its
    /// own men on the nearest squares in all its directions.
    fn immobilises(&mut self, pattern: Pattern, man: Square, to: Destination) -> bool {
        let (pattern, guards) = (pattern.with(man, to.square, to.moves), self.guards);
        // A piece that moves along the line of its pin could capture the pinner.
        let pins = match to.role {
            Role::Pawn | Role::Knight => guards.diagonal_pins | guards.straight_pins,
            Role::Bishop => guards.straight_pins,
            Role::Rook => guards.diagonal_pins,
            _ => Bitboard::EMPTY,
        };
        if pattern.pinners > 0
            && pins.contains(to.square)
            && self.completes(Pattern { pinners: pattern.pinners - 1, ..pattern })
        {
            return true;
        }
        let nearest = match to.role {
            Role::Pawn => Bitboard::from_square(to.square).shift(self.loser.fold_wb(8, -8)),
            role => attacks(to.square, role.of(self.loser), Bitboard::FULL),
        };
        let is_blockable =
            to.role == Role::Pawn && nearest.is_subset(guards.reach & !pattern.filled & !pattern.to_fill);
        (is_blockable
            && pattern.blockers > 0
            && self.completes(Pattern { blockers: pattern.blockers - 1, ..pattern }))
            || self.completes(Pattern { to_fill: pattern.to_fill | nearest, ..pattern })
    }
}

impl Pattern {
    fn with(self, man: Square, square: Square, moves: u8) -> Pattern {
        Pattern {
            unplaced: self.unplaced.without(man),
            filled: self.filled.with(square),
            moves: self.moves - moves,
            ..self
        }
    }
}
