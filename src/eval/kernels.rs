//! The network's arithmetic. Sums wrap, so every instruction set gives the same bits on any input.

#![allow(unsafe_code)]

use super::units::*;
use crate::cpu::{Cpu, Vectors};

/// A vector's multiplication rounds away 15 bits, so each factor of a square is first shifted left by this many.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
const RAISING_SHIFT: i32 = {
    assert!(SQUARE_SHIFT % 2 == 1);
    (15 - SQUARE_SHIFT as i32) / 2
};

/// Sets `sums` to `base` plus and minus some rows, in one pass that the compiler vectorises for the caller's
/// instruction set.
#[inline(always)]
pub fn combine<const ADDED: usize, const REMOVED: usize>(
    sums: &mut Units,
    base: &Units,
    added: [&Units; ADDED],
    removed: [&Units; REMOVED],
) {
    for unit in 0..HIDDEN {
        let sum = added.iter().fold(base.0[unit], |sum, row| sum.wrapping_add(row.0[unit]));
        sums.0[unit] = removed.iter().fold(sum, |sum, row| sum.wrapping_sub(row.0[unit]));
    }
}

#[inline(always)]
pub fn add_row<C: Cpu>(_: C, sums: &mut RelatedUnits, row: &RelatedUnits) {
    match C::VECTORS {
        // SAFETY: a `Cpu` exists only if the processor has its vectors.
        #[cfg(target_arch = "x86_64")]
        Vectors::Avx512 => unsafe { avx512::add_row(sums, row) },
        // SAFETY: as above.
        #[cfg(target_arch = "x86_64")]
        Vectors::Avx2 => unsafe { avx2::add_row(sums, row) },
        Vectors::Baseline => {
            for (sum, &term) in sums.0.as_flattened_mut().iter_mut().zip(row.0.as_flattened()) {
                *sum = sum.wrapping_add(term);
            }
        }
    }
}

/// Adds the weights of a pair if `ADDS`, and otherwise subtracts them.
#[inline(always)]
pub fn change_pair<const ADDS: bool, C: Cpu>(_: C, sums: &mut PairedUnits, row: &PairWeights) {
    match C::VECTORS {
        // SAFETY: a `Cpu` exists only if the processor has its vectors.
        #[cfg(target_arch = "x86_64")]
        Vectors::Avx512 => unsafe { avx512::change_pair::<ADDS>(sums, row) },
        // SAFETY: as above.
        #[cfg(target_arch = "x86_64")]
        Vectors::Avx2 => unsafe { avx2::change_pair::<ADDS>(sums, row) },
        Vectors::Baseline => {
            for (sum, &weight) in sums.0.iter_mut().zip(&row.0) {
                *sum = if ADDS { sum.wrapping_add(weight.into()) } else { sum.wrapping_sub(weight.into()) };
            }
        }
    }
}

/// The dot product of each row of `weights` with the squares of the sums clipped to `0..=HIDDEN_ONE`, less
/// their last `SQUARE_SHIFT` bits. Both rows of `related`, and `paired`, count towards the first sums.
#[inline(always)]
pub fn activated_dots(
    cpu: impl Cpu,
    sums: &Units,
    related: [&[i16; RELATED]; 2],
    paired: &PairedUnits,
    weights: [&Units; 2],
) -> [i64; 2] {
    let mut sums = *sums;
    for (unit, sum) in sums.0[..PAIRED].iter_mut().enumerate() {
        *sum = sum.wrapping_add(paired.0[unit].wrapping_mul(PAIR_STEP));
    }
    for (unit, sum) in sums.0[..RELATED].iter_mut().enumerate() {
        *sum = sum.wrapping_add(related[0][unit]).wrapping_add(related[1][unit]);
    }
    let mut totals = [0; 2];
    for (index, block) in sums.blocks().iter().enumerate() {
        let dots = block_dots(cpu, block, [&weights[0].blocks()[index], &weights[1].blocks()[index]]);
        totals = [totals[0] + i64::from(dots[0]), totals[1] + i64::from(dots[1])];
    }
    totals
}

#[inline(always)]
fn block_dots<C: Cpu>(_: C, sums: &Block, weights: [&Block; 2]) -> [i32; 2] {
    match C::VECTORS {
        // SAFETY: a `Cpu` exists only if the processor has its vectors.
        #[cfg(target_arch = "x86_64")]
        Vectors::Avx512 => unsafe { avx512::block_dots(sums, weights) },
        // SAFETY: as above.
        #[cfg(target_arch = "x86_64")]
        Vectors::Avx2 => unsafe { avx2::block_dots(sums, weights) },
        // SAFETY: every 64-bit ARM processor has NEON.
        #[cfg(target_arch = "aarch64")]
        Vectors::Baseline => unsafe { neon_block_dots(sums, weights) },
        #[cfg(not(target_arch = "aarch64"))]
        Vectors::Baseline => {
            let mut squares = sums.0;
            for sum in &mut squares {
                let clipped = i32::from((*sum).clamp(0, HIDDEN_ONE as i16));
                *sum = ((clipped * clipped + (1 << (SQUARE_SHIFT - 1))) >> SQUARE_SHIFT) as i16;
            }
            weights.map(|weights| portable_dot(&squares, &weights.0))
        }
    }
}

