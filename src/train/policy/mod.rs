//! Training the prover's policy on the proofs that it finds.

mod examples;
mod fit;

use std::io;

use crate::board::Position;
use crate::io::parallel::in_order;
use crate::mate::policy::Policy;

/// One problem in this many is kept from training, to measure it.
const HELD_OUT: usize = 20;

pub struct Summary {
    pub solved: usize,
    pub examples: usize,
    /// The mean cost of the mating move on held-out problems, in nats, before and after, if
    /// any was proved.
    pub costs: Option<[f32; 2]>,
}

/// Attempts each `(position, moves)` with `policy` and `nodes`, and fits a new policy to the proofs.
pub fn run(
    problems: &[(Position, u8)],
    policy: &Policy,
    nodes: u64,
    threads: usize,
) -> io::Result<(Box<Policy>, Summary)> {
    let attempt = |(index, (position, moves)): (usize, &(Position, u8))| {
        (index, examples::of_problem(position, *moves, policy, nodes, index as u64))
    };
    let (mut training, mut held_out) = (Vec::new(), Vec::new());
    in_order(threads, problems.iter().enumerate(), attempt, |(index, examples)| {
        if index.is_multiple_of(HELD_OUT) { &mut held_out } else { &mut training }.extend(examples?);
        Ok(())
    })?;
    let fitted = fit::run(&training);
    let costs =
        (!held_out.is_empty()).then(|| [policy, &fitted].map(|policy| fit::mean_cost(policy, &held_out)));
    let examples = training.iter().map(|problem| problem.proof.len()).sum();
    Ok((fitted, Summary { solved: training.len() + held_out.len(), examples, costs }))
}
