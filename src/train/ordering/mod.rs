//! Fitting the search's policy to the quiet moves that games of self-play chose.

mod model;

use fastrand::Rng;

use super::data::games::Record;
use super::optimiser::{AdamW, Group};
use crate::cpu::{Cpu, with_best_cpu};
use crate::eval::endings::{bitbase, fade};
use crate::eval::{Evaluator, Network};
use crate::search::policy::Weights;
use model::{Example, Model};

const BATCH_SIZE: usize = 2048;
/// The first learning rates, which fall to zero along a straight line. A position sums many more rows than a move.
const POSITION_RATE: f32 = 0.003;
const MOVE_RATE: f32 = 0.01;
const WEIGHT_DECAY: f32 = 0.01;
/// A position takes forty times the memory of its move, so only this many games are replayed and shuffled at once.
const GAMES_AT_ONCE: usize = 4000;
/// Beyond this score almost any move will do.
const MAX_SCORE: i32 = 1200;

/// Tells `report` the mean loss of each epoch, in nats. Each example is scored before it is learnt, so the first
/// epoch's loss is that on unseen moves. `None` if the games hold no example.
pub fn fit(mut games: Vec<Record>, epochs: u32, mut report: impl FnMut(u32, f64)) -> Option<Box<Weights>> {
    let mut rng = Rng::with_seed(1);
    let (mut model, mut gradient) = (Model::random(&mut rng), bytemuck::zeroed_box::<Model>());
    let mut optimiser = AdamW::new();
    let parts = games.len().div_ceil(GAMES_AT_ONCE);
    for epoch in 0..epochs {
        let (mut loss, mut count) = (0.0, 0);
        rng.shuffle(&mut games);
        for (part, games) in games.chunks(GAMES_AT_ONCE).enumerate() {
            let mut examples: Vec<Example> = games.iter().flat_map(examples).collect();
            rng.shuffle(&mut examples);
            for (index, batch) in examples.chunks(BATCH_SIZE).enumerate() {
                let parts_done = part as f32 + (index * BATCH_SIZE) as f32 / examples.len() as f32;
                let left = 1.0 - (epoch as f32 + parts_done / parts as f32) / epochs as f32;
                with_best_cpu!(|cpu| cpu.run(
                    #[inline(always)]
                    || {
                        bytemuck::write_zeroes(&mut *gradient);
                        for example in batch {
                            loss += f64::from(model.loss(example, &mut gradient));
                        }
                        let groups = [
                            Group::new(0, left * POSITION_RATE),
                            Group::new(Model::POSITION_VALUES, left * MOVE_RATE),
                        ];
                        optimiser.step(&mut *model, &gradient, batch.len(), &groups, WEIGHT_DECAY);
                    }
                ));
            }
            count += examples.len();
        }
        if count == 0 {
            return None;
        }
        report(epoch + 1, loss / count as f64);
    }
    Some(model.quantise())
}

fn examples(game: &Record) -> Vec<Example> {
    let (mut position, mut examples) = (game.start.clone(), Vec::new());
    let mut evaluator = Evaluator::new(Network::embedded(), &position);
    for &(best, score) in &game.plies {
        if let Some(score) = score
            && !best.is_noisy()
            && score.points().abs() < MAX_SCORE
            && position.occupied().count() > bitbase::MAX_MEN
        {
            let gain = match position.in_check() {
                true => 0,
                false => score - fade(with_best_cpu!(|cpu| evaluator.evaluate(cpu, &position)), &position),
            };
            examples.push(Example { position: position.clone(), gain, best });
        }
        evaluator.push(&position, best);
        position.make(best);
    }
    examples
}
