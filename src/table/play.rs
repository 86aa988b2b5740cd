//! The playing search's entries.
//!
//! An entry is two words: its data, and its key XORed with the data. A write that another thread
//! tears fails the key test, so no lock is needed.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::arena::{Arena, CacheLine};
use crate::board::Move;
use crate::cpu::prefetch;
use crate::score::Bound;

const GENERATIONS: u8 = 32;
/// When choosing what to replace, an entry loses this much depth for each search since it was written.
const DEPTH_PER_GENERATION: i32 = 4;
/// A shallower result replaces a position's old one unless it falls this many plies short.
const REPLACEMENT_SLACK: i32 = 4;
const SAMPLED_FROM_NODES: u64 = 4096;
/// Added to a stored evaluation, so that it is positive and fits in the 15 bits below `PROOF_TAG`.
const EVAL_OFFSET: i16 = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Possibly null, and to be checked for legality.
    pub best_move: Move,
    /// As [`Score::to_stored`](crate::score::Score::to_stored) gives it.
    pub score: i16,
    pub depth: u8,
    /// None if the position has only been evaluated.
    pub bound: Option<Bound>,
    /// The network's estimate, which takes longer to repeat than to look up.
    pub eval: Option<i16>,
    /// Whether the position has been on a principal variation.
    pub was_pv: bool,
}

impl Entry {
    pub const BLANK: Entry =
        Entry { best_move: Move::NULL, score: 0, depth: 0, bound: None, eval: None, was_pv: false };

    #[inline]
    fn pack(self, generation: u8) -> u64 {
        let bound = match self.bound {
            None => 0,
            Some(Bound::Upper) => 1,
            Some(Bound::Lower) => 2,
            Some(Bound::Exact) => 3,
        };
        u64::from(self.best_move.bits())
            | u64::from(self.score as u16) << 16
            | self.eval.map_or(0, |eval| (eval + EVAL_OFFSET) as u64) << 32
            | u64::from(self.depth) << 48
            | bound << 56
            | u64::from(self.was_pv) << 58
            | u64::from(generation) << 59
    }

    #[inline]
    fn unpack(data: u64) -> Entry {
        Entry {
            best_move: Move::from_bits(data as u16),
            score: (data >> 16) as i16,
            depth: (data >> 48) as u8,
            bound: match (data >> 56) & 3 {
                0 => None,
                1 => Some(Bound::Upper),
                2 => Some(Bound::Lower),
                _ => Some(Bound::Exact),
            },
            eval: Some((data >> 32) as i16)
                .filter(|&field| field != 0)
                .map(|field| field.wrapping_sub(EVAL_OFFSET)),
            was_pv: (data >> 58) & 1 != 0,
        }
    }
}

#[inline]
fn is_ours(data: u64) -> bool {
    data != 0 && data & super::PROOF_TAG == 0
}

/// One search's view of the arena.
#[derive(Clone, Copy)]
pub struct PlayTable<'a> {
    lines: &'a [CacheLine],
    generation: u8,
}

impl<'a> PlayTable<'a> {
    /// `searches` counts up from one search to the next, so that old entries give way.
    pub fn new(arena: &'a Arena, searches: u8) -> PlayTable<'a> {
        PlayTable { lines: arena.lines(), generation: searches % GENERATIONS }
    }

    #[inline]
    fn slots(&self, key: u64) -> &'a [[AtomicU64; 2]] {
        super::slots(self.lines, key)
    }

    #[inline]
    fn age(&self, data: u64) -> i32 {
        i32::from(self.generation.wrapping_sub((data >> 59) as u8) % GENERATIONS)
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(&self.slots(key)[0]);
    }

    #[inline(always)]
    pub fn probe(&self, key: u64) -> Option<Entry> {
        // Which slot holds the key cannot be predicted, so all are read without a branch.
        let mut found = 0;
        for [check, data] in self.slots(key).iter().rev() {
            let data = data.load(Relaxed);
            found = select_unpredictable(check.load(Relaxed) ^ data == key, data, found);
        }
        is_ours(found).then(|| Entry::unpack(found))
    }

