//! The network's arithmetic. Sums wrap, so every instruction set gives the same bits on any input.

#![allow(unsafe_code)]

use super::units::{HIDDEN, HIDDEN_ONE, RELATED, RelatedUnits, Units};
use crate::cpu::Cpu;

/// `base` plus and minus some rows, in one pass that the compiler vectorises for the caller's
/// instruction set.
#[inline(always)]
pub fn combine<const ADDED: usize, const REMOVED: usize>(
    base: &Units,
    added: [&Units; ADDED],
    removed: [&Units; REMOVED],
) -> Units {
    let mut sum = *base;
    for row in added {
        for unit in 0..HIDDEN {
            sum.0[unit] = sum.0[unit].wrapping_add(row.0[unit]);
        }
    }
    for row in removed {
        for unit in 0..HIDDEN {
            sum.0[unit] = sum.0[unit].wrapping_sub(row.0[unit]);
        }
    }
    sum
}

#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn add_row(cpu: impl Cpu, sums: &mut RelatedUnits, row: &RelatedUnits) {
    #[cfg(target_arch = "x86_64")]
    if cpu.avx2().is_some() {
        // SAFETY: the `Avx2` token proves that the processor has AVX2.
        return unsafe { add_row_avx2(sums, row) };
    }
    for (sum, &term) in sums.0.as_flattened_mut().iter_mut().zip(row.0.as_flattened()) {
        *sum = sum.wrapping_add(term);
    }
}

/// Whole vectors let the compiler keep the sums in registers from one call to the next.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn add_row_avx2(sums: &mut RelatedUnits, row: &RelatedUnits) {
    use std::arch::x86_64::*;

    let sums: &mut [__m256i; 2 * RELATED / 16] = bytemuck::cast_mut(sums);
    let row: &[__m256i; 2 * RELATED / 16] = bytemuck::cast_ref(row);
    for index in 0..sums.len() {
        sums[index] = _mm256_add_epi16(sums[index], row[index]);
    }
}

/// The dot product of `weights` with the squares of the sums clipped to `0..=HIDDEN_ONE`. Both
/// rows of `related` count towards the first sums.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn activated_dot(cpu: impl Cpu, sums: &Units, related: [&[i16; RELATED]; 2], weights: &Units) -> i32 {
    let mut sums = *sums;
    for (unit, sum) in sums.0[..RELATED].iter_mut().enumerate() {
        *sum = sum.wrapping_add(related[0][unit]).wrapping_add(related[1][unit]);
    }
    #[cfg(target_arch = "x86_64")]
    if cpu.avx2().is_some() {
        // SAFETY: the `Avx2` token proves that the processor has AVX2.
        return unsafe { activated_dot_avx2(&sums, weights) };
    }
    let mut total = 0i32;
    for unit in 0..HIDDEN {
        let clipped = sums.0[unit].clamp(0, HIDDEN_ONE as i16);
        total = total.wrapping_add(i32::from(clipped.wrapping_mul(weights.0[unit])) * i32::from(clipped));
    }
    total
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn activated_dot_avx2(sums: &Units, weights: &Units) -> i32 {
    use std::arch::x86_64::*;

    let sums: &[__m256i; HIDDEN / 16] = bytemuck::cast_ref(sums);
    let weights: &[__m256i; HIDDEN / 16] = bytemuck::cast_ref(weights);
    let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(HIDDEN_ONE as i16));
    let mut total = zero;
    for index in 0..sums.len() {
        let (sum, weight) = (sums[index], weights[index]);
        let clipped = _mm256_min_epi16(_mm256_max_epi16(sum, zero), one);
        total = _mm256_add_epi32(total, _mm256_madd_epi16(_mm256_mullo_epi16(clipped, weight), clipped));
    }
    bytemuck::cast::<_, [i32; 8]>(total).into_iter().fold(0, i32::wrapping_add)
}

#[cfg(test)]
mod tests {
    use proptest::array::uniform;
    use proptest::prelude::*;

    use super::*;
    use crate::board::samples::seeded;
    use crate::cpu::{Portable, with_best_cpu};

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn every_kernel_computes_the_definition(sums in uniform(-400i16..600), extra in uniform(-99i16..99), weights in uniform(-127i16..=127)) {
            let (sums, weights, related) = (Units(sums), Units(weights), [&extra, &[7; RELATED]]);
            let total = |unit: usize| sums.0[unit] + extra.get(unit).map_or(0, |extra| extra + 7);
            let expected: i32 = (0..HIDDEN).map(|unit| i32::from(total(unit).clamp(0, 255)).pow(2) * i32::from(weights.0[unit])).sum();
            prop_assert_eq!(activated_dot(Portable, &sums, related, &weights), expected);
            prop_assert_eq!(with_best_cpu!(|cpu| activated_dot(cpu, &sums, related, &weights)), expected);
        }
    }
}
