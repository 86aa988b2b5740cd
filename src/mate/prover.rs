//! The state of one proving thread, and running a task on several.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::features::MoveFeatures;
use super::history::MoveHistory;
use super::policy::Policy;
use super::queue::{BUSY_SLOTS, BusyMoves};
use super::rules::Rules;
use super::situation::PathStep;
use crate::cpu::Cpu;
use crate::limits::{Interrupted, Meter, NodeBudget, with_helpers};
use crate::table::ProofTable;

/// Is shown each position that a selective search considers, with the effort spent on the way there.
pub type Observer<'a> = &'a (dyn Fn(&MoveFeatures, i32) + Sync);

/// What the threads of a job share.
pub struct SearchContext<'a> {
    pub table: ProofTable<'a>,
    pub rules: Rules,
    pub node_budget: &'a NodeBudget<'a>,
    pub policy: &'a Policy,
    pub threads: usize,
    pub observer: Option<Observer<'a>>,
}

pub struct Prover<'a, C> {
    pub cpu: C,
    pub table: ProofTable<'a>,
    pub rules: &'a Rules,
    pub policy: &'a Policy,
    pub meter: Meter<'a>,
    pub history: &'a mut MoveHistory,
    pub busy: BusyMoves<'a>,
    /// The attacker's turns from the root of a selective search to the current node.
    pub path: Vec<PathStep>,
    pub observer: Option<Observer<'a>>,
}

/// A search that any number of threads can run together.
pub trait Task: Sync {
    type Output: Send;

    fn run<C: Cpu>(&self, prover: &mut Prover<C>) -> Result<Self::Output, Interrupted>;
}

impl SearchContext<'_> {
    /// Runs `task` until a thread finishes it or it has had `nodes`. A small task is not worth
    /// starting threads for.
    pub fn run<S: Task>(
        &self,
        task: &S,
        history: &mut MoveHistory,
        nodes: u64,
    ) -> Result<S::Output, Interrupted> {
        const SOLO_NODES: u64 = 4096;
        let last_node = self.node_budget.nodes().saturating_add(nodes);
        let is_done = AtomicBool::new(false);
        let work = |history: &mut MoveHistory, busy: BusyMoves, last_node| {
            let meter = Meter::new(self.node_budget, &is_done, last_node);
            let SearchContext { table, ref rules, policy, observer, .. } = *self;
            let _guard = StopOnPanic(&is_done);
            let output = crate::cpu::with_best_cpu!(|cpu| task.run(&mut Prover {
                cpu,
                table,
                rules,
                policy,
                meter,
                history,
                busy,
                path: Vec::new(),
                observer
            }));
            is_done.fetch_or(output.is_ok(), Relaxed);
            output
        };
        if self.threads <= 1 {
            return work(history, &[], last_node);
        }
        let solo = work(history, &[], last_node.min(self.node_budget.nodes() + SOLO_NODES));
        if solo.is_ok() || self.node_budget.is_spent() {
            return solo;
        }

        let busy: Vec<AtomicU64> = (0..BUSY_SLOTS).map(|_| AtomicU64::new(0)).collect();
        let (first_history, found) = (history.clone(), Mutex::new(Err(Interrupted)));
        let take_part = |history: &mut MoveHistory| {
            if let Ok(output) = work(history, &busy, last_node) {
                *found.lock().unwrap_or_else(PoisonError::into_inner) = Ok(output);
            }
        };
        with_helpers("prover", self.threads - 1, &|| take_part(&mut first_history.clone()), &mut || {
            take_part(history)
        });
        found.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Ends the other threads' task if this one panics.
struct StopOnPanic<'a>(&'a AtomicBool);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        self.0.fetch_or(std::thread::panicking(), Relaxed);
    }
}
