//! The static evaluation: a small quantised network, updated move by move.

mod accumulator;
pub mod endings;
pub mod features;
pub mod file;
pub mod kernels;
pub mod network;
mod pair_sums;
pub mod pairs;
pub mod relations;
pub mod units;

use crate::board::{Move, Position};
use crate::cpu::{Cpu, with_widest_vectors};
use crate::score::Score;
use accumulator::Accumulators;
pub use network::Network;
use pair_sums::PairSums;
use pairs::Pairs;

/// Evaluates the positions along one line of play from a root.
pub struct Evaluator<'a> {
    network: &'a Network,
    accumulators: Accumulators,
    pair_sums: PairSums,
}

impl<'a> Evaluator<'a> {
    pub fn new(network: &'a Network, root: &Position) -> Evaluator<'a> {
        Evaluator { network, accumulators: Accumulators::new(network, root), pair_sums: PairSums::new() }
    }

    /// Follows a legal move from `position`. A pass needs no call.
    #[inline(always)]
    pub fn push(&mut self, position: &Position, mv: Move) {
        self.accumulators.push(position, mv);
        self.pair_sums.push();
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.accumulators.pop();
        self.pair_sums.pop();
    }

    /// The value for the side to move of `position`, which the moves pushed must lead to.
    #[inline(always)]
    pub fn evaluate(&mut self, cpu: impl Cpu, position: &Position) -> Score {
        with_widest_vectors!(cpu, |cpu| cpu.run(
            #[inline(always)]
            || {
                let network = self.network;
                let sums = self.accumulators.current(network, position);
                let (related, attacks) = network.relate(cpu, position);
                let pairs = Pairs::new(position, position.roles(), &attacks);
                let paired = self.pair_sums.current(cpu, network, position, &pairs);
                let points = network.output(cpu, position, sums, &related, paired);
                endings::adjust(position, Score::estimate(points).points())
            },
        ))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::samples::{random_line, seeded};
    use crate::cpu::{Portable, with_best_cpu};

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn a_value_does_not_depend_on_the_positions_evaluated_before(line in random_line(), stride in 1usize..5) {
            let network = Network::embedded();
            let check = |evaluator: &mut Evaluator, position: &Position| {
                let expected = Evaluator::new(network, position).evaluate(Portable, position);
                assert_eq!(with_best_cpu!(|cpu| evaluator.evaluate(cpu, position)), expected);
            };
            let (mut evaluator, steps) = (Evaluator::new(network, &line.start), line.steps());
            for (index, (position, mv)) in steps.iter().enumerate() {
                if index % stride == 0 {
                    check(&mut evaluator, position);
                }
                let sibling = position.legal_moves()[0];
                evaluator.push(position, sibling);
                check(&mut evaluator, &position.play(sibling));
                evaluator.pop();
                evaluator.push(position, *mv);
            }
            for (position, _) in steps.iter().rev() {
                evaluator.pop();
                check(&mut evaluator, position);
            }
        }
    }
}
