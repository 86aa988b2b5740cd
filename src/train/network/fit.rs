//! The training loop.

use std::f32::consts::PI;

use fastrand::Rng;
use rayon::prelude::*;

use super::model::Model;
use super::optimiser::AdamW;
use crate::cpu::{Cpu, with_best_cpu};
use crate::eval::Network;
use crate::train::data::samples::{Dataset, Sample};

const BATCH_SIZE: usize = 4096;
/// Beyond this, neighbours would overshoot each other.
const MAX_SMOOTHING: f32 = 0.25;
/// The rate falls along a cosine to this share of its start.
const FINAL_RATE_SHARE: f32 = 0.01;

pub struct Schedule<'a> {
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

pub fn run(dataset: &mut Dataset, schedule: &Schedule, mut progress: impl FnMut(Epoch)) -> Box<Network> {
    let mut rng = Rng::with_seed(schedule.seed);
    let mut model = schedule.start.map_or_else(|| Model::random(&mut rng), Model::from_network);
    model.wake_idle_units(&mut rng);
    let mut optimiser = AdamW::new(schedule.weight_decay);
    let mut gradients: Vec<_> = (0..schedule.threads.max(1)).map(|_| Model::zeroed()).collect();
    let batches = dataset.training.len().div_ceil(BATCH_SIZE);

    for epoch in 0..schedule.epochs {
        rng.shuffle(&mut dataset.training);
        let mut error = 0.0;
        for (index, batch) in dataset.training.chunks(BATCH_SIZE).enumerate() {
            let done = (epoch as f32 + index as f32 / batches as f32) / schedule.epochs as f32;
            let rate = schedule.rate
                * (FINAL_RATE_SHARE + (1.0 - FINAL_RATE_SHARE) * (1.0 + (PI * done).cos()) / 2.0);
            error += sum_gradients(&model, batch, &mut gradients);
            with_best_cpu!(|cpu| cpu.run(
                #[inline(always)]
                || {
                    optimiser.step(&mut model, &gradients[0], batch.len(), rate);
                    model.smooth((rate * schedule.smoothing).min(MAX_SMOOTHING));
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

/// Shares the batch among the gradients, which fill in parallel, leaves the sum in the first, and gives the
/// total error.
fn sum_gradients(model: &Model, batch: &[Sample], gradients: &mut [Box<Model>]) -> f64 {
    let size = batch.len().div_ceil(gradients.len());
    let work = |(index, gradient): (usize, &mut Box<Model>)| {
        gradient.values_mut().fill(0.0);
        total_error(model, batch.chunks(size).nth(index).unwrap_or_default(), Some(gradient))
    };
    let error = gradients.par_iter_mut().enumerate().map(work).sum();
    let (first, others) = gradients.split_first_mut().expect("there is at least one thread");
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
