//! The learner's progress, and the step that advances it.

use super::check::Check;
use super::choose::Choose;
use super::layout::{Arrays, LINE};
use super::spot_check::{Finding, Fit};
use super::status::{State, Status};
use super::stream::Listening;
use super::update::Update;
use crate::class::{Labels, Sampler};
use crate::config::Config;
use crate::random::Random;
use crate::store::rows::Rows;
use crate::store::walk::Walk;

/// The fit is judged once this many labels have outweighed the prior.
const POOR_FIT_LABELS: usize = 20;
/// A model of one class is a poor fit to so many labels of the other.
const UNEXPLAINED_LABELS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(super) enum Stage {
    /// Study a column of a stream's reservoir.
    Survey {
        column: usize,
    },
    Update(Update),
    /// So many moves are left before there is a fresh draw of the committee.
    Refresh {
        moves: usize,
    },
    Check,
    Choose(Choose),
    /// Nothing is left to do until the caller acts.
    Waiting {
        question: Option<usize>,
    },
}

impl Stage {
    pub(super) const IDLE: Self = Self::Waiting { question: None };
}

impl Default for Stage {
    fn default() -> Self {
        Self::Update(Update::Draw { member: 0 })
    }
}

/// The numbers that belong with the log: no amount of work could find them again.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Ledger {
    /// Ids given out so far, to rows from outside a pool.
    pub ids: u32,
    /// A stream's questions so far, and its rows since the last. Neither count wraps.
    pub questions: u32,
    pub quiet_rows: u32,
    /// The last pool's length, and a hash of some of its rows.
    pub pool_rows: u32,
    pub pool_print: u32,
    /// Rows that have joined or left the unlabelled ones since the audit began.
    pub audit_drift: u32,
}

/// All that changes in a learner, apart from its arrays.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Progress {
    pub stage: Stage,
    /// Steps done so far. Each step's generator is seeded from it.
    pub steps: u64,
    /// Words from the start of the memory to the first cache line.
    pub misalignment: usize,
    /// The log's entries, its labels to learn from, and those that the committee has taken in.
    pub entries: usize,
    pub logged: Labels,
    pub learned: Labels,
    pub ledger: Ledger,
    /// The log's last so many entries are a batch, of which nothing has been heard.
    pub batch: usize,
    /// The order of the rows that measure distances, and of those tried for the shortlist.
    pub sample_walk: Walk,
    pub scan_walk: Walk,
    pub probe_walk: Walk,
    /// The rows of `Arrays::votes` that hold the sample, and the shortlist.
    pub sampled: usize,
    pub shortlisted: usize,
    pub fit: Fit,
    pub check: Check,
    pub listening: Listening,
    pub state: State,
    pub diameter: Option<f32>,
    pub noise: f32,
    pub conflict: Option<usize>,
}

impl Progress {
    /// Notes where cache lines fall. If the memory later moves, only speed can suffer.
    pub(super) fn align_to(&mut self, memory: &[u64]) {
        self.misalignment = (memory.as_ptr().addr() / size_of::<u64>()).wrapping_neg() % LINE;
    }

    pub(super) fn next_random(&mut self, seed: u64) -> Random {
        self.steps = self.steps.wrapping_add(1);
        Random::new(seed, self.steps)
    }

    pub(super) fn has_work(&self) -> bool {
        !matches!(self.stage, Stage::Waiting { .. })
    }

    pub(super) fn stop(&mut self, state: State) -> Stage {
        self.state = state;
        Stage::IDLE
    }

    /// Starts again from the prior, to learn the whole log anew.
    pub(super) fn rebuild(&mut self) {
        (self.learned, self.state, self.stage) =
            (Labels::default(), State::Learning, Stage::default());
        self.fit.next_review = 0;
    }

    /// Drops the last verdict and question, after a change that leaves the committee valid.
    pub(super) fn check_again(&mut self) {
        if self.state != State::Contradiction && !matches!(self.stage, Stage::Update(_)) {
            self.state = State::Learning;
            self.stage = Stage::Update(Update::Weigh { in_hand: 0 });
        }
    }

    pub(super) fn is_noisy(&self, config: &Config) -> bool {
        let labels = self.learned.count;
        labels >= POOR_FIT_LABELS && self.noise > config.model.poor_noise(config, labels)
    }

    pub(super) fn is_poor_fit(&self, config: &Config) -> bool {
        match (self.state, self.fit.finding) {
            (State::Contradiction, _) | (_, Finding::Refuted | Finding::PoorWhenSaved) => true,
            // They may be flukes, or a class that no hypothesis can describe.
            (State::OneClass, _) if self.learned.minority() >= UNEXPLAINED_LABELS => true,
            (_, finding) => finding == Finding::Open && self.is_noisy(config),
        }
    }

    pub(super) fn status(&self, config: &Config) -> Status {
        Status {
            state: self.state,
            labels: self.logged.count,
            positives: self.logged.positives,
            entries: self.entries,
            diameter: self.diameter.unwrap_or(1.0),
            noise: self.noise,
            poor_fit: self.is_poor_fit(config),
            conflict: self.conflict.filter(|_| self.state == State::Contradiction),
        }
    }
}

/// A learner with its memory laid out, for the length of one call.
pub(super) struct Round<'a, 'm> {
    pub config: &'a Config,
    /// The caller's pool, or a stream's reservoir.
    pub pool: &'a Rows<'a>,
    pub progress: &'a mut Progress,
    pub sampler: &'a mut dyn Sampler,
    pub arrays: &'a mut Arrays<'m>,
}

impl Round<'_, '_> {
    /// Works until the model and the status no longer lag behind the labels.
    pub(super) fn finish_learning(&mut self) {
        while !matches!(self.progress.stage, Stage::Choose(_) | Stage::Waiting { .. }) {
            self.step();
        }
    }

    pub(super) fn work(&mut self, steps: usize) {
        for _ in 0..steps {
            if !self.progress.has_work() {
                break;
            }
            self.step();
        }
    }

    /// One small step: move a few members, or read one block of rows.
    fn step(&mut self) {
        if self.sampler.resume() {
            return;
        }
        let random = &mut self.progress.next_random(self.config.seed);
        self.progress.stage = match self.progress.stage {
            Stage::Update(update) => self.update(update, random),
            Stage::Refresh { moves } => self.refresh(moves, random),
            _ => (self.config.source.step)(self, random),
        };
    }
}
