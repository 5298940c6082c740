//! Changes the scaling, and keeps the stored rows in step with it.

use super::Committee;
use crate::class::Sampler;
use crate::class::separator::noise::sign_of;
use crate::class::separator::rescale::{FAR, Stored, rescale};
use crate::class::separator::summary::{Parts, Summary};
use crate::class::separator::survey::Survey;
use crate::class::separator::zoom::Zoom;
use crate::kernel::padded;
use crate::store::{at, first_mut};

impl Committee<'_> {
    pub(super) fn scale_by_survey(&mut self, count: usize, labels: usize) -> bool {
        let [middle, middle_rest, shift, spread, _] = self.by_feature.fronts(usize::MAX);
        let survey = &mut Survey { middle, middle_rest, shift, spread };
        let parts = &mut Parts::of(self.summary, self.config.dim);
        let stored = Stored { rows: &mut self.walls.rows, signs: self.squares, count, labels };
        let changed = rescale(self.config, survey, parts, stored);
        self.follow_scale(changed, count)
    }

    pub(super) fn scale_finer(&mut self, count: usize, labels: usize) -> bool {
        let (config, summary) = (self.config, Summary::view(self.summary, self.config.dim));
        let [surprises, ..] = self.by_label.fronts(padded(labels));
        self.walls.rows.dots(summary.weights, surprises);
        let surprises = first_mut(surprises, labels);
        for (product, &square) in surprises.iter_mut().zip(&*self.squares) {
            *product = summary.probability(-*product - sign_of(square) * summary.intercept);
        }
        let stored = Stored { rows: &mut self.walls.rows, signs: self.squares, count, labels };
        let parts = Parts::of(self.summary, config.dim);
        let changed = Zoom { config, parts, stored }.closer(surprises);
        self.follow_scale(changed, count)
    }

    pub(super) fn scale_coarser(&mut self, count: usize, labels: usize) -> bool {
        // Only a long row can hold a code.
        let square = at(self.squares, labels.saturating_sub(1)).abs();
        if square * (self.config.dim as f32) < FAR * FAR {
            return false;
        }
        self.land();
        let stored = Stored { rows: &mut self.walls.rows, signs: self.squares, count, labels };
        let parts = Parts::of(self.summary, self.config.dim);
        let changed = Zoom { config: self.config, parts, stored }.farther();
        self.follow_scale(changed, count)
    }

    /// If the scale has `changed`, measures the stored rows again. Returns whether it has.
    fn follow_scale(&mut self, changed: bool, stored: usize) -> bool {
        if !changed {
            return false;
        }
        self.walls.changed_from(0);
        for slot in 0..stored {
            self.recall(slot);
            self.note_length(slot, at(self.squares, slot));
        }
        true
    }
}
