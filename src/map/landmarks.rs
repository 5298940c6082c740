//! The curved maps: a row, beside a bump at each of some landmarks among the data.
//!
//! A wide bump falls with the distance, so it knows how far out a row lies. A near one falls with
//! how much farther its landmark is than the nearest, so it knows which cluster a row belongs to.

use super::directions::Sample;
use super::linear::{Array, LIMIT, Linear, Scale};
use crate::base::slices::{after, at, certain, first_mut, put, up_to_mut};
use crate::kernel::math::{clamp, least, max, min, sqrt};
use crate::kernel::panel::Panel;
use crate::kernel::rank::Largest;
use crate::kernel::vector::{Sums, blend, square};
use crate::kernel::{LANES, dispatch, each, padded, small_functions};
use crate::rows::Rows;

pub(crate) const MOST_LANDMARKS: usize = 96;
/// A near bump is as wide as the gap from the nearest landmark to the one of this rank.
const NEIGHBOURS: usize = 6;
/// A squashed column never gets beyond so many spreads.
const REACH: f32 = 6.0;
/// Squashing leaves a column that is seldom off its middle at least this much of a spread.
const LEAST_SPREAD: f32 = 0.1;
/// Rows that draw the landmarks to the middles of clusters, and rows that show a feature's size.
const CLUSTERED_ROWS: usize = 2048;
const MEASURED_ROWS: usize = 256;

/// How much of the near bumps and of the wide ones a map has.
pub(crate) type Mix = [f32; 2];

/// The numbers that come first.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Head {
    /// In a summary, the map that its weights are for. With zeros it is linear.
    pub mix: Mix,
    /// What scales each kind of bump to a length of 1.
    units: Mix,
    pub softness: f32,
    /// A bump is about `exp(-sharpness * squared distance)`.
    sharpness: Mix,
    /// The length of the pool that the landmarks are from, or zero.
    pub rows: f32,
    unused: [f32; 8],
}

const HEAD: usize = size_of::<Head>() / 4;

/// The words of a curved map, taken apart. `A` is a slice of floats.
pub(crate) struct Landmarks<A> {
    head: A,
    /// By column: a squashed value is multiplied by its gain, and then loses its shift.
    gains: A,
    shifts: A,
    /// By landmark: its squared length, and the means of its two bumps.
    squares: A,
    means: [A; 2],
    /// In a summary, the model's weight on each bump.
    pub weights: A,
    /// The landmarks, as in a [`Panel`].
    places: A,
    dim: usize,
}

pub(crate) const fn words(dim: usize, count: usize) -> usize {
    (HEAD + 2 * padded(dim)).saturating_add(count.saturating_mul(dim + 4))
}

/// How many landmarks so many words hold.
pub(crate) fn count_in(length: usize, dim: usize) -> usize {
    length.saturating_sub(words(dim, 0)) / dim.wrapping_add(4).max(1)
}

impl<A> Landmarks<A> {
    #[inline(always)]
    fn cut(length: usize, dim: usize, mut next: impl FnMut(usize) -> A) -> Self {
        let (width, count) = (padded(dim), count_in(length, dim));
        let (head, gains, shifts) = (next(HEAD), next(width), next(width));
        let (squares, means, weights) = (next(count), [next(count), next(count)], next(count));
        Self { head, gains, shifts, squares, means, weights, places: next(count * dim), dim }
    }
}

impl<A: AsRef<[f32]>> Landmarks<A> {
    #[inline(always)]
    pub(crate) fn head(&self) -> Head {
        bytemuck::cast::<[f32; HEAD], _>(certain(self.head.as_ref().first_chunk().copied()))
    }

    pub(crate) fn count(&self) -> usize {
        self.squares.as_ref().len()
    }