/// The compiler's own code for this uses vectors of only half the width.
#[inline(always)]
pub fn dot<C: Cpu>(_: C, first: &[i16; 32], second: &[i16; 32]) -> i32 {
    #[cfg(target_arch = "x86_64")]
    if C::VECTORS != Vectors::Baseline {
        use std::arch::x86_64::*;
        let ([a, b], [c, d]): ([__m256i; 2], [__m256i; 2]) =
            (bytemuck::cast(*first), bytemuck::cast(*second));
        // SAFETY: a `Cpu` exists only if the processor has its vectors.
        return unsafe {
            // Halving the vector three times takes fewer instructions than the compiler's sum of its lanes.
            let eight = _mm256_add_epi32(_mm256_madd_epi16(a, c), _mm256_madd_epi16(b, d));
            let four = _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256::<1>(eight));
            let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
            _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two)))
        };
    }
    portable_dot(first, second)
}

#[inline(always)]
fn portable_dot<const N: usize>(first: &[i16; N], second: &[i16; N]) -> i32 {
    first.iter().zip(second).map(|(&a, &b)| i32::from(a) * i32::from(b)).fold(0, i32::wrapping_add)
}

/// The compiler's own code for this has twice the arithmetic. For the other kernels it finds the right instructions.
#[cfg(target_arch = "aarch64")]
#[target_feature(enable = "neon")]
#[inline]
fn neon_block_dots(sums: &Block, weights: [&Block; 2]) -> [i32; 2] {
    use std::arch::aarch64::*;
    let vectors = bytemuck::cast_ref::<Block, [int16x8_t; BLOCK_UNITS / 8]>;
    let (zero, one) = (vdupq_n_s16(0), vdupq_n_s16(HIDDEN_ONE as i16));
    // Each half of a vector has its own total, so that no multiplication waits for the one before.
    let mut totals = [[vdupq_n_s32(0); 2]; 2];
    for (index, &sum) in vectors(sums).iter().enumerate() {
        let raised = vshlq_n_s16::<RAISING_SHIFT>(vminq_s16(vmaxq_s16(sum, zero), one));
        let square = vqrdmulhq_s16(raised, raised);
        for ([low, high], row) in totals.iter_mut().zip(weights) {
            *low = vmlal_s16(*low, vget_low_s16(square), vget_low_s16(vectors(row)[index]));
            *high = vmlal_high_s16(*high, square, vectors(row)[index]);
        }
    }
    totals.map(|[low, high]| vaddvq_s32(vaddq_s32(low, high)))
}

