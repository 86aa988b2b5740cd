//! The captures that a diagram needs, as a curve: a staircase of 32 steps, stored as pawn-bfs stores it.

/// The most men that a side can lose.
pub const MEN: u8 = 15;

/// Read from the low bit, starting with no white men besides the king and 15 black ones. A one says
/// "with this many white men, at most this many black" and adds a white man; a zero takes a black man.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Curve(pub u32);

impl Curve {
    pub const NO_CAPTURES: Curve = Curve(0x0000_ffff);
    pub const IMPOSSIBLE: Curve = Curve(0xffff_0000);

    pub fn is_staircase(self) -> bool {
        self.0.count_ones() == 16
    }

    /// The curve after one more white man is captured. The first one bit moves to the end.
    pub fn after_white_loss(self) -> Curve {
        let first = self.0.trailing_zeros();
        Curve(((self.0 & !(1 << first)) >> 1) | (1 << 31))
    }

    /// The curve after one more black man is captured. The last zero bit moves to the front.
    pub fn after_black_loss(self) -> Curve {
        self.swapped().after_white_loss().swapped()
    }

    pub fn swapped(self) -> Curve {
        Curve(!self.0.reverse_bits())
    }

    /// The curve that allows what either curve does. Each one bit takes the earlier of its two places.
    pub fn join(self, other: Curve) -> Curve {
        let (mut ours, mut theirs, mut joined) = (self.0, other.0, 0);
        while ours != theirs {
            joined |= 1 << (ours | theirs).trailing_zeros();
            ours &= ours - 1;
            theirs &= theirs - 1;
        }
        Curve(joined | ours)
    }

    /// The minimal pairs of white and black men captured, by rising white losses.
    pub fn points(self) -> impl Iterator<Item = [u8; 2]> {
        // Each minimal pair is a corner of the staircase, where a zero bit follows a one bit.
        let corners = self.0 & (!self.0 >> 1);
        (0..31u8).rev().filter(move |step| corners >> step & 1 == 1).map(move |step| {
            let white_men = (self.0 & ((1 << step) - 1)).count_ones() as u8;
            [MEN - white_men, step - white_men]
        })
    }
}

#[cfg(test)]
pub mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    /// Builds a curve bit by bit from its definition.
    pub fn curve_through(points: &[[u8; 2]]) -> Curve {
        let (mut bits, mut white, mut black) = (0, 0, 15);
        for step in 0..32 {
            let fits =
                |point: &[u8; 2]| white + i32::from(point[0]) <= 15 && black + i32::from(point[1]) <= 15;
            if black < 0 || points.iter().any(fits) {
                bits |= 1 << step;
                white += 1;
            } else {
                black -= 1;
            }
        }
        Curve(bits)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_staircase_follows_its_points(ours in vec([0..16u8, 0..16u8], 0..5), theirs in vec([0..16u8, 0..16u8], 0..5)) {
            let curve = curve_through(&ours);
            let moved = |change: fn([u8; 2]) -> [u8; 2]| curve_through(&ours.iter().copied().map(change).collect::<Vec<_>>());
            prop_assert!(curve.is_staircase());
            prop_assert_eq!(curve.after_white_loss(), moved(|[white, black]| [white + 1, black]));
            prop_assert_eq!(curve.after_black_loss(), moved(|[white, black]| [white, black + 1]));
            prop_assert_eq!(curve.swapped(), moved(|[white, black]| [black, white]));
            prop_assert_eq!(curve.join(curve_through(&theirs)), curve_through(&[&ours[..], &theirs].concat()));

            let is_beaten = |point: &[u8; 2]| ours.iter().any(|other| other != point && other[0] <= point[0] && other[1] <= point[1]);
            let mut minimal: Vec<[u8; 2]> = ours.iter().copied().filter(|point| !is_beaten(point)).collect();
            minimal.sort();
            minimal.dedup();
            prop_assert_eq!(curve.points().collect::<Vec<_>>(), minimal);
        }
    }
}
