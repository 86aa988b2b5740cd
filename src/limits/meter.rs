//! Counting a prover's nodes, and stopping it.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::signals::Signals;

const POLL_NODES: u64 = 2048;

/// The search was cut off, and has shown nothing either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interrupted;

/// A prover's limits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Allowance {
    pub nodes: Option<u64>,
    pub time: Option<Duration>,
}

/// The nodes that all threads of one prover's job have searched, and the limits on them.
pub struct NodeBudget<'a> {
    pub signals: &'a Signals,
    allowance: Allowance,
    nodes: AtomicU64,
}

impl<'a> NodeBudget<'a> {
    pub fn new(signals: &'a Signals, allowance: Allowance) -> NodeBudget<'a> {
        NodeBudget { signals, allowance, nodes: AtomicU64::new(0) }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub fn is_spent(&self) -> bool {
        self.signals.is_stopped()
            || self.allowance.nodes.is_some_and(|limit| self.nodes() >= limit)
            || self
                .allowance
                .time
                .is_some_and(|limit| self.signals.time_on_clock().is_some_and(|spent| spent >= limit))
    }
}

/// Counts one thread's nodes during one step of a job, and adds them to the shared total in batches.
pub struct Meter<'a> {
    node_budget: &'a NodeBudget<'a>,
    /// Set when another thread has finished the step.
    is_done: &'a AtomicBool,
    /// The shared node total at which the step is given up.
    last_node: u64,
    unreported: u64,
    next_poll: u64,
}

impl<'a> Meter<'a> {
    pub fn new(node_budget: &'a NodeBudget<'a>, is_done: &'a AtomicBool, last_node: u64) -> Meter<'a> {
        let last_node = last_node.min(node_budget.allowance.nodes.unwrap_or(u64::MAX));
        let next_poll = last_node.saturating_sub(node_budget.nodes()).min(POLL_NODES);
        Meter { node_budget, is_done, last_node, unreported: 0, next_poll }
    }

    #[inline]
    pub fn count(&mut self, nodes: u64) -> Result<(), Interrupted> {
        self.unreported += nodes;
        if self.unreported >= self.next_poll { self.poll() } else { Ok(()) }
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Interrupted> {
        self.node_budget.nodes.fetch_add(std::mem::take(&mut self.unreported), Relaxed);
        self.next_poll = self.last_node.saturating_sub(self.node_budget.nodes()).min(POLL_NODES);
        if self.next_poll == 0 || self.is_done.load(Relaxed) || self.node_budget.is_spent() {
            Err(Interrupted)
        } else {
            Ok(())
        }
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.node_budget.nodes.fetch_add(self.unreported, Relaxed);
    }
}
