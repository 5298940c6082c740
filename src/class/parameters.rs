//! What a class is told of a learner's settings.

use crate::base::label::Noise;
use crate::map::rescale::{Options, Reconcile};

/// The settings that a hypothesis class depends on.
#[derive(Clone, Copy, Debug)]
pub struct Parameters {
    /// Features in a row.
    pub dim: usize,
    /// How many labels a row may have.
    pub classes: usize,
    /// Hypotheses in the committee.
    pub members: usize,
    /// The most entries that the log can hold.
    pub capacity: usize,
    /// Whether labels may be wrong.
    pub noise: Noise,
    pub(crate) separator: Separators,
    pub(crate) disjunction: Disjunctions,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Separators {
    pub bounces: usize,
    pub gram_labels: usize,
    pub bias: bool,
    pub standardize: bool,
    /// Only where the rows come as a stream.
    pub drift: Option<Reconcile>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Disjunctions {
    /// The most literals.
    pub seats: usize,
    /// Whether there are exactly so many.
    pub exact: bool,
    /// Whether dbal composes the rows.
    pub designed: bool,
}

impl Separators {
    pub(crate) fn is_centred(&self) -> bool {
        self.standardize && self.bias
    }
}

impl Parameters {
    pub(crate) fn scaling(&self, entries: usize, labels: usize) -> Options {
        let Separators { bias, standardize, drift, .. } = self.separator;
        Options { dim: self.dim, bias, standardize, drift, entries, labels }
    }
}
