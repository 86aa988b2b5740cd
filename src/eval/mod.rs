//! The static evaluation: a small quantised network, updated move by move.

mod accumulator;
pub mod endings;
pub mod features;
pub mod file;
pub mod kernels;
pub mod network;
pub mod relations;
pub mod units;

use crate::board::{Move, Position};
use crate::cpu::{Cpu, with_widest_vectors};
use crate::score::Score;
use accumulator::Accumulators;
pub use network::Network;

/// Evaluates the positions along one line of play from a root.
pub struct Evaluator<'a> {
    network: &'a Network,
    accumulators: Accumulators,
}

impl<'a> Evaluator<'a> {
    pub fn new(network: &'a Network, root: &Position) -> Evaluator<'a> {
        Evaluator { network, accumulators: Accumulators::new(network, root) }
    }

    /// Follows a legal move from `position`. A pass needs no call.
    #[inline(always)]
    pub fn push(&mut self, position: &Position, mv: Move) {
        self.accumulators.push(position, mv);
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.accumulators.pop();
    }

    /// The value for the side to move of `position`, which the moves pushed must lead to.
    #[inline(always)]
    pub fn evaluate(&mut self, cpu: impl Cpu, position: &Position) -> Score {
        with_widest_vectors!(cpu, |cpu| cpu.run(
            #[inline(always)]
            || {
                let sums = self.accumulators.current(self.network, position);
                endings::adjust(position, Score::estimate(self.network.output(cpu, position, sums)).points())
            },
        ))
    }
}