    small_functions! {
        /// Draws in the far values of some padded columns, from `start` on.
        fn squash(&self, start: usize, values: &mut [f32]) {
            let softness = self.head().softness;
            let arrays = [&self.gains, &self.shifts].map(|it| certain(it.as_ref().get(start..)));
            each(values, arrays, |_, value, [gain, shift]| {
                value / (1.0 + value.abs() * softness) * gain - shift
            });
        }

        /// Turns a row's products with the landmarks into its squared distances from them.
        fn distances(&self, square: f32, products: &mut [f32]) {
            each(products, [self.squares.as_ref()], |_, product, [other]| {
                max(square + other - 2.0 * product, 0.0)
            });
        }

        /// Turns those into its bumps.
        fn bumps(&self, simd: impl fearless_simd::Simd, mix: Mix, distances: &mut [f32]) {
            let Head { units, sharpness: [sharpness, wide_sharpness], .. } = self.head();
            let (near, wide) = (mix[0] * units[0], mix[1] * units[1]);
            let means = [self.means[0].as_ref(), self.means[1].as_ref()];
            if near == 0.0 {
                return each(distances, [means[1]], |_, it, [mean]| wide * (bump(it * wide_sharpness) - mean));
            }
            let (nearest, mut sums, mut bumps) = (least(distances.iter().copied()), Sums::new(simd), [0.0; LANES]);
            for tile in distances.as_chunks::<LANES>().0 {
                each(&mut bumps, [tile], |_, _, [it]| bump((it - nearest) * sharpness));
                sums.add_products(&bumps, &bumps);
            }
            let shrink = 1.0 / sqrt(sums.total());
            each(distances, means, |_, it, [near_mean, wide_mean]| {
                near * (bump((it - nearest) * sharpness) * shrink - near_mean)
                    + wide * (bump(it * wide_sharpness) - wide_mean)
            });
        }
    }
}

small_functions! {
    /// Close to `exp(-x)`, and never so small that its square is subnormal.
    fn bump(x: f32) -> f32 {
        let root = 8.0 / (8.0 + min(x, 200.0));
        let fourth = (root * root) * (root * root);
        fourth * fourth
    }
}

impl<'a> Landmarks<&'a [f32]> {
    #[inline(always)]
    pub(crate) fn view(mut words: &'a [f32], dim: usize) -> Self {
        Self::cut(words.len(), dim, |length| certain(words.split_off(..length)))
    }

    /// The weights of a summary times the features of one of the caller's rows.
    pub(crate) fn product(&self, linear: &Linear, rows: &Rows<'_>, row: usize) -> f32 {
        dispatch!(simd => {
            let mut product = Sums::new(simd);
            self.features(simd, linear, rows, row, #[inline(always)] |start, features| {
                let weights = start.map_or(self.weights, |start| after(linear.array(Array::Weight), start));
                product.add_products(weights, features);
            });
            product.total()
        })
    }

    /// Hands `visit` a row's features in padded pieces, with no scratch memory but the stack: its
    /// columns, with the place of each piece's first, and then its bumps.
    #[inline(always)]
    pub(crate) fn features(
        &self,
        simd: impl fearless_simd::Simd,
        linear: &Linear,
        rows: &Rows<'_>,
        row: usize,
        mut visit: impl FnMut(Option<usize>, &[f32]),
    ) {
        let (mut bumps, mut squares) = ([0.0; MOST_LANDMARKS], Sums::new(simd));
        let bumps = up_to_mut(&mut bumps, self.count());
        linear.read_in_pieces(
            rows,
            row,
            #[inline(always)]
            |start, piece| {
                self.squash(start, piece);
                visit(Some(start), piece);
                squares.add_products(piece, piece);
                let tiles = self.places.as_chunks::<LANES>().0.chunks_exact(self.dim.max(1));
                for (out, lines) in bumps.as_chunks_mut::<LANES>().0.iter_mut().zip(tiles) {
                    let mut sums = *out;
                    for (line, value) in lines.iter().skip(start).zip(&*piece) {
                        sums.iter_mut().zip(line).for_each(|(sum, place)| *sum += place * value);
                    }
                    *out = sums;
                }
            },
        );
        self.distances(squares.total(), bumps);
        self.bumps(simd, self.head().mix, bumps);
        visit(None, bumps);
    }
}