    #[inline(always)]
    pub fn store(&self, key: u64, mut entry: Entry) {
        // Which slot is worth least cannot be predicted, so it is found without a branch.
        const SAME_POSITION: i32 = -1000;
        const EMPTY: i32 = SAME_POSITION + 1;
        let (slots, mut least) = (self.slots(key), i32::MAX);
        for (index, [check, data]) in slots.iter().enumerate() {
            let data = data.load(Relaxed);
            let worth = i32::from(Entry::unpack(data).depth) - DEPTH_PER_GENERATION * self.age(data);
            let worth = select_unpredictable(check.load(Relaxed) ^ data == key, SAME_POSITION, worth);
            // An empty slot goes before one of the prover's, which may be at work on the same position.
            let worth = select_unpredictable(is_ours(data), worth, EMPTY + i32::from(data != 0));
            least = least.min(worth * slots.len() as i32 + index as i32);
        }
        let target = &slots[least as usize % slots.len()];
        let data = target[1].load(Relaxed);
        // Another thread may have changed the slot meanwhile.
        if target[0].load(Relaxed) ^ data == key && is_ours(data) {
            let old = Entry::unpack(data);
            entry.best_move = select_unpredictable(entry.best_move.is_null(), old.best_move, entry.best_move);
            let depth = i32::from(entry.depth) + REPLACEMENT_SLACK + 2 * i32::from(entry.was_pv);
            if depth <= i32::from(old.depth) && entry.bound != Some(Bound::Exact) && self.age(data) == 0 {
                entry = Entry { best_move: entry.best_move, ..old };
            }
        }
        let data = entry.pack(self.generation);
        target[0].store(key ^ data, Relaxed);
        target[1].store(data, Relaxed);
    }

    /// How much of the table this search has written in `nodes`, from a sample of a thousand entries.
    pub fn fill_permille(&self, nodes: u64) -> u32 {
        if nodes < SAMPLED_FROM_NODES {
            // Reading the sample would cost such a search much of its time, and nearly every node is new.
            return (1000 * nodes as usize / (self.lines.len() * self.slots(0).len())) as u32;
        }
        super::permille(self.lines, |data| is_ours(data) && self.age(data) == 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(depth: u8) -> Entry {
        Entry {
            best_move: Move::from_bits(0x1234),
            score: -31_990,
            depth,
            bound: Some(Bound::Lower),
            eval: Some(-9000),
            was_pv: false,
        }
    }

    #[test]
    fn an_entry_is_found_only_under_its_whole_key() {
        let arena = Arena::new(1).unwrap();
        let table = PlayTable::new(&arena, 3);
        table.store(41, entry(9));
        assert_eq!(table.probe(41), Some(entry(9)));
        assert_eq!(table.probe(42), None);
    }

    #[test]
    fn a_torn_write_is_not_found() {
        let arena = Arena::new(1).unwrap();
        let table = PlayTable::new(&arena, 0);
        table.store(41, entry(9));
        arena.lines()[0][1].store(entry(10).pack(0), Relaxed);
        assert_eq!(table.probe(41), None);
    }

    #[test]
    fn a_result_without_a_move_keeps_the_old_move() {
        let arena = Arena::new(1).unwrap();
        let table = PlayTable::new(&arena, 0);
        table.store(41, entry(5));
        table.store(41, Entry { best_move: Move::NULL, ..entry(6) });
        assert_eq!(table.probe(41), Some(entry(6)));
    }

    #[test]
    fn the_shallowest_entry_of_a_full_line_gives_way() {
        let arena = Arena::new(1).unwrap();
        let table = PlayTable::new(&arena, 0);
        for (key, depth) in [(1, 8), (2, 3), (3, 9), (4, 7), (5, 1)] {
            table.store(key, entry(depth));
        }
        assert_eq!([1, 2, 3, 4, 5].map(|key| table.probe(key).is_some()), [true, false, true, true, true]);
    }
}
