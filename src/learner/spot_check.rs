//! Tests the model on rows that it is sure of.
//!
//! Questions go where the committee is split, and there any answer fits: even coin flips can look
//! like a sharp boundary. Only a row that the model is sure of can prove it wrong. Each such label
//! teaches little, so few are asked for, and more only after a wrong one.
//!
//! The evidence is read from the log each time. So corrections count, and so does any label that
//! the caller has given unasked.

use core::ops::Range;

use super::progress::{Finding, Fit};
use super::round::Round;
use super::zone::{Outcome, Zone};
use crate::base::label::Noise;
use crate::base::slices::first;
use crate::class::Probes;
use crate::committee::stop::{Verdict, target};
use crate::kernel::math::max;
use crate::kernel::rank::{Largest, MOST_FOR_MEDIAN};
use crate::log::Examples;
use crate::log::mark::Mark;
use crate::rows::Row;

/// No model can be judged on fewer labels, so checks make up this number.
const FEWEST_LABELS: usize = 16;
/// A model that is wrong on one in so many of its labels is no close fit, and is checked harder.
const CLOSE_FIT: usize = 10;
/// Rows that show how certain the model usually is, and the most that are tried in search of one to ask about.
const PROBES: usize = MOST_FOR_MEDIAN;
const TRIES: usize = 48;
/// Checks begin once the diameter is within this factor of its target; or once the inferred noise is
/// above this share, with so many labels a feature.
const CLOSING: f32 = 1.5;
const SUSPECT_NOISE: f32 = 0.1;
const SUSPECT_LABELS: usize = 8;
/// The least certainty that counts as sure.
const SURE: f32 = 3.0;
/// This over the count of labels is the number of checks near the boundary.
const LUCKY_LABELS: usize = 160;
/// A row is remote if it is so many times more certain than the median one.
const REMOTE: f32 = 16.0;
const REMOTE_CHECKS: u32 = 6;
/// A zone with so many late labels has had its say.
const MOST_CHECKS: usize = 16;

/// A row to ask about, and the size of the model's certainty there.
#[derive(Clone, Copy)]
pub(super) struct SpotCheck {
    pub row: usize,
    pub certainty: f32,
}

/// Fewer labels fit some hypothesis too easily, and more so if it may get some wrong.
fn fewest_labels(mistakes: usize) -> usize {
    (FEWEST_LABELS + 5 * mistakes).min(40)
}

impl Round<'_, '_> {
    fn is_review_due(&self, verdict: Verdict) -> bool {
        let (config, progress) = (self.config, &*self.progress);
        // Reviews thin out as labels grow in number, but any one label may overturn a finding.
        let due = progress.learned.total() >= progress.fit.next_review
            || config.drop_oldest
            || progress.fit.finding == Finding::Refuted
            || (progress.fit.finding == Finding::Close
                && progress.is_noisy(config.model, self.parameters));
        let noisy = config.noise != Noise::None;
        verdict == Verdict::Converged || (due && noisy && verdict != Verdict::MoreRows)
    }

    /// Starts again if the scaling is to blame for the model's mistakes, and says whether it did.
    pub(super) fn zoom_in(&mut self, verdict: Verdict) -> bool {
        let (entries, labels) = (self.progress.entries, self.progress.learned.total());
        let zoomed = self.is_review_due(verdict)
            && self.posterior.choice().is_some_and(|it| it.zoom_in(self.log, entries, labels));
        if zoomed {
            self.progress.rebuild();
        }
        zoomed
    }

    /// Reviews the labels if that is due, and finds any row to ask about in place of the verdict.
    pub(super) fn spot_check(&mut self, verdict: Verdict) -> Option<SpotCheck> {
        if self.is_review_due(verdict) {
            self.review_fit(verdict == Verdict::Converged, 0)
        } else {
            None
        }
    }

    /// If the last question was a check, any other that would still be wanted if the whole batch so far
    /// came out right.
    pub(super) fn further_check(&mut self) -> Option<SpotCheck> {
        if self.progress.fit.next_review == 0 {
            self.review_fit(false, self.progress.batch)
        } else {
            None
        }
    }

