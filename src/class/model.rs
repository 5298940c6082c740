//! What has been learned, as a plain block of words that predicts with no learner and no pool.

use super::predictor::{Predictor, Scorer, check_rows};
use crate::base::error::Error;
use crate::base::limits::{MAX_CLASSES, MAX_DIM};
use crate::base::slices::{first_mut, put};
use crate::kernel::VECTORS;
use crate::rows::Rows;
use crate::rows::print::fingerprint;

/// "dbM" and the format's version.
const MAGIC: u32 = u32::from_le_bytes(*b"dbM\x01");
/// The magic, the class's tag, the dimension and the summary's length come first. A checksum
/// comes last.
const HEADER: usize = 4;
/// The classes beyond two share the dimension's word, above so many bits.
const DIM_BITS: u32 = 24;
/// Rows that are predicted at once.
const BLOCK: usize = if VECTORS { 256 } else { 1 };
/// A table of up to so many values is checked before any output is written.
const CHECKED_FIRST: usize = 16_384;

/// A learned model: borrowed from a [`Learner`](crate::Learner), or from exported words.
#[derive(Clone, Copy, Debug)]
pub struct Model<'a> {
    class: &'static dyn Predictor,
    dim: usize,
    classes: usize,
    summary: &'a [u32],
}

impl<'a> Model<'a> {
    pub(crate) fn new(
        class: &'static dyn Predictor,
        dim: usize,
        classes: usize,
        summary: &'a [u32],
    ) -> Self {
        Self { class, dim, classes, summary }
    }

    /// Opens the words that [`export`](Self::export) wrote. Words after them are ignored.
    pub fn open(class: &'static dyn Predictor, words: &'a [u32]) -> Result<Self, Error> {
        let Some(&[MAGIC, tag, dim, length]) = words.first_chunk() else {
            return Err(Error::DamagedModel);
        };
        match words.split_at_checked(HEADER.saturating_add(length as usize)) {
            Some((checked @ [_, _, _, _, summary @ ..], [checksum, ..]))
                if fingerprint(checked) == *checksum =>
            {
                let (dim, classes) =
                    (dim as usize % (1 << DIM_BITS), 2 + (dim >> DIM_BITS) as usize);
                let model = Self { class, dim, classes, summary }.tagged(tag)?;
                if dim <= MAX_DIM && classes <= MAX_CLASSES && model.is_whole() {
                    Ok(model)
                } else {
                    Err(Error::DamagedModel)
                }
            }
            _ => Err(Error::DamagedModel),
        }
    }

    pub(crate) fn is_whole(&self) -> bool {
        if self.classes == 2 {
            return self.class.is_whole(self.summary, self.dim);
        }
        self.class.scorer().is_some_and(|it| it.is_whole(self.summary, self.dim, self.classes))
    }

    /// How many classes there are.
    pub fn classes(&self) -> usize {
        self.classes
    }

    /// How many numbers [`predict_proba`](Self::predict_proba) writes for each row.
    pub fn chances_a_row(&self) -> usize {
        if self.classes == 2 { 1 } else { self.classes }
    }

    /// Features in a row.
    pub fn dim(&self) -> usize {
        self.dim
    }

    /// Words that [`export`](Self::export) writes. Only adding a class changes that.
    pub fn export_words(&self) -> usize {
        HEADER + self.summary.len() + 1
    }

    /// Copies the model to the front of `out`.
    pub fn export(&self, out: &mut [u32]) -> Result<(), Error> {
        let end = self.export_words() - 1;
        if out.len() <= end {
            return Err(Error::OutputTooSmall);
        }
        let shape = self.dim | (self.classes - 2) << DIM_BITS;
        let header = [MAGIC, self.class.tag(), shape as u32, self.summary.len() as u32];
        for (out, word) in out.iter_mut().zip(header.iter().chain(self.summary)) {
            *out = *word;
        }
        let checksum = fingerprint(first_mut(out, end));
        put(out, end, checksum);
        Ok(())
    }

    /// Writes the label of each row.
    ///
    /// In a table of more than 16,384 values, a bad one may be refused only after the rows before it
    /// have been written.
    pub fn predict(&self, rows: &Rows<'_>, labels: &mut [i32]) -> Result<(), Error> {
        let labels = labels.get_mut(..rows.count()).ok_or(Error::OutputTooSmall)?;
        self.predict_by(
            rows,
            labels,
            |scorer, out| scorer.predict(self.summary, self.classes, rows, out),
            |margin| (margin > 0.0).into(),
        )
    }

    /// Writes, for each row, the chance that it would be labelled 1; or with more than two classes, the
    /// chance of each in turn. That counts both what the learner does not yet know and the noise in the labels.
    pub fn predict_proba(&self, rows: &Rows<'_>, chances: &mut [f32]) -> Result<(), Error> {
        let count = rows.count().saturating_mul(self.chances_a_row());
        let chances = chances.get_mut(..count).ok_or(Error::OutputTooSmall)?;
        self.predict_by(
            rows,
            chances,
            |scorer, out| scorer.predict_proba(self.summary, self.classes, rows, out),
            |margin| self.class.probability(self.summary, margin),
        )
    }

    /// Fills `out` by the scorer if there is one, and otherwise from each row's margin.
    fn predict_by<T>(
        &self,
        rows: &Rows<'_>,
        out: &mut [T],
        score: impl FnOnce(&dyn Scorer, &mut [T]),
        convert: impl Fn(f32) -> T,
    ) -> Result<(), Error> {
        // Reading a large table twice would take twice as long, so it is checked as it goes.
        let checked = !VECTORS
            || self.classes > 2
            || rows.dim() != self.dim
            || rows.count().saturating_mul(self.dim) <= CHECKED_FIRST;
        if checked {
            check_rows(self.class, self.dim, rows)?;
        }
        if self.classes > 2 {
            return self.class.scorer().map(|scorer| score(scorer, out)).ok_or(Error::WrongClass);
        }
        let mut margins = [0.0; BLOCK];
        for (block, out) in out.chunks_mut(BLOCK).enumerate() {
            let (part, margins) =
                (rows.part(block * BLOCK, out.len()), first_mut(&mut margins, out.len()));
            if !self.class.margins(self.summary, &part, margins)
                && !checked
                && self.class.check(&part).is_err()
            {
                return self.class.check(rows);
            }
            out.iter_mut().zip(margins).for_each(|(out, margin)| *out = convert(*margin));
        }
        Ok(())
    }

    /// The class's own summary words, if [`Predictor::tag`] is `tag`. A class of your own reads what
    /// it has learned through this.
    pub fn summary_of(&self, tag: u32) -> Result<&'a [u32], Error> {
        Ok(self.tagged(tag)?.summary)
    }

    fn tagged(self, tag: u32) -> Result<Self, Error> {
        if self.class.tag() == tag { Ok(self) } else { Err(Error::WrongClass) }
    }
}
