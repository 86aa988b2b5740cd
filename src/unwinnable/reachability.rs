//! The squares that each man can ever reach.
//!
//! At first every man is taken to be fixed: it never moves and is never captured. Each rule then adds what
//! one move could do, given only the men that still count as fixed, until no rule adds anything. By induction
//! on the moves of any game, its first move outside the result would have been added by a rule. So the ranges
//! can only be too large, and the fixed men too few.

use arrayvec::ArrayVec;
use shakmaty::attacks::between;
use shakmaty::{Bitboard, ByColor, CastlingSide, Color, Role, Square};

use super::geometry::ahead;
use super::mate_pattern::MatePatterns;
use super::range::{Range, contact_attacks, flood_fill, forward};
use crate::board::Position;

/// A rook or queen with more squares than this is taken to be able to mate, to save time.
const OPEN_RANGE: usize = 32;

pub struct Reachability<'a> {
    position: &'a Position,
    /// The men in the order of the squares on which they stand now, and then the promoted pawns.
    ranges: ArrayVec<Range, 128>,
    fixed: Bitboard,
    /// The pawns, by where they stand now, that may capture, be captured or promote. The others
    /// stay on their files for good.
    may_leave_file: Bitboard,
    /// The pawns that may capture, and so get past another pawn.
    may_capture: Bitboard,
    has_grown: bool,
}

/// What each side's men do according to the ranges so far.
#[derive(Default)]
struct Forces {
    /// The squares that a fixed man attacks for good, because nothing can block the attack.
    guarded: ByColor<Bitboard>,
    /// Where a man other than the king may stand.
    capturable: ByColor<Bitboard>,
}

