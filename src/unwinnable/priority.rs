//! The priorities of the best-first search. No proof depends on anything here.
//!
//! One estimate measures the way to a mate by a queen or rook, and another the way to a mate in which the
//! loser's own men block its king. Either alone would keep the search near a mate that only seems close. So
//! each is combined with a count of how often the search has already moved the same men to the same squares,
//! which favours new kinds of position.

use shakmaty::attacks::king_attacks;
use shakmaty::{Bitboard, Color, Role, Square};

use super::geometry::{distance, first_ahead};
use super::policy::when;
use super::range::contact_attacks;
use crate::board::{Move, Position, mix, piece_index};

/// The number of queues, and so of the priorities that each position gets.
pub const QUEUES: usize = 4;
const FIRST_COUNTS: usize = 1 << 13;
const MAX_COUNTS: usize = 1 << 24;
/// The distance that is used when there is no such man.
const FAR: i32 = 16;

/// Where the loser's king might be mated, and where it can walk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct KingTarget {
    pub mating_squares: Bitboard,
    pub king_squares: Bitboard,
}

impl KingTarget {
    /// On an open board the king can go anywhere, and is most easily mated on the edge.
    pub const EDGE: KingTarget =
        KingTarget { mating_squares: Bitboard(0xff81_8181_8181_81ff), king_squares: Bitboard::FULL };
}

/// The distance of the loser's king from its mating squares, computed once for all successors of a position.
pub struct KingDistance {
    /// The steps that the king needs, the squares from which it needs fewer, and those from which it needs no
    /// more.
    steps: i32,
    nearer: Bitboard,
    as_near: Bitboard,
    last_move: Move,
}

impl KingDistance {
    #[inline(always)]
    pub fn new(king: Square, target: &KingTarget, last_move: Move) -> KingDistance {
        let (mut steps, mut nearer, mut as_near) = (0, Bitboard::EMPTY, target.mating_squares);
        while !as_near.contains(king) && as_near != nearer {
            nearer = as_near;
            as_near |=
                contact_attacks(Color::White, Some(Role::King), nearer) & target.king_squares.with(king);
            steps += 1;
        }
        KingDistance { steps, nearer, as_near, last_move }
    }

    #[inline(always)]
    fn steps_from(&self, king: Square) -> i32 {
        self.steps + 1 - i32::from(self.nearer.contains(king)) - i32::from(self.as_near.contains(king))
    }
}

pub struct Prioritiser {
    winner: Color,
    /// How often each man has arrived on each square, indexed by a hash. Collisions only affect priorities,
    /// so they are ignored. The counts start from zero whenever the table grows.
    counts: Vec<u8>,
    rated: usize,
}

impl Prioritiser {
    pub fn new(winner: Color) -> Prioritiser {
        Prioritiser { winner, counts: vec![0; FIRST_COUNTS], rated: 0 }
    }

    /// The priorities of the position that `mv` has led to. Lower ones are searched first.
    #[inline(always)]
    pub fn rate(&mut self, position: &Position, mv: Move, king_distance: &KingDistance) -> [u8; QUEUES] {
        self.rated += 1;
        if 2 * self.rated > self.counts.len() && self.counts.len() < MAX_COUNTS {
            match bytemuck::try_zeroed_vec(MAX_COUNTS.min(8 * self.counts.len())) {
                Ok(counts) => self.counts = counts,
                Err(()) => self.rated = 0,
            }
        }
        let (winner, king) = (self.winner, position.king(!self.winner));
        let closed = position.by_color(!winner) | position.attacked_by(winner);
        let flights = (king_attacks(king) & !closed).count() as i32;
        let heavy_mate = self.cost_of_heavy_mate(position, flights);
        let minor_mate = 4 * king_distance.steps_from(king) + 2 * flights + self.cost_of_minor_mate(position);

        let material = mix(material_key(position), position.turn() as u64);
        let arrivals = [mv, king_distance.last_move].map(|mv| arrival(position, mv.to()));
        let with_material = self.count(material, arrivals);
        let with_king = self.count(mix(material, king as u64 | (flights as u64) << 8), arrivals);
        let with_pawns = self.count(mix(material, position.by_role(Role::Pawn).0), arrivals);
        let log = |count: i32| (count + 1).ilog2() as i32;
        let priorities = [
            heavy_mate + 3 * log(with_king),
            minor_mate + 3 * log(with_king),
            heavy_mate / 8 + 8 * (with_material.min(20) + log(with_material)),
            minor_mate / 4 + 16 * log(with_pawns),
        ];
        priorities.map(|priority| priority.min(u8::MAX.into()) as u8)
    }

