//! What a learner reports about itself.

use crate::base::slices::set_bits;

/// Whether the learner has a question, and if not, why.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum State {
    /// It wants more labels, or has work left to do.
    #[default]
    Learning,
    /// The plausible hypotheses agree on nearly all the unlabelled rows, so more labels would
    /// change few predictions. This is no promise of accuracy: see [`Status::noise`].
    Converged,
    /// A long search met only one class, or nothing of the others but what looks like noise.
    OneClass,
    /// Every row that could still settle anything is labelled or skipped.
    PoolUsedUp,
    /// The log holds `max_labels` entries. A snapshot can be restored into a larger one.
    LogFull,
    /// With `noise = none`, no hypothesis was found that fits every label. Tell a wrong one again
    /// with the right label to go on.
    Contradiction,
}

impl State {
    pub(crate) const ALL: [Self; 6] = [
        Self::Learning,
        Self::Converged,
        Self::OneClass,
        Self::PoolUsedUp,
        Self::LogFull,
        Self::Contradiction,
    ];

    pub(crate) const fn text(self) -> &'static core::ffi::CStr {
        match self {
            Self::Learning => c"learning",
            Self::Converged => c"converged: more labels would change few predictions",
            Self::OneClass => c"only one class was found",
            Self::PoolUsedUp => c"the pool has no row left that is worth a label",
            Self::LogFull => crate::base::error::Error::LogFull.text(),
            Self::Contradiction => c"no hypothesis was found that fits all the labels",
        }
    }
}

impl core::fmt::Display for State {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str(self.text().to_str().map_err(|_| core::fmt::Error)?)
    }
}

/// Where a learner stands. The estimates are those of the last finished update.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Status {
    /// Whether it has a question, and if not, why.
    pub state: State,
    /// Labels to learn from.
    pub labels: usize,
    /// How many of them are 1.
    pub positives: usize,
    /// Bit `k` is set if class `k` has no label. A learner that has stopped searched long for such a
    /// class, and knows nothing of it.
    pub unseen: u64,
    /// Entries in the log, of `max_labels`: those labels, and any unanswered, skipped or audit rows.
    pub entries: usize,
    /// The share of all rows on which two plausible hypotheses disagree, on average. It is 1
    /// until first measured, rough while learning, and rests on thousands of rows at a stop. For
    /// designed trials it is the chance that the two name different literals.
    pub diameter: f32,
    /// The inferred share of rows whose label differs from the best hypothesis of the class:
    /// the error that more labels will not remove. Zero with `noise = none`.
    pub noise: f32,
    /// The labels contradict the model so often, or where it is so sure, that they are very noisy
    /// or the class is wrong.
    pub poor_fit: bool,
    /// In a contradiction, the first row whose label did not fit those before it. The wrong label
    /// is this one or an earlier one.
    pub conflict: Option<usize>,
}

/// Unlike the state alone, this never lets a poor fit pass for a success.
impl core::fmt::Display for Status {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "{} labels ({})", self.labels, self.state)?;
        let unseen = set_bits([self.unseen].into_iter()).filter(|_| self.state == State::Converged);
        for (place, class) in unseen.enumerate() {
            write!(f, "{} class {class}", if place == 0 { "; never met:" } else { "," })?;
        }
        if self.poor_fit {
            f.write_str("; poor fit: the labels contradict the model, so do not trust it")?;
            f.write_str(" (if it is a separator, try a curve)")?;
        }
        Ok(())
    }
}
