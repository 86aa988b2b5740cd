//! Inputs for pairs of men: a man that attacks or defends another, and two pawns on the same or adjacent files.
//! A move changes few of them, so the sums of one position are made from those of a similar one.

use shakmaty::{Bitboard, Color, Role, Square};

use super::features::View;
use super::relations::AttacksByRole;
use crate::board::shifts::{beside, files};
use crate::board::{Men, role_index};

/// The roles that can be attacked: all but the king.
const TARGET_ROLES: usize = 5;
/// By the roles of the attacker and the target, their colours, and the target's square.
const ATTACKS: usize = 6 * TARGET_ROLES * 2 * 2 * 64;
/// By the number of the opponent's pawns in the pair, the first pawn's square, and the second's rank and file.
const PAWN_PAIRS: usize = 3 * 48 * 6 * 3;
pub const PAIRS: usize = ATTACKS + PAWN_PAIRS;

/// The pairs of one position.
#[derive(Clone, Copy)]
pub struct Pairs {
    men: Men,
    roles: [Option<Role>; 64],
    /// The men that each kind of piece attacks or defends, by its role and then its colour.
    targets: [Bitboard; 12],
}

impl Default for Pairs {
    /// Those of an empty board.
    fn default() -> Pairs {
        Pairs { men: Men::default(), roles: [None; 64], targets: [Bitboard::EMPTY; 12] }
    }
}

impl Pairs {
    /// `roles` is by square.
    #[inline(always)]
    pub fn new(men: &Men, roles: &[Option<Role>; 64], attacks: &AttacksByRole) -> Pairs {
        let mut targets = [men.occupied() & !men.by_role(Role::King); 12];
        for (kind, targets) in targets.iter_mut().enumerate() {
            *targets &= attacks[kind % 2][kind / 2];
        }
        // A pawn that bears on a pawn already forms a pawn pair with it.
        targets[..2].iter_mut().for_each(|targets| *targets &= !men.by_role(Role::Pawn));
        Pairs { men: *men, roles: *roles, targets }
    }

    /// Gives each pair that `other` lacks, as its input in each of the views.
    #[inline(always)]
    pub fn missing_from(&self, other: &Pairs, views: [View; 2], mut each: impl FnMut([usize; 2])) {
        let changed = self.men.differences(&other.men);
        self.missing_attacks(other, changed, views, &mut each);
        let mut pawns = self.men.by_role(Role::Pawn);
        for first in pawns & changed {
            pawns.toggle(first);
            for second in pawns & files(beside(first.into()).with(first)) {
                let pair = [self.placed(first), self.placed(second)];
                each([pawn_pair(views[0], pair), pawn_pair(views[1], pair)]);
            }
        }
    }

    #[inline(always)]
    fn missing_attacks(
        &self,
        other: &Pairs,
        changed: Bitboard,
        views: [View; 2],
        each: &mut impl FnMut([usize; 2]),
    ) {
        let (mut missing, mut kinds_left) = ([0; 16], 0u16);
        for (kind, &targets) in self.targets.iter().enumerate() {
            missing[kind] = (targets & (!other.targets[kind] | changed)).0;
            kinds_left |= u16::from(missing[kind] != 0) << kind;
        }
        // One loop for all kinds, since the end of each loop is a branch that is hard to predict.
        while kinds_left != 0 {
            let kind = kinds_left.trailing_zeros() as usize;
            let square = Square::new(missing[kind].trailing_zeros() & 63);
            missing[kind] &= missing[kind].wrapping_sub(1);
            kinds_left ^= u16::from(missing[kind] == 0) << kind;
            let roles = kind / 2 * TARGET_ROLES + self.roles[square as usize].map_or(0, role_index);
            let input = 256 * roles + 128 * (kind % 2) + self.placed(square);
            each([views[0].of_placed::<2>(input), views[1].of_placed::<2>(input)]);
        }
    }

