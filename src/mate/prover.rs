//! The state of one proving thread, and running a task on several.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::policy::Policy;
use super::queue::{BUSY_SLOTS, BusyMoves};
use super::rules::Rules;
use crate::board::Move;
use crate::cpu::Cpu;
use crate::limits::{Interrupted, Meter, NodeBudget, with_helpers};
use crate::table::ProofTable;

/// A value for each length of play that remains.
pub type ByLength<T> = [T; 128];

/// Which moves have worked lately. It guides the order of moves and nothing else.
#[derive(Clone)]
pub struct MoveHistory {
    pub last_attack: ByLength<Move>,
    pub last_defences: ByLength<[Move; 2]>,
    /// How often a move, by origin and target, has been part of a proof.
    pub successes: [u16; 64 * 64],
}

impl Default for MoveHistory {
    fn default() -> MoveHistory {
        MoveHistory {
            last_attack: [Move::NULL; 128],
            last_defences: [[Move::NULL; 2]; 128],
            successes: [0; 64 * 64],
        }
    }
}

/// What the threads of a job share.
pub struct SearchContext<'a> {
    pub table: ProofTable<'a>,
    pub rules: Rules,
    pub node_budget: &'a NodeBudget<'a>,
    pub policy: &'a Policy,
    pub threads: usize,
}

pub struct Prover<'a, C> {
    pub cpu: C,
    pub table: ProofTable<'a>,
    pub rules: &'a Rules,
    pub policy: &'a Policy,
    pub meter: Meter<'a>,
    pub history: &'a mut MoveHistory,
    pub busy: BusyMoves<'a>,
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
            let SearchContext { table, ref rules, policy, .. } = *self;
            let _guard = StopOnPanic(&is_done);
            let output = crate::cpu::with_best_cpu!(|cpu| task.run(&mut Prover {
                cpu,
                table,
                rules,
                policy,
                meter,
                history,
                busy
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
