//! How well a map predicted the labels, each before learning it.
//!
//! The weights' posterior is taken as Gaussian, and updated one label at a time: assumed-density
//! filtering (Opper, 1998). That needs only the rows' products with one another, so each label is one
//! step of an elimination, and the cost does not grow with the square of the features.
//!
//! With more than two classes, each has a mean of its own, and they share one covariance.

use core::f32::consts::FRAC_1_SQRT_2;
use core::ops::Range;

use fearless_simd::{f32x16, prelude::*};

use crate::base::label::{Label, scores_for};
use crate::base::slices::{at, certain, first_mut, put, run, run_mut, within_mut};
use crate::kernel::math::{SOFTMAX, decay, ln, max, normal_cdf, sqrt};
use crate::kernel::panel::{Line, Panel, weighted_sum};
use crate::kernel::vector::square;
use crate::kernel::{LANES, dispatch, padded};

/// What the filter assumes of the labels.
#[derive(Clone, Copy)]
pub(crate) struct Assumed {
    pub blur: f32,
    pub flip_rate: f32,
}

pub(crate) struct Filter<'a> {
    labels: usize,
    features: Panel<'a>,
    /// A triangle: for each tile of labelled rows, a line of products with each row up to its last.
    products: &'a mut [Line],
    /// Another: for each label, how much of each earlier one's covariances comes off its own.
    gains: &'a mut [f32],
    /// For one tile of rows: their margins' covariances with each label's, just before it was learned.
    covariances: &'a mut [Line],
    /// For the same tile: its mean margins, or with more than two classes, its mean scores by class.
    means: &'a mut [Line],
    /// By label: its class, and how much of a covariance it adds to each mean and takes from a covariance.
    classes: &'a mut [f32],
    pulls: &'a mut [f32],
    shrinks: &'a mut [f32],
    spare: &'a mut [f32],
    /// The squared lengths of a tile of unlabelled rows.
    squares: Line,
}

/// The lines in the first triangle before this tile.
const fn lines_before(tile: usize) -> usize {
    LANES / 2 * tile * (tile + 1)
}

/// A label's place in the second.
const fn gains_of(label: usize) -> Range<usize> {
    label * label.saturating_sub(1) / 2..label * (label + 1) / 2
}

impl<'a> Filter<'a> {
    /// The floats that it takes, for so many labels, features and classes.
    pub(crate) const fn size(labels: usize, width: usize, classes: usize) -> usize {
        let by_class = (padded(labels) + LANES) * scores_for(classes);
        padded(labels).saturating_mul(width + padded(labels) + 2 * LANES).saturating_add(by_class)
    }

    pub(crate) fn new(
        mut scratch: &'a mut [f32],
        most_labels: usize,
        width: usize,
        classes: usize,
    ) -> Self {
        let mut next = |length| certain(scratch.split_off_mut(..length));
        let room = padded(most_labels);
        let features = Panel::over(next(room * width), width);
        let scores = scores_for(classes);
        let [products, covariances, means] = [lines_before(room / LANES), room, scores]
            .map(|lines| next(lines * LANES).as_chunks_mut().0);
        products.fill([0.0; LANES]);
        let [classes, pulls, shrinks, spare, gains] =
            [room, room * scores, room, room, room * room / 2].map(next);
        let squares = [0.0; LANES];
        Self {
            labels: 0,
            features,
            products,
            gains,
            covariances,
            means,
            classes,
            pulls,
            shrinks,
            spare,
            squares,
        }
    }

    /// Adds a labelled row.
    pub(crate) fn push(&mut self, features: &[f32], label: Label) {
        let (place, tile) = (self.labels, self.labels / LANES);
        self.features.push(place, features, 1.0);
        put(self.classes, place, label.into());
        self.labels += 1;
        let products = first_mut(self.spare, padded(self.labels));
        self.features.dots(features, products);
        let lines = within_mut(self.products, lines_before(tile)..lines_before(tile + 1));
        lines.iter_mut().zip(products).for_each(|(line, it)| line[place % LANES] = *it);
    }

