//! The value of a position, and the arithmetic of mate distances.

use std::ops::{Add, Neg, Sub};

/// No line is searched further than this many plies from the root.
pub const MAX_PLY: usize = 246;

/// Points of the evaluation for the side to move or, near the ends of the range, a distance to
/// mate. Users see [`Score::centipawns`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(i32);

const MATE: i32 = 32_000;
const SLOWEST_MATE: i32 = MATE - MAX_PLY as i32;
/// Keeps estimates below the mates, and below the range that cutechess shows as mates.
const LARGEST_ESTIMATE: i32 = 9_000;
const TABLEBASE_WIN: i32 = 9_500;

/// A side that leads by `EVEN_CHANCE` points wins half of its games, and each further `SPREAD` points
/// multiply its odds by e. `proofmate train calibrate` gives both.
const EVEN_CHANCE: i32 = 250;
const SPREAD: f64 = 91.0;

pub fn win_rate(points: f64, even_chance: f64, spread: f64) -> f64 {
    1.0 / (1.0 + ((even_chance - points) / spread).exp())
}

impl Score {
    pub const DRAW: Score = Score(0);
    /// Beyond every real score.
    pub const INFINITE: Score = Score(MATE + 1);

    /// A heuristic value, which can never pass for a mate.
    #[inline]
    pub fn estimate(points: i32) -> Score {
        Score(points.clamp(-LARGEST_ESTIMATE, LARGEST_ESTIMATE))
    }

    #[inline]
    pub const fn mate_in(plies: usize) -> Score {
        Score(MATE - plies as i32)
    }

    #[inline]
    pub const fn mated_in(plies: usize) -> Score {
        Score(plies as i32 - MATE)
    }

    /// Ranks above every estimate but below the mates, since no mating line is known. The table stores it
    /// without adjusting for the ply, so `plies` only makes the search prefer nearer wins.
    pub const fn tablebase_win_in(plies: usize) -> Score {
        Score(TABLEBASE_WIN - plies as i32)
    }

    #[inline]
    pub const fn points(self) -> i32 {
        self.0
    }

    /// Scaled so that a lead of 100 wins half of all games. A decisive score stays as it is.
    pub const fn centipawns(self) -> i32 {
        if self.is_decisive() {
            self.0
        } else {
            (200 * self.0 + self.0.signum() * EVEN_CHANCE) / (2 * EVEN_CHANCE)
        }
    }

    #[cfg(any(test, feature = "train"))]
    pub fn of_centipawns(centipawns: i32) -> Score {
        Score::estimate(centipawns.saturating_mul(EVEN_CHANCE) / 100)
    }

    /// The mover's wins, draws and losses in a thousand games, given whether it and its opponent
    /// may win at all.
    pub fn chances(self, may_win: [bool; 2]) -> [u32; 3] {
        let wins = |score: Score, may_win: bool| match (score.is_decisive(), may_win) {
            (true, _) => 1000 * u32::from(score > Score::DRAW),
            (false, true) => (1000.0 * win_rate(score.0.into(), EVEN_CHANCE.into(), SPREAD)).round() as u32,
            (false, false) => 0,
        };
        let (win, loss) = (wins(self, may_win[0]), wins(-self, may_win[1]));
        [win, 1000 - win - loss, loss]
    }

    #[inline]
    pub const fn is_win(self) -> bool {
        self.0 >= SLOWEST_MATE
    }

    #[inline]
    pub const fn is_loss(self) -> bool {
        self.0 <= -SLOWEST_MATE
    }

    #[inline]
    pub const fn is_mate(self) -> bool {
        self.0.abs() >= SLOWEST_MATE
    }

    /// Whether it is a mate or a tablebase result, which must not be scaled or blended like an estimate.
    #[inline]
    pub const fn is_decisive(self) -> bool {
        self.0.abs() > LARGEST_ESTIMATE
    }

    /// Plies until either side is mated.
    #[inline]
    pub const fn mate_plies(self) -> Option<usize> {
        if self.is_mate() { Some(MATE.abs_diff(self.0.abs()) as usize) } else { None }
    }

    /// Moves until mate: positive when the mover mates, otherwise zero or negative.
    pub fn mate_moves(self) -> Option<i32> {
        self.mate_plies().map(|plies| plies.div_ceil(2) as i32 * self.0.signum())
    }

    /// Tables count a mate from the node that stores it, because the root changes.
    #[inline]
    pub const fn to_stored(self, ply: usize) -> i16 {
        (if self.is_mate() { self.0 + ply as i32 * self.0.signum() } else { self.0 }) as i16
    }

    /// The inverse of [`Score::to_stored`]. A mate that lies more than `horizon` plies from the
    /// node may be overtaken by the fifty-move rule, and is demoted to a large estimate.
    #[inline]
    pub fn from_stored(stored: i16, ply: usize, horizon: usize) -> Score {
        let score = Score(stored.into());
        match score.mate_plies() {
            None => score,
            Some(plies) if plies > horizon || plies + ply > MAX_PLY => Score::estimate(score.0),
            Some(_) => Score(score.0 - ply as i32 * score.0.signum()),
        }
    }
}

impl Neg for Score {
    type Output = Score;

    #[inline]
    fn neg(self) -> Score {
        Score(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Score;

    #[inline]
    fn add(self, margin: i32) -> Score {
        Score(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Score;

    #[inline]
    fn sub(self, margin: i32) -> Score {
        Score(self.0 - margin)
    }
}

impl Sub for Score {
    type Output = i32;

    #[inline]
    fn sub(self, other: Score) -> i32 {
        self.0 - other.0
    }
}

/// How a score relates to the true value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Upper,
    Lower,
    Exact,
}

impl Bound {
    /// Whether a score with this bound shows which side of `threshold` the value is on.
    #[inline]
    pub fn settles(self, score: Score, threshold: Score) -> bool {
        if score >= threshold { self != Bound::Upper } else { self != Bound::Lower }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mates_are_counted_in_moves() {
        assert_eq!(Score::mate_in(1).mate_moves(), Some(1));
        assert_eq!(Score::mate_in(5).mate_moves(), Some(3));
        assert_eq!(Score::mated_in(4).mate_moves(), Some(-2));
        assert_eq!(Score::mated_in(0).mate_moves(), Some(0));
        assert_eq!(Score::estimate(i32::MAX).mate_moves(), None);
    }

    #[test]
    fn stored_mates_follow_the_node() {
        assert_eq!(Score::from_stored(Score::mate_in(7).to_stored(4), 2, 100), Score::mate_in(5));
        assert_eq!(Score::from_stored(Score::mated_in(8).to_stored(4), 6, 100), Score::mated_in(10));
    }

    #[test]
    fn stored_mates_past_the_fifty_move_horizon_are_not_trusted() {
        let stored = Score::mate_in(9).to_stored(0);
        assert!(Score::from_stored(stored, 0, 9).is_win());
        assert!(!Score::from_stored(stored, 0, 8).is_mate());
    }

    #[test]
    fn a_hundred_centipawns_win_half_the_games() {
        let score = Score::estimate(EVEN_CHANCE);
        assert_eq!([score, -score, Score::tablebase_win_in(1)].map(Score::centipawns), [100, -100, 9499]);
        assert_eq!((score.chances([true; 2])[0], (-score).chances([true; 2])[2]), (500, 500));
        assert_eq!(Score::DRAW.chances([false; 2]), [0, 1000, 0]);
        assert_eq!(Score::mated_in(2).chances([false; 2]), [0, 0, 1000]);
    }
}
