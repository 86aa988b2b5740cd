//! How a front end stops a job, and tells it that pondering is over.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

/// Shared between a front end and one job. It is made when the command is read, so that the clock
/// starts then and an early stop cannot be lost.
#[derive(Debug)]
pub struct Signals {
    started: Instant,
    stopped: AtomicBool,
    /// When the engine's own clock began to run; unset while it ponders.
    on_clock: OnceLock<Instant>,
    /// Spent by the prover during a playing search, which has yet to count them.
    uncounted_nodes: AtomicU64,
}

impl Signals {
    pub fn new(started: Instant) -> Signals {
        Signals { on_clock: started.into(), ..Signals::pondering(started) }
    }

    pub fn pondering(started: Instant) -> Signals {
        Signals {
            started,
            stopped: AtomicBool::new(false),
            on_clock: OnceLock::new(),
            uncounted_nodes: AtomicU64::new(0),
        }
    }

    pub fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    pub fn add_nodes(&self, nodes: u64) {
        self.uncounted_nodes.fetch_add(nodes, Ordering::Relaxed);
    }

    pub fn take_nodes(&self) -> u64 {
        self.uncounted_nodes.swap(0, Ordering::Relaxed)
    }

    /// The opponent has played the expected move.
    pub fn ponder_hit(&self) {
        self.on_clock.get_or_init(Instant::now);
    }

    pub fn is_pondering(&self) -> bool {
        self.on_clock.get().is_none()
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// The time since the engine's own clock began to run, if it has.
    pub fn time_on_clock(&self) -> Option<Duration> {
        self.on_clock.get().map(Instant::elapsed)
    }

    /// How long the job pondered, once that is over.
    pub fn time_pondered(&self) -> Option<Duration> {
        self.on_clock.get().map(|hit| hit.saturating_duration_since(self.started))
    }
}
