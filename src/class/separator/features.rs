//! A separator's map: each column is scaled, and the logged rows are kept as walls.

use core::ops::Range;

use super::billiard::FAR;
use super::committee::{BIAS_FEATURE, Committee};
use crate::base::label::Label;
use crate::base::slices::{at, cast_mut, copy, first, first_mut, put, swap};
use crate::kernel::math::{min, sign_of};
use crate::kernel::vector::dot;
use crate::kernel::{VECTORS, dispatch, padded};
use crate::log::Log;
use crate::map::rescale::{Stored, rescale, wake_columns};
use crate::map::survey::Survey;
use crate::map::zoom::{self, Zoom};
use crate::map::{Choice, Map, robust};
use crate::rows::read::Scaling;
use crate::rows::{Row, Rows};

/// Reads one row, scaled and with the bias's feature.
#[inline(always)]
pub(super) fn read(rows: &Rows<'_>, row: usize, scaling: Scaling<'_>, bias: bool, out: &mut [f32]) {
    // Whole vectors are quicker, even if they run into the next row. Its values are scaled by 0.
    let dim = rows.dim();
    let whole =
        VECTORS && rows.is_dense() && (rows.count() - row.min(rows.count())) * dim >= padded(dim);
    rows.read_inline(row, 0, scaling, first_mut(out, if whole { padded(dim) } else { dim }));
    if bias {
        put(out, dim, BIAS_FEATURE);
    }
}

impl Committee<'_> {
    /// Puts a row's features in the scratch `row`.
    pub(super) fn map_row(&mut self, row: Row<'_>) {
        match row {
            Row::Given(rows, index) => {
                let (scaling, bias) = (self.summary.scaling(), self.parameters.separator.bias);
                dispatch!(_ => read(rows, index, scaling, bias, self.row));
            }
            Row::Logged(_, slot) => {
                let sign = sign_of(at(self.squares, slot));
                for (out, value) in self.row.iter_mut().zip(self.walls.rows.vector(slot)) {
                    *out = value * sign;
                }
            }
        }
    }

    /// Makes the features in the scratch `row`, times a label's sign, the wall in `slot`.
    pub(super) fn build_wall(&mut self, slot: usize, sign: f32) {
        self.walls.rows.set(slot, self.row, sign);
        self.uncover(slot);
        put(self.squares, slot, dispatch!(simd => dot(simd, self.row, self.row)).copysign(sign));
    }

    /// Notes that the Gram matrix is out of date from `slot` on.
    pub(super) fn uncover(&mut self, slot: usize) {
        self.motion.covered = self.motion.covered.min(slot as u32);
    }

    /// Notes that the walls from `slot` on are about to change.
    fn disturb(&mut self, slot: usize) {
        if slot < self.motion.labels as usize {
            self.land();
        }
        self.uncover(slot);
    }

    /// If the scaling has `changed`, brings the walls in line with it. Returns whether it has.
    pub(super) fn follow_scale(&mut self, changed: bool, log: &Log<'_>, entries: usize) -> bool {
        match self.extras {
            _ if !changed => {}
            Some(extras) => (extras.remap)(self, log, entries),
            // The only copy has been scaled again where it lies, which leaves its length to be found.
            None => (0..entries).for_each(|slot| {
                self.map_row(log.row(slot));
                self.build_wall(slot, sign_of(at(self.squares, slot)));
            }),
        }
        changed
    }
}

