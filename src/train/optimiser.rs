//! AdamW.

use bytemuck::Pod;

use crate::eval::network::{MAX_OUTPUT_WEIGHT, OUTPUT_ONE};

/// Weights within this cannot make the quantised sums overflow.
const MAX_WEIGHT: f32 = MAX_OUTPUT_WEIGHT as f32 / OUTPUT_ONE as f32;

const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;
/// Moments below this are set to zero, since subnormal numbers are slow.
const NEGLIGIBLE: f32 = 1e-30;

/// A model that consists of floats alone.
pub trait Floats: Pod {
    fn values(&self) -> &[f32] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    fn values_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }
}

/// How the values are treated from the index `start` on, up to the next group's.
pub struct Group {
    pub start: usize,
    pub rate: f32,
    pub max_weight: f32,
}

impl Group {
    pub fn new(start: usize, rate: f32) -> Group {
        Group { start, rate, max_weight: MAX_WEIGHT }
    }
}

pub struct AdamW<Model> {
    pub momentum: Box<Model>,
    pub variance: Box<Model>,
    pub steps: u32,
}

impl<Model: Floats> AdamW<Model> {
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
        groups: &[Group],
        weight_decay: f32,
    ) {
        self.steps = self.steps.saturating_add(1);
        let forgotten = |decay: f32| 1.0 - decay.powf(self.steps as f32);
        let unbiasing = forgotten(VARIANCE_DECAY).sqrt() / forgotten(MOMENTUM_DECAY);
        let per_sample = 1.0 / batch_size as f32;
        let flush = |value: f32| if value.abs() < NEGLIGIBLE { 0.0 } else { value };
        let mut end = gradient.values().len();
        for &Group { start, rate, max_weight } in groups.iter().rev() {
            let (unbiased_rate, kept) = (rate * unbiasing, 1.0 - rate * weight_decay);
            let moments =
                self.momentum.values_mut()[start..].iter_mut().zip(&mut self.variance.values_mut()[start..]);
            let weights = model.values_mut()[start..end].iter_mut().zip(&gradient.values()[start..]);
            for ((weight, &sum), (momentum, variance)) in weights.zip(moments) {
                let slope = sum * per_sample;
                *momentum = flush(MOMENTUM_DECAY * *momentum + (1.0 - MOMENTUM_DECAY) * slope);
                *variance = flush(VARIANCE_DECAY * *variance + (1.0 - VARIANCE_DECAY) * slope * slope);
                *weight = (*weight * kept - unbiased_rate * *momentum / (variance.sqrt() + EPSILON))
                    .clamp(-max_weight, max_weight);
            }
            end = start;
        }
    }
}
