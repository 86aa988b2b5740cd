//! An upper bound on the number of reachable positions. `docs/bound.md` has the argument and its terms.
//!
//! [`check`] applies the rules to one position, and so defines what is counted. The count may take shortcuts,
//! but only such as add positions.

mod automaton;
pub mod check;
mod coarse;
mod crossings;
mod numbering;
mod parallel;
mod partition;
mod placements;
mod products;
mod profiles;
mod rights;
mod rule;
mod terms;
#[cfg(test)]
mod tests;
mod variant;

pub use partition::bounds;
pub use placements::choose;
pub use rule::{Bounds, Rule, Totals};
pub use variant::Variant;
