//! Listing the patterns: find a flaw of the draft, and try every man and square that could mend it.
//!
//! Each list of remedies below is complete: a real final position that agrees with the draft and is without
//! the flaw agrees with one of the longer drafts too. So it agrees with some draft that has no flaw left.

use arrayvec::ArrayVec;
use shakmaty::attacks::{between, ray};
use shakmaty::{Bitboard, ByColor, Color, Piece, Role, Square};

use super::MAX_MEN;
use super::budget::{Budget, Pattern, Place};
use super::draft::{Draft, Man, members};
use crate::board::Men;
use crate::board::sliders::{attacks, diagonals, straights};
use crate::limits::Meter;
use crate::mate::help::distances::{DistanceTable, UNREACHABLE, possible_roles};

/// Who is to be mated or stalemated, and how far each man has to go.
pub struct Goal {
    pub loser: Color,
    pub is_mate: bool,
    pub distances: DistanceTable,
}

/// There were too many drafts or patterns, or the search was stopped.
pub struct GaveUp;
pub type Listed = Result<(), GaveUp>;

pub struct Finder<'a, 'm> {
    pub goal: &'a Goal,
    pub men: &'a [Man<'a>],
    pub moves: ByColor<u8>,
    pub drafts_left: u64,
    pub meter: &'a mut Meter<'m>,
    pub keep: &'a mut dyn FnMut(&Pattern) -> Listed,
}

struct Search<'a, 'm> {
    finder: Finder<'a, 'm>,
    /// By man. Only the entries of placed men mean anything.
    places: ArrayVec<Place, MAX_MEN>,
    /// By square: the fewest moves in which any of the loser's men but the king gets there.
    nearest_blocker: [u8; 64],
    winners_king: usize,
    has_en_passant: bool,
}

impl Finder<'_, '_> {
    pub fn list(self) -> Listed {
        let (loser, men) = (self.goal.loser, self.men);
        let set = |is_in: &dyn Fn(Piece) -> bool| {
            (0..men.len()).filter(|&man| is_in(men[man].piece)).fold(0_u32, |set, man| set | 1 << man)
        };
        let kings = ByColor::new_with(|color| set(&|piece| piece == color.king()).trailing_zeros() as usize);
        let undecided = ByColor::new_with(|color| set(&|piece| piece.color == color));
        let blockers =
            || members(undecided[loser]).filter(|&man| man != kings[loser]).map(|man| men[man].distances);
        let mut search = Search {
            places: men.iter().map(|man| (man.piece.role, man.from)).collect(),
            nearest_blocker: Square::ALL.map(|square| {
                let moves =
                    blockers().filter_map(|blocker| blocker.to_nearest(square.into(), self.moves[loser]));
                moves.min().unwrap_or(UNREACHABLE)
            }),
            winners_king: kings[!loser],
            has_en_passant: Color::ALL.iter().all(|color| set(&|piece| piece == color.pawn()) != 0),
            finder: self,
        };
        let spare_moves = search.finder.moves;
        for king in men[kings[loser]].distances.within(spare_moves[loser], Role::King) {
            let (placed, empty, self_blocks) = (Men::default(), Bitboard::EMPTY, Bitboard::EMPTY);
            let bare = Draft {
                loser,
                king,
                checker: None,
                placed,
                empty,
                self_blocks,
                undecided,
                captured: 0,
                leaving: 0,
                spare_moves,
            };
            let draft = search.with(&bare, kings[loser], (Role::King, king));
            if search.finder.goal.is_mate {
                search.add_check(&draft, |_, _| true)?;
            } else {
                search.extend(&draft)?;
            }
        }
        Ok(())
    }
}

