//! A label, the counts of labels, and whether labels may be wrong.

/// A class of rows, counted from 0.
pub type Label = u8;

/// How many classes there are.
pub(crate) const CLASSES: usize = 2;

/// What the learner assumes about wrong labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Noise {
    /// Infer how noisy the labels are.
    Auto,
    /// Every label is right, as in the paper. One wrong label can then end in a confident,
    /// wrong model.
    None,
}

/// The counts of some labels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    by_class: [usize; CLASSES],
}

impl Counts {
    pub(crate) fn add(&mut self, label: Label) {
        self.by_class[usize::from(label) % CLASSES] += 1;
    }

    pub(crate) fn remove(&mut self, label: Label) {
        self.by_class[usize::from(label) % CLASSES] -= 1;
    }

    pub(crate) fn of(self, label: Label) -> usize {
        self.by_class[usize::from(label) % CLASSES]
    }

    pub(crate) fn total(self) -> usize {
        self.of(0) + self.of(1)
    }

    /// How often the rarest label has been given.
    pub(crate) fn minority(self) -> usize {
        self.of(0).min(self.of(1))
    }

    #[cfg(test)]
    pub(crate) const fn new(by_class: [usize; CLASSES]) -> Self {
        Self { by_class }
    }
}
