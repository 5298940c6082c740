//! A label, and whether labels may be wrong.

/// A class of rows, counted from 0.
pub type Label = u8;

/// The scores by which a hypothesis tells so many classes apart. For two, their difference is enough.
pub(crate) const fn scores_for(classes: usize) -> usize {
    if classes > 2 { classes } else { 1 }
}

/// What the learner assumes about wrong labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Noise {
    /// Infer how noisy the labels are.
    Auto,
    /// Every label is right, as in the paper. One wrong label can then end in a confident,
    /// wrong model.
    None,
}
