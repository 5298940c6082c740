//! An entry's label, and its state.

use crate::base::label::Label;
use crate::base::limits::MAX_CLASSES;

const LABELS: u8 = MAX_CLASSES as u8;

/// What is known of a logged row's label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// It is this class, counted from 0.
    Label(i32),
    /// It has been asked for.
    Pending,
    /// It cannot be given.
    Skipped,
}

/// How an entry stands. The number is the one in a snapshot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct Standing(pub u8);

impl Standing {
    /// Labelled, though dbal had not asked, or had asked in another pool.
    pub(crate) const VOLUNTEERED: Self = Self(0);
    /// Labelled in answer to a question.
    pub(crate) const ANSWERED: Self = Self(1);
    pub(crate) const PENDING: Self = Self(2);
    pub(crate) const SKIPPED: Self = Self(3);
    /// Labelled for an audit, and so not yet learned from.
    pub(crate) const AUDITED: Self = Self(4);
    pub(crate) const PENDING_AUDIT: Self = Self(5);
}

/// What the model predicted for a row when it was logged, and so before learning its label. The
/// number is the one in a snapshot: four times the label, plus the kind of [`Trial`]. With zero it was
/// not sure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct Forecast(pub u8);

/// How a row that the model is sure of puts it to the test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Trial {
    /// Labels that are more blurred than they seem show just off the boundary.
    #[default]
    Ordinary = 1,
    /// A rule outside the class shows in the row that is farthest from the boundary, in each class.
    Extreme = 2,
    /// The other maps doubt it.
    Doubted = 3,
}

impl Forecast {
    pub(crate) fn sure(trial: Trial, label: Label) -> Self {
        Self(4 * label + trial as u8)
    }

    /// The label, if the model was sure of it.
    pub(crate) fn label(self) -> Option<Label> {
        (!self.0.is_multiple_of(4)).then_some(self.0 / 4)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Mark {
    /// Zero where there is none.
    pub label: Label,
    pub standing: Standing,
}

impl Mark {
    pub(crate) const PENDING: Self = Self { label: 0, standing: Standing::PENDING };
    pub(crate) const SKIPPED: Self = Self { label: 0, standing: Standing::SKIPPED };
    pub(crate) const PENDING_AUDIT: Self = Self { label: 0, standing: Standing::PENDING_AUDIT };

    pub(crate) fn is(self, standing: Standing) -> bool {
        self.standing == standing
    }

    /// Whether this is a label to learn from.
    pub(crate) fn trains(self) -> bool {
        self.is(Standing::VOLUNTEERED) || self.is(Standing::ANSWERED)
    }

    pub(crate) fn is_labelled(self) -> bool {
        self.trains() || self.is(Standing::AUDITED)
    }

    pub(crate) fn is_audit(self) -> bool {
        self.is(Standing::AUDITED) || self.is(Standing::PENDING_AUDIT)
    }

    /// Whether dbal could have written this.
    pub(crate) fn is_sound(self, classes: usize) -> bool {
        let labels = if self.is_labelled() { classes } else { 1 };
        usize::from(self.label) < labels && self.standing.0 <= Standing::PENDING_AUDIT.0
    }

    /// The mark in one byte: a label under one of three standings, or else any other standing.
    pub(super) fn pack(self) -> u8 {
        match self.standing {
            Standing::VOLUNTEERED => self.label,
            Standing::ANSWERED => LABELS + self.label,
            Standing::AUDITED => 2 * LABELS + self.label,
            Standing(other) => 3 * LABELS + other,
        }
    }

    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn unpack(byte: u8) -> Self {
        let label = byte % LABELS;
        match byte / LABELS {
            0 => Self { label, standing: Standing::VOLUNTEERED },
            1 => Self { label, standing: Standing::ANSWERED },
            2 => Self { label, standing: Standing::AUDITED },
            _ => Self { label: 0, standing: Standing(label) },
        }
    }

    pub(crate) fn answer(self) -> Answer {
        match self.standing {
            Standing::PENDING | Standing::PENDING_AUDIT => Answer::Pending,
            Standing::SKIPPED => Answer::Skipped,
            _ => Answer::Label(self.label.into()),
        }
    }
}
