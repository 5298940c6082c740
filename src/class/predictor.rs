//! The part of a class that predicts from a summary, with no learner.

use crate::base::error::Error;
use crate::rows::Rows;

/// Which rows a class takes, and how its summary predicts.
///
/// The summary is a few plain words that stand for the whole committee, and for its map. It is what
/// users predict with and export.
pub trait Predictor: Sync + core::fmt::Debug {
    /// A number that no other class uses, to mark snapshots and exported models.
    fn tag(&self) -> u32;

    /// Refuses rows that hold a value this class cannot take, and names the first. By default that
    /// is any but a number within ±1e30.
    fn check(&self, rows: &Rows<'_>) -> Result<(), Error> {
        rows.check_finite()
    }

    /// Whether some words that claim to be a summary, for rows of `dim` features, can be read as one.
    fn is_whole(&self, _summary: &[u32], _dim: usize) -> bool {
        true
    }

    /// For each row, a number that is positive where the summary gives the label 1.
    /// The rows may not have been checked. Returns whether it saw for itself that they are valid.
    fn margins(&self, summary: &[u32], rows: &Rows<'_>, margins: &mut [f32]) -> bool;

    /// The chance that a row with this margin would be labelled 1.
    fn probability(&self, summary: &[u32], margin: f32) -> f32;

    /// The part that predicts among more than two classes. Without it, two are all that the class takes.
    fn scorer(&self) -> Option<&'static dyn Scorer> {
        None
    }
}

/// How a summary for more than two classes predicts. The rows have been checked.
pub trait Scorer: Sync {
    /// Like [`Predictor::is_whole`].
    fn is_whole(&self, summary: &[u32], dim: usize, classes: usize) -> bool;

    /// Writes each row's label.
    fn predict(&self, summary: &[u32], classes: usize, rows: &Rows<'_>, labels: &mut [i32]);

    /// Writes, for each row in turn, the chance of each label.
    fn predict_proba(&self, summary: &[u32], classes: usize, rows: &Rows<'_>, chances: &mut [f32]);
}

/// Refuses rows of the wrong width, or with a value that the class cannot take.
pub(crate) fn check_rows(class: &dyn Predictor, dim: usize, rows: &Rows<'_>) -> Result<(), Error> {
    if rows.dim() == dim { class.check(rows) } else { Err(Error::DimMismatch) }
}

/// Like [`check_rows`], where there must be at least one.
pub(crate) fn check_pool(class: &dyn Predictor, dim: usize, pool: &Rows<'_>) -> Result<(), Error> {
    check_rows(class, dim, pool)?;
    if pool.count() > 0 { Ok(()) } else { Err(Error::EmptyPool) }
}