    /// Counts the arrivals of the last two moves under the hash `context`, and gives the lower earlier count.
    #[inline(always)]
    fn count(&mut self, context: u64, arrivals: [usize; 2]) -> i32 {
        let mask = self.counts.len() - 1;
        let [first, second] = arrivals.map(|arrival| {
            let count = &mut self.counts[(context as usize).wrapping_add(arrival) & mask];
            std::mem::replace(count, count.saturating_add(1))
        });
        first.min(second).into()
    }

    /// How far the winner is from mating with a queen or a rook.
    #[inline(always)]
    fn cost_of_heavy_mate(&self, position: &Position, flights: i32) -> i32 {
        let (winner, ours, pawns) =
            (self.winner, position.by_color(self.winner), position.by_role(Role::Pawn));
        let (king, own_king) = (position.king(!winner), position.king(winner));
        let heavy = ours & position.straight_sliders();
        if heavy.any() {
            let lacks_queen = !heavy.intersects(position.by_role(Role::Queen));
            return 2 * flights + distance(king, own_king) + nearest(heavy, king) / 2 + when(lacks_queen, 6);
        }
        let mut promotion = 24;
        for pawn in ours & pawns {
            let clearing = first_ahead(winner, pawn, pawns).map_or(0, |man| 4 + distance(own_king, man) / 2);
            promotion = promotion.min(2 * (7 - winner.relative_rank(pawn.rank()) as i32) + clearing);
        }
        30 + 2 * promotion + distance(king, own_king) / 2
    }

    /// How far the winner's men, and a man that could block a flight, are from the loser's king.
    #[inline(always)]
    fn cost_of_minor_mate(&self, position: &Position) -> i32 {
        let (winner, king) = (self.winner, position.king(!self.winner));
        let (theirs, pawns) = (position.by_color(!winner).without(king), position.by_role(Role::Pawn));
        let pieces = position.by_color(winner) & !pawns & !position.by_role(Role::King);
        // A queen parries every check by a minor piece, and a rook every check by a bishop.
        let parriers = match pieces.intersects(position.by_role(Role::Knight)) {
            true => position.by_role(Role::Queen),
            false => position.straight_sliders(),
        };
        let blockers = theirs & !pawns & !parriers;
        let mut blocking = nearest(blockers, king);
        if blockers.is_empty() {
            let to_promote = |pawn: Square| winner.relative_rank(pawn.rank()) as i32;
            blocking += 3 * (theirs & pawns).into_iter().map(to_promote).min().unwrap_or(8);
        }
        distance(king, position.king(winner)) + blocking + nearest(pieces, king) / 4
    }
}

#[inline(always)]
fn nearest(men: Bitboard, target: Square) -> i32 {
    men.into_iter().fold(FAR, |least, man| least.min(distance(man, target)))
}

/// Gives a different number to each pair of a piece and its square.
#[inline(always)]
fn arrival(position: &Position, square: Square) -> usize {
    let color = Color::from_white(position.by_color(Color::White).contains(square));
    piece_index(position.role_at(square).unwrap_or(Role::King).of(color)) * 64 + square as usize
}

#[inline(always)]
fn material_key(position: &Position) -> u64 {
    Role::ALL[..5].iter().fold(0, |key, &role| {
        let men = position.by_role(role);
        key << 12 | (men.count() as u64) << 6 | (men & position.by_color(Color::White)).count() as u64
    })
}
