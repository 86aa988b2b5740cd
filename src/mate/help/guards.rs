//! What the winner's men can do against a king that ends on a given square.
//!
//! They move and attack as on an empty board, so they guard at least what they would in a real game.
//! The answer depends only on the winner's men, whose placements recur under many of the loser's, so
//! it is cached.

use arrayvec::ArrayVec;
use shakmaty::attacks::{between, king_attacks};
use shakmaty::{Bitboard, Color, Rank, Role, Square};

use super::routes::RouteTable;
use crate::board::sliders::{attacks, diagonals, straights};
use crate::board::{Position, mix, role_index};

const MAX_ALTERNATIVES: usize = 12;

/// The most that the winner can contribute to a mate or stalemate on one square.
#[derive(Clone, Default)]
pub struct Guards {
    /// In any final position, the loser's own men stand on all the flights of one of these sets,
    /// because the winner cannot guard them too. With no set, there is no such position.
    pub self_blocks: ArrayVec<Bitboard, MAX_ALTERNATIVES>,
    /// The squares that the winner's men can reach, to capture or to block a pawn. This and the
    /// fields below are filled in only for stalemates.
    pub reach: Bitboard,
    /// Where a man could be pinned to the king along a diagonal.
    pub diagonal_pins: Bitboard,
    /// Where it could be pinned along a rank or a file.
    pub straight_pins: Bitboard,
    /// How many men could pin. A man lies on one line with the king, so it pins at most one.
    pub pinners: u8,
}

/// What some of the winner's men do round the king after some moves.
#[derive(Clone, Copy, Default)]
struct Cover {
    moves: u8,
    attacked: Bitboard,
    /// The flights on which they stand. No self-block fits there, so another man must guard them.
    occupied: Bitboard,
}

impl Cover {
    fn is_as_good_as(&self, other: &Cover) -> bool {
        self.moves <= other.moves
            && other.attacked.is_subset(self.attacked)
            && self.occupied.is_subset(other.occupied)
    }

    /// Keeps only covers that no other is as good as.
    fn add_to(self, covers: &mut Vec<Cover>) {
        if !covers.iter().any(|known| known.is_as_good_as(&self)) {
            covers.retain(|known| !self.is_as_good_as(known));
            covers.push(self);
        }
    }
}

/// The winner's men, moves left and the king's square, in full: a collision would lose solutions.
type CacheKey = [u64; 4];

/// One thread's cache.
pub struct GuardFinder<'a> {
    winner: Color,
    is_mate: bool,
    routes: &'a RouteTable,
    /// By role, square and the king's square: one more than an index into `covers`, or zero.
    cover_indices: Vec<u32>,
    covers: Vec<Vec<Cover>>,
    cache: Vec<(CacheKey, Guards)>,
}