    /// Learns the labels in turn. Returns the logarithm of the chance that it gave them all.
    pub(crate) fn learn(&mut self, assumed: Assumed) -> f32 {
        let mut evidence = 0.0;
        dispatch!(simd => for tile in 0..self.labels.div_ceil(LANES) {
            self.means.fill([0.0; LANES]);
            for label in 0..self.labels.min(LANES * (tile + 1)) {
                let (gains, lane) = (within_mut(self.gains, gains_of(label)), label % LANES);
                let is_new = label >= LANES * tile;
                if is_new {
                    let earlier = self.covariances.iter().zip(&*self.shrinks);
                    gains.iter_mut().zip(earlier).for_each(|(gain, (line, it))| *gain = line[lane] * it);
                }
                let products = at(self.products, lines_before(tile) + label);
                let line = eliminate(simd, products, gains, self.covariances);
                put(self.covariances, label, line);
                if is_new {
                    evidence += ln(self.take_in(label, line[lane], assumed));
                }
                self.pull_means(label, line);
            }
        });
        evidence
    }

    /// Works out what a label does, given its margin's variance. Returns the chance that it had.
    fn take_in(
        &mut self,
        label: usize,
        variance: f32,
        Assumed { blur, flip_rate }: Assumed,
    ) -> f32 {
        let (scores, spread) = (self.means.len(), sqrt(max(variance, 0.0) + blur * blur));
        let pulls = run_mut(self.pulls, label, scores);
        let z = lead(self.means, label % LANES, at(self.classes, label) as usize, spread, pulls);
        let honest = 1.0 - 2.0 * flip_rate;
        let chance = 2.0 * flip_rate / scores.max(2) as f32 + honest * normal_cdf(z);
        let density = libm::expf(max(-0.5 * z * z, -30.0)) / sqrt(core::f32::consts::TAU);
        let slope = honest * density / chance;
        pulls.iter_mut().for_each(|pull| *pull *= slope / spread);
        // A label that looks flipped would widen the Gaussian, which can run away.
        put(self.shrinks, label, max(slope * (slope + z), 0.0) / (spread * spread));
        chance
    }

    #[inline(always)]
    fn pull_means(&mut self, label: usize, covariances: Line) {
        let pulls = run(self.pulls, label, self.means.len());
        for (means, pull) in self.means.iter_mut().zip(pulls) {
            means.iter_mut().zip(covariances).for_each(|(mean, it)| *mean += pull * it);
        }
    }

    /// After [`learn`](Self::learn), notes a row with no label in one of the lanes.
    pub(crate) fn set_unlabelled(&mut self, lane: usize, features: &[f32]) {
        let products = first_mut(self.spare, padded(self.labels));
        self.features.dots(features, products);
        self.covariances.iter_mut().zip(products).for_each(|(line, it)| line[lane % LANES] = *it);
        self.squares[lane % LANES] = square(features);
    }

    /// By how many standard deviations those rows are on the side of these labels.
    pub(crate) fn certainties(&mut self, labels: &[f32]) -> Line {
        let mut variances = self.squares;
        self.means.fill([0.0; LANES]);
        dispatch!(simd => for label in 0..self.labels {
            let gains = within_mut(self.gains, gains_of(label));
            let line = eliminate(simd, at(self.covariances, label), gains, self.covariances);
            put(self.covariances, label, line);
            self.pull_means(label, line);
            let shrink = at(self.shrinks, label);
            variances.iter_mut().zip(line).for_each(|(variance, it)| *variance -= shrink * it * it);
        });
        for (lane, (variance, &label)) in variances.iter_mut().zip(labels).enumerate() {
            *variance = lead(self.means, lane, label as usize, sqrt(max(*variance, 1e-8)), &mut []);
        }
        variances
    }
}