    #[inline(never)]
    fn review_fit(&mut self, stopping: bool, batch: usize) -> Option<SpotCheck> {
        let (config, progress) = (self.config, &*self.progress);
        let labels = progress.learned;
        // Confirming a stop is slow, and each label calls for it again. So the checks come sooner.
        let near = CLOSING * target(config.epsilon, progress.check.minority());
        let closing = stopping || progress.check.diameters[2].mean(config.committee) < near;
        let suspect = progress.noise > SUSPECT_NOISE
            && labels.total() >= FEWEST_LABELS.max(SUSPECT_LABELS * config.dim);

        let mut zones = self.zones();
        let mistakes = self.review_labels(&mut zones, batch);
        // The probes may have missed the remote rows.
        let [remote, ..] = &mut zones;
        if remote.labels() > 0 {
            remote.wanted = REMOTE_CHECKS;
        }
        let is_close = CLOSE_FIT * mistakes < labels.total();
        let is_outgrown = self.posterior.design().is_some_and(|it| it.is_outgrown(labels.total()));
        let finding = if zones.iter().any(Zone::refutes) || is_outgrown {
            Finding::Refuted
        } else if is_close {
            Finding::Close
        } else {
            Finding::Open
        };
        self.progress.fit = Fit { next_review: labels.total() + 1 + labels.total() / 8, finding };
        if self.progress.is_poor_fit(config.model, self.parameters) || !(closing || suspect) {
            return None;
        }
        // A log that drops its oldest labels may have no room for all the evidence.
        let most = if config.drop_oldest { config.max_labels * 7 / 8 } else { usize::MAX };
        let noisy = config.noise != Noise::None;
        let found =
            if noisy && closing && labels.total() + batch < fewest_labels(mistakes).min(most) {
                self.find_row(0.0..f32::INFINITY, SURE)
            } else {
                let strictness = if closing && !is_close { 3 } else { 1 };
                let wanting = |zone: &&Zone| zone.wants_more(strictness, MOST_CHECKS.min(most / 4));
                // A caller who vouches for the labels and the class has not vouched for the scaling.
                let zones = first(&zones, if noisy { zones.len() } else { 1 });
                zones
                    .iter()
                    .filter(wanting)
                    .find_map(|zone| self.find_row(zone.certainty.clone(), zone.aim))
            }?;
        self.progress.fit.next_review = 0;
        self.progress.diameter = Some(self.progress.check.diameters[0].mean(config.committee));
        Some(found)
    }

    /// The model's greatest certainty on some typical rows, that of the surest sixth, and the median.
    #[inline(never)]
    fn typical_certainties(&mut self) -> [f32; 3] {
        let examples = &Examples { log: self.log, counts: self.progress.learned };
        let mut largest = Largest::NONE;
        for row in Probes::new(self.pool, self.progress.probe_walk, examples, PROBES) {
            largest.add(self.posterior.certainty(row).abs());
        }
        [largest.rank(0), largest.rank(PROBES / 7), largest.median()]
    }

    /// Where to test the model, given how certain it is of typical rows.
    fn zones(&mut self) -> [Zone; 3] {
        let count = self.progress.learned.total();
        let [most, high, median] = self.typical_certainties();
        let remote = max(REMOTE * median, SURE);
        let remote_checks = if most >= remote { REMOTE_CHECKS } else { 0 };
        let far = max(high, SURE);
        let near_checks = (LUCKY_LABELS / count.max(1)).clamp(2, 5) as u32;
        [
            // These rows' label rests on one huge value, which may be a code that says nothing.
            Zone::new(remote..f32::INFINITY, remote, remote_checks),
            // A rule that is not linear shows most plainly in the sixth that lie farthest out.
            Zone::new(far..f32::INFINITY, 2.0 * far, 1),
            // Labels that are more blurred than they seem show just off the boundary. The fewer
            // there are, the likelier that their sharpness is luck.
            Zone::new(SURE..2.0 * SURE, SURE, near_checks),
        ]
    }

    /// Sets each entry against the model, and returns how many it gets wrong.
    fn review_labels(&mut self, zones: &mut [Zone], batch: usize) -> usize {
        let (labels, mut mistakes) = (self.progress.learned, 0);
        for slot in 0..self.progress.entries {
            let (certainty, mark) =
                (self.posterior.certainty(self.log.row(slot)), self.log.mark(slot));
            let right = u8::from(certainty > 0.0) == mark.label;
            let outcome = match slot {
                _ if 2 * slot < labels.total() => Outcome::Early { right },
                _ if slot < labels.total() => Outcome::Late { right },
                _ if mark == Mark::SKIPPED => Outcome::Skipped,
                _ if slot + batch >= self.progress.entries => Outcome::Awaited,
                _ => continue,
            };
            mistakes += usize::from(slot < labels.total() && !right);
            zones.iter_mut().for_each(|zone| zone.note(certainty, outcome));
        }
        mistakes
    }

    /// Of some random rows of these `certainties` that have not been asked about, the nearest to `aim`.
    fn find_row(&mut self, certainties: Range<f32>, aim: f32) -> Option<SpotCheck> {
        let (mut found, mut least_miss) = (None, f32::INFINITY);
        for _ in 0..TRIES.min(self.config.scan_rows.div_ceil(2)).min(self.pool.count()) {
            let row = self.progress.sample_walk.next();
            let certainty = self.posterior.certainty(Row::Given(self.pool, row)).abs();
            let miss = (certainty - aim).abs();
            if certainties.contains(&certainty) && miss < least_miss {
                let print = self.print_of(row);
                if self.may_ask(self.pool, row, print, true) {
                    (found, least_miss) = (Some(SpotCheck { row, certainty }), miss);
                }
            }
        }
        found
    }
}
