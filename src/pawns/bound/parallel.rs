//! Mapping a slice on several threads.

use crate::io::parallel::in_order;

pub fn in_parallel<T: Sync, R: Send>(items: &[T], threads: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let mut results = Vec::new();
    let collect = |result| {
        results.push(result);
        Ok(())
    };
    in_order(threads, items.iter(), work, collect).expect("collecting cannot fail");
    results
}