impl Search<'_, '_> {
    /// The flaws are taken in the order that rules out most drafts soonest.
    fn extend(&mut self, draft: &Draft) -> Listed {
        self.finder.drafts_left = self.finder.drafts_left.checked_sub(1).ok_or(GaveUp)?;
        self.finder.meter.count(1).map_err(|_| GaveUp)?;
        let (loser, flights) = (draft.loser, draft.open_flights());
        if flights.any() {
            return self.take_flight(draft, flights);
        }
        let unfilled = draft.self_blocks & !draft.placed.occupied();
        if !self.can_fill(draft, unfilled) {
            return Ok(());
        }
        let checkers = draft.attackers(draft.king, !loser);
        if let Some(line) = self.illegal_check(draft, checkers) {
            return self.obstruct(draft, line);
        }
        let sole_checker = checkers.single_square();
        for square in draft.placed.by_color(loser).without(draft.king) {
            let role = draft.role_at(square);
            if let Some(to) = sole_checker.and_then(|checker| draft.parry(role, square, checker)) {
                return self.stop_parry(draft, square, to);
            }
            if draft.checker.is_none()
                && let Some(to) = draft.first_step(role, square)
            {
                return self.stop_move(draft, square, to);
            }
        }
        if let Some(square) = unfilled.first() {
            return self.add_man(draft, loser, |_| square.into(), |_| Bitboard::EMPTY);
        }
        if draft.checker.is_none()
            && let Some(man) = members(draft.undecided[loser]).next()
        {
            return self.immobilise(draft, man);
        }
        if let Some(man) = self.man_in_the_way(draft, sole_checker) {
            // It either ends where it is, which brings its flaw into the draft, or it does not.
            let Man { piece, from, .. } = self.finder.men[man];
            self.add(draft, man, (piece.role, from), Bitboard::EMPTY)?;
            return self.extend(&Draft { leaving: draft.leaving | 1 << man, ..*draft });
        }
        let Finder { goal, men, moves, .. } = self.finder;
        let budget = Budget { draft, men, places: &self.places, distances: &goal.distances, moves };
        budget.pattern().map_or(Ok(()), |pattern| (self.finder.keep)(&pattern))
    }

    /// A flight is attacked by another of the winner's men, or else filled by one of the loser's.
    fn take_flight(&mut self, draft: &Draft, flights: Bitboard) -> Listed {
        let winner = !draft.loser;
        let guardable = members(draft.undecided[winner]).fold(Bitboard::EMPTY, |squares, man| {
            squares | self.finder.men[man].distances.attacks_within(draft.spare_moves[winner])
        });
        let block = |search: &mut Self, squares: Bitboard| {
            let blocked = Draft { self_blocks: draft.self_blocks | squares, ..*draft };
            let is_possible = squares.is_subset(draft.free_for(draft.loser))
                && search.can_fill(draft, blocked.self_blocks & !draft.placed.occupied());
            if is_possible { search.extend(&blocked) } else { Ok(()) }
        };
        if !flights.is_subset(guardable) {
            return block(self, flights & !guardable);
        }
        let far = |flight: &Square| self.nearest_blocker[*flight as usize];
        let flight = (flights & draft.placed.occupied())
            .first()
            .or(flights.into_iter().max_by_key(far))
            .unwrap_or(draft.king);
        // In a mate, a slider also attacks the squares behind the king.
        let obstacles =
            if draft.checker.is_some() { draft.filled().without(draft.king) } else { draft.filled() };
        let guards = |role: Role| attacks(flight, role.of(draft.loser), obstacles);
        self.add_man(draft, winner, guards, |guard| between(guard, flight).without(draft.king))?;
        block(self, flight.into())
    }

    /// Each square takes a man of its own, and a move brings only one man nearer.
    #[inline]
    fn can_fill(&self, draft: &Draft, squares: Bitboard) -> bool {
        let moves: u32 =
            squares.into_iter().map(|square| u32::from(self.nearest_blocker[square as usize])).sum();
        moves <= draft.spare_moves[draft.loser].into()
            && squares.count() <= draft.undecided[draft.loser].count_ones() as usize
    }

