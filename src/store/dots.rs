//! Scales many of the caller's rows and multiplies them by one vector, with nothing stored between.

use fearless_simd::{f32x16, prelude::*, u32x16};

use super::first;
use super::read::{Scaling, byte, short, single, wide};
use super::rows::{Format, Rows};
use crate::kernel::cpu::prefetch;
use crate::kernel::vector::Sums;
use crate::kernel::{LANES, VECTORS, dispatch};

/// A value this near its centre is well inside the range that a separator takes.
const TAME: f32 = 1e28;
/// Scattered rows are fetched so many ahead of the one being read.
const AHEAD: usize = 3;
/// Rows in order are fetched so far ahead: the CPU alone does not look far enough.
const BYTES_AHEAD: usize = 4096;
/// A table this small is likely in the cache, where fetching ahead only takes time.
const CACHED_BYTES: usize = 1 << 22;

impl Rows<'_> {
    /// The dot products of some scaled rows with `weights`, which is padded like the scaling.
    /// Returns how many were done, since it stops at a row that it cannot read in whole vectors;
    /// and whether all their values are within [`TAME`] of the centre.
    #[inline(always)]
    pub(crate) fn dense_dots<const SCATTERED: bool>(
        &self,
        row_at: &impl Fn(usize) -> usize,
        scaling: Scaling<'_>,
        weights: &[f32],
        out: &mut [f32],
    ) -> (usize, bool) {
        if !(VECTORS && self.is_dense()) {
            return (0, false);
        }
        let dots = Dots::<_, SCATTERED> { rows: self, row_at, scaling, weights };
        dispatch!(simd => match self.format() {
            Format::F32 => dots.run(simd, out, single),
            Format::F64 => dots.run(simd, out, wide),
            Format::I16 => dots.run(simd, out, short),
            Format::U8 => dots.run(simd, out, byte),
            Format::Bits => (0, false),
        })
    }
}

struct Dots<'a, F, const SCATTERED: bool> {
    rows: &'a Rows<'a>,
    row_at: &'a F,
    scaling: Scaling<'a>,
    weights: &'a [f32],
}

impl<F: Fn(usize) -> usize, const SCATTERED: bool> Dots<'_, F, SCATTERED> {
    #[inline(always)]
    fn run<const SIZE: usize>(
        &self,
        simd: impl Simd,
        out: &mut [f32],
        less_centre: impl Fn([u8; SIZE], f32) -> f32,
    ) -> (usize, bool) {
        // Even an idle test for fetching slows the loop, so there are two copies of it.
        if !SCATTERED
            && self.weights.len() > LANES
            && self.rows.bytes_from(0, 0).len() > CACHED_BYTES
        {
            self.each_row::<_, SIZE, true>(simd, out, less_centre)
        } else {
            self.each_row::<_, SIZE, false>(simd, out, less_centre)
        }
    }

    /// The last vector of a row runs into the next row, whose values it scales by 0.
    #[inline(always)]
    fn each_row<S: Simd, const SIZE: usize, const FETCH: bool>(
        &self,
        simd: S,
        out: &mut [f32],
        less_centre: impl Fn([u8; SIZE], f32) -> f32,
    ) -> (usize, bool) {
        let Scaling { centre, centre_rest, scale, limit } = self.scaling;
        let tiles =
            [self.weights, centre, centre_rest, scale].map(|array| array.as_chunks::<LANES>().0);
        let (width, count) = (tiles[0].len(), out.len());
        let [Some(weights), Some(centres), Some(rests), Some(scales)] =
            tiles.map(|array| array.get(..width))
        else {
            return (0, false);
        };
        let load = |tile: &[f32; LANES]| f32x16::load_array_ref(simd, tile);
        // As bits, sizes keep their order, and a NaN is the largest.
        let (mut done, mut largest) = (0, u32x16::splat(simd, 0));
        for out in out {
            if SCATTERED && width > 1 && done + AHEAD < count {
                self.rows.prefetch((self.row_at)(done + AHEAD));
            }
            let bytes = self.rows.bytes_from((self.row_at)(done), 0);
            let cells = bytes.as_chunks::<SIZE>().0;
            if FETCH {
                let ahead = bytes.get(BYTES_AHEAD..).unwrap_or_default();
                first(ahead, width * LANES * SIZE).iter().step_by(64).for_each(prefetch);
            }
            let Some(cells) = cells.as_chunks::<LANES>().0.get(..width) else { break };
            let mut sums = f32x16::splat(simd, 0.0);
            let columns = centres.iter().zip(rests).zip(scales);
            for ((cells, weights), ((centre, rest), scale)) in
                cells.iter().zip(weights).zip(columns)
            {
                let mut values = [0.0; LANES];
                for ((value, &cell), &centre) in values.iter_mut().zip(cells).zip(centre) {
                    *value = less_centre(cell, centre);
                }
                let values = load(&values);
                if !SCATTERED {
                    largest = largest.max(values.abs().bitcast::<u32x16<S>>());
                }
                sums +=
                    load(weights) * ((values - load(rest)) * load(scale)).min(limit).max(-limit);
            }
            (*out, done) = (Sums::of(sums).total(), done + 1);
        }
        (done, largest.reduce_max() <= TAME.to_bits())
    }
}
