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

    /// The label that has been given least often.
    pub(crate) fn rarest(self) -> Label {
        Label::from(self.of(1) <= self.of(0))
    }

    /// How often that was.
    pub(crate) fn minority(self) -> usize {
        self.of(0).min(self.of(1))
    }

    /// The label, if any, that has been given at most `most` times and is far outnumbered.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn rare(self, most: usize) -> Option<Label> {
        let few = self.minority();
        (few <= most && self.total() - few >= 3 * (few + 1)).then_some(self.rarest())
    }

    #[cfg(test)]
    pub(crate) const fn new(by_class: [usize; CLASSES]) -> Self {
        Self { by_class }
    }
}
