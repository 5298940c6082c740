//! Sums up the committee as one separator, with its spread and its noise.

use super::committee::{BIAS_FEATURE, Committee};
use super::noise::likelihood;
use super::span::project;
use super::summary::Summary;
use crate::base::slices::{at, first_mut, put};
use crate::class::probes::Probes;
use crate::kernel::math::{max, sqrt};
use crate::kernel::vector::dot;
use crate::kernel::{dispatch, each, padded};
use crate::map::linear::{FLIP_RATE, INTERCEPT, Parts, SPREAD};
use crate::rows::Row;

impl Committee<'_> {
    /// Returns the inferred noise.
    pub(super) fn write_summary(&mut self, labels: usize, probes: &mut Probes<'_>) -> f32 {
        self.shrinks.fill(0.0);
        if labels > 0 {
            self.members.squares(self.shrinks);
            for shrink in first_mut(self.shrinks, self.parameters.members) {
                *shrink = 1.0 / sqrt(*shrink);
            }
        }
        self.average(labels);
        for totals in self.by_label.fronts(self.margins.len()) {
            totals.fill(0.0);
        }
        let mut count = 0.0;
        for row in probes.take_while(|_| labels > 0) {
            self.probe(row);
            count += 1.0;
        }
        let [deviations, errors, ..] = self.by_label.fronts(self.parameters.members);
        let (count, [mut variance, mut flip_rate, mut noise]) = (max(count, 1.0), [0.0; 3]);
        for (member, (deviation, error)) in deviations.iter().zip(&*errors).enumerate() {
            let blur = at(self.blurs, member) * at(self.shrinks, member);
            variance += deviation / count + blur * blur;
            flip_rate += at(self.flip_rates, member);
            noise += error / count;
        }
        let members = self.parameters.members as f32;
        let scalars = Parts::of(self.summary, self.parameters.dim).scalars;
        put(scalars, SPREAD, sqrt(variance / members));
        put(scalars, FLIP_RATE, flip_rate / members);
        noise / members
    }

    /// Sets the summary to the mean of the members, each shrunk to length 1.
    fn average(&mut self, labels: usize) {
        self.row.fill(0.0);
        self.members.add_combination(self.shrinks, first_mut(self.row, self.dim));
        if labels < self.dim {
            let [misses, changes, ..] = self.by_label.fronts(padded(labels));
            let scratch =
                [misses, changes, first_mut(self.positions, padded(self.dim)), &mut *self.velocity];
            project(&self.walls.rows, labels, self.row, scratch);
        }
        let members = self.parameters.members as f32;
        let parts = Parts::of(self.summary, self.parameters.dim);
        for (weight, total) in parts.weights.iter_mut().zip(&*self.row) {
            *weight = total / members;
        }
        let bias = self.row.get(self.parameters.dim).copied().unwrap_or(0.0);
        put(parts.scalars, INTERCEPT, bias / members * BIAS_FEATURE);
    }

    /// For one row, adds to each member's totals its squared distance from the mean
    /// margin, and its chance that the row's label would be wrong.
    #[inline(never)]
    fn probe(&mut self, row: Row<'_>) {
        self.map_row(row);
        let noisy = self.is_noisy();
        self.members.dots(self.row, self.margins);
        let summary = Summary::view(self.summary, self.parameters.dim);
        let [deviations, errors, ..] = self.by_label.fronts(self.margins.len());
        dispatch!(simd => {
            let mean = summary.scaled_margin(simd, self.row);
            // A far outlier counts as a row of ordinary length.
            let weight = 1.0 / max(0.25 * dot(simd, self.row, self.row), 1.0);
            each(deviations, [self.margins, self.shrinks], |_, total, [margin, shrink]| {
                total + weight * (margin * shrink - mean) * (margin * shrink - mean)
            });
            if noisy {
                each(errors, [self.margins, self.blurs, self.flip_rates], |_, total, [margin, blur, flips]| {
                    total + likelihood(-margin.abs() / blur, flips)
                });
            }
        });
    }
}
