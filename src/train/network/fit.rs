//! The training loop.

use std::f32::consts::PI;

use fastrand::Rng;
use rayon::prelude::*;

use super::checkpoint::Checkpoint;
use super::model::Model;
use crate::cpu::{Cpu, with_best_cpu, with_widest_vectors};
use crate::train::data::samples::{Dataset, Sample};
use crate::train::optimiser::{AdamW, Floats, Group};

const BATCH_SIZE: usize = 16_384;
/// Beyond this, neighbours would overshoot each other.
const MAX_SMOOTHING: f32 = 0.25;
/// The rate falls along a cosine to this share of its start.
const FINAL_RATE_SHARE: f32 = 0.01;
/// The spread has few weights, and must learn them early in the fit.
const SPREAD_RATE: f32 = 0.01;

pub struct Schedule {
    pub epochs: u32,
    pub rate: f32,
    /// In place of `rate`, for the weights of the men on their squares.
    pub square_rate: f32,
    /// The same for the pairs of men.
    pub pair_rate: f32,
    /// The same for the scale weights.
    pub scale_rate: f32,
    pub weight_decay: f32,
    pub smoothing: f32,
    pub threads: usize,
    pub seed: u64,
}

/// Mean squared errors after one pass over the data.
pub struct Errors {
    pub training: f64,
    /// `None` if too few games were given to hold any out.
    pub held_out: Option<f64>,
}

pub struct Fit {
    dataset: Dataset,
    schedule: Schedule,
    rng: Rng,
    pub state: Checkpoint,
}

impl Fit {
    /// Without a `start` the weights are random.
    pub fn new(dataset: Dataset, schedule: Schedule, start: Option<Box<Model>>) -> Fit {
        let mut rng = Rng::with_seed(schedule.seed);
        let mut model = start.unwrap_or_else(|| Model::random(&mut rng));
        model.wake_idle_units(&mut rng);

        let mut hasher = crc32fast::Hasher::new();
        let Schedule {
            epochs,
            rate,
            square_rate,
            pair_rate,
            scale_rate,
            weight_decay,
            smoothing,
            seed,
            threads: _,
        } = schedule;
        let labels: u64 = dataset.training.iter().map(|sample| u64::from(sample.target().to_bits())).sum();
        // Checkpoints from before the scale had a rate of its own keep their fingerprint.
        let numbers = [rate, square_rate, pair_rate, weight_decay, smoothing]
            .into_iter()
            .chain((scale_rate != rate).then_some(scale_rate))
            .chain(model.values().iter().copied());
        for number in numbers.map(|number| number.to_bits().into()).chain([epochs.into(), seed, labels]) {
            hasher.update(&u64::to_le_bytes(number));
        }
        let state =
            Checkpoint { fingerprint: hasher.finalize(), epochs_done: 0, model, optimiser: AdamW::new() };
        Fit { dataset, schedule, rng, state }
    }

    /// Carries on where an interrupted fit left off, unless that had other positions or settings.
    pub fn resume(&mut self, checkpoint: Checkpoint) -> bool {
        let is_same_fit = checkpoint.fingerprint == self.state.fingerprint;
        if is_same_fit {
            // Each shuffle starts from the one before, so they are repeated to give the same network.
            for _ in 0..checkpoint.epochs_done.min(self.schedule.epochs) {
                self.rng.shuffle(&mut self.dataset.training);
            }
            self.state = checkpoint;
        }
        is_same_fit
    }

    /// Makes the next pass over the data, and tells `progress` the size of each batch that is done.
    pub fn epoch(&mut self, mut progress: impl FnMut(usize)) -> Errors {
        let Fit { dataset: Dataset { training, held_out, .. }, schedule, rng, state, .. } = self;
        let Checkpoint { model, optimiser, epochs_done, .. } = state;
        let mut gradients: Vec<_> = (0..schedule.threads.max(1)).map(|_| Model::zeroed()).collect();
        let (batches, mut error) = (training.len().div_ceil(BATCH_SIZE), 0.0);
        rng.shuffle(training);
        for (index, batch) in training.chunks(BATCH_SIZE).enumerate() {
            let done = (*epochs_done as f32 + index as f32 / batches as f32) / schedule.epochs as f32;
            let share = FINAL_RATE_SHARE + (1.0 - FINAL_RATE_SHARE) * (1.0 + (PI * done).cos()) / 2.0;
            let (rate, square_rate) = (schedule.rate * share, schedule.square_rate * share);
            let groups = [
                Group::new(0, square_rate),
                Group::new(Model::SQUARE_VALUES, rate),
                Group::new(Model::SCALE_VALUES.start, schedule.scale_rate * share),
                Group::new(Model::SCALE_VALUES.end, rate),
                Group {
                    start: Model::FIRST_PAIR_VALUE,
                    rate: schedule.pair_rate * share,
                    max_weight: Model::MAX_PAIR_WEIGHT,
                },
                Group::new(Model::FIRST_SPREAD_VALUE, SPREAD_RATE * share),
            ];
            error += sum_gradients(model, batch, &mut gradients);
            with_best_cpu!(|cpu| with_widest_vectors!(cpu, |cpu| cpu.run(
                #[inline(always)]
                || {
                    optimiser.step(model, &gradients[0], batch.len(), &groups, schedule.weight_decay);
                    model.smooth((square_rate * schedule.smoothing).min(MAX_SMOOTHING));
                }
            )));
            progress(batch.len());
        }
        *epochs_done += 1;
        Errors {
            training: error / training.len() as f64,
            held_out: (!held_out.is_empty())
                .then(|| total_error(model, held_out, None) / held_out.len() as f64),
        }
    }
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
    with_best_cpu!(|cpu| with_widest_vectors!(cpu, |cpu| cpu.run(
        #[inline(always)]
        || {
            let mut total = 0.0;
            for sample in samples {
                total += f64::from(model.error(sample, gradient.as_deref_mut()));
            }
            total
        }
    )))
}
