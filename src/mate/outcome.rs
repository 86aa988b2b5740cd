//! What a search of direct play returns, and the budget of a selective one.

use crate::limits::Interrupted;
use crate::table::ProofEntry;

/// Units of effort that widen the search by a factor of e.
pub const EFFORT_PER_NAT: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The goal can be forced in this many of the attacker's moves, and perhaps in fewer.
    Proved(u8),
    Refuted,
    /// Undetermined, because moves were left out. Less than this effort would leave out the same ones.
    Open(Effort),
}

pub type Search = Result<Outcome, Interrupted>;

impl Outcome {
    /// The outcome of a search that got `bonus` more effort, as it counts for the caller.
    #[inline(always)]
    pub fn without_bonus(self, bonus: u8) -> Outcome {
        if let Outcome::Open(needed) = self { Outcome::Open(needed.minus(bonus)) } else { self }
    }

    /// What stored facts say about a search of this length and effort.
    #[inline(always)]
    pub fn recalled(facts: ProofEntry, moves: u8, effort: Effort) -> Option<Outcome> {
        if (1..=moves).contains(&facts.proved) {
            Some(Outcome::Proved(facts.proved))
        } else if facts.refuted >= moves {
            Some(Outcome::Refuted)
        } else {
            (facts.tried >= moves && effort < Effort(facts.needed_effort))
                .then_some(Outcome::Open(Effort(facts.needed_effort)))
        }
    }
}

/// The budget of a line in a selective search, from which each attacking move's cost is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Effort(pub u8);

impl Effort {
    /// Every move is tried.
    pub const FULL: Effort = Effort(u8::MAX);

    /// The sum stays below [`Effort::FULL`], so that a selective search stays selective.
    #[inline(always)]
    pub fn plus(self, more: u8) -> Effort {
        self.max(Effort(self.0.saturating_add(more).min(Effort::FULL.0 - 1)))
    }

    /// The effort for the next attempt, after one that asked for `needed`. It ends at `FULL`.
    pub fn next(self, needed: Effort, step: u8) -> Effort {
        Effort(self.0.saturating_add(step)).max(needed)
    }

    #[inline(always)]
    pub fn minus(self, cost: u8) -> Effort {
        Effort(self.0.saturating_sub(cost))
    }
}
