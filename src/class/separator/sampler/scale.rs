//! Changes the scaling, and keeps the stored rows in step with it.

use super::Committee;
use crate::class::Sampler;
use crate::class::separator::noise::sign_of;
use crate::class::separator::rescale::{Stored, rescale};
use crate::class::separator::summary::{Parts, Summary};
use crate::class::separator::survey::Survey;
use crate::class::separator::zoom::Zoom;
use crate::kernel::padded;
use crate::store::{at, first_mut};

impl Committee<'_> {
    pub(super) fn scale_by_survey(&mut self, count: usize, witnesses: usize) -> bool {
        let [middle, middle_rest, shift, spread, _] = self.by_feature.fronts(usize::MAX);
        let survey = &mut Survey { middle, middle_rest, shift, spread };
        let parts = &mut Parts::of(self.summary, self.config.dim);
        let stored = Stored { rows: &mut self.walls.rows, signs: self.squares, count, witnesses };
        rescale(self.config, survey, parts, stored).then(|| self.measure_again(count)).is_some()
    }

    /// Lets `reason` zoom in, with the first `labels` rows' surprises, among `count` stored rows.
    pub(super) fn zoom_with(
        &mut self,
        labels: usize,
        count: usize,
        reason: &dyn Fn(&mut Zoom<'_, '_>, &[f32]) -> bool,
    ) -> bool {
        let (config, summary) = (self.config, Summary::view(self.summary, self.config.dim));
        let [surprises, ..] = self.by_label.fronts(padded(labels));
        self.walls.rows.dots(summary.weights, surprises);
        let surprises = first_mut(surprises, labels);
        for (product, &square) in surprises.iter_mut().zip(&*self.squares) {
            *product = summary.probability(-*product - sign_of(square) * summary.intercept);
        }
        let stored =
            Stored { rows: &mut self.walls.rows, signs: self.squares, count, witnesses: 0 };
        let zoom = &mut Zoom { config, parts: Parts::of(self.summary, config.dim), stored };
        (config.standardize && reason(zoom, surprises)).then(|| self.measure_again(count)).is_some()
    }

    fn measure_again(&mut self, stored: usize) {
        self.walls.changed_from(0);
        for slot in 0..stored {
            self.recall(slot);
            self.note_length(slot, at(self.squares, slot));
        }
    }
}