    /// The square, plus 64 if the man on it is white.
    #[inline(always)]
    fn placed(&self, square: Square) -> usize {
        64 * usize::from(self.men.by_color(Color::White).contains(square)) + square as usize
    }
}

/// The first of two pawns is the view's own, or else the one on the lower square.
#[inline(always)]
fn pawn_pair(view: View, [one, other]: [usize; 2]) -> usize {
    let (one, other) = (view.of_placed::<1>(one), view.of_placed::<1>(other));
    let (first, second) = (one.min(other), one.max(other));
    let (opponents, rank, file) = (first / 64 + second / 64, second / 8 % 8 - 1, second % 8 + 1 - first % 8);
    ATTACKS + ((48 * opponents + first % 64 - 8) * 6 + rank) * 3 + file
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::Position;
    use crate::board::samples::{position, random_line, seeded};
    use crate::eval::relations::{self, CastlingRights};

    fn pairs(position: &Position) -> Pairs {
        let mut ignored = [Vec::new(), Vec::new()];
        let attacks =
            relations::find(position, position.turn(), CastlingRights::default(), ignored.each_mut());
        Pairs::new(position, position.roles(), &attacks)
    }

    /// In White's view and then in Black's, with both kings on the left.
    fn missing(pairs: &Pairs, other: &Pairs) -> [Vec<usize>; 2] {
        let mut inputs = [Vec::new(), Vec::new()];
        pairs.missing_from(other, Color::ALL.map(|color| View::new(color, Square::A1)), |found| {
            inputs.iter_mut().zip(found).for_each(|(inputs, input)| inputs.push(input));
        });
        inputs.iter_mut().for_each(|inputs| inputs.sort_unstable());
        inputs
    }

    fn all(position: &Position) -> [Vec<usize>; 2] {
        missing(&pairs(position), &Pairs::default())
    }

    #[test]
    fn attacks_and_defences_are_numbered_as_documented() {
        let (rook_on_knight, king_on_rook) = (256 * (5 * 3 + 1), 256 * (5 * 5 + 3));
        let [white, black] = all(&position("7k/8/8/1n6/8/8/8/KR6 w"));
        assert_eq!(white, [rook_on_knight + 64 + Square::B5 as usize, king_on_rook + Square::B1 as usize]);
        assert_eq!(
            black,
            [rook_on_knight + 128 + Square::B4 as usize, king_on_rook + 192 + Square::B8 as usize]
        );
    }

    #[test]
    fn only_pawns_on_the_same_or_adjacent_files_pair_up() {
        let pair = |opponents: usize, first: Square, rank: usize, file: usize| {
            ATTACKS + ((48 * opponents + first as usize - 8) * 6 + rank) * 3 + file
        };
        let [white, black] = all(&position("7k/8/2p5/1P6/8/4P3/1P6/7K w"));
        assert_eq!(white, [pair(0, Square::B2, 3, 1), pair(1, Square::B2, 4, 2), pair(1, Square::B5, 4, 2)]);
        assert_eq!(black, [pair(1, Square::C3, 2, 0), pair(1, Square::C3, 5, 0), pair(2, Square::B4, 5, 1)]);
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn the_missing_pairs_are_the_difference_of_two_positions(line in random_line(), distance in 1usize..5) {
            let steps = line.steps();
            for ((earlier, _), (later, _)) in steps.iter().zip(steps.iter().skip(distance)) {
                let (added, removed) = (missing(&pairs(later), &pairs(earlier)), missing(&pairs(earlier), &pairs(later)));
                for view in 0..2 {
                    let mut inputs = [&all(earlier)[view][..], &added[view]].concat();
                    inputs.retain(|input| !removed[view].contains(input));
                    inputs.sort_unstable();
                    prop_assert!(inputs.is_sorted_by(|one, next| one < next && *next < PAIRS));
                    prop_assert_eq!(&inputs, &all(later)[view]);
                }
            }
        }
    }
}