impl<'a> GuardFinder<'a> {
    /// The cache has 2 to the power of `cache_bits` entries.
    pub fn new(winner: Color, is_mate: bool, routes: &'a RouteTable, cache_bits: u8) -> GuardFinder<'a> {
        let cache = vec![Default::default(); 1 << cache_bits];
        GuardFinder {
            winner,
            is_mate,
            routes,
            cover_indices: vec![0; 6 * 64 * 64],
            covers: Vec::new(),
            cache,
        }
    }

    pub fn guards(&mut self, position: &Position, moves: u8, king: Square) -> &Guards {
        let men = position.by_color(self.winner);
        let [pawns, knights, bishops, rooks, queens, kings] =
            Role::ALL.map(|role| (position.by_role(role) & men).0);
        // Three bits tell the role on each square.
        let key = [
            pawns | bishops | queens,
            knights | bishops | kings,
            rooks | queens | kings,
            u64::from(moves) << 6 | king as u64,
        ];
        let index = mix(mix(key[0], key[1]), mix(key[2], key[3])) as usize & (self.cache.len() - 1);
        if self.cache[index].0 != key {
            let mut guards =
                Guards { self_blocks: self.self_blocks(position, moves, king), ..Guards::default() };
            if !self.is_mate && !guards.self_blocks.is_empty() {
                self.add_reach_and_pins(position, moves, king, &mut guards);
            }
            self.cache[index] = (key, guards);
        }
        &self.cache[index].1
    }

    /// Tries every way to share the moves among the men.
    fn self_blocks(
        &mut self,
        position: &Position,
        moves: u8,
        king: Square,
    ) -> ArrayVec<Bitboard, MAX_ALTERNATIVES> {
        let (mut totals, mut earlier) = (vec![Cover::default()], Vec::new());
        for from in position.by_color(self.winner) {
            // The totals so far stay, for the case that this man does nothing or is captured.
            earlier.clone_from(&totals);
            for own in self.covers_of(position.role_at(from).unwrap_or(Role::Pawn), from, king) {
                for others in earlier.iter().filter(|others| others.moves + own.moves <= moves) {
                    let (attacked, occupied) =
                        (others.attacked | own.attacked, others.occupied | own.occupied);
                    Cover { moves: others.moves + own.moves, attacked, occupied }.add_to(&mut totals);
                }
            }
        }
        totals.retain(|total| {
            total.occupied.is_subset(total.attacked) && total.attacked.contains(king) == self.is_mate
        });
        totals.sort_unstable_by_key(|total| std::cmp::Reverse(total.attacked.count()));

        let mut sets = ArrayVec::<Bitboard, MAX_ALTERNATIVES>::new();
        for flights in totals.iter().map(|total| king_attacks(king) & !total.attacked) {
            if !sets.iter().any(|set| set.is_subset(flights)) && sets.try_push(flights).is_err() {
                // What two sets have in common asks for less than either.
                sets[MAX_ALTERNATIVES - 1] &= flights;
            }
        }
        sets
    }

    /// The useful things that one man can do.
    fn covers_of(&mut self, role: Role, from: Square, king: Square) -> &[Cover] {
        let slot = &mut self.cover_indices[(role_index(role) * 64 + from as usize) * 64 + king as usize];
        if *slot == 0 {
            let (flights, mut covers) = (king_attacks(king), Vec::new());
            for to in self.routes.of(role, from).within(u8::MAX).filter(|to| to.square != king) {
                let mut attacked =
                    attacks(to.square, to.role.of(self.winner), Bitboard::EMPTY) & flights.with(king);
                // Kings never touch, and a stalemate allows no check that nothing could shield.
                let is_unshielded = attacked.contains(king) && between(to.square, king).is_empty();
                if is_unshielded && (role == Role::King || !self.is_mate) {
                    continue;
                }
                if !self.is_mate {
                    attacked.discard(king);
                }
                if attacked.any() {
                    Cover { moves: to.moves, attacked, occupied: flights & to.square }.add_to(&mut covers);
                }
            }
            self.covers.push(covers);
            *slot = self.covers.len() as u32;
        }
        &self.covers[*slot as usize - 1]
    }

    fn add_reach_and_pins(&self, position: &Position, moves: u8, king: Square, guards: &mut Guards) {
        for from in position.by_color(self.winner) {
            let mut can_pin = false;
            for to in self.routes.of(position.role_at(from).unwrap_or(Role::Pawn), from).within(moves) {
                guards.reach.add(to.square);
                let line = between(king, to.square);
                match to.role {
                    // A capture en passant takes a pawn from the square behind.
                    Role::Pawn if to.square.rank() == self.winner.relative_rank(Rank::Sixth) => {
                        guards.reach.extend(to.square.offset(self.winner.fold_wb(-8, 8)));
                        continue;
                    }
                    Role::Bishop | Role::Queen if diagonals(king).contains(to.square) => {
                        guards.diagonal_pins |= line
                    }
                    Role::Rook | Role::Queen if straights(king).contains(to.square) => {
                        guards.straight_pins |= line
                    }
                    _ => continue,
                }
                can_pin |= line.any();
            }
            guards.pinners += u8::from(can_pin);
        }
    }
}
