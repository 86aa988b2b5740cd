//! A pattern stands for several relations that are found together. The network sums their weights when it is loaded,
//! so an evaluation adds one row for them all.
//!
//! A relation's own number is the pattern of that relation and any that it implies. The later numbers combine the
//! values of several groups. No file depends on these.

use arrayvec::ArrayVec;
use shakmaty::Role;

use super::groups::*;
use crate::board::role_index;

pub const MAX_RELATIONS: usize = 3;

/// A run of patterns, one for each combination of the groups' values.
#[derive(Clone, Copy)]
pub struct Combination {
    start: usize,
    groups: &'static [Group],
}

impl Combination {
    const fn then(self, groups: &'static [Group]) -> Combination {
        let (mut size, mut index) = (1, 0);
        while index < self.groups.len() {
            size *= self.groups[index].size;
            index += 1;
        }
        Combination { start: self.start + size, groups }
    }

    /// `values` has one for each group.
    #[inline(always)]
    pub fn pattern<const N: usize>(self, values: [usize; N]) -> usize {
        debug_assert_eq!(self.groups.len(), N);
        let mut offset = 0;
        for (group, value) in self.groups.iter().zip(values) {
            offset = offset * group.size + value.min(group.size - 1);
        }
        self.start + offset
    }
}

pub const BISHOP: Combination =
    Combination { start: RELATIONS, groups: &[PAWNS_ON_BISHOPS_COLOUR, BISHOP_MOBILITY] };
pub const FORCES: Combination = BISHOP.then(&[BISHOPS, MATERIAL]);
pub const PLACEMENT: Combination = FORCES.then(&[OUTPOSTS, MINORS_BEHIND_PAWNS, ROOK_FILES]);
pub const TACTICS: Combination = PLACEMENT.then(&[KNIGHT_FORKS, PAWN_PUSH_THREATS, TARGETS]);
pub const QUEEN_ATTACK: Combination = TACTICS.then(&[QUEEN_HARASSMENT, QUEEN_FLIGHTS]);
pub const KING_ZONE: Combination = QUEEN_ATTACK.then(&[PINS, WEAK_SQUARES_BY_KING, KING_ZONE_ATTACKS]);
pub const KING_WING: Combination = KING_ZONE.then(&[KING_ATTACKERS, WING_ATTACKS]);
pub const KING_LINES: Combination = KING_WING.then(&[UNSAFE_CHECKS, KING_X_RAYS]);
pub const KING_DEFENCE: Combination = KING_LINES.then(&[KING_GUARDS, KING_FLIGHTS]);
pub const KING_COVER: Combination = KING_DEFENCE.then(&[SHELTER, SHIELD]);
pub const KING_ACTIVITY: Combination = KING_COVER.then(&[CASTLING, KING_ON_PAWNS, KING_RAIDS]);
pub const WEAK_PAWNS: Combination = KING_ACTIVITY.then(&[DOUBLED_PAWNS, BACKWARD_PAWNS, ISOLATED_PAWNS]);
pub const SOUND_PAWNS: Combination = WEAK_PAWNS.then(&[CONNECTED_PAWNS, MOBILE_PAWNS]);
pub const ADVANCE: Combination =
    SOUND_PAWNS.then(&[ROOKS_BEHIND_PASSED_PAWNS, CONNECTED_PASSED_PAWNS, SPACE]);
pub const PASSED_PAWN_KINGS: Combination = ADVANCE.then(&[PASSED_PAWN_ESCORT, PASSED_PAWN_CHASE]);
pub const PATTERNS: usize = PASSED_PAWN_KINGS.then(&[]).start;

const COMBINATIONS: [Combination; 15] = [
    BISHOP,
    FORCES,
    PLACEMENT,
    TACTICS,
    QUEEN_ATTACK,
    KING_ZONE,
    KING_WING,
    KING_LINES,
    KING_DEFENCE,
    KING_COVER,
    KING_ACTIVITY,
    WEAK_PAWNS,
    SOUND_PAWNS,
    ADVANCE,
    PASSED_PAWN_KINGS,
];

pub fn relations(pattern: usize) -> ArrayVec<usize, MAX_RELATIONS> {
    if let Some(combination) = COMBINATIONS.iter().rfind(|combination| combination.start <= pattern) {
        let mut rest = pattern - combination.start;
        let input = |group: &Group| {
            let value = rest % group.size;
            rest /= group.size;
            (value != 0 || group.counts_zero).then(|| group.input(value))
        };
        return combination.groups.iter().rev().filter_map(input).collect();
    }
    let mut relations = ArrayVec::from_iter([pattern]);
    if let Some(exchange) = EXCHANGES.value(pattern) {
        relations.extend(threat(exchange).map(|threat| THREATS.input(threat)));
    } else if let Some(support) = PASSED_PAWN_SUPPORT.value(pattern) {
        relations.push(PASSED_PAWNS.input(support / 6));
    } else if let Some(mating) = MATING_CHECKS.value(pattern) {
        match mating / 16 {
            0 => relations.clear(),
            safe_checks => relations.push(SAFE_CHECKS.input(safe_checks)),
        }
    }
    relations
}

/// The value of `THREATS` for one of `EXCHANGES`. A piece's attack on a defended pawn has none.
fn threat(exchange: usize) -> Option<usize> {
    const BY_PAWN: usize = 5;
    let (victim, attacker, defender) = (exchange / 144, exchange / 24 % 6, exchange / 4 % 6);
    let (is_defended_twice, is_attacked_twice) = (exchange & 2 != 0, exchange & 1 != 0);
    let is_defended = defender == BY_PAWN || is_defended_twice || (defender != 0 && !is_attacked_twice);
    let pawn = role_index(Role::Pawn);
    let with_minors_alike = attacker - usize::from(attacker >= role_index(Role::Bishop));
    (victim != pawn || attacker == pawn || !is_defended)
        .then_some((5 * victim + with_minors_alike) * 2 + usize::from(is_defended))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_combination_stands_for_each_of_its_values_that_counts() {
        let relations = |values| relations(PLACEMENT.pattern(values)).to_vec();
        assert_eq!(relations([5, 0, 99]), [ROOK_FILES.input(8), OUTPOSTS.input(5)]);
        assert!(relations([0, 0, 0]).is_empty());
        assert_eq!(super::relations(KING_COVER.pattern([0, 0]))[..], [SHIELD.input(0)]);
    }

    #[test]
    fn every_combination_is_listed() {
        let ends = COMBINATIONS.map(|combination| combination.then(&[]).start);
        let starts = COMBINATIONS.map(|combination| combination.start);
        assert_eq!([&[RELATIONS], &ends[..]].concat(), [&starts[..], &[PATTERNS]].concat());
    }

    #[test]
    fn a_piece_is_no_threat_to_a_defended_pawn() {
        let knight_on_pawn =
            |defender: usize, attacked_twice: usize| threat(4 * (6 + defender) + attacked_twice);
        let [none, by_king, by_pawn] = [0, 1, 5];
        assert_eq!([knight_on_pawn(none, 0), knight_on_pawn(by_king, 1)], [Some(2); 2]);
        assert_eq!([knight_on_pawn(by_king, 0), knight_on_pawn(by_pawn, 1)], [None; 2]);
    }
}
