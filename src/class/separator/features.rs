//! The committee's side of its map: each row's features, and the logged rows kept as walls.

use core::ops::Range;

use super::committee::{Committee, coordinates};
use super::variant::Logged;
use crate::base::label::Label;
use crate::base::slices::{after, at, cast, cast_mut, copy, first, first_mut, put, swap};
use crate::kernel::math::sign_of;
use crate::kernel::vector::square;
use crate::log::{Examples, Log};
use crate::map::atlas::Shape;
use crate::map::landmarks::Landmarks;
use crate::map::linear::BIAS_FEATURE;
use crate::map::rescale::wake_columns;
use crate::map::{Choice, Doubt, Map, Pool, Trouble, robust};
use crate::rows::{Format, Row, Rows};

impl Committee<'_> {
    /// Puts a row's features in the scratch `row`.
    pub(super) fn map_row(&mut self, row: Row<'_>) {
        self.scale_row(row);
        self.extend_row();
    }

    #[inline(always)]
    fn extend_row(&mut self) {
        if self.motion.extras > 0 {
            self.variant.extend(self.parameters, self.maps, self.row);
        }
    }

    /// Puts there just its scaled values, and the bias's feature.
    pub(super) fn scale_row(&mut self, row: Row<'_>) {
        let logged;
        let (rows, index) = match row {
            Row::Given(rows, index) => (rows, index),
            Row::Logged([], slot) => return self.read_wall(slot),
            Row::Logged(values, _) => {
                logged = Rows::packed(cast(values), Format::F64, 1, values.len());
                (&logged, 0)
            }
        };
        let scaling = self.variant.scaling(self.parameters, self.maps, self.summary);
        scaling.read(rows, index, self.parameters.separator.bias, self.row);
    }

    /// Puts there a wall, without the sign of its label.
    pub(super) fn read_wall(&mut self, slot: usize) {
        let sign = sign_of(at(self.squares, slot));
        for (out, value) in self.row.iter_mut().zip(self.walls.rows.vector(slot)) {
            *out = value * sign;
        }
    }

    /// Makes the features in the scratch `row`, times a label's sign, the wall in `slot`.
    fn set_wall(&mut self, slot: usize, sign: f32) {
        self.walls.rows.set(slot, self.row, sign);
        self.uncover(slot);
        let square = square(self.mapped());
        put(self.squares, slot, square.copysign(sign));
    }

    /// The same for a row that is only scaled.
    fn build_wall(&mut self, slot: usize, sign: f32) {
        self.extend_row();
        self.variant.cap(self);
        self.set_wall(slot, sign);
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

    /// If the map has `changed`, brings the walls in line with it. Returns whether it has.
    pub(super) fn remap_if(&mut self, changed: bool, logged: Logged<'_>) -> bool {
        for slot in 0..if changed { logged.entries } else { 0 } {
            self.disturb(slot);
            self.scale_row(logged.log.row(slot));
            self.build_wall(slot, sign_of(at(self.squares, slot)));
        }
        changed
    }

    /// Makes room for so many features beside a row's own.
    pub(super) fn set_extras(&mut self, extras: usize, is_curved: bool) {
        (self.motion.extras, self.motion.is_curved) = (extras as u32, is_curved.into());
        self.dim = coordinates(self.parameters) + extras;
        self.members.set_dim(self.dim);
        self.walls.rows.set_dim(self.dim);
        self.row.fill(0.0);
        self.positions.fill(0.0);
    }

    /// Notes in a curve's summary which map it is for, and the weights on the bumps, which are in the
    /// scratch `row`.
    pub(super) fn publish_bumps(&mut self, shape: Shape) {
        let weights = after(self.row, coordinates(self.parameters));
        let summary = &mut Landmarks::view_mut(self.summary_landmarks, self.parameters.dim);
        summary.change_head(|head| head.mix = shape.mix());
        copy(first(weights, summary.count()), summary.weights);
    }

    pub(super) fn survey_medians(
        &mut self,
        pool: &Rows<'_>,
        columns: Range<usize>,
        most_rows: usize,
    ) {
        let [middles, rests, spreads, ..] = self.by_feature.all();
        for index in columns {
            let column = &mut robust::Column { pool, index, most_rows, sorted: self.by_label.0 };
            let [middle, rest, spread] = column.measure(self.parameters.separator.is_centred());
            put(middles, index, middle);
            put(rests, index, rest);
            put(spreads, index, spread);
        }
    }

    pub(super) fn wake_summary(&mut self, rows: &Rows<'_>, row: usize) {
        wake_columns(&self.parameters.scaling(0, 0), rows, row, self.summary, |_, _| ());
    }
}

impl Map for Committee<'_> {
    fn survey(&mut self, rows: &Rows<'_>, columns: Range<usize>) {
        self.land();
        self.variant.survey(self, rows, columns);
    }

    fn fit(&mut self, rows: &Rows<'_>, log: &Log<'_>, entries: usize, labels: usize) -> bool {
        self.variant.fit(self, rows, Logged { log, entries, labels })
    }

    fn forget_pool(&mut self) {
        self.variant.forget_pool(self);
    }

    fn adopt_summary(&mut self) {
        self.variant.adopt_summary(self);
    }

    fn resume_map(&mut self, log: &Log<'_>, entries: usize) {
        self.variant.resume_map(self, Logged { log, entries, labels: 0 });
    }

    fn choice(&mut self) -> Option<&mut dyn Choice> {
        Some(self)
    }

    fn admit(&mut self, log: &Log<'_>, entries: usize, rows: &Rows<'_>, row: usize) {
        self.variant.admit(self, Logged { log, entries, labels: 0 }, rows, row);
    }

    fn store(&mut self, log: &mut Log<'_>, slot: usize, rows: &Rows<'_>, row: usize) {
        self.variant.keep_row(log, slot, rows, row);
        self.scale_row(Row::Given(rows, row));
        self.walls.rows.open_tile(slot);
        self.build_wall(slot, -1.0);
    }

    fn store_features(&mut self, log: &mut Log<'_>, slot: usize, features: &[u8]) {
        copy(features, cast_mut(self.row));
        if self.parameters.separator.bias {
            put(self.row, self.parameters.dim, BIAS_FEATURE);
        }
        self.variant.unscale(self, log, slot);
        self.walls.rows.open_tile(slot);
        self.build_wall(slot, -1.0);
    }

    fn features(&mut self, slot: usize) -> &mut [u32] {
        self.read_wall(slot);
        cast_mut(first_mut(self.row, self.parameters.dim))
    }

    fn relabel(&mut self, slot: usize, label: Label) {
        self.disturb(slot);
        self.read_wall(slot);
        self.set_wall(slot, if label == 1 { 1.0 } else { -1.0 });
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.disturb(a.min(b));
        self.walls.rows.get(a, self.row);
        self.walls.rows.get(b, self.velocity);
        self.walls.rows.set(a, self.velocity, 1.0);
        self.walls.rows.set(b, self.row, 1.0);
        swap(self.squares, a, b);
    }
}

impl Choice for Committee<'_> {
    fn choose(&mut self, examples: &Examples<'_>, entries: usize, trouble: Trouble) -> bool {
        self.variant.choose(self, examples, entries, trouble)
    }

    fn doubt(
        &mut self,
        examples: &Examples<'_>,
        entries: usize,
        pool: Pool<'_>,
        tolerable: f32,
    ) -> Doubt {
        self.variant.doubt(self, examples, entries, pool, tolerable)
    }

    fn novelty(&mut self, row: Row<'_>, entries: usize) -> f32 {
        self.variant.novelty(self, row, entries)
    }
}
