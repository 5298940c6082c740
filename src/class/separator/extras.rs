//! What a separator has and a small one lacks: the Gram matrix, a log of the rows as they were
//! given, and a coarse scaling that the labels refine.

use core::ops::Range;

use super::billiard::FAR;
use super::committee::{Committee, Extras};
use super::span::project;
use crate::base::slices::{at, first, first_mut, put};
use crate::kernel::math::sign_of;
use crate::kernel::{dispatch, padded};
use crate::log::Log;
use crate::map::linear::{Array, Scalar};
use crate::map::rescale::Stored;
use crate::map::survey::Survey;
use crate::map::zoom::Zoom;
use crate::rows::{Row, Rows};

/// Walls that one step may add to the Gram matrix.
const WALLS_A_STEP: usize = 64;
/// A wall is out of reach if it would take this many standard deviations of speed to get there.
/// That misses about one bounce in 50,000.
const REACH: f32 = 4.0;

pub(super) static ALL: Extras = Extras {
    extend_gram: |committee, count| committee.extend_gram(count),
    drop_far_walls: |committee, blur, duration| committee.drop_far_walls(blur, duration),
    zoom_in: |committee, log, count, labels| committee.zoom_closer(log, count, labels),
    survey: |committee, rows, columns| committee.survey_moments(rows, columns),
    project: |committee, labels| committee.project(labels),
    keep_row: |log, slot, rows, row| log.keep_row(slot, rows, row),
    unmap: |committee, log, slot| committee.unmap(log, slot),
    remap: |committee, log, entries| committee.remap(log, entries),
};

impl Committee<'_> {
    /// Flights give the same bits with the matrix and without, so it need not get there in one step.
    fn extend_gram(&mut self, count: usize) {
        if self.motion.gram_labels as usize != self.walls.gram_labels {
            // The log has grown, and the matrix's lines lie elsewhere.
            (self.motion.gram_labels, self.motion.covered) = (self.walls.gram_labels as u32, 0);
        }
        for slot in (self.motion.covered as usize..count).take(WALLS_A_STEP) {
            self.walls.extend_gram(slot, self.velocity);
            self.motion.covered = slot as u32 + 1;
        }
    }

    /// Keeps for the only flight just the walls that it could reach, if those are few.
    fn drop_far_walls(&mut self, blur: f32, duration: f32) {
        let count = self.motion.labels as usize;
        let [gaps, speeds, ..] = self.by_label.fronts(padded(count));
        let reach = (REACH * duration) * (REACH * duration);
        let is_near =
            |gap: f32, square: f32| gap * gap.abs() < reach * (square.abs() + blur * blur);
        let walls = first(gaps, count).iter().zip(&*self.squares);
        let near = dispatch!(_ => walls.filter(|&(&gap, &square)| is_near(gap, square)).count());
        if !self.walls.can_copy(near, count) {
            return;
        }
        let mut place = 0;
        for slot in 0..count {
            let (gap, speed) = (at(gaps, slot), at(speeds, slot));
            put(gaps, slot, FAR);
            if is_near(gap, at(self.squares, slot)) {
                self.walls.copy_near(slot, place, self.velocity);
                put(gaps, place, gap);
                put(speeds, place, speed);
                place += 1;
            }
        }
        // The copies overwrite the Gram matrix.
        (self.motion.walls, self.motion.covered) = (near as u32, 0);
    }

    fn project(&mut self, labels: usize) {
        let [misses, changes, ..] = self.by_label.fronts(padded(labels));
        let scratch = [misses, changes, first_mut(self.positions, padded(self.dim)), self.velocity];
        project(&self.walls.rows, labels, self.row, scratch);
    }

    fn survey_moments(&mut self, rows: &Rows<'_>, columns: Range<usize>) {
        let [middle, middle_rest, shift, spread, spare] = self.by_feature.all();
        let scratch = [&mut *self.row, self.positions, self.velocity, spare];
        let mut survey = Survey { middle, middle_rest, shift, spread };
        survey.take(self.parameters.separator.is_centred(), rows, columns, scratch);
    }

    /// Writes to the log the row whose features are in the scratch `row`.
    fn unmap(&mut self, log: &mut Log<'_>, slot: usize) {
        let scaling = self.summary.scaling();
        for (k, value) in log.values_mut(slot).iter_mut().enumerate() {
            let [feature, scale, centre, rest] =
                [self.row, scaling.scale, scaling.centre, scaling.centre_rest]
                    .map(|array| f64::from(at(array, k)));
            *value = centre + (rest + if scale > 0.0 { feature / scale } else { 0.0 });
        }
        // The features may be a rounding away from those of that row, which the next snapshot holds.
        self.map_row(Row::Given(&log.rows(slot + 1), slot));
    }

    fn remap(&mut self, log: &Log<'_>, entries: usize) {
        for slot in 0..entries {
            self.map_row(Row::Given(&log.rows(entries), slot));
            self.build_wall(slot, sign_of(at(self.squares, slot)));
        }
    }

    fn zoom_closer(&mut self, log: &Log<'_>, count: usize, labels: usize) -> bool {
        let config = &self.parameters.scaling();
        let summary = &*self.summary;
        let [surprises, ..] = self.by_label.fronts(padded(labels));
        self.walls.rows.dots(summary.array(Array::Weight), surprises);
        let surprises = first_mut(surprises, labels);
        for (product, &square) in surprises.iter_mut().zip(&*self.squares) {
            *product = summary
                .probability(-*product - sign_of(square) * summary.scalar(Scalar::Intercept));
        }
        let stored = Stored { rows: &mut self.walls.rows, signs: self.squares, count, labels };
        let changed = Zoom { config, summary: self.summary, stored }.closer(surprises);
        self.follow_scale(changed, log, count)
    }
}
