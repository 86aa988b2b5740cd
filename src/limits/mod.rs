//! What ends a search: its limits, and the signals of whoever started it.

mod meter;
mod signals;

use std::time::Duration;

pub use meter::{Allowance, Interrupted, Meter, NodeBudget};
pub use signals::Signals;

/// The stack of a search thread: enough for the deepest recursion, even with a debug build's larger frames.
const STACK_BYTES: usize = 16 << 20;

pub fn searching_thread(name: &str) -> std::thread::Builder {
    std::thread::Builder::new().name(name.into()).stack_size(STACK_BYTES)
}

/// Runs `help` on so many new threads, or as many as the system grants, while this one runs `own`.
/// It is not generic, because the code that starts threads is slow to compile for every caller.
pub fn with_helpers(name: &str, helpers: usize, help: &(dyn Fn() + Sync), own: &mut dyn FnMut()) {
    std::thread::scope(|scope| {
        for _ in 0..helpers {
            let _ = searching_thread(name).spawn_scoped(scope, help);
        }
        own();
    });
}

/// How many of `threads` a search of at most `nodes` should use. Each looks at the shared count only
/// every thousand or two of its own nodes, so many threads would far overrun a small limit.
pub fn useful_threads(threads: usize, nodes: u64) -> usize {
    const NODES_PER_HELPER: u64 = 20_000;
    (threads as u64).min(1 + nodes / NODES_PER_HELPER) as usize
}

/// Whether the system would grant so much memory now.
#[cfg(feature = "cli")]
pub fn has_room_for(bytes: usize) -> bool {
    let mut probe = Vec::<u8>::new();
    let is_granted = probe.try_reserve_exact(bytes).is_ok();
    // Without this the compiler could remove the unused allocation and assume that it succeeded.
    std::hint::black_box(probe);
    is_granted
}

/// The length in moves of a mate search for which the user gives none.
pub const DEFAULT_MATE_MOVES: u32 = 3;

/// The first limit reached ends the search; with none it runs until stopped or out of depth.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    /// No new iteration starts after this many nodes.
    pub soft_nodes: Option<u64>,
    /// Asks for a proof that either side mates within this many moves.
    pub mate: Option<u32>,
    /// Whether a longer mate is the answer if a limit leaves that question open.
    pub takes_longer_mate: bool,
    pub move_time: Option<Duration>,
    /// Whether to answer early when the move is obvious, as a clock always does.
    pub saves_time: bool,
    pub clock: Option<Clock>,
    pub timer: Timer,
    /// Marks the search as analysis even though it has limits, so it uses no book and plays at full strength.
    pub is_analysis: bool,
}

impl Limits {
    /// Whether the search chooses a move to play, as opposed to analysing or proving a mate.
    pub fn is_for_a_move(&self) -> bool {
        let Limits { depth, nodes, mate, move_time, clock, is_analysis, .. } = self;
        mate.is_none()
            && !is_analysis
            && (depth.is_some() || nodes.is_some() || move_time.is_some() || clock.is_some())
    }
}

/// The mover's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    pub remaining: Duration,
    pub increment: Duration,
    /// Moves until more time is added, this one included.
    pub moves_to_go: Option<u32>,
}

/// How time passes for `move_time` and `clock`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Timer {
    #[default]
    Wall,
    /// The processor time of the whole process.
    Processor,
    /// This many nodes, never zero, make a second.
    Nodes(u64),
}

impl Timer {
    /// How long a search of this many nodes took, if nodes are what counts.
    pub fn time_of(self, nodes: u64) -> Option<Duration> {
        match self {
            Timer::Nodes(rate) => Some(Duration::from_secs_f64(nodes as f64 / rate as f64)),
            Timer::Wall | Timer::Processor => None,
        }
    }
}
