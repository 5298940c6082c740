//! Many vectors stored side by side, so that one pass takes the dot product with all of them.

use fearless_simd::{f32x16, prelude::*};

use super::vector::{AT_ONCE, Sums, lanes, lanes_mut, load, splat, totals};
use super::{LANES, VECTORS, dispatch, for_each_lane};
use crate::base::arena::{Arena, Layout};
use crate::base::slices::{after, after_mut, certain, first, run, run_mut};

/// One coordinate of [`LANES`] neighbouring vectors.
pub(crate) type Line = [f32; LANES];

/// Vectors of `dim` coordinates in tiles of [`LANES`]. A tile is `dim` lines long.
pub(crate) struct Panel<'a> {
    lines: &'a mut [Line],
    dim: usize,
}

impl<'a> Panel<'a> {
    pub(crate) fn plan(layout: &mut Layout, capacity: usize, dim: usize) {
        layout.add_unwritten::<Line>(capacity.div_ceil(LANES).saturating_mul(dim));
    }

    #[inline(always)]
    pub(crate) fn take(arena: &mut Arena<'a>, dim: usize) -> Self {
        Self { lines: arena.take(), dim }
    }

    /// As many vectors as fit in these numbers.
    pub(crate) fn over(values: &'a mut [f32], dim: usize) -> Self {
        Self { lines: values.as_chunks_mut().0, dim }
    }

    #[inline(always)]
    fn tile(&self, tile: usize) -> &[Line] {
        run(self.lines, tile, self.dim)
    }

    #[inline(always)]
    fn tile_mut(&mut self, tile: usize) -> &mut [Line] {
        run_mut(self.lines, tile, self.dim)
    }

    pub(crate) fn dim(&self) -> usize {
        self.dim
    }

    /// Takes the same numbers as vectors of another length, to be written anew.
    pub(crate) fn set_dim(&mut self, dim: usize) {
        self.dim = dim;
    }

    /// The coordinates of one vector.
    #[inline(always)]
    pub(crate) fn vector(&self, index: usize) -> impl Iterator<Item = f32> {
        self.tile(index / LANES).iter().map(move |line| line[index % LANES])
    }

    pub(crate) fn value(&self, index: usize, k: usize) -> f32 {
        certain(self.tile(index / LANES).get(k).map(|line| line[index % LANES]))
    }

