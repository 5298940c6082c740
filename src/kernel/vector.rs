//! Walking and summing arrays a vector at a time.

use core::slice::{ChunksExact, ChunksExactMut};

use fearless_simd::{f32x16, prelude::*};

use super::{LANES, VECTORS, dispatch, each};
use crate::base::slices::set_bit;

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

/// [`LANES`] partial sums. Every level adds them up in the same order.
#[derive(Clone, Copy)]
pub(crate) struct Sums<S: Simd> {
    simd: S,
    lanes: [f32; LANES],
}

impl<S: Simd> Sums<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S) -> Self {
        // Plain zeros would link a firmware's memset for just this.
        let zero = if VECTORS { 0.0 } else { core::hint::black_box(0.0) };
        Self { simd, lanes: [zero; LANES] }
    }

    #[inline(always)]
    pub(crate) fn vector(&self) -> f32x16<S> {
        f32x16::load_array_ref(self.simd, &self.lanes)
    }

    /// Adds the products of two padded arrays.
    #[inline(always)]
    pub(crate) fn add_products(&mut self, a: &[f32], b: &[f32]) {
        if !VECTORS {
            return add_products(&mut self.lanes, a, b);
        }
        let load = |tile| f32x16::load_array_ref(self.simd, tile);
        let mut sums = self.vector();
        for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
            sums += load(a) * load(b);
        }
        self.lanes = sums.to_array();
    }

    /// Adds one term, whose place in its array is given.
    #[inline(always)]
    pub(crate) fn add(&mut self, place: usize, term: f32) {
        self.lanes[place % LANES] += term;
    }

    #[inline(always)]
    pub(crate) fn total(&self) -> f32 {
        if !VECTORS {
            return add_lanes(&self.lanes);
        }
        let (low, high) = self.vector().split();
        let (low, high) = (low + high).split();
        let [a, b, c, d] = (low + high).to_array();
        (a + c) + (b + d)
    }
}

/// How many sums [`totals`] adds up.
pub(crate) const AT_ONCE: usize = 4;

/// [`Sums::total`] of several vectors, with the same bits in half the time.
#[inline(always)]
pub(crate) fn totals<S: Simd>([a, b, c, d]: [f32x16<S>; AT_ONCE]) -> [f32; AT_ONCE] {
    // Each fold adds the halves of two vectors, and interleaves the results.
    let (ac, bd) = (a.zip_low(c) + a.zip_high(c), b.zip_low(d) + b.zip_high(d));
    let (low, high) = (ac.zip_low(bd) + ac.zip_high(bd)).split();
    let (low, high) = (low + high).split();
    (low + high).to_array()
}

/// Without vectors, the same arithmetic takes far less code as a loop that is called.
#[inline(never)]
fn add_products(sums: &mut [f32; LANES], a: &[f32], b: &[f32]) {
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        sums.iter_mut().zip(a).zip(b).for_each(|((sum, a), b)| *sum += a * b);
    }
}

#[inline(never)]
fn add_lanes(sums: &[f32; LANES]) -> f32 {
    let quarter = |lane: usize| (sums[lane] + sums[lane + 8]) + (sums[lane + 4] + sums[lane + 12]);
    (quarter(0) + quarter(2)) + (quarter(1) + quarter(3))
}

/// The dot product of two padded arrays.
#[cfg_attr(not(target_os = "none"), inline(always))]
#[cfg_attr(target_os = "none", inline(never))]
pub(crate) fn dot<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    let mut sums = Sums::new(simd);
    sums.add_products(a, b);
    sums.total()
}

/// The squared length of a padded array.
pub(crate) fn square(vector: &[f32]) -> f32 {
    dispatch!(simd => dot(simd, vector, vector))
}

/// Replaces some padded values with a weighted sum of themselves and others.
#[inline(never)]
pub(crate) fn blend(values: &mut [f32], share: f32, others: &[f32], other_share: f32) {
    dispatch!(_ => each(values, [others], |_, value, [other]| value * share + other * other_share));
}

/// Sets bit `i` of `words` if `values[i]` is positive, and clears it otherwise.
#[inline(always)]
pub(crate) fn positive_bits<S: Simd>(simd: S, values: &[f32], words: &mut [u64]) {
    if !VECTORS {
        words.fill(0);
        return (0..).zip(values).for_each(|(place, &value)| set_bit(words, place, value > 0.0));
    }
    for (word, values) in words.iter_mut().zip(values.chunks(64)) {
        *word = 0;
        for (i, piece) in lanes(simd, values).enumerate() {
            *word |= load(simd, piece).simd_gt(0.0).to_bitmask() << (i * S::f32s::LEN);
        }
    }
}
