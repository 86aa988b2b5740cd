//! An upper bound on the number of reachable positions. `docs/bound.md` has the argument.
//!
//! [`check`] says what is counted. Every shortcut of the count may only add positions.

mod automaton;
pub mod check;
mod coarse;
mod crossings;
mod placements;
mod plan;
mod products;
mod profiles;
mod rights;
mod terms;
#[cfg(test)]
mod tests;
mod variant;

pub use placements::choose;
pub use variant::Variant;

use std::sync::atomic::{AtomicUsize, Ordering};

use num_bigint::BigInt;

use plan::Plan;

/// Each thread takes some hundreds of megabytes.
const MOST_THREADS: usize = 4;

/// What every reachable position obeys, in the order in which the rules are applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rule {
    Material,
    OpposedFiles,
    PawnFiles,
    BishopColours,
    AdjacentKings,
    ContactCheck,
    PawnCheck,
    LineCheck,
}

impl Rule {
    pub const ALL: [Rule; 8] = [
        Rule::Material,
        Rule::OpposedFiles,
        Rule::PawnFiles,
        Rule::BishopColours,
        Rule::AdjacentKings,
        Rule::ContactCheck,
        Rule::PawnCheck,
        Rule::LineCheck,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Rule::Material => "material",
            Rule::OpposedFiles => "opposed-files",
            Rule::PawnFiles => "pawn-files",
            Rule::BishopColours => "bishop-colours",
            Rule::AdjacentKings => "adjacent-kings",
            Rule::ContactCheck => "contact-check",
            Rule::PawnCheck => "pawn-check",
            Rule::LineCheck => "line-check",
        }
    }
}

/// A number of positions after each rule.
pub type Totals = [BigInt; Rule::ALL.len()];

/// The bound after each rule. `progress` is told how many parts are done, and of how many.
pub fn bounds(threads: usize, progress: &(dyn Fn(usize, usize) + Sync)) -> Totals {
    Plan::chess().count(threads.min(MOST_THREADS), progress)
}

fn in_parallel<T: Sync, R: Send>(items: &[T], threads: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let take_items = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices.map_while(|index| Some((index, work(items.get(index)?)))).collect::<Vec<_>>()
    };
    let mut results: Vec<(usize, R)> = std::thread::scope(|scope| {
        // Fewer threads do the same work.
        let helpers: Vec<_> = (1..threads)
            .map_while(|_| std::thread::Builder::new().spawn_scoped(scope, take_items).ok())
            .collect();
        let others = helpers.into_iter().flat_map(|helper| helper.join().expect("no thread panics"));
        take_items().into_iter().chain(others).collect()
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
