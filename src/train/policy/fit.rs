//! Fitting the policy's two networks by stochastic gradient descent.

use fastrand::Rng;

use super::examples::{Examples, ProofPosition, Visit};
use crate::mate::EFFORT_PER_NAT;
use crate::mate::policy::{Policy, Units, WIDTH, output, sum_rows};

const EPOCHS: usize = 8;
/// The first learning rates, which fall to zero along a straight line.
const MOVE_RATE: f32 = 0.012;
const VALUE_RATE: f32 = 0.01;
/// A side variation's move is often one of many that work, so it teaches less.
const SIDELINE_WEIGHT: f32 = 0.4;
/// The inputs of a move, of a situation and of the value lose these parts of their weights after each batch.
const DECAYS: [f32; 3] = [0.003, 0.01, 0.002];
const BATCH: usize = 256;
/// How many failures each position of a proof is compared with.
const RIVALS: usize = 15;
/// The weights of the output units move this much as fast as the others, since every example touches them.
const OUTPUT_RATE_SHARE: f32 = 0.1;

pub fn run(problems: &[Examples]) -> Box<Policy> {
    let mut rng = Rng::with_seed(1);
    let mut policy: Box<Policy> = bytemuck::zeroed_box();
    policy.rows_mut().as_flattened_mut().iter_mut().for_each(|weight| *weight = (rng.f32() - 0.47) * 0.1);
    policy.move_outputs = std::array::from_fn(|unit| if unit % 2 == 0 { 0.3 } else { -0.3 });
    policy.value_outputs = policy.move_outputs;
    let mut order: Vec<(&Examples, &ProofPosition)> = problems
        .iter()
        .flat_map(|problem| problem.proof.iter().map(move |position| (problem, position)))
        .collect();
    for epoch in 0..EPOCHS {
        rng.shuffle(&mut order);
        for (index, batch) in order.chunks(BATCH).enumerate() {
            let left = 1.0 - (epoch as f32 + (BATCH * index) as f32 / order.len() as f32) / EPOCHS as f32;
            for &(problem, position) in batch {
                let weight = left * if position.is_main_line { 1.0 } else { SIDELINE_WEIGHT };
                learn_move(&mut policy, position, weight * MOVE_RATE);
                learn_value(&mut policy, &position.visit, &problem.failures, weight * VALUE_RATE, &mut rng);
            }
            let Policy { move_inputs, situation_inputs, value_inputs, .. } = &mut *policy;
            for (rows, decay) in
                [&mut move_inputs[..], situation_inputs, value_inputs].into_iter().zip(DECAYS)
            {
                let kept = 1.0 - left * decay;
                rows.as_flattened_mut().iter_mut().for_each(|weight| *weight *= kept);
            }
        }
    }
    policy
}

/// Replaces log-odds with their probabilities.
fn softmax(rated: &mut [(Units, f32)]) {
    let best = rated.iter().map(|&(_, logit)| logit).fold(f32::MIN, f32::max);
    let total: f32 = rated.iter().map(|&(_, logit)| (logit - best).exp()).sum();
    rated.iter_mut().for_each(|(_, value)| *value = (*value - best).exp() / total);
}

/// For each move, the hidden sums and the probability.
fn probabilities(policy: &Policy, position: &ProofPosition) -> Vec<(Units, f32)> {
    let shared = sum_rows([0.0; WIDTH], &policy.situation_inputs, &position.visit.situation);
    let mut rated: Vec<_> =
        position.moves.iter().map(|description| policy.rate(shared, description)).collect();
    softmax(&mut rated);
    rated
}

/// The mean cost, in nats, of the moves of the main lines.
pub fn mean_cost(policy: &Policy, problems: &[Examples]) -> f32 {
    let positions =
        problems.iter().flat_map(|problem| &problem.proof).filter(|position| position.is_main_line);
    let costs: Vec<f32> = positions.map(|position| -probabilities(policy, position)[0].1.ln()).collect();
    costs.iter().sum::<f32>() / costs.len().max(1) as f32
}

/// Raises an output by about `step`. Changes the output weights, and gives the change for the input rows.
fn backward(sums: &Units, outputs: &mut Units, step: f32) -> Units {
    std::array::from_fn(|unit| {
        let change = if sums[unit] > 0.0 { step * outputs[unit] } else { 0.0 };
        outputs[unit] += OUTPUT_RATE_SHARE * step * sums[unit].max(0.0);
        change
    })
}

fn add_to_rows(rows: &mut [Units], inputs: &[u16], change: &Units) {
    for &input in inputs {
        rows[usize::from(input)].iter_mut().zip(change).for_each(|(weight, change)| *weight += change);
    }
}

/// One step on the cross-entropy of the move that mated.
fn learn_move(policy: &mut Policy, position: &ProofPosition, rate: f32) {
    let mut shared = [0.0; WIDTH];
    for (index, (sums, probability)) in probabilities(policy, position).iter().enumerate() {
        let change = backward(sums, &mut policy.move_outputs, rate * (f32::from(index == 0) - probability));
        add_to_rows(&mut policy.move_inputs, &position.moves[index].inputs, &change);
        shared.iter_mut().zip(change).for_each(|(sum, change)| *sum += change);
    }
    add_to_rows(&mut policy.situation_inputs, &position.visit.situation, &shared);
}

/// The search reaches positions in the order of their value less the effort spent on them.
fn priorities(policy: &Policy, visits: &[&Visit]) -> Vec<(Units, f32)> {
    let rate = |visit: &&Visit| {
        let sums = sum_rows([0.0; WIDTH], &policy.value_inputs, &visit.situation);
        (sums, output(&sums, &policy.value_outputs) - visit.spent as f32 / EFFORT_PER_NAT)
    };
    let mut rated: Vec<_> = visits.iter().map(rate).collect();
    softmax(&mut rated);
    rated
}

/// One step towards reaching a position of the proof before some that failed in the same problem.
fn learn_value(policy: &mut Policy, proved: &Visit, failures: &[Visit], rate: f32, rng: &mut Rng) {
    let rivals = (0..RIVALS).filter_map(|_| rng.choice(failures));
    let visits: Vec<&Visit> = [proved].into_iter().chain(rivals).collect();
    for (index, (sums, probability)) in priorities(policy, &visits).iter().enumerate() {
        let change = backward(sums, &mut policy.value_outputs, rate * (f32::from(index == 0) - probability));
        add_to_rows(&mut policy.value_inputs, &visits[index].situation, &change);
    }
}
