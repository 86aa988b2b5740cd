//! AdamW.

use super::model::{MAX_WEIGHT, Model};

const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;
/// Moments below this are set to zero, since subnormal numbers are slow.
const NEGLIGIBLE: f32 = 1e-30;

pub struct AdamW {
    pub momentum: Box<Model>,
    pub variance: Box<Model>,
    pub steps: u32,
}

impl AdamW {
    pub fn new() -> AdamW {
        AdamW { momentum: Model::zeroed(), variance: Model::zeroed(), steps: 0 }
    }

    /// `gradient` is the sum over a batch of `batch_size` samples.
    #[inline(always)]
    pub fn step(
        &mut self,
        model: &mut Model,
        gradient: &Model,
        batch_size: usize,
        rate: f32,
        weight_decay: f32,
    ) {
        self.steps = self.steps.saturating_add(1);
        let forgotten = |decay: f32| 1.0 - decay.powf(self.steps as f32);
        let unbiased_rate = rate * forgotten(VARIANCE_DECAY).sqrt() / forgotten(MOMENTUM_DECAY);
        let (kept, per_sample) = (1.0 - rate * weight_decay, 1.0 / batch_size as f32);
        let flush = |value: f32| if value.abs() < NEGLIGIBLE { 0.0 } else { value };
        let moments = self.momentum.values_mut().iter_mut().zip(self.variance.values_mut());
        for ((weight, &sum), (momentum, variance)) in
            model.values_mut().iter_mut().zip(gradient.values()).zip(moments)
        {
            let slope = sum * per_sample;
            *momentum = flush(MOMENTUM_DECAY * *momentum + (1.0 - MOMENTUM_DECAY) * slope);
            *variance = flush(VARIANCE_DECAY * *variance + (1.0 - VARIANCE_DECAY) * slope * slope);
            *weight = (*weight * kept - unbiased_rate * *momentum / (variance.sqrt() + EPSILON))
                .clamp(-MAX_WEIGHT, MAX_WEIGHT);
        }
    }
}
