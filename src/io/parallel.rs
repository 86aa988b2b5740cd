//! Working through a stream on several threads, with the results in order and in bounded memory.
//!
//! Each thread reads an item, works on it, and passes on every result whose turn has come. So a
//! result never waits for further input, and one thread runs as a plain loop. rayon's bridge from an
//! iterator would neither keep the order nor stop reading while one item is slow.

use std::collections::VecDeque;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::limits::with_helpers;

/// No more is read while this many results wait for a slow one.
const MAX_WAITING: usize = 4096;

/// Holds finished results until all earlier ones have been emitted.
struct ReorderBuffer<R, E> {
    next: usize,
    /// From result `next` on, with gaps for those that are not ready.
    waiting: VecDeque<Option<R>>,
    emit: E,
    outcome: io::Result<()>,
}

/// Gives `emit` the result of `work` for each item, in the items' order, until `emit` fails.
pub fn in_order<T, R: Send>(
    threads: usize,
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> R + Sync,
    emit: impl FnMut(R) -> io::Result<()> + Send,
) -> io::Result<()> {
    let items = Mutex::new(items.fuse().enumerate());
    let results = Mutex::new(ReorderBuffer { next: 0, waiting: VecDeque::new(), emit, outcome: Ok(()) });
    let has_room = Condvar::new();
    let serve = || {
        loop {
            let Some((number, item)) = lock(&items).next() else { return };
            // A panic must be announced, or the other threads would wait for this result for ever.
            let result = catch_unwind(AssertUnwindSafe(|| work(item))).unwrap_or_else(|panic| {
                lock(&results).outcome = Err(io::Error::other("an internal fault"));
                has_room.notify_all();
                resume_unwind(panic)
            });
            let mut results = lock(&results);
            let was_full = results.is_full();
            results.accept(number, result);
            if was_full {
                has_room.notify_all();
            }
            let results = has_room.wait_while(results, |results| results.is_full());
            if results.unwrap_or_else(PoisonError::into_inner).outcome.is_err() {
                return;
            }
        }
    };
    let serve: &(dyn Fn() + Sync) = &serve;
    with_helpers("worker", threads.saturating_sub(1), serve, &mut || serve());
    results.into_inner().unwrap_or_else(PoisonError::into_inner).outcome
}

impl<R, E: FnMut(R) -> io::Result<()>> ReorderBuffer<R, E> {
    fn accept(&mut self, number: usize, result: R) {
        let index = number - self.next;
        self.waiting.resize_with(self.waiting.len().max(index + 1), || None);
        self.waiting[index] = Some(result);
        while self.outcome.is_ok()
            && let Some(result) = self.waiting.pop_front_if(|first| first.is_some()).flatten()
        {
            self.outcome = (self.emit)(result);
            self.next += 1;
        }
    }

    fn is_full(&self) -> bool {
        self.outcome.is_ok() && self.waiting.len() >= MAX_WAITING
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;

    #[test]
    fn a_slow_item_holds_back_the_reading_and_keeps_its_place() {
        let (read, mut results) = (AtomicUsize::new(0), Vec::new());
        let items = (0..3 * MAX_WAITING).inspect(|&item| read.store(item + 1, SeqCst));
        let work = |item| {
            while item == 0 && read.load(SeqCst) < MAX_WAITING {
                std::thread::yield_now();
            }
            (item, read.load(SeqCst))
        };
        let emit = |result| {
            results.push(result);
            Ok(())
        };
        in_order(4, items, work, emit).unwrap();
        assert!(results.iter().map(|result| result.0).eq(0..3 * MAX_WAITING));
        assert!(results[0].1 <= MAX_WAITING + 4);
    }

    #[test]
    fn a_panic_ends_an_endless_stream() {
        let work = |item: u64| assert_ne!(item, 100);
        assert!(catch_unwind(|| in_order(3, 0.., work, |()| Ok(()))).is_err());
    }

    #[test]
    fn a_failed_write_ends_an_endless_stream() {
        let emit = |item| if item < 100 { Ok(()) } else { Err(io::ErrorKind::BrokenPipe.into()) };
        assert_eq!(in_order(3, 0.., |item: u64| item, emit).unwrap_err().kind(), io::ErrorKind::BrokenPipe);
    }
}
