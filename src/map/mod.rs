//! Feature maps: from a row to the numbers that a hypothesis sees.

pub(crate) mod atlas;
pub(crate) mod bits;
pub(crate) mod choose;
pub(crate) mod directions;
mod evidence;
pub(crate) mod in_place;
pub(crate) mod landmarks;
pub(crate) mod linear;
pub(crate) mod moments;
pub(crate) mod rescale;
pub(crate) mod robust;

use core::ops::Range;

use crate::base::label::Label;
use crate::log::{Examples, Log};
use crate::rows::walk::Walk;
use crate::rows::{Format, Row, Rows};

/// What stands between the log and a class. It may learn the scale of the data, and may keep the
/// features of the logged rows in a layout of its own.
///
/// With no method overridden it is the identity: the class reads each row as it was given.
pub trait Map {
    /// Studies some columns of rows that are typical of the data, for [`fit`](Self::fit).
    fn survey(&mut self, _rows: &Rows<'_>, _columns: Range<usize>) {}

    /// Takes on what the survey of these rows found, once that has covered every column. Returns
    /// whether the features have changed: the committee is then drawn anew. Of the log's first
    /// `entries`, the first `labels` are labelled, and may have a say too.
    fn fit(&mut self, _rows: &Rows<'_>, _log: &Log<'_>, _entries: usize, _labels: usize) -> bool {
        false
    }

    /// Notes that the next survey is of other data, however alike its scale may be.
    fn forget_pool(&mut self) {}

    /// Takes on what the summary holds of the map, once a snapshot has restored that.
    fn adopt_summary(&mut self) {}

    /// Works out the logged rows' features again, if the snapshot has then restored the whole map.
    fn resume_map(&mut self, _log: &Log<'_>, _entries: usize) {}

    /// The part that lets the labels choose the map, if there is one.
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
}

/// Lets the labels choose the map.
pub trait Choice {
    /// Changes to any map that the examples favour, and says whether it did, like [`Map::fit`].
    fn choose(&mut self, examples: &Examples<'_>, entries: usize, trouble: Trouble) -> bool;

    /// Before a stop: does the same, or else looks for a row on which the committee agrees and may
    /// be wrong. It may be wrong on a `tolerable` share of the rows.
    fn doubt(
        &mut self,
        examples: &Examples<'_>,
        entries: usize,
        pool: Pool<'_>,
        tolerable: f32,
    ) -> Doubt;

    /// How far a row is from the nearest of the log's first `entries`. In a stream, that finds a row
    /// like one that was doubted.
    fn novelty(&mut self, _row: Row<'_>, _entries: usize) -> f32 {
        0.0
    }
}

/// What has gone wrong under the map in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    /// Nothing.
    None,
    /// Spot checks have refuted the model.
    Refuted,
    /// With no noise, no hypothesis was found that fits the examples.
    NoFit,
}

/// A pool, and a way through it.
#[derive(Clone, Copy, Debug)]
pub struct Pool<'a> {
    pub(crate) rows: &'a Rows<'a>,
    pub(crate) walk: Walk,
}

/// What came of doubting a model.
#[derive(Clone, Copy, Debug)]
pub enum Doubt {
    /// Nothing.
    None,
    /// This row of the pool should be asked about.
    Row(usize),
    /// Another map has taken over.
    NewMap,
}