    /// Copies one vector to the front of `out`.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn get(&self, index: usize, out: &mut [f32]) {
        for (out, value) in out.iter_mut().zip(self.vector(index)) {
            *out = value;
        }
    }

    /// Overwrites one vector with `values` times `factor`.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn set(&mut self, index: usize, values: &[f32], factor: f32) {
        for (line, value) in self.tile_mut(index / LANES).iter_mut().zip(values) {
            line[index % LANES] = value * factor;
        }
    }

    /// Like [`set`](Self::set), for the first use of an index.
    pub(crate) fn push(&mut self, index: usize, values: &[f32], factor: f32) {
        self.open_tile(index);
        self.set(index, values, factor);
    }

    /// Comes before the first use of an index, in rising order. A new tile is cleared, so that its
    /// spare lanes hold no stale numbers.
    pub(crate) fn open_tile(&mut self, index: usize) {
        if index.is_multiple_of(LANES) {
            self.tile_mut(index / LANES).fill([0.0; LANES]);
        }
    }

    /// Changes coordinate `k` of each of the first `count` vectors, given the vector's index.
    pub(crate) fn map_coordinate(
        &mut self,
        k: usize,
        count: usize,
        map: impl Fn(usize, f32) -> f32,
    ) {
        for index in 0..count {
            if let Some(line) = self.tile_mut(index / LANES).get_mut(k) {
                line[index % LANES] = map(index, line[index % LANES]);
            }
        }
    }

    /// All the numbers, in no stated order.
    pub(crate) fn values(&mut self) -> &mut [f32] {
        self.lines.as_flattened_mut()
    }

    /// Adds each vector's squared length to `out`, for as many whole tiles as that has room for.
    pub(crate) fn add_squares(&self, out: &mut [f32]) {
        dispatch!(_ => for (tile, out) in out.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            for line in self.tile(tile) {
                out.iter_mut().zip(line).for_each(|(sum, value)| *sum += value * value);
            }
        });
    }

    /// Adds `factors[i]` times vector `i` to `out`, for as many whole tiles as there are factors.
    pub(crate) fn add_combination(&self, factors: &[f32], out: &mut [f32]) {
        dispatch!(simd => {
            // Neighbouring coordinates lie together, so several are summed at once.
            let (blocks, rest) =
                if VECTORS { out.as_chunks_mut::<AT_ONCE>() } else { (&mut [][..], out) };
            for (block, out) in blocks.iter_mut().enumerate() {
                let mut sums = [Sums::new(simd); AT_ONCE];
                self.combine(factors, block * AT_ONCE, &mut sums);
                let [a, b, c, d] = sums;
                let totals = totals([a.vector(), b.vector(), c.vector(), d.vector()]);
                out.iter_mut().zip(totals).for_each(|(out, total)| *out += total);
            }
            for (k, out) in (blocks.len() * AT_ONCE..).zip(rest) {
                let mut sums = [Sums::new(simd)];
                self.combine(factors, k, &mut sums);
                *out += sums[0].total();
            }
        });
    }

    #[inline(always)]
    fn combine<S: Simd, const N: usize>(
        &self,
        factors: &[f32],
        start: usize,
        sums: &mut [Sums<S>; N],
    ) {
        for (tile, factors) in factors.as_chunks::<LANES>().0.iter().enumerate() {
            let lines =
                self.lines.get(tile * self.dim + start..).and_then(<[Line]>::first_chunk::<N>);
            let Some(lines) = lines else { break };
            for (sums, line) in sums.iter_mut().zip(lines) {
                sums.add_products(line, factors);
            }
        }
    }

    /// `out[i]` = vector `i` dot `x`, for as many whole tiles as `out` has room for.
    pub(crate) fn dots(&self, x: &[f32], out: &mut [f32]) {
        if VECTORS { self.dots_of([x], [out]) } else { self.plain_dots(x, out) }
    }

    /// The dot products with a panel of one tile, which [`dots`](Self::dots) would be slow at.
    pub(crate) fn tile_dots(&self, x: &[f32]) -> Line {
        dispatch!(simd => weighted_sum(simd, self.tile(0), first(x, self.dim)).to_array())
    }

    #[inline(never)]
    fn plain_dots(&self, x: &[f32], out: &mut [f32]) {
        for (tile, out) in out.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let mut sums = [0.0; LANES];
            for (line, x) in self.tile(tile).iter().zip(x) {
                for_each_lane!(lane => sums[lane] += line[lane] * x);
            }
            *out = sums;
        }
    }

    /// [`dots`](Self::dots) for several `xs`, in one pass over the panel.
    #[inline(always)]
    pub(crate) fn dots_of<const N: usize>(&self, xs: [&[f32]; N], outs: [&mut [f32]; N]) {
        dispatch!(simd => self.dots_at(simd, xs, outs));
    }

    /// [`dots_of`](Self::dots_of), for a loop that has already chosen its level.
    #[inline(always)]
    pub(crate) fn dots_at<S: Simd, const N: usize>(
        &self,
        simd: S,
        xs: [&[f32]; N],
        outs: [&mut [f32]; N],
    ) {
        if !VECTORS {
            return xs.iter().zip(&mut { outs }).for_each(|(x, out)| self.plain_dots(x, out));
        }
        // Four vectors of sums in flight hide the latency of an addition.
        match S::f32s::LEN {
            16 => self.dots_in_groups::<S, 4, N>(simd, xs, outs),
            8 => self.dots_in_groups::<S, 2, N>(simd, xs, outs),
            _ => self.dots_in_groups::<S, 1, N>(simd, xs, outs),
        }
    }

    #[inline(always)]
    fn dots_in_groups<S: Simd, const TILES: usize, const N: usize>(
        &self,
        simd: S,
        xs: [&[f32]; N],
        mut outs: [&mut [f32]; N],
    ) {
        let dim = xs.iter().fold(self.dim, |dim, x| dim.min(x.len()));
        let count = outs.first().map_or(0, |out| out.len().div_ceil(LANES));
        for group in 0..count.div_ceil(TILES) {
            // A short last group repeats a tile, which costs less than a second loop would.
            let mut tiles: [&[Line]; TILES] = [&[]; TILES];
            for (i, tile) in tiles.iter_mut().enumerate() {
                let lines = self.tile((count - 1).min(group * TILES + i));
                let Some(lines) = lines.get(..dim) else { return };
                *tile = lines;
            }
            let mut sums = [[splat(simd, 0.0); 4]; N];
            for k in 0..dim {
                for (sums, x) in sums.iter_mut().zip(xs) {
                    let Some(&x) = first(x, dim).get(k) else { return };
                    for (tile, sums) in tiles.iter().zip(sums.chunks_exact_mut(4 / TILES)) {
                        let Some(line) = tile.get(k) else { return };
                        for (sum, piece) in sums.iter_mut().zip(lanes(simd, line)) {
                            *sum += load(simd, piece) * x;
                        }
                    }
                }
            }
            for (out, sums) in outs.iter_mut().zip(sums) {
                let out = after_mut(out, group * TILES * LANES);
                for (piece, sum) in lanes_mut(simd, out).zip(sums) {
                    sum.store_slice(piece);
                }
            }
        }
    }
}

/// The sum of the first lines, each times its factor.
#[inline(always)]
pub(crate) fn weighted_sum<S: Simd>(simd: S, lines: &[Line], factors: &[f32]) -> f32x16<S> {
    let load = |line| f32x16::load_array_ref(simd, line);
    // Four sums in flight hide the latency of an addition.
    let [mut a, mut b, mut c, mut d] = [f32x16::splat(simd, 0.0); 4];
    let (fours, rest) = factors.as_chunks::<4>();
    for (factors, lines) in fours.iter().zip(lines.as_chunks::<4>().0) {
        (a, b) = (a + load(&lines[0]) * factors[0], b + load(&lines[1]) * factors[1]);
        (c, d) = (c + load(&lines[2]) * factors[2], d + load(&lines[3]) * factors[3]);
    }
    for (&factor, line) in rest.iter().zip(after(lines, 4 * fours.len())) {
        a += load(line) * factor;
    }
    (a + b) + (c + d)
}
