//! More than two classes: a member has one weight vector for each, and the label is that of the
//! largest score.
//!
//! A label `y` is then a wall against each other class `k`, at `(w_y - w_k) . x`. So the billiard, the
//! Gram matrix and the maps are those of two classes. The members lie class by class, and the logged rows
//! all have the sign of the label 0.

mod mean;
mod moves;
mod noise;
mod posterior;
mod scores;

use core::ops::Range;

use super::committee::Committee;
use crate::base::label::Label;
use crate::base::slices::certain;
use crate::class::descriptor::Run;
use crate::kernel::padded;
use crate::log::Log;
use crate::map::{Choice, Map};
use crate::rows::Rows;
pub(super) use scores::{Argmax, Scores};

struct Multiclass<'a, 'm>(&'a mut Committee<'m>);

impl Committee<'_> {
    /// Parts the classes' weights from the summary's so many landmarks.
    pub(super) fn split_summary(&mut self, landmarks: usize) {
        let (dim, classes) = (self.parameters.dim, self.parameters.classes);
        if classes > 2 {
            let start =
                self.summary_landmarks.len().wrapping_sub(Scores::words(dim, classes, landmarks));
            self.class_weights = certain(self.summary_landmarks.split_off_mut(start..));
        }
    }

    /// Hands `run` the posterior for this many classes.
    pub(super) fn as_posterior(&mut self, run: Run<'_>) {
        if self.parameters.classes > 2 { run(&mut Multiclass(self)) } else { run(self) }
    }

    /// The members, rounded up to whole vectors: how far apart one member's classes lie.
    fn stride(&self) -> usize {
        padded(self.parameters.members)
    }
}

impl Map for Multiclass<'_, '_> {
    fn relabel(&mut self, slot: usize, _: Label) {
        self.0.relabel(slot, 0);
    }

    // The rest is the committee's own.

    fn survey(&mut self, rows: &Rows<'_>, columns: Range<usize>) {
        self.0.survey(rows, columns);
    }

    fn fit(&mut self, rows: &Rows<'_>, log: &Log<'_>, entries: usize, labels: usize) -> bool {
        self.0.fit(rows, log, entries, labels)
    }

    fn forget_pool(&mut self) {
        self.0.forget_pool();
    }

    fn adopt_summary(&mut self) {
        self.0.adopt_summary();
    }

    fn resume_map(&mut self, log: &Log<'_>, entries: usize) {
        self.0.resume_map(log, entries);
    }

    fn choice(&mut self) -> Option<&mut dyn Choice> {
        self.0.choice()
    }

    fn admit(&mut self, log: &Log<'_>, entries: usize, rows: &Rows<'_>, row: usize) {
        self.0.admit(log, entries, rows, row);
    }

    fn store(&mut self, log: &mut Log<'_>, slot: usize, rows: &Rows<'_>, row: usize) {
        self.0.store(log, slot, rows, row);
    }

    fn store_features(&mut self, log: &mut Log<'_>, slot: usize, features: &[u8]) {
        self.0.store_features(log, slot, features);
    }

    fn features(&mut self, slot: usize) -> &mut [u32] {
        self.0.features(slot)
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.0.swap(a, b);
    }
}