impl<'a> Reachability<'a> {
    /// Gives `None` if the board is too open for a proof that `winner` cannot mate.
    #[inline(always)]
    pub fn of(position: &'a Position, winner: Color) -> Option<Reachability<'a>> {
        // Later captures en passant need no rule: the square passed over is in the victim's range.
        if position.en_passant().is_some() {
            return None;
        }
        let mut reachability = Reachability {
            position,
            ranges: ArrayVec::new(),
            fixed: position.occupied(),
            may_leave_file: Bitboard::EMPTY,
            may_capture: Bitboard::EMPTY,
            has_grown: false,
        };
        for (square, piece) in position.pieces() {
            reachability.add(piece.color, Some(piece.role), square, square.into());
        }
        while reachability.grow() {
            let is_open = |man: &Range| man.may_be_heavy() && man.squares.count() > OPEN_RANGE;
            if reachability.ranges.iter().any(|man| man.color == winner && is_open(man)) {
                return None;
            }
        }
        Some(reachability)
    }

    /// The squares on which the king of `color` may stand. If a fixed man checks it now, it can never come
    /// back to its present square.
    #[inline(always)]
    pub fn king_squares(&self, color: Color) -> Bitboard {
        self.range_from(self.position.king(color)) & !self.guarded(!color)
    }

    /// The squares on which the loser's king might be mated, if it is not mated now.
    #[inline(always)]
    pub fn mating_squares(&self, winner: Color) -> impl Iterator<Item = Square> {
        let patterns = MatePatterns::new(winner, &self.ranges, self.fixed);
        self.king_squares(!winner).into_iter().filter(
            #[inline(always)]
            move |&king| patterns.allows_mate(king, |_| true),
        )
    }

    #[cfg(test)]
    pub fn admits(&self, piece: shakmaty::Piece, square: Square) -> bool {
        self.ranges
            .iter()
            .any(|man| man.color == piece.color && man.may_be(piece.role) && man.squares.contains(square))
    }

    #[inline(always)]
    fn range_from(&self, home: Square) -> Bitboard {
        self.ranges[(self.position.occupied() & Bitboard((1 << home as u32) - 1)).count()].squares
    }

    #[inline(always)]
    fn add(&mut self, color: Color, role: Option<Role>, home: Square, squares: Bitboard) {
        let attacks = contact_attacks(color, role, squares);
        self.ranges.push(Range { color, role, number: home as u8, squares, attacks });
    }

    #[inline(always)]
    fn widen(&mut self, index: usize, squares: Bitboard) {
        let man = &mut self.ranges[index];
        if !squares.is_subset(man.squares) {
            man.squares |= squares;
            man.attacks = contact_attacks(man.color, man.role, man.squares);
            self.fixed.discard(Square::new(man.number.into()));
            self.has_grown = true;
        }
    }

    #[inline(always)]
    fn guarded(&self, color: Color) -> Bitboard {
        let mut guarded = Bitboard::EMPTY;
        for role in Role::ALL {
            guarded |=
                contact_attacks(color, Some(role), self.fixed & self.position.by_piece(role.of(color)));
        }
        guarded
    }

    /// Applies every rule once, and tells whether anything changed.
    #[inline(always)]
    fn grow(&mut self) -> bool {
        let before = (self.fixed, self.may_leave_file, self.may_capture);
        self.has_grown = false;
        let mut forces = Forces::default();
        for color in Color::ALL {
            forces.guarded[color] = self.guarded(color);
        }
        for man in self.ranges.iter().filter(|man| man.role != Some(Role::King)) {
            forces.capturable[man.color] |= man.squares;
        }

        let mut captures = ByColor::<Bitboard>::default();
        for index in 0..self.ranges.len() {
            let man = self.ranges[index];
            // A king neither steps nor captures into check.
            let allowed =
                if man.role == Some(Role::King) { !forces.guarded[!man.color] } else { Bitboard::FULL };
            let squares = match man.role {
                Some(Role::Pawn) => self.move_pawn(&man, forces.capturable[!man.color]),
                role => flood_fill(role, man.squares | self.castling_squares(&man), !self.fixed & allowed),
            };
            self.widen(index, squares);
            captures[man.color] |= self.ranges[index].attacks & allowed;
        }
        for man in self.ranges.iter().filter(|man| man.role != Some(Role::King)) {
            if man.squares.intersects(captures[!man.color]) {
                self.fixed.discard(Square::new(man.number.into()));
                self.may_leave_file.add(Square::new(man.number.into()));
            }
        }
        self.has_grown || before != (self.fixed, self.may_leave_file, self.may_capture)
    }

    /// In Chess960 a king and a rook may castle where neither could move alone.
    #[inline(always)]
    fn castling_squares(&self, man: &Range) -> Bitboard {
        let (home, mut squares) = (Square::new(man.number.into()), Bitboard::EMPTY);
        for rook in self.position.castling_rooks() & self.position.by_color(man.color) {
            let king = self.position.king(man.color);
            let side = CastlingSide::from_king_side(rook > king);
            let (king_to, rook_to) = (side.king_to(man.color), side.rook_to(man.color));
            let path = between(king, king_to).with(king_to) | between(rook, rook_to).with(rook_to);
            if (home == king || home == rook) && !path.without(king).without(rook).intersects(self.fixed) {
                squares.add(if home == king { king_to } else { rook_to });
            }
        }
        squares
    }

    #[inline(always)]
    fn move_pawn(&mut self, pawn: &Range, capturable: Bitboard) -> Bitboard {
        let (home, color) = (Square::new(pawn.number.into()), pawn.color);
        let mut squares = pawn.squares;
        if pawn.attacks.intersects(capturable) {
            squares |= pawn.attacks & capturable;
            self.may_capture.add(home);
            self.may_leave_file.add(home);
        }
        let free = !self.fixed & !self.barriers(home, color);
        while (forward(color, squares) & free & !squares).any() {
            squares |= forward(color, squares) & free;
        }

        let last_rank = squares & Bitboard::BACKRANKS;
        if last_rank.any() {
            self.may_leave_file.add(home);
            let known = self.ranges.iter().position(|man| man.role.is_none() && man.number == pawn.number);
            if known.is_none() {
                self.add(color, None, home, Bitboard::EMPTY);
            }
            self.widen(known.unwrap_or(self.ranges.len() - 1), last_rank);
        }
        squares & !last_rank
    }

    /// The squares that a pawn can never enter. A pawn that does not capture stays behind every pawn ahead of
    /// it that keeps to the file. An enemy pawn can only come nearer, and a friendly one goes no further than
    /// the end of its range.
    #[inline(always)]
    fn barriers(&self, home: Square, color: Color) -> Bitboard {
        if self.may_capture.contains(home) {
            return Bitboard::EMPTY;
        }
        let staying = ahead(color, home) & self.position.by_role(Role::Pawn) & !self.may_leave_file;
        let mut barriers = staying & self.position.by_color(!color);
        for own in staying & self.position.by_color(color) {
            let squares = self.range_from(own);
            barriers.extend(color.fold_wb(squares.last(), squares.first()));
        }
        barriers
    }
}