impl Map for Committee<'_> {
    fn survey(&mut self, rows: &Rows<'_>, columns: Range<usize>) {
        self.land();
        if let Some(extras) = self.extras {
            return (extras.survey)(self, rows, columns);
        }
        let [middle, middle_rest, shift, spread, _] = self.by_feature.all();
        let found = &mut Survey { middle, middle_rest, shift, spread };
        robust::survey(
            found,
            self.parameters.separator.is_centred(),
            rows,
            columns,
            self.by_label.0,
        );
    }

    fn fit(&mut self, log: &Log<'_>, count: usize, labels: usize) -> bool {
        let [middle, middle_rest, shift, spread, _] = self.by_feature.all();
        let survey = &mut Survey { middle, middle_rest, shift, spread };
        let stored = Stored { rows: &mut self.walls.rows, signs: self.squares, count, labels };
        let changed =
            rescale(&self.parameters.scaling(), survey, self.summary, stored, zoom::uphold);
        self.follow_scale(changed, log, count)
    }

    fn choice(&mut self) -> Option<&mut dyn Choice> {
        if self.parameters.separator.standardize { Some(self) } else { None }
    }

    fn admit(&mut self, log: &Log<'_>, entries: usize, rows: &Rows<'_>, row: usize) {
        // A restore works the walls out from the rows as given, so they must agree with those.
        let given = &log.rows(self.extras.map_or(0, |_| entries));
        if wake_columns(&self.parameters.scaling(), rows, row, given, self.summary) {
            self.land();
            self.follow_scale(true, log, entries);
        }
    }

    fn store(&mut self, log: &mut Log<'_>, slot: usize, rows: &Rows<'_>, row: usize) {
        if let Some(extras) = self.extras {
            (extras.keep_row)(log, slot, rows, row);
        }
        self.map_row(Row::Given(rows, row));
        self.walls.rows.open_tile(slot);
        self.build_wall(slot, -1.0);
    }

    fn store_features(&mut self, log: &mut Log<'_>, slot: usize, features: &[u8]) {
        copy(features, cast_mut(self.row));
        if let Some(extras) = self.extras {
            (extras.unmap)(self, log, slot);
        } else if self.parameters.separator.bias {
            put(self.row, self.parameters.dim, BIAS_FEATURE);
        }
        self.walls.rows.open_tile(slot);
        self.build_wall(slot, -1.0);
    }

    fn features(&mut self, slot: usize) -> &mut [u32] {
        self.map_row(Row::Logged(&[], slot));
        cast_mut(first_mut(self.row, self.parameters.dim))
    }

    fn relabel(&mut self, slot: usize, label: Label) {
        self.disturb(slot);
        self.map_row(Row::Logged(&[], slot));
        self.build_wall(slot, if label == 1 { 1.0 } else { -1.0 });
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.disturb(a.min(b));
        self.walls.rows.get(a, self.row);
        self.walls.rows.get(b, self.velocity);
        self.walls.rows.set(a, self.velocity, 1.0);
        self.walls.rows.set(b, self.row, 1.0);
        swap(self.squares, a, b);
    }

    fn novelty(&mut self, row: Row<'_>, entries: usize) -> f32 {
        self.map_row(row);
        let [products, ..] = self.by_label.fronts(padded(entries));
        self.walls.rows.dots(self.row, products);
        let nearest = first(self.squares, entries)
            .iter()
            .zip(&*products)
            .fold(FAR, |least, (&square, product)| {
                min(least, square.abs() - 2.0 * sign_of(square) * product)
            });
        nearest + dispatch!(simd => dot(simd, self.row, self.row))
    }
}

impl Choice for Committee<'_> {
    /// A small separator starts from the finest scale.
    fn zoom_in(&mut self, log: &Log<'_>, count: usize, labels: usize) -> bool {
        self.extras.is_some_and(|extras| (extras.zoom_in)(self, log, count, labels))
    }

    fn zoom_out(&mut self, log: &Log<'_>, count: usize, labels: usize) -> bool {
        let config = &self.parameters.scaling();
        // Only a long row can hold a code.
        let square = at(self.squares, labels.saturating_sub(1)).abs();
        if square * (config.dim as f32) < zoom::FAR * zoom::FAR {
            return false;
        }
        self.land();
        let stored = Stored { rows: &mut self.walls.rows, signs: self.squares, count, labels };
        let changed = Zoom { config, summary: self.summary, stored }.farther();
        self.follow_scale(changed, log, count)
    }
}
