//! The transposition table: an arena of memory, and the entries that each search keeps in it.
//!
//! An entry is a check word and a data word. One bit of the data tells whose it is, and each search
//! takes the other's entries for empty slots, so no heuristic score can leak into a proof.

mod arena;
mod memory;
mod play;
mod proof;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub use arena::Arena;
use arena::CacheLine;
pub use play::{Entry, PlayTable};
pub use proof::{ProofEntry, ProofKey, ProofTable};

const PROOF_TAG: u64 = 1 << 47;

/// The bucket for `key`: the four entries on the cache line that its high bits select.
#[inline]
fn slots(lines: &[CacheLine], key: u64) -> &[[AtomicU64; 2]] {
    lines[((u128::from(key) * lines.len() as u128) >> 64) as usize].as_chunks().0
}

/// How many of the first thousand entries have data that `counts`.
fn permille(lines: &[CacheLine], counts: impl Fn(u64) -> bool) -> u32 {
    lines
        .as_flattened()
        .iter()
        .skip(1)
        .step_by(2)
        .take(1000)
        .filter(|data| counts(data.load(Relaxed)))
        .count() as u32
}
