//! Scales many of the caller's rows and multiplies them by one vector, with nothing stored between.

use fearless_simd::{f32x16, prelude::*, u32x16};

use super::read::{Scaling, byte, short, single, wide};
use super::{Format, Rows};
use crate::base::slices::{after, up_to};
use crate::kernel::cpu::prefetch;
use crate::kernel::vector::{AT_ONCE, totals};
use crate::kernel::{LANES, VECTORS, dispatch};

/// A value this near its centre is well inside the range that a separator takes.
const TAME: f32 = 1e28;
/// Rows in order are fetched so far ahead: the CPU alone does not look far enough.
const BYTES_AHEAD: usize = 4096;

impl Rows<'_> {
    /// The dot products of some scaled rows with `weights`, which is padded like the scaling. Only
    /// `SCATTERED` rows are clamped. Returns how many were done, since it stops near a row that it cannot read in
    /// whole vectors; and whether all their values are within [`TAME`] of the centre.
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
    /// The last vector of a row runs into the next row, whose values it scales by 0.
    #[inline(always)]
    fn run<S: Simd, const SIZE: usize>(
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
        let fetch = !SCATTERED && self.rows.is_large();
        let (table, dim) = (self.rows.bytes_from(0, 0).as_chunks::<SIZE>().0, self.rows.dim());
        let load = |tile: &[f32; LANES]| f32x16::load_array_ref(simd, tile);
        // As bits, sizes keep their order, and a NaN is the largest.
        let (mut done, mut largest) = (0, u32x16::splat(simd, 0));
        'rows: for out in out.chunks_mut(AT_ONCE) {
            let mut group: [&[[[u8; SIZE]; LANES]]; AT_ONCE] = [&[]; AT_ONCE];
            for (place, cells) in (done..).zip(&mut group) {
                // A short last group repeats a row.
                let start = (self.row_at)(place.min(count - 1)).wrapping_mul(dim);
                let rest = after(table, start).as_chunks::<LANES>().0;
                let Some(whole) = rest.get(..width) else { break 'rows };
                *cells = whole;
            }
            if fetch {
                let ahead = self.rows.bytes_from((self.row_at)(done), 0).get(BYTES_AHEAD..);
                let length = AT_ONCE * dim * SIZE;
                up_to(ahead.unwrap_or_default(), length).iter().step_by(64).for_each(prefetch);
            }
            let mut sums = [f32x16::splat(simd, 0.0); AT_ONCE];
            let columns = centres.iter().zip(rests).zip(scales).zip(weights);
            for (tile, (((centre, rest), scale), weights)) in columns.enumerate() {
                for (sum, cells) in sums.iter_mut().zip(group) {
                    let Some(cells) = cells.get(tile) else { break 'rows };
                    let mut values = [0.0; LANES];
                    for ((value, &cell), &centre) in values.iter_mut().zip(cells).zip(centre) {
                        *value = less_centre(cell, centre);
                    }
                    let values = load(&values);
                    if !SCATTERED {
                        largest = largest.max(values.abs().bitcast::<u32x16<S>>());
                    }
                    let scaled = (values - load(rest)) * load(scale);
                    *sum += load(weights)
                        * if SCATTERED { scaled.min(limit).max(-limit) } else { scaled };
                }
            }
            match out.first_chunk_mut() {
                Some(out) => *out = totals(sums),
                None => out.iter_mut().zip(totals(sums)).for_each(|(out, total)| *out = total),
            }
            done += out.len();
        }
        (done, largest.reduce_max() <= TAME.to_bits())
    }
}
