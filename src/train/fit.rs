//! The training loop.

use std::f32::consts::PI;

use fastrand::Rng;

use super::model::Model;
use super::optimiser::AdamW;
use super::samples::{Dataset, Sample};
use crate::cpu::{Cpu, with_best_cpu};
use crate::eval::Network;

const BATCH_SIZE: usize = 4096;
/// Beyond this, neighbours would overshoot each other.
const MAX_SMOOTHING: f32 = 0.25;
/// The rate falls along a cosine to this share of its start.
const FINAL_RATE_SHARE: f32 = 0.01;

pub struct Plan<'a> {
    /// The network to carry on from, in place of random weights.
    pub start: Option<&'a Network>,
    pub epochs: u32,
    pub rate: f32,
    pub weight_decay: f32,
    pub smoothing: f32,
    pub threads: usize,
    pub seed: u64,
}

/// Mean squared errors after one pass over the data.
pub struct Epoch {
    pub number: u32,
    pub training_error: f64,
    /// `None` if too few games were given to hold any out.
    pub held_out_error: Option<f64>,
}

pub fn run(dataset: &mut Dataset, plan: &Plan, mut progress: impl FnMut(Epoch)) -> Box<Network> {
    let mut rng = Rng::with_seed(plan.seed);
    let mut model = plan.start.map_or_else(|| Model::random(&mut rng), Model::from_network);
    model.wake_idle_units(&mut rng);
    let mut optimiser = AdamW::new(plan.weight_decay);
    let mut gradients: Vec<_> = (0..plan.threads.max(1)).map(|_| Model::zeroed()).collect();
    let batches = dataset.training.len().div_ceil(BATCH_SIZE);

    for epoch in 0..plan.epochs {
        rng.shuffle(&mut dataset.training);
        let mut error = 0.0;
        for (index, batch) in dataset.training.chunks(BATCH_SIZE).enumerate() {
            let done = (epoch as f32 + index as f32 / batches as f32) / plan.epochs as f32;
            let rate =
                plan.rate * (FINAL_RATE_SHARE + (1.0 - FINAL_RATE_SHARE) * (1.0 + (PI * done).cos()) / 2.0);
            error += sum_gradients(&model, batch, &mut gradients);
            with_best_cpu!(|cpu| cpu.run(
                #[inline(always)]
                || {
                    optimiser.step(&mut model, &gradients[0], batch.len(), rate);
                    model.smooth((rate * plan.smoothing).min(MAX_SMOOTHING));
                }
            ));
        }
        let held_out = &dataset.held_out;
        progress(Epoch {
            number: epoch + 1,
            training_error: error / dataset.training.len() as f64,
            held_out_error: (!held_out.is_empty())
                .then(|| total_error(&model, held_out, None) / held_out.len() as f64),
        });
    }
    model.quantise()
}

/// Shares the batch among one thread for each gradient, leaves the sum in the first, and gives the
/// total error.
fn sum_gradients(model: &Model, batch: &[Sample], gradients: &mut [Box<Model>]) -> f64 {
    let mut shares = batch.chunks(batch.len().div_ceil(gradients.len()));
    let (first, others) = gradients.split_first_mut().expect("there is at least one thread");
    let work = |share: Option<&[Sample]>, gradient: &mut Model| {
        gradient.values_mut().fill(0.0);
        total_error(model, share.unwrap_or_default(), Some(gradient))
    };
    let error = std::thread::scope(|scope| {
        let own = shares.next();
        let helpers: Vec<_> = others
            .iter_mut()
            .map(|gradient| (shares.next(), gradient))
            .map(|(share, gradient)| scope.spawn(move || work(share, gradient)))
            .collect();
        work(own, first)
            + helpers.into_iter().map(|helper| helper.join().expect("the passes do not panic")).sum::<f64>()
    });
    for other in others {
        first.values_mut().iter_mut().zip(other.values()).for_each(|(sum, term)| *sum += term);
    }
    error
}

fn total_error(model: &Model, samples: &[Sample], mut gradient: Option<&mut Model>) -> f64 {
    with_best_cpu!(|cpu| cpu.run(
        #[inline(always)]
        || {
            let mut total = 0.0;
            for sample in samples {
                total += f64::from(model.error(sample, gradient.as_deref_mut()));
            }
            total
        }
    ))
}