impl<'a> Landmarks<&'a mut [f32]> {
    #[inline(always)]
    pub(crate) fn view_mut(mut words: &'a mut [f32], dim: usize) -> Self {
        Self::cut(words.len(), dim, |length| certain(words.split_off_mut(..length)))
    }

    pub(crate) fn change_head(&mut self, change: impl FnOnce(&mut Head)) {
        if let Some(head) = self.head.first_chunk_mut::<HEAD>() {
            change(bytemuck::cast_mut(head));
        }
    }

    /// Squashes a scaled row where it lies, and writes its bumps from place `start` on. The places
    /// before that keep their values.
    pub(crate) fn extend(&mut self, mix: Mix, features: &mut [f32], start: usize) {
        let after_row = at(features, self.dim);
        self.find_distances(features, start);
        if start > self.dim {
            put(features, self.dim, after_row);
        }
        let bumps = certain(features.get_mut(start..start + self.count()));
        dispatch!(simd => self.bumps(simd, mix, bumps));
    }

    fn find_distances(&mut self, features: &mut [f32], start: usize) {
        let row = first_mut(features, padded(self.dim));
        dispatch!(_ => self.squash(0, row));
        let square = square(row);
        let (row, rest) = certain(features.split_at_mut_checked(start));
        let products = first_mut(rest, self.count());
        Panel::over(self.places, self.dim).dots(row, products);
        dispatch!(_ => self.distances(square, products));
    }

