//! What passes between a front end and the search thread.

use std::sync::Arc;
use std::time::Duration;

use shakmaty::Color;

use super::bench::Count;
use super::mate_job::Unproved;
use super::openings::OpeningsRequest;
use super::score_history::Prospects;
use super::winnability::Decision;
use crate::board::{Move, Position};
use crate::eval::Network;
use crate::limits::Signals;
use crate::search::{Analysis, Progress, Request};

/// Jobs run one at a time and in order, so a report need not say which job it belongs to.
pub enum Job {
    ResizeTable {
        megabytes: usize,
    },
    SetThreads(usize),
    SetMateMoves(u32),
    #[cfg(feature = "tune")]
    Tune(&'static crate::search::tunables::Tunable, i32),
    /// `None` for the embedded one.
    SetNetwork(Option<Arc<Network>>),
    Forget,
    Synchronise,
    Play(Box<Request>, Arc<Signals>),
    Decide {
        request: Box<Request>,
        winner: Color,
        signals: Arc<Signals>,
    },
    Perft {
        position: Box<Position>,
        depth: u32,
        signals: Arc<Signals>,
    },
    Bench {
        depth: u32,
        signals: Arc<Signals>,
    },
    Openings(OpeningsRequest, Arc<Signals>),
}

pub enum Report {
    /// Answers [`Job::Synchronise`].
    Ready,
    /// Something failed, and the user should know.
    Problem(String),
    /// The search goes on, but without something that the user asked for.
    Warning(String),
    Progress(Progress),
    /// A long search for mate has so far ruled out those of this many plies.
    Disproved {
        depth: u32,
        nodes: u64,
        elapsed: Duration,
    },
    /// A search for mate has ended without a proof, as this tells.
    Unproved(Unproved),
    /// The side to move cannot mate, so the search that follows will show no plus score.
    Prospects(Prospects),
    /// Ends each [`Job::Decide`], with a move for clients that need one.
    Decided(Decision, Analysis),
    /// Ends each [`Job::Play`], even one that was stopped before it began.
    Played(Analysis),
    PerftMove(Move, u64),
    /// Ends each [`Job::Perft`]; `None` if it was stopped.
    PerftTotal(Option<u64>),
    Bench(Count),
    Opening(Box<Position>),
    /// Ends each [`Job::Bench`] and [`Job::Openings`].
    Listed,
}
