//! Ordering the defender's moves: checks and captures first, then king moves that gain flights.

use arrayvec::ArrayVec;
use shakmaty::attacks::king_attacks;

use crate::board::{MAX_MOVES, Move, MoveKinds, MoveList, Position};

const CHECK_BONUS: i32 = 3000;
const GAIN_WEIGHT: i32 = 2;
const FLIGHT_BONUS: i32 = 80;
const KING_MOVE_BONUS: i32 = -100;
const RECENT_BONUS: i32 = 100;

/// A move packed with its cost in the high bits, so that sorting puts the best move first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ranked(i32);

impl Ranked {
    /// `cost` is small for a good move.
    #[inline(always)]
    pub fn new(mv: Move, cost: i32) -> Ranked {
        Ranked(cost.clamp(i16::MIN.into(), i16::MAX.into()) << 16 | i32::from(mv.bits()))
    }
}

impl From<Ranked> for Move {
    #[inline(always)]
    fn from(ranked: Ranked) -> Move {
        Move::from_bits(ranked.0 as u16)
    }
}

pub fn likeliest_first(position: &Position, recent: [Move; 2]) -> Vec<Move> {
    let mut list = ArrayVec::new();
    in_order(position, [Move::NULL; 2], recent, &mut list);
    list.into_iter().map(Into::into).collect()
}

/// Fills `list` with the legal moves other than those `tried`. The `recent` ones refuted an attack
/// in another position, and get a bonus.
#[inline(always)]
pub fn in_order(
    position: &Position,
    tried: [Move; 2],
    recent: [Move; 2],
    list: &mut ArrayVec<Ranked, MAX_MOVES>,
) {
    let mut legal = MoveList::new();
    position.generate(MoveKinds::Noisy, &mut legal);
    position.generate(MoveKinds::Quiet, &mut legal);
    let (threats, checking) = (position.threats(), position.checking_squares());
    let room = |king| (king_attacks(king) & !position.us() & !threats).count() as i32;
    let king = position.king(position.turn());
    for &mv in &legal {
        if tried.contains(&mv) {
            continue;
        }
        let mut score = GAIN_WEIGHT * position.immediate_gain(mv);
        if position.checks_directly(mv, &checking) {
            score += CHECK_BONUS;
        }
        if mv.from() == king {
            score += KING_MOVE_BONUS + FLIGHT_BONUS * (room(mv.to()) - room(king));
        }
        if recent.contains(&mv) {
            score += RECENT_BONUS;
        }
        list.push(Ranked::new(mv, -score));
    }
    list.sort_unstable();
}
