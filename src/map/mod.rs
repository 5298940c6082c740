//! Feature maps: from a row to the numbers that a hypothesis sees.

pub(crate) mod bits;
pub(crate) mod linear;
pub(crate) mod rescale;
pub(crate) mod robust;
pub(crate) mod survey;
pub(crate) mod zoom;

use core::ops::Range;

use crate::base::label::Label;
use crate::log::Log;
use crate::rows::{Format, Row, Rows};

/// What stands between the log and a class. It may learn the scale of the data, and may keep the
/// features of the logged rows in a layout of its own.
///
/// With no method overridden it is the identity: the class reads each row as it was given.
pub trait Map {
    /// Studies some columns of rows that are typical of the data, for [`fit`](Self::fit).
    fn survey(&mut self, _rows: &Rows<'_>, _columns: Range<usize>) {}

    /// Takes on what the survey found, once that has covered every column. Returns whether the
    /// features have changed: the committee is then drawn anew. Of the log's first `entries`, the
    /// first `labels` are labelled, and may have a say too.
    fn fit(&mut self, _log: &Log<'_>, _entries: usize, _labels: usize) -> bool {
        false
    }

    /// The part that lets the labels correct the map, if there is one.
    fn choice(&mut self) -> Option<&mut dyn Choice> {
        None
    }

    /// Prepares for a row that no survey has seen, so that its features lose nothing of it.
    fn admit(&mut self, _log: &Log<'_>, _entries: usize, _rows: &Rows<'_>, _row: usize) {}

    /// Makes a row the log's entry in `slot`, which is then the last, with the label 0.
    fn store(&mut self, log: &mut Log<'_>, slot: usize, rows: &Rows<'_>, row: usize) {
        log.keep_row(slot, rows, row);
    }

    /// Notes that an entry now has another label.
    fn relabel(&mut self, _slot: usize, _label: Label) {}

    /// Notes that two entries have changed places.
    fn swap(&mut self, _a: usize, _b: usize) {}

    /// An entry's features, for a snapshot, if the map keeps the [only
    /// copy](crate::class::Class::own_row_words) of its row.
    fn features(&mut self, _slot: usize) -> &mut [u32] {
        &mut []
    }

    /// Like [`store`](Self::store), for a row that a snapshot holds as its features.
    fn store_features(&mut self, log: &mut Log<'_>, slot: usize, features: &[u8]) {
        self.store(log, slot, &Rows::packed(features, Format::F32, 1, features.len() / 4), 0);
    }

    /// A hash of a row, the same for equal rows however the map is fitted.
    fn fingerprint(&mut self, rows: &Rows<'_>, row: usize) -> u32 {
        rows.fingerprint(row)
    }

    /// How far a row is from the nearest of the log's first `entries`, in a class that
    /// [explores](crate::class::Class::explores).
    fn novelty(&mut self, _row: Row<'_>, _entries: usize) -> f32 {
        0.0
    }
}

/// Lets the labels correct a map. Each method is like [`Map::fit`].
pub trait Choice {
    /// Looks at the model's mistakes, for a scale that is too coarse.
    fn zoom_in(&mut self, log: &Log<'_>, entries: usize, labels: usize) -> bool;

    /// Looks at the last of the labels, which is not yet learned, for one that is too fine.
    fn zoom_out(&mut self, log: &Log<'_>, entries: usize, labels: usize) -> bool;
}
