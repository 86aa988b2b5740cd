//! More effort for an attacking move that is already known to beat some of the defences.
//!
//! Like a small proof number, that is a sign of the right move. Most such knowledge comes by transposition,
//! about defences that the search has not reached here.

use super::in_one::mating_move;
use crate::board::{MoveKinds, MoveList, Position};

const SLOTS: usize = 1 << 15;
const LENGTH_BITS: u32 = 7;
const LENGTH_MASK: u32 = (1 << LENGTH_BITS) - 1;
/// The extra effort if all defences are beaten. Fewer earn their share of it.
const FULL_BONUS: usize = 28;

/// The lengths of the mates proved lately, by position. It is small enough to be asked about every
/// defence, which the table is not. A wrong answer only misplaces some effort.
#[derive(Clone)]
pub struct RecentProofs(Box<[u32]>);

impl Default for RecentProofs {
    fn default() -> RecentProofs {
        RecentProofs(vec![0; SLOTS].into())
    }
}

#[inline(always)]
fn check_bits(key: u64) -> u32 {
    (key >> 32) as u32 & !LENGTH_MASK
}

impl RecentProofs {
    #[inline(always)]
    pub fn add(&mut self, position: &Position, length: u8) {
        self.0[position.key() as usize % SLOTS] = check_bits(position.key()) | u32::from(length);
    }

    #[inline(always)]
    fn has(&self, key: u64, moves: u8) -> bool {
        (1..=moves.into()).contains(&(self.0[key as usize % SLOTS] ^ check_bits(key)))
    }

    /// For a position with the defender to move, who is to be mated within `moves`.
    #[inline(always)]
    pub fn bonus(&self, position: &Position, moves: u8) -> u8 {
        let mut open = MoveList::new();
        position.generate(MoveKinds::Noisy, &mut open);
        position.generate(MoveKinds::Quiet, &mut open);
        let defences = open.len();
        open.retain(|mv| !self.has(position.likely_key_after(*mv), moves));
        // Mates in one are not recorded. They take long to find, and alone they say little.
        if open.len() == defences {
            return 0;
        }
        open.retain(|mv| mating_move(&position.play(*mv)).is_none());
        (FULL_BONUS * (defences - open.len()) / defences) as u8
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::samples::{find_move, position};

    #[test]
    fn the_bonus_is_the_share_of_defences_beaten_in_time() {
        let (defending, mut proofs) = (position("k7/8/8/2K5/8/8/8/1R6 b"), RecentProofs::default());
        assert_eq!(proofs.bonus(&defending, 5), 0);
        proofs.add(&defending.play(find_move(&defending, "a8a7")), 4);
        assert_eq!([3, 4].map(|moves| proofs.bonus(&defending, moves)), [0, FULL_BONUS as u8]);
    }
}