    /// Has `fit` fit the map to a pool, unless it is from nearly as many rows, and says whether it
    /// did. `features` is scratch for a row's, padded before the bumps too.
    pub(crate) fn refit(
        &mut self,
        sample: Sample<'_>,
        features: &mut [f32],
        fit: impl FnOnce(&mut Self, Sample<'_>, &mut [f32]),
    ) -> bool {
        let rows = sample.pool.count() as f32;
        let is_due = rows >= max(2.0 * self.head().rows, 1.0);
        if is_due {
            fit(self, sample, first_mut(features, padded(self.dim) + self.count()));
            self.change_head(|head| head.rows = rows);
        }
        is_due
    }

    /// Places the landmarks, and fits the wide bumps.
    pub(crate) fn fit_wide(&mut self, sample: Sample<'_>, sharpness: f32, features: &mut [f32]) {
        self.change_head(|head| head.sharpness[1] = sharpness);
        self.cluster(sample, features);
        self.standardise_bumps(sample, 1, features);
    }

    /// Then fits the near ones.
    pub(crate) fn fit_near(&mut self, sample: Sample<'_>, features: &mut [f32]) {
        let (start, mut gaps, mut rows) = (padded(self.dim), 0.0, 0.0);
        sample.for_each(MEASURED_ROWS / 4, features, &mut |features| {
            self.find_distances(features, start);
            let mut nearest = Largest::NONE;
            features.iter().skip(start).for_each(|distance| nearest.add(-distance));
            (gaps, rows) = (gaps + nearest.rank(0) - nearest.rank(NEIGHBOURS - 1), rows + 1.0);
        });
        self.change_head(|head| head.sharpness[0] = rows / max(gaps, 1e-6));
        self.standardise_bumps(sample, 0, features);
    }

    /// Makes a map that squashes nothing see a column as before its scaling changed.
    pub(crate) fn undo(&mut self, k: usize, old: Scale, new: Scale) {
        let (gain, offset) = (at(self.gains, k), clamp(old.distance_to(new) * old.scale, LIMIT));
        let factor = if new.scale > 0.0 { old.scale / new.scale } else { 0.0 };
        put(self.gains, k, min(gain * min(factor, LIMIT), LIMIT));
        put(self.shifts, k, clamp(at(self.shifts, k) - gain * offset, LIMIT));
        self.change_head(|head| head.rows = 0.0);
    }

    /// Leaves each column as it is.
    pub(crate) fn unsquash(&mut self) {
        self.change_head(|head| head.softness = 0.0);
        self.gains.iter_mut().enumerate().for_each(|(k, gain)| *gain = (k < self.dim).into());
        self.shifts.fill(0.0);
    }

    /// Gives each squashed column a mean of zero, and the spread that it had.
    pub(crate) fn fit_squash(&mut self, sample: Sample<'_>, features: &mut [f32]) {
        let scales = sample.scaling.array(Array::Scale);
        let root = sqrt(scales.iter().filter(|&&scale| scale > 0.0).count().max(1) as f32);
        let (softness, mut rows) = (root / REACH, 0.0);
        self.change_head(|head| head.softness = softness);
        [&mut self.gains, &mut self.shifts].into_iter().for_each(|array| array.fill(0.0));
        sample.for_each(2 * MEASURED_ROWS, features, &mut |row| {
            for ((squares, sum), value) in self.gains.iter_mut().zip(&mut *self.shifts).zip(row) {
                let value = *value / (1.0 + value.abs() * softness);
                (*squares, *sum) = (*squares + value * value, *sum + value);
            }
            rows += 1.0;
        });
        for (gain, shift) in self.gains.iter_mut().zip(&mut *self.shifts).take(self.dim) {
            let mean = *shift / max(rows, 1.0);
            let spread = root * sqrt(max(*gain / max(rows, 1.0) - mean * mean, 0.0));
            *gain = 1.0 / max(spread, LEAST_SPREAD);
            *shift = mean * *gain;
        }
    }

    /// MacQueen's k-means: each landmark starts as a row, and is the mean of the rows that it wins.
    fn cluster(&mut self, sample: Sample<'_>, features: &mut [f32]) {
        let (start, count, mut seen) = (padded(self.dim), self.count(), 0);
        self.weights.fill(0.0);
        self.places.fill(0.0);
        let most = CLUSTERED_ROWS * count / MOST_LANDMARKS;
        // A pool that is smaller than the number of landmarks is gone through more than once.
        while seen < count {
            sample.for_each(most, features, &mut |features| {
                self.find_distances(features, start);
                let (row, distances) = certain(features.split_at_mut_checked(start));
                let least = dispatch!(_ => least(distances.iter().copied()));
                let nearest = distances.iter().position(|it| *it == least);
                let winner = nearest.filter(|_| seen >= count).unwrap_or(seen % count.max(1));
                let (rows, places) =
                    (at(self.weights, winner) + 1.0, &mut Panel::over(self.places, self.dim));
                for (value, place) in row.iter_mut().zip(places.vector(winner)) {
                    *value = place + (*value - place) / rows;
                }
                places.set(winner, row, 1.0);
                put(self.weights, winner, rows);
                put(self.squares, winner, square(row));
                seen += 1;
            });
        }
    }

    /// Gives one kind of bump a mean of zero, and a typical length of 1.
    fn standardise_bumps(&mut self, sample: Sample<'_>, kind: usize, features: &mut [f32]) {
        let (start, kind, mut mix) = (padded(self.dim), kind % 2, [0.0; 2]);
        let (mut rows, mut squares) = (0.0, 0.0);
        mix[kind] = 1.0;
        self.change_head(|head| head.units[kind] = 1.0);
        self.means[kind].fill(0.0);
        self.weights.fill(0.0);
        sample.for_each(MEASURED_ROWS, features, &mut |features| {
            self.extend(mix, features, start);
            let bumps = certain(features.get(start..));
            blend(self.weights, 1.0, bumps, 1.0);
            (rows, squares) = (rows + 1.0, squares + square(bumps));
        });
        blend(self.means[kind], 0.0, self.weights, 1.0 / rows);
        let variance = squares / rows - square(self.means[kind]);
        // Where all rows are the same, only rounding is left.
        let unit = if variance > 1e-4 * squares / rows { 1.0 / sqrt(variance) } else { 0.0 };
        self.change_head(|head| head.units[kind] = unit);
    }
}
