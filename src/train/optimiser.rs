//! AdamW.

use bytemuck::Pod;

use crate::eval::network::{MAX_OUTPUT_WEIGHT, OUTPUT_ONE};

/// Every weight stays within this, so that the quantised sums cannot overflow.
const MAX_WEIGHT: f32 = MAX_OUTPUT_WEIGHT as f32 / OUTPUT_ONE as f32;

const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;
/// Moments below this are set to zero, since subnormal numbers are slow.
const NEGLIGIBLE: f32 = 1e-30;

/// `Model` must consist of floats alone.
pub struct AdamW<Model> {
    pub momentum: Box<Model>,
    pub variance: Box<Model>,
    pub steps: u32,
}

fn values_mut(model: &mut impl Pod) -> &mut [f32] {
    bytemuck::cast_slice_mut(std::slice::from_mut(model))
}

impl<Model: Pod> AdamW<Model> {
    pub fn new() -> Self {
        AdamW { momentum: bytemuck::zeroed_box(), variance: bytemuck::zeroed_box(), steps: 0 }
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
        let moments = values_mut(&mut *self.momentum).iter_mut().zip(values_mut(&mut *self.variance));
        let sums: &[f32] = bytemuck::cast_slice(std::slice::from_ref(gradient));
        for ((weight, &sum), (momentum, variance)) in values_mut(model).iter_mut().zip(sums).zip(moments) {
            let slope = sum * per_sample;
            *momentum = flush(MOMENTUM_DECAY * *momentum + (1.0 - MOMENTUM_DECAY) * slope);
            *variance = flush(VARIANCE_DECAY * *variance + (1.0 - VARIANCE_DECAY) * slope * slope);
            *weight = (*weight * kept - unbiased_rate * *momentum / (variance.sqrt() + EPSILON))
                .clamp(-MAX_WEIGHT, MAX_WEIGHT);
        }
    }
}