    /// The line of a check that the final position cannot have: any on the winner's king, any in a stalemate,
    /// and a second one that no move could have given with the first.
    #[inline]
    fn illegal_check(&self, draft: &Draft, checkers: Bitboard) -> Option<Bitboard> {
        if let Some(king) = draft.placed.by_piece((!draft.loser).king()).first()
            && let Some(attacker) = draft.attackers(king, draft.loser).first()
        {
            return Some(between(king, attacker));
        }
        let is_legal = |&square: &Square| {
            draft.checker.is_some_and(|first| {
                let pair = [first, square].map(|square| (draft.role_at(square), square));
                first == square || draft.may_check_together(pair, self.has_en_passant)
            })
        };
        checkers.into_iter().find(|square| !is_legal(square)).map(|square| between(draft.king, square))
    }

    /// A man cannot parry a check if its way is blocked, if it is pinned, or if the check is double.
    fn stop_parry(&mut self, draft: &Draft, from: Square, to: Square) -> Listed {
        self.obstruct(draft, between(from, to))?;
        self.pin(draft, from)?;
        let (first, has_en_passant) = (draft.checker.unwrap_or(to), self.has_en_passant);
        self.add_check(draft, |role, square| {
            draft.may_check_together([(draft.role_at(first), first), (role, square)], has_en_passant)
        })
    }

    /// A man cannot step to a square that holds one of its own, or any man if it is a pawn's push, or that lies
    /// off the line of a pin.
    fn stop_move(&mut self, draft: &Draft, from: Square, to: Square) -> Listed {
        if draft.role_at(from) == Role::Pawn && from.file() == to.file() {
            self.obstruct(draft, to.into())?;
        } else {
            self.add_man(draft, draft.loser, |_| to.into(), |_| Bitboard::EMPTY)?;
        }
        if ray(draft.king, from).contains(to) { Ok(()) } else { self.pin(draft, from) }
    }

    /// In a stalemate each of the loser's men is captured, which takes a move, or ends where it cannot move.
    fn immobilise(&mut self, draft: &Draft, man: usize) -> Listed {
        let (loser, Man { piece, distances, .. }) = (draft.loser, self.finder.men[man]);
        let mut others = draft.undecided;
        others[loser] ^= 1 << man;
        if draft.captured.count_ones() < self.finder.moves[!loser].into() {
            self.extend(&Draft { undecided: others, captured: draft.captured | 1 << man, ..*draft })?;
        }
        let own = draft.placed.by_color(loser);
        let fillable = members(others[loser]).fold(own, |squares, other| {
            squares
                | self.finder.men[other].distances.within_in_any_role(draft.spare_moves[loser])
                    & draft.free_for(loser)
        });
        for &role in possible_roles(piece.role) {
            // A man that is pinned on a line along which it moves can capture the pinner.
            let pinnable = match role {
                Role::Knight => diagonals(draft.king) | straights(draft.king),
                Role::Bishop => straights(draft.king),
                Role::Rook => diagonals(draft.king),
                _ => Bitboard::EMPTY,
            };
            for square in distances.within(draft.spare_moves[loser], role) & draft.free_for(loser) {
                let neighbours = attacks(square, role.of(loser), Bitboard::FULL) & !own;
                let is_enclosable = neighbours.is_subset(fillable)
                    && neighbours.count() <= others[loser].count_ones() as usize;
                if role == Role::Pawn || is_enclosable || pinnable.contains(square) {
                    self.add(draft, man, (role, square), Bitboard::EMPTY)?;
                }
            }
        }
        Ok(())
    }

    /// An undecided man that would spoil the draft if it stayed where it is.
    fn man_in_the_way(&self, draft: &Draft, sole_checker: Option<Square>) -> Option<usize> {
        let (loser, open) = (draft.loser, !draft.filled() & !draft.empty);
        let winners_king = draft.placed.by_piece((!loser).king());
        let staying =
            (draft.undecided[loser] | draft.undecided[!loser] & 1 << self.winners_king) & !draft.leaving;
        members(staying).find(|&man| {
            let Man { piece, from, .. } = self.finder.men[man];
            open.contains(from)
                && if piece.color == loser {
                    attacks(from, piece, draft.filled()).intersects(winners_king)
                        || sole_checker
                            .is_some_and(|checker| draft.parry(piece.role, from, checker).is_some())
                } else {
                    draft.attackers(from, loser).any()
                }
        })
    }

