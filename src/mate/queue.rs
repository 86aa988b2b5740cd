//! Sharing the moves of a node among threads.
//!
//! All threads run the same search. Each marks the moves that it is busy with, and the others leave
//! those until last, by when the table usually has the answer (the ABDADA scheme).

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::board::{Move, Position, mix};

pub const BUSY_SLOTS: usize = 1 << 12;

/// Hashes of the moves that threads are searching now. It is empty on one thread.
pub type BusyMoves<'a> = &'a [AtomicU64];

/// Marks a move as being searched, until it is dropped.
pub struct Claim<'a>(Option<&'a AtomicU64>);

impl Drop for Claim<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(slot) = self.0 {
            slot.store(0, Relaxed);
        }
    }
}

/// The moves of a node in order, except that those which other threads have claimed come last.
pub struct MoveQueue<'m, T> {
    moves: &'m mut [T],
    next: usize,
    /// How many moves have been deferred. They are kept at the start of `moves`.
    deferred: usize,
    is_second_round: bool,
}

impl<'m, T: Copy + Into<Move>> MoveQueue<'m, T> {
    #[inline(always)]
    pub fn new(moves: &'m mut [T]) -> MoveQueue<'m, T> {
        MoveQueue { moves, next: 0, deferred: 0, is_second_round: false }
    }

    /// `is_shared` tells whether the next move's search is large enough to leave to another thread.
    #[inline(always)]
    pub fn next<'a>(
        &mut self,
        busy: BusyMoves<'a>,
        position: &Position,
        is_shared: bool,
    ) -> Option<(T, Claim<'a>)> {
        loop {
            if self.next == self.moves.len() && !std::mem::replace(&mut self.is_second_round, true) {
                self.moves = &mut std::mem::take(&mut self.moves)[..self.deferred];
                self.next = 0;
            }
            let item = *self.moves.get(self.next)?;
            self.next += 1;
            if !is_shared || busy.is_empty() || self.is_second_round {
                return Some((item, Claim(None)));
            }
            let mark = mix(position.key(), item.into().bits().into());
            let slot = &busy[mark as usize % BUSY_SLOTS];
            if slot.swap(mark, Relaxed) != mark {
                return Some((item, Claim(Some(slot))));
            }
            self.moves[self.deferred] = item;
            self.deferred += 1;
        }
    }
}
