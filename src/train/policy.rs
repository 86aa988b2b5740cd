//! Training the prover's policy on the proofs that it finds.

use std::io;
use std::time::Instant;

use fastrand::Rng;

use crate::board::{Game, Move, Position};
use crate::io::parallel::in_order;
use crate::limits::{Allowance, Signals};
use crate::mate::MateSearch;
use crate::mate::policy::{Description, MoveFeatures, Policy, WIDTH};
use crate::table::Arena;

const TABLE_MEGABYTES: usize = 32;
/// Shorter mates are always searched at full width.
const MIN_MOVES: u8 = 3;
/// Besides a proof's main line, this many other defences are sampled, with this share of the nodes.
const SIDELINES: usize = 4;
const SIDELINE_NODE_DIVISOR: u64 = 30;
const EPOCHS: usize = 12;
const RATE: f32 = 0.02;
const WEIGHT_DECAY: f32 = 2e-5;
/// One problem in this many is kept from training, to measure it.
const HELD_OUT: usize = 10;

/// A position's moves, the one that mated first.
struct Example(Vec<Description>);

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
        let (arena, rng) = (Arena::new(TABLE_MEGABYTES)?, &mut Rng::with_seed(index as u64));
        Ok((index, examples(&arena, policy, position, *moves, nodes, rng)))
    };
    let (mut training, mut held_out, mut solved) = (Vec::new(), Vec::new(), 0);
    in_order(threads, problems.iter().enumerate(), attempt, |attempt: io::Result<_>| {
        let (index, examples) = attempt?;
        solved += usize::from(!examples.is_empty());
        if index.is_multiple_of(HELD_OUT) { &mut held_out } else { &mut training }.extend(examples);
        Ok(())
    })?;
    let fitted = fit(&mut training);
    let cost = |policy| {
        held_out.iter().map(|example| -probabilities(policy, example)[0].1.ln()).sum::<f32>()
            / held_out.len() as f32
    };
    let costs = (!held_out.is_empty()).then(|| [cost(policy), cost(&fitted)]);
    let summary = Summary { solved, examples: training.len(), costs };
    Ok((fitted, summary))
}

fn examples(
    arena: &Arena,
    policy: &Policy,
    root: &Position,
    moves: u8,
    nodes: u64,
    rng: &mut Rng,
) -> Vec<Example> {
    let prove = |position: &Position, moves, nodes| {
        let allowance = Allowance { nodes: Some(nodes), time: None };
        let hunt = MateSearch {
            game: &Game::new(position.clone()),
            root_moves: &position.legal_moves(),
            moves,
            keys: 1,
            allowance,
            threads: 1,
            policy,
        };
        let lines = if hunt.root_moves.is_empty() {
            Vec::new()
        } else {
            hunt.run(arena, &Signals::new(Instant::now()), &mut |_| {}).lines
        };
        lines.into_iter().next().unwrap_or_default()
    };
    let main_line = attacking_steps(root, &prove(root, moves, nodes));
    let mut steps = main_line.clone();
    for _ in 0..SIDELINES {
        let Some((position, mv, moves)) = rng.choice(&main_line) else { break };
        let defending = position.play(*mv);
        let Some(defence) = rng.choice(defending.legal_moves()) else { continue };
        let start = defending.play(defence);
        // The main line is already there; a sideline is searched at the length that was allowed.
        if main_line.iter().all(|(position, ..)| position.key() != start.key()) {
            let line = attacking_steps(&start, &prove(&start, moves - 1, nodes / SIDELINE_NODE_DIVISOR));
            steps.extend(line.into_iter().take(1).map(|(position, mv, _)| (position, mv, moves - 1)));
        }
    }
    let describe = |(position, best, moves): (Position, Move, u8)| {
        let (scene, others) = (
            MoveFeatures::new(&position, moves),
            position.legal_moves().into_iter().filter(|&mv| mv != best),
        );
        Example([best].into_iter().chain(others).map(|mv| scene.describe(mv)).collect())
    };
    steps.into_iter().map(describe).collect()
}

/// The mating side's positions along a line, each with its move and the moves that remain.
fn attacking_steps(start: &Position, line: &[Move]) -> Vec<(Position, Move, u8)> {
    let (mut position, mut steps) = (start.clone(), Vec::new());
    for (index, &mv) in line.iter().enumerate() {
        let plies = line.len() - index;
        if plies % 2 == 1 && plies.div_ceil(2) >= MIN_MOVES.into() {
            steps.push((position.clone(), mv, plies.div_ceil(2) as u8));
        }
        position = position.play(mv);
    }
    steps
}

/// For each move, the hidden units and the probability.
fn probabilities(policy: &Policy, example: &Example) -> Vec<([f32; WIDTH], f32)> {
    let mut outputs: Vec<_> = example.0.iter().map(|description| policy.forward(description)).collect();
    let best = outputs.iter().map(|&(_, logit)| logit).fold(f32::MIN, f32::max);
    let total: f32 = outputs.iter().map(|&(_, logit)| (logit - best).exp()).sum();
    outputs.iter_mut().for_each(|(_, value)| *value = (*value - best).exp() / total);
    outputs
}

/// Stochastic gradient descent on the cross-entropy.
fn fit(examples: &mut [Example]) -> Box<Policy> {
    let mut rng = Rng::with_seed(1);
    let mut policy: Box<Policy> = bytemuck::zeroed_box();
    policy.inputs.as_flattened_mut().iter_mut().for_each(|weight| *weight = (rng.f32() - 0.45) * 0.1);
    policy.outputs = std::array::from_fn(|unit| if unit % 2 == 0 { 0.3 } else { -0.3 });
    for epoch in 0..EPOCHS {
        let rate = RATE * (EPOCHS - epoch) as f32 / EPOCHS as f32;
        rng.shuffle(examples);
        for example in &*examples {
            let outputs = policy.outputs;
            for (index, (hidden, probability)) in probabilities(&policy, example).into_iter().enumerate() {
                let step = rate * (f32::from(index == 0) - probability);
                for unit in (0..WIDTH).filter(|&unit| hidden[unit] > 0.0) {
                    policy.outputs[unit] += 0.1 * step * hidden[unit];
                    for input in example.0[index].inputs {
                        policy.inputs[usize::from(input)][unit] += step * outputs[unit];
                    }
                }
            }
            policy
                .inputs
                .as_flattened_mut()
                .iter_mut()
                .for_each(|weight| *weight *= 1.0 - WEIGHT_DECAY * rate / RATE);
        }
    }
    policy
}