    /// Tries each checking man that `is_allowed` accepts. The first of a draft is its checker.
    fn add_check(&mut self, draft: &Draft, is_allowed: impl Fn(Role, Square) -> bool) -> Listed {
        let winner = !draft.loser;
        for man in members(draft.undecided[winner] & !(1 << self.winners_king)) {
            let Man { piece, distances, .. } = self.finder.men[man];
            for &role in possible_roles(piece.role) {
                let reach = distances.within(draft.spare_moves[winner], role) & draft.free_for(winner);
                for square in reach & attacks(draft.king, role.of(draft.loser), draft.filled()) {
                    let checked = Draft { checker: draft.checker.or(Some(square)), ..*draft };
                    let moves = distances.to(checked.fate(role, square, usize::MAX));
                    if moves <= draft.spare_moves[winner] && is_allowed(role, square) {
                        self.add(&checked, man, (role, square), between(draft.king, square))?;
                    }
                }
            }
        }
        Ok(())
    }

    fn pin(&mut self, draft: &Draft, square: Square) -> Listed {
        if ray(draft.king, square).is_empty() {
            return Ok(());
        }
        let line = |pinner| between(draft.king, pinner).without(square);
        self.add_man(draft, !draft.loser, |role| draft.pinning_squares(square, role), line)
    }

    /// Tries each man of either side on each square of `line`.
    fn obstruct(&mut self, draft: &Draft, line: Bitboard) -> Listed {
        if line.is_subset(draft.empty) {
            return Ok(());
        }
        Color::ALL.into_iter().try_for_each(|color| self.add_man(draft, color, |_| line, |_| Bitboard::EMPTY))
    }

    /// Tries each undecided man of `color` on the `squares` for its role. `line` gives the squares that must
    /// be empty for it to do its work from there.
    #[inline]
    fn add_man(
        &mut self,
        draft: &Draft,
        color: Color,
        squares: impl Fn(Role) -> Bitboard,
        line: impl Fn(Square) -> Bitboard,
    ) -> Listed {
        let free = draft.free_for(color);
        for man in members(draft.undecided[color]) {
            let Man { piece, distances, .. } = self.finder.men[man];
            for &role in possible_roles(piece.role) {
                let reach = distances.within(draft.spare_moves[color], role) & free;
                if reach.any() {
                    (reach & squares(role))
                        .into_iter()
                        .try_for_each(|square| self.add(draft, man, (role, square), line(square)))?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn add(&mut self, draft: &Draft, man: usize, (role, square): Place, line: Bitboard) -> Listed {
        let (color, empty) = (self.finder.men[man].piece.color, draft.empty | line);
        if color != draft.loser {
            // A flight that is attacked for certain belongs to the drafts in which it is no self-block.
            let attacked = attacks(square, role.of(color), !empty);
            let may_not_check = draft.checker.is_none() || role == Role::King;
            if attacked.intersects(draft.self_blocks) || (may_not_check && attacked.contains(draft.king)) {
                return Ok(());
            }
        }
        let next = Draft { empty, ..self.with(draft, man, (role, square)) };
        self.extend(&next)
    }

    #[inline]
    fn with(&mut self, draft: &Draft, man: usize, (role, square): Place) -> Draft {
        let (Man { piece, distances, .. }, mut next) = (self.finder.men[man], *draft);
        self.places[man] = (role, square);
        next.placed.toggle(role.of(piece.color), square);
        next.undecided[piece.color] ^= 1 << man;
        next.spare_moves[piece.color] -= distances.to(draft.fate(role, square, usize::MAX));
        next
    }
}
