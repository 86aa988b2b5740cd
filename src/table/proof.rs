//! The prover's entries.
//!
//! A wrong hit would be a wrong proof, so an entry is checked by 96 bits of two independent keys:
//! all 64 of one, and of the other 18 stored and at least 14 in the entry's address. The first key
//! is stored XORed with a mix of the data, so a write that another thread tears fails the check.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::PROOF_TAG;
use super::arena::{Arena, CacheLine, MEGABYTE};
use crate::board::Move;
use crate::cpu::prefetch;

const CHECK_BITS: u64 = (1 << 18) - 1;
/// When a slot is needed, a proof is kept as if it were this many moves deeper, because its line is
/// still to be read from the table.
const PROOF_WORTH: u8 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProofKey(pub u64, pub u64);

/// What is known of one position. Lengths are in moves, at most 127, and zero where nothing is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ProofEntry {
    /// The goal can be forced within this length.
    pub proved: u8,
    /// The goal cannot be forced within this length.
    pub refuted: u8,
    /// The move that proves it, or the defence that last held.
    pub best_move: Move,
    /// A selective search of this length failed, and would again with less than `needed_effort`.
    pub tried: u8,
    pub needed_effort: u8,
}

impl ProofEntry {
    #[inline(always)]
    fn pack(self, key: ProofKey) -> u64 {
        key.1 & CHECK_BITS
            | u64::from(self.proved) << 18
            | u64::from(self.refuted) << 25
            | u64::from(self.tried) << 32
            | u64::from(self.needed_effort) << 39
            | PROOF_TAG
            | u64::from(self.best_move.bits()) << 48
    }

    #[inline(always)]
    fn unpack(data: u64) -> ProofEntry {
        let length = |shift: u32| (data >> shift) as u8 & 127;
        ProofEntry {
            proved: length(18),
            refuted: length(25),
            tried: length(32),
            needed_effort: (data >> 39) as u8,
            best_move: Move::from_bits((data >> 48) as u16),
        }
    }

    #[inline(always)]
    fn worth(self) -> u8 {
        if self.proved > 0 { self.proved + PROOF_WORTH } else { self.refuted.max(self.needed_effort / 12) }
    }
}

/// Mixes the data, so that a change of any of its bits spoils the check word.
#[inline(always)]
fn scramble(data: u64) -> u64 {
    data.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}

#[inline(always)]
fn holds(check: &AtomicU64, data: u64, key: ProofKey) -> bool {
    data & (CHECK_BITS | PROOF_TAG) == key.1 & CHECK_BITS | PROOF_TAG
        && check.load(Relaxed) ^ scramble(data) == key.0
}

#[derive(Clone, Copy)]
pub struct ProofTable<'a>(&'a [CacheLine]);

impl<'a> ProofTable<'a> {
    /// Uses the first `megabytes` of the arena: a small job is quicker if it touches few pages.
    pub fn new(arena: &'a Arena, megabytes: usize) -> ProofTable<'a> {
        ProofTable(
            &arena.lines()[..megabytes.clamp(1, arena.megabytes()) * (MEGABYTE / size_of::<CacheLine>())],
        )
    }

    #[inline(always)]
    fn slots(&self, key: ProofKey) -> &'a [[AtomicU64; 2]] {
        super::slots(self.0, key.1)
    }

    #[inline(always)]
    pub fn prefetch(&self, key: ProofKey) {
        prefetch(&self.slots(key)[0]);
    }

    #[inline(always)]
    pub fn probe(&self, key: ProofKey) -> ProofEntry {
        for [check, data] in self.slots(key) {
            let data = data.load(Relaxed);
            if holds(check, data, key) {
                return ProofEntry::unpack(data);
            }
        }
        ProofEntry::default()
    }

    /// Applies `learn` to what is known. Of two threads' updates one may be lost, never garbled.
    #[inline(always)]
    pub fn update(&self, key: ProofKey, learn: impl FnOnce(&mut ProofEntry)) {
        let slots = self.slots(key);
        let (mut target, mut least_worth, mut facts) = (&slots[0], u8::MAX, ProofEntry::default());
        for slot in slots {
            let data = slot[1].load(Relaxed);
            if holds(&slot[0], data, key) {
                (target, facts) = (slot, ProofEntry::unpack(data));
                break;
            }
            let worth = if data & PROOF_TAG == 0 {
                u8::from(data != 0)
            } else {
                2 + ProofEntry::unpack(data).worth()
            };
            if worth < least_worth {
                (target, least_worth) = (slot, worth);
            }
        }
        learn(&mut facts);
        let data = facts.pack(key);
        target[0].store(key.0 ^ scramble(data), Relaxed);
        target[1].store(data, Relaxed);
    }

    pub fn fill_permille(&self) -> u32 {
        super::permille(self.0, |data| data & PROOF_TAG != 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::PlayTable;

    const FACTS: ProofEntry = ProofEntry {
        proved: 127,
        refuted: 126,
        best_move: Move::from_bits(0xfffe),
        tried: 125,
        needed_effort: 255,
    };

    #[test]
    fn facts_are_found_only_under_both_keys_and_never_by_the_playing_search() {
        let arena = Arena::new(1).unwrap();
        let table = ProofTable::new(&arena, 1);
        table.update(ProofKey(5, 6), |facts| *facts = FACTS);
        assert_eq!(
            [ProofKey(5, 6), ProofKey(4, 6), ProofKey(5, 7)].map(|key| table.probe(key).proved),
            [127, 0, 0]
        );
        assert_eq!(table.probe(ProofKey(5, 6)), FACTS);

        // Even a key that fits the two words as the playing search would read them finds nothing.
        let [check, data, ..] = &arena.lines()[0];
        check.store(data.load(Relaxed) ^ 9, Relaxed);
        assert_eq!(PlayTable::new(&arena, 0).probe(9), None);
    }

    #[test]
    fn a_torn_write_is_not_found() {
        let arena = Arena::new(1).unwrap();
        let (table, key) = (ProofTable::new(&arena, 1), ProofKey(5, 6));
        table.update(key, |facts| *facts = FACTS);
        arena.lines()[0][1].store(ProofEntry { proved: 1, ..FACTS }.pack(key), Relaxed);
        assert_eq!(table.probe(key), ProofEntry::default());
    }
}
