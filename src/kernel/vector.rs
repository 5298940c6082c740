//! Walking and summing arrays a vector at a time.

use core::slice::{ChunksExact, ChunksExactMut};

use fearless_simd::{f32x16, prelude::*};

use super::LANES;

/// The pieces of `values` that fill one vector each.
#[inline(always)]
pub(crate) fn lanes<S: Simd>(_: S, values: &[f32]) -> ChunksExact<'_, f32> {
    values.chunks_exact(S::f32s::LEN)
}

/// Like [`lanes`], for writing.
#[inline(always)]
pub(crate) fn lanes_mut<S: Simd>(_: S, values: &mut [f32]) -> ChunksExactMut<'_, f32> {
    values.chunks_exact_mut(S::f32s::LEN)
}

/// One piece from [`lanes`] as a vector.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, piece: &[f32]) -> S::f32s {
    S::f32s::from_slice(simd, piece)
}

/// `value` in every lane.
#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, value: f32) -> S::f32s {
    S::f32s::splat(simd, value)
}

/// 0, 1, 2... across the lanes.
#[inline(always)]
pub(crate) fn lane_numbers<S: Simd>(simd: S) -> S::u32s {
    S::u32s::from_fn(simd, |lane| lane as u32)
}

/// The sum of a padded array.
#[inline(always)]
pub(crate) fn sum<S: Simd>(simd: S, values: &[f32]) -> f32 {
    let mut sums = f32x16::splat(simd, 0.0);
    for tile in values.as_chunks::<LANES>().0 {
        sums += f32x16::load_array_ref(simd, tile);
    }
    add_lanes(sums)
}

/// The dot product of two padded arrays.
#[inline(always)]
pub(crate) fn dot<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    let mut sums = f32x16::splat(simd, 0.0);
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        sums += f32x16::load_array_ref(simd, a) * f32x16::load_array_ref(simd, b);
    }
    add_lanes(sums)
}

/// The sum across lanes, in the one order that every level uses.
#[inline(always)]
pub(crate) fn add_lanes<S: Simd>(sums: f32x16<S>) -> f32 {
    let (low, high) = sums.split();
    let (low, high) = (low + high).split();
    let [a, b, c, d] = (low + high).to_array();
    (a + c) + (b + d)
}

/// Sets bit `i` of `words` if `values[i]` is positive, and clears it otherwise.
#[inline(always)]
pub(crate) fn positive_bits<S: Simd>(simd: S, values: &[f32], words: &mut [u64]) {
    for (word, values) in words.iter_mut().zip(values.chunks(64)) {
        *word = 0;
        for (i, piece) in lanes(simd, values).enumerate() {
            *word |= load(simd, piece).simd_gt(0.0).to_bitmask() << (i * S::f32s::LEN);
        }
    }
}
