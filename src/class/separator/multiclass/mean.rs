//! Sums up the committee as one weight vector for each class, with its spread and its noise.

use core::f32::consts::FRAC_1_SQRT_2;

use super::super::billiard::FAR;
use super::super::committee::{Committee, coordinates};
use super::super::votes::spread;
use super::noise::{Rivals, likelihood};
use super::scores::{Scores, top_two};
use crate::base::slices::{after, at, first, first_mut, put, run, run_mut};
use crate::class::probes::Probes;
use crate::kernel::math::{max, sqrt};
use crate::kernel::panel::Panel;
use crate::kernel::vector::{blend, square};
use crate::kernel::{LANES, dispatch, each, padded};
use crate::map::linear::{Array, BIAS_FEATURE, Scalar};

/// The two classes to which the summary gives a row's largest scores.
#[derive(Clone, Copy)]
pub(super) struct Contest {
    pub labels: [usize; 2],
    /// The first one's lead, on the scale of a margin between two classes.
    pub margin: f32,
}

impl Committee<'_> {
    /// Returns the inferred noise.
    pub(super) fn write_class_summary(&mut self, labels: usize, probes: &mut Probes<'_>) -> f32 {
        self.average_classes(labels);
        let (members, stride) = (self.parameters.members, self.stride());
        let [mut count, mut variance, mut noise] = [0.0; 3];
        for row in probes.take_while(|_| labels > 0) {
            self.map_row(row);
            let contest = self.contest();
            let contest = Contest { margin: contest.margin * self.variant.cap(self), ..contest };
            self.members.dots(self.row, self.margins);
            // A far outlier counts as a row of ordinary length.
            let (spread, weight) =
                (self.spread_in(contest), 1.0 / max(0.25 * square(self.mapped()), 1.0));
            (count, variance) = (count + 1.0, variance + weight * spread * spread);
            if self.is_noisy() {
                noise += self
                    .likelihoods(None)
                    .iter()
                    .take(members)
                    .map(|chance| 1.0 - chance)
                    .sum::<f32>();
            }
        }
        let [blurs, ..] = self.by_label.fronts(stride);
        dispatch!(_ => each(blurs, [self.blurs, self.shrinks], |_, _, [blur, shrink]| blur * shrink));
        let (count, members) = (max(count, 1.0), members as f32);
        self.summary.set_scalar(Scalar::Spread, sqrt(variance / count + square(blurs) / members));
        self.summary.set_scalar(Scalar::FlipRate, self.flip_rates.iter().sum::<f32>() / members);
        noise / (count * members)
    }

    /// Sets the summary to the mean of the members, each shrunk to a length of 1 for each class.
    #[inline(never)]
    fn average_classes(&mut self, labels: usize) {
        let (members, classes) = (self.parameters.members, self.parameters.classes);
        let (dim, stride, width) = (self.dim, self.stride(), padded(self.dim));
        self.shrinks.fill(0.0);
        for class in 0..if labels > 0 { classes } else { 0 } {
            Panel::over(run_mut(self.members.values(), class, stride * dim), dim)
                .add_squares(self.shrinks);
        }
        self.shrinks
            .iter_mut()
            .filter(|it| **it > 0.0)
            .for_each(|it| *it = sqrt(classes as f32 / *it));
        // The first position is left as scratch.
        self.positions.fill(0.0);
        self.row.fill(0.0);
        for class in 0..classes {
            let sum = run_mut(self.positions, class + 1, width);
            let members = Panel::over(run_mut(self.members.values(), class, stride * dim), dim);
            members.add_combination(self.shrinks, first_mut(sum, dim));
            blend(first_mut(self.row, width), 1.0, sum, 1.0 / classes as f32);
        }
        // What all the classes share changes no label, and is only noise.
        for class in 0..classes {
            let share = 1.0 / members as f32;
            blend(run_mut(self.positions, class + 1, width), share, self.row, -share);
        }
        for class in 0..classes {
            self.row.fill(0.0);
            blend(first_mut(self.row, width), 0.0, run(self.positions, class + 1, width), 1.0);
            self.variant.publish(self, labels);
            self.publish_class(class);
        }
    }

    /// Takes the weights in the scratch `row` as one class's.
    fn publish_class(&mut self, class: usize) {
        let (dim, start) = (self.parameters.dim, coordinates(self.parameters));
        let length = self.class_weights.len() / padded(self.parameters.classes).max(1);
        let weights = (0..length).map(|k| match k {
            _ if k < dim && self.summary.get(Array::Scale, k) > 0.0 => at(self.row, k),
            _ if k == dim && start > dim => at(self.row, dim) * BIAS_FEATURE,
            _ if k > dim && self.motion.is_curved != 0 => at(self.row, start + k - dim - 1),
            _ => 0.0,
        });
        let lines = self.class_weights.as_chunks_mut::<LANES>().0;
        for (line, weight) in run_mut(lines, class / LANES, length).iter_mut().zip(weights) {
            put(line, class % LANES, weight);
        }
    }

    /// What the summary makes of the features in the scratch `row`.
    pub(super) fn contest(&self) -> Contest {
        let (dim, classes) = (self.parameters.dim, self.parameters.classes);
        let weights = Scores::view(self.class_weights, dim, classes);
        let scores = &mut weights.intercepts();
        dispatch!(_ => {
            weights.add(Some(0), self.row, scores);
            if self.is_curved() {
                weights.add(None, after(self.row, coordinates(self.parameters)), scores);
            }
        });
        let scores = first(scores.as_flattened(), classes);
        let labels = top_two(scores);
        Contest { labels, margin: FRAC_1_SQRT_2 * (at(scores, labels[0]) - at(scores, labels[1])) }
    }

    /// How far the members stray from the summary in a contest, given their scores in `margins`.
    pub(super) fn spread_in(&mut self, Contest { labels, margin }: Contest) -> f32 {
        let stride = self.stride();
        let ([leads, ..], scores) =
            (self.by_label.fronts(stride), labels.map(|it| run(self.margins, it, stride)));
        dispatch!(simd => {
            each(leads, scores, |_, _, [first, second]| FRAC_1_SQRT_2 * (first - second));
            spread(simd, margin, leads, self.shrinks, self.parameters.members)
        })
    }

    /// Each member's chance of a label, or else of the one that it favours. It overwrites their scores,
    /// which are in `margins`.
    pub(super) fn likelihoods(&mut self, label: Option<usize>) -> &[f32] {
        let (stride, classes, is_noisy) = (self.stride(), self.parameters.classes, self.is_noisy());
        let [own, nearest, chances, _] = self.by_label.fronts(stride);
        dispatch!(_ => {
            own.fill(f32::MIN);
            for class in label.map_or(0..classes, |label| label..label + 1) {
                each(own, [run(self.margins, class, stride)], |_, own, [score]| max(own, score));
            }
            for (class, scores) in self.margins.chunks_exact_mut(stride.max(1)).enumerate() {
                let may_be_own = label.is_none_or(|label| label == class);
                each(scores, [own, self.blurs], |_, score, [own, blur]| {
                    if may_be_own & (score == own) { FAR } else { (own - score) / if is_noisy { blur } else { 1.0 } }
                });
            }
            let rivals = Rivals::new(self.margins, nearest);
            if is_noisy {
                rivals.wins(1.0, chances);
                each(chances, [self.flip_rates], |_, wins, [flips]| likelihood(wins, flips, classes as f32));
            } else {
                each(chances, [nearest], |_, _, [gap]| f32::from(gap > 0.0));
            }
        });
        chances
    }
}
