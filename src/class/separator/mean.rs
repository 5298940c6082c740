//! Sums up the committee as one separator, with its spread and its noise.

use super::committee::Committee;
use super::noise::likelihood;
use crate::base::slices::{at, first_mut, run_mut};
use crate::class::probes::Probes;
use crate::kernel::math::{max, sqrt};
use crate::kernel::vector::dot;
use crate::kernel::{dispatch, each};
use crate::map::linear::{Array, BIAS_FEATURE, Scalar};

impl Committee<'_> {
    /// Returns the inferred noise.
    pub(super) fn write_summary(&mut self, labels: usize, probes: &mut Probes<'_>) -> f32 {
        self.average(labels);
        let (members, width) = (self.parameters.members, self.margins.len());
        first_mut(self.by_label.0, 2 * width).fill(0.0);
        let mut count = 0.0;
        for row in probes.take_while(|_| labels > 0) {
            self.map_row(row);
            self.probe();
            count += 1.0;
        }
        let (count, [mut variance, mut flip_rate, mut noise]) = (max(count, 1.0), [0.0; 3]);
        for member in 0..members {
            let level = self.level(member);
            let blur = level.blur * at(self.shrinks, member);
            variance += at(self.by_label.0, member) / count + blur * blur;
            flip_rate += level.flip_rate;
            noise += at(self.by_label.0, width + member) / count;
        }
        self.summary.set_scalar(Scalar::Spread, sqrt(variance / members as f32));
        self.summary.set_scalar(Scalar::FlipRate, flip_rate / members as f32);
        noise / members as f32
    }

    /// Sets the summary to the mean of the members, each shrunk to length 1.
    #[inline(never)]
    fn average(&mut self, labels: usize) {
        let (members, dim) = (self.parameters.members, self.parameters.dim);
        self.shrinks.fill(0.0);
        if labels > 0 {
            self.members.add_squares(self.shrinks);
            first_mut(self.shrinks, members).iter_mut().for_each(|it| *it = 1.0 / sqrt(*it));
        }
        self.row.fill(0.0);
        self.members.add_combination(self.shrinks, first_mut(self.row, self.dim));
        self.row.iter_mut().for_each(|total| *total /= members as f32);
        self.variant.publish(self, labels);
        let bias = if self.parameters.separator.bias { at(self.row, dim) } else { 0.0 };
        self.summary.set_scalar(Scalar::Intercept, bias * BIAS_FEATURE);
        for (k, &weight) in self.row.iter().take(dim).enumerate() {
            let varies = self.summary.get(Array::Scale, k) > 0.0;
            self.summary.set(Array::Weight, k, if varies { weight } else { 0.0 });
        }
    }

    /// The summary's margin on the features in the scratch `row`.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn mean_margin(&self) -> f32 {
        dispatch!(simd => if self.is_curved() {
            dot(simd, self.row, self.maps)
        } else {
            self.summary.margin(simd, self.row)
        })
    }

    /// For the features in the scratch `row`, adds to each member's two totals: its squared distance
    /// from the mean margin, and its chance that the row's label would be wrong.
    #[inline(never)]
    fn probe(&mut self) {
        let (width, mean) = (self.margins.len(), self.mean_margin() * self.variant.cap(self));
        self.members.dots(self.row, self.margins);
        dispatch!(simd => {
            // A far outlier counts as a row of ordinary length.
            let weight = 1.0 / max(0.25 * dot(simd, self.row, self.row), 1.0);
            each(run_mut(self.by_label.0, 0, width), [self.margins, self.shrinks], |_, total, [margin, shrink]| {
                total + weight * (margin * shrink - mean) * (margin * shrink - mean)
            });
            if self.is_noisy() {
                let errors = run_mut(self.by_label.0, 1, width);
                each(errors, [self.margins, self.blurs, self.flip_rates], |_, total, [margin, blur, flips]| {
                    total + likelihood(-margin.abs() / blur, flips)
                });
            }
        });
    }
}
