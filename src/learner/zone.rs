//! The record of the model on rows of some certainty, by which spot checks are called for.

use core::ops::Range;

/// A label stays in its zone while the model shifts, down to this share of the zone's edge.
const SLACK: f32 = 0.75;
/// A zone refutes the model once so many of its labels are against it, and a third of them.
const REFUTING_LABELS: u32 = 4;
/// Nobody can label a zone in which so many rows were skipped, and two more for each label.
const MOST_SKIPS: u32 = 4;

#[derive(Clone, Copy)]
pub(super) enum Outcome {
    /// A label in the earlier half of the log, or the later, and whether the model agrees.
    Early {
        right: bool,
    },
    Late {
        right: bool,
    },
    /// A row of the batch that is being made up. It counts as right, so that no more are asked for.
    Awaited,
    Skipped,
}

#[derive(Clone, Copy, Default)]
struct Record {
    right: u32,
    wrong: u32,
}

impl Record {
    fn add(&mut self, right: bool) {
        *if right { &mut self.right } else { &mut self.wrong } += 1;
    }

    fn refutes(self) -> bool {
        self.wrong >= REFUTING_LABELS && 2 * self.wrong >= self.right
    }
}

/// The rows of some certainty, and how the model has fared on those at least as certain.
pub(super) struct Zone {
    pub certainty: Range<f32>,
    /// The certainty of the row that would tell most.
    pub aim: f32,
    /// The right answers that it takes to pass.
    pub wanted: u32,
    all: Record,
    /// The model was shaped to fit the early labels, so only the later half can vouch for it.
    late: Record,
    skips: u32,
}

impl Zone {
    pub(super) fn new(certainty: Range<f32>, aim: f32, wanted: u32) -> Self {
        Self { certainty, aim, wanted, all: Record::default(), late: Record::default(), skips: 0 }
    }

    /// Counts a log entry on which the model is this certain, if it belongs here.
    pub(super) fn note(&mut self, certainty: f32, outcome: Outcome) {
        if certainty.abs() >= SLACK * self.certainty.start {
            match outcome {
                Outcome::Early { right } => self.all.add(right),
                Outcome::Late { right } => {
                    self.all.add(right);
                    self.late.add(right);
                }
                Outcome::Awaited => self.late.add(true),
                Outcome::Skipped => self.skips += 1,
            }
        }
    }

    pub(super) fn labels(&self) -> u32 {
        self.all.right + self.all.wrong
    }

    pub(super) fn refutes(&self) -> bool {
        self.all.refutes() || self.late.refutes()
    }

    /// A wrong answer takes two right ones to make up for.
    pub(super) fn wants_more(&self, strictness: u32, most: usize) -> bool {
        let Record { right, wrong } = self.late;
        self.wanted > 0
            && right < strictness * self.wanted + 2 * wrong
            && ((right + wrong) as usize) < most
            && self.skips < MOST_SKIPS + 2 * self.labels()
    }
}