/// By how many spreads a label leads the others in one lane of the `means`. It writes how much each
/// of those adds to that lead.
fn lead(means: &[Line], lane: usize, label: usize, spread: f32, slopes: &mut [f32]) -> f32 {
    let score = |line: &Line| line[lane % LANES] / spread;
    if let [margins] = means {
        let sign = if label == 1 { 1.0 } else { -1.0 };
        slopes.fill(sign);
        return sign * score(margins);
    }
    let rivals = || (0..).zip(means).filter(|it| it.0 != label).map(|it| score(it.1));
    let best = rivals().fold(f32::MIN, max);
    let weight = |score: f32| decay(SOFTMAX * (best - score));
    let total: f32 = rivals().map(weight).sum();
    for (class, (slope, line)) in slopes.iter_mut().zip(means).enumerate() {
        *slope = FRAC_1_SQRT_2 * if class == label { 1.0 } else { -weight(score(line)) / total };
    }
    FRAC_1_SQRT_2 * (score(&at(means, label)) - best - ln(total) / SOFTMAX)
}

/// Takes out of some rows' products with a labelled one what the `earlier` labels have settled.
#[inline(always)]
fn eliminate(simd: impl Simd, products: Line, gains: &[f32], earlier: &[Line]) -> Line {
    (f32x16::load_array_ref(simd, &products) - weighted_sum(simd, earlier, gains)).to_array()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    /// The same filter on the weights themselves, in doubles. Returns the evidence, and the certainty
    /// of the last row, which has no label.
    fn reference(rows: &[Vec<f32>], signs: &[f32], blur: f64, flips: f64) -> [f64; 2] {
        let dim = rows[0].len();
        let (mut mean, mut evidence) = (vec![0.0; dim], 0.0);
        let unit = |i| Vec::from_iter((0..dim).map(|k| f64::from(i == k)));
        let mut covariance = Vec::from_iter((0..dim).map(unit));
        let dot =
            |a: &[f64], b: &[f32]| a.iter().zip(b).map(|(a, &b)| a * f64::from(b)).sum::<f64>();
        for (place, row) in rows.iter().enumerate() {
            let along = Vec::from_iter(covariance.iter().map(|line| dot(line, row)));
            let Some(sign) = signs.get(place).map(|&sign| f64::from(sign)) else {
                return [evidence, dot(&mean, row) / dot(&along, row).sqrt()];
            };
            let spread = (dot(&along, row) + blur * blur).sqrt();
            let z = sign * dot(&mean, row) / spread;
            let chance = flips + (0.5 - flips) * libm::erfc(-z / std::f64::consts::SQRT_2);
            let slope =
                (1.0 - 2.0 * flips) * (-z * z / 2.0).exp() / std::f64::consts::TAU.sqrt() / chance;
            evidence += chance.ln();
            for i in 0..dim {
                mean[i] += sign * slope / spread * along[i];
                for k in 0..dim {
                    covariance[i][k] -=
                        (slope * (slope + z)).max(0.0) / spread.powi(2) * along[i] * along[k];
                }
            }
        }
        unreachable!()
    }

    #[test]
    fn the_filter_on_products_is_the_one_on_weights() {
        for labels in [1, 5, 16, 17, 70] {
            let random = &mut Random::new(1, labels as u64);
            let mut row = || Vec::from_iter((0..LANES).map(|_| random.uniform() - 0.5));
            let rows = Vec::from_iter((0..=labels).map(|_| row()));
            let signs = Vec::from_iter(
                rows[..labels].iter().map(|row| (row[0] + row[1] * row[2]).signum()),
            );
            let mut scratch = vec![f32::NAN; Filter::size(labels, LANES, 2)];
            let mut filter = Filter::new(&mut scratch, labels, LANES, 2);
            rows.iter().zip(&signs).for_each(|(row, &sign)| filter.push(row, (sign > 0.0).into()));
            let evidence = filter.learn(Assumed { blur: 0.1, flip_rate: 0.02 });
            filter.set_unlabelled(3, &rows[labels]);
            let found = [evidence, filter.certainties(&[1.0; LANES])[3]];
            for (found, truth) in found.into_iter().zip(reference(&rows, &signs, 0.1, 0.02)) {
                assert!((f64::from(found) - truth).abs() < 0.01, "{labels}: {found}, not {truth}");
            }
        }
    }
}