/// The kernels for one width of vector, given its instructions.
#[cfg(target_arch = "x86_64")]
macro_rules! vector_kernels {
    ($name:ident, $feature:literal, $vector:ty, $half:ty, $splat:ident, $widen:ident, $add:ident, $subtract:ident, $max:ident, $min:ident, $shift:ident, $multiply_high:ident, $multiply_pairs:ident, $add_wide:ident) => {
        mod $name {
            use std::arch::x86_64::*;

            use crate::eval::kernels::RAISING_SHIFT;
            use crate::eval::units::*;

            const LANES: usize = size_of::<$vector>() / size_of::<i16>();

            /// Whole vectors let the compiler keep the sums in registers from one call to the next.
            #[target_feature(enable = $feature)]
            #[inline]
            pub fn add_row(sums: &mut RelatedUnits, row: &RelatedUnits) {
                let sums: &mut [$vector; 2 * RELATED / LANES] = bytemuck::cast_mut(sums);
                let row: &[$vector; 2 * RELATED / LANES] = bytemuck::cast_ref(row);
                for index in 0..sums.len() {
                    sums[index] = $add(sums[index], row[index]);
                }
            }

            #[target_feature(enable = $feature)]
            #[inline]
            pub fn change_pair<const ADDS: bool>(sums: &mut PairedUnits, row: &PairWeights) {
                let sums: &mut [$vector; PAIRED / LANES] = bytemuck::cast_mut(sums);
                let row: &[$half; PAIRED / LANES] = bytemuck::cast_ref(row);
                for index in 0..sums.len() {
                    let weights = $widen(row[index]);
                    sums[index] =
                        if ADDS { $add(sums[index], weights) } else { $subtract(sums[index], weights) };
                }
            }

            #[target_feature(enable = $feature)]
            #[inline]
            pub fn block_dots(sums: &Block, weights: [&Block; 2]) -> [i32; 2] {
                let vectors = bytemuck::cast_ref::<Block, [$vector; BLOCK_UNITS / LANES]>;
                let (zero, one) = ($splat(0), $splat(HIDDEN_ONE as i16));
                let mut totals = [zero; 2];
                for (index, &sum) in vectors(sums).iter().enumerate() {
                    let clipped = $min($max(sum, zero), one);
                    let raised = $shift::<{ RAISING_SHIFT as _ }>(clipped);
                    let square = $multiply_high(raised, raised);
                    for row in 0..2 {
                        let products = $multiply_pairs(square, vectors(weights[row])[index]);
                        totals[row] = $add_wide(totals[row], products);
                    }
                }
                let [first, second]: [[i32; LANES / 2]; 2] = bytemuck::cast(totals);
                [first.into_iter().fold(0, i32::wrapping_add), second.into_iter().fold(0, i32::wrapping_add)]
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
vector_kernels! {
    avx2, "avx2", __m256i, __m128i, _mm256_set1_epi16, _mm256_cvtepi8_epi16, _mm256_add_epi16,
    _mm256_sub_epi16, _mm256_max_epi16, _mm256_min_epi16, _mm256_slli_epi16, _mm256_mulhrs_epi16,
    _mm256_madd_epi16, _mm256_add_epi32
}
#[cfg(target_arch = "x86_64")]
vector_kernels! {
    avx512, "avx512bw", __m512i, __m256i, _mm512_set1_epi16, _mm512_cvtepi8_epi16, _mm512_add_epi16,
    _mm512_sub_epi16, _mm512_max_epi16, _mm512_min_epi16, _mm512_slli_epi16, _mm512_mulhrs_epi16,
    _mm512_madd_epi16, _mm512_add_epi32
}

#[cfg(test)]
mod tests {
    use proptest::array::uniform;
    use proptest::prelude::*;

    use super::*;
    use crate::board::samples::seeded;
    use crate::cpu::{Portable, with_best_cpu, with_widest_vectors};
    use crate::eval::network::MAX_OUTPUT_WEIGHT;

    #[test]
    fn the_largest_output_does_not_overflow() {
        let (sums, paired) = (Units([HIDDEN_ONE as i16; HIDDEN]), PairedUnits([0; PAIRED]));
        let weights = [&Units([MAX_OUTPUT_WEIGHT; HIDDEN]), &Units([-MAX_OUTPUT_WEIGHT; HIDDEN])];
        let largest = HIDDEN as i64 * 8128 * 1016;
        let dots = with_best_cpu!(|cpu| activated_dots(cpu, &sums, [&[0; RELATED]; 2], &paired, weights));
        assert_eq!(dots, [largest, -largest]);
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn the_dot_product_is_the_same_on_every_instruction_set(first: [i16; 32], second: [i16; 32]) {
            prop_assert_eq!(with_best_cpu!(|cpu| dot(cpu, &first, &second)), dot(Portable, &first, &second));
        }

        #[test]
        fn every_instruction_set_adds_and_subtracts_pairs(added in uniform(any::<i8>()), removed in uniform(any::<i8>())) {
            fn changed(cpu: impl Cpu, added: [i8; PAIRED], removed: [i8; PAIRED]) -> [i16; PAIRED] {
                let mut sums = PairedUnits([300; PAIRED]);
                change_pair::<true, _>(cpu, &mut sums, &PairWeights(added));
                change_pair::<false, _>(cpu, &mut sums, &PairWeights(removed));
                sums.0
            }
            let expected = std::array::from_fn(|unit| 300 + i16::from(added[unit]) - i16::from(removed[unit]));
            prop_assert_eq!(changed(Portable, added, removed), expected);
            with_best_cpu!(|cpu| {
                prop_assert_eq!(changed(cpu, added, removed), expected);
                prop_assert_eq!(with_widest_vectors!(cpu, |cpu| changed(cpu, added, removed)), expected);
            });
        }

        #[test]
        fn every_kernel_computes_the_definition(sums in uniform(-1600i16..2400), extra in uniform(-99i16..99), paired in uniform(-300i16..300), weights in uniform(-1016i16..=1016)) {
            let (sums, weights, related) = (Units(sums), Units(weights), [&extra, &[7; RELATED]]);
            let paired = &PairedUnits(paired);
            let total = |unit: usize| sums.0[unit] + extra.get(unit).map_or(0, |extra| extra + 7) + 2 * paired.0.get(unit).unwrap_or(&0);
            let expected: i64 = (0..HIDDEN).map(|unit| (f64::from(total(unit).clamp(0, 1020)).powi(2) / 128.0).round() as i64 * i64::from(weights.0[unit])).sum();
            let (weights, expected) = ([&weights, &Units(weights.0.map(|weight| -weight))], [expected, -expected]);
            prop_assert_eq!(activated_dots(Portable, &sums, related, paired, weights), expected);
            with_best_cpu!(|cpu| {
                prop_assert_eq!(activated_dots(cpu, &sums, related, paired, weights), expected);
                prop_assert_eq!(with_widest_vectors!(cpu, |cpu| activated_dots(cpu, &sums, related, paired, weights)), expected);
            });
        }
    }
}
