//! An engine that answers without searching, so that a fuzzer spends its time in the front ends.

use std::time::Duration;

use crossbeam_channel::Receiver;

use super::handle::Engine;
use super::messages::{Job, Report};
use super::winnability::Decision;
use crate::search::Analysis;
use crate::unwinnable::Winnability;

pub struct StandIn(Receiver<Job>);

impl StandIn {
    pub fn start() -> (Engine, StandIn) {
        let (jobs, queue) = crossbeam_channel::unbounded();
        (Engine::feeding(jobs), StandIn(queue))
    }

    /// Finishes the oldest job that has a report.
    pub fn report(&self) -> Option<Report> {
        let elapsed = Duration::ZERO;
        self.0.try_iter().find_map(|job| match job {
            Job::Synchronise => Some(Report::Ready),
            Job::Play(request, _) => Some(Report::Played(Analysis::of_any_move(&request, elapsed))),
            Job::Decide { request, winner, .. } => {
                let decision = Decision { winner, verdict: Winnability::Undetermined, nodes: 0, elapsed };
                Some(Report::Decided(decision, Analysis::of_any_move(&request, elapsed)))
            }
            Job::Perft { .. } => Some(Report::PerftTotal(None)),
            Job::Bench { .. } | Job::Openings(..) => Some(Report::Listed),
            _ => None,
        })
    }
}
