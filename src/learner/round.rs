//! The learner's progress, the layout of its memory, and the step that advances one in the other.

use super::check::Check;
use super::choose::Choose;
use super::shortlist::Shortlist;
use super::status::{State, Status};
use super::update::Update;
use crate::class::{Labels, Sampler};
use crate::committee::votes::words_for;
use crate::config::Config;
use crate::error::Error;
use crate::random::Random;
use crate::store::arena::Arena;
use crate::store::log::Log;
use crate::store::rows::Rows;
use crate::store::walk::Walk;

/// Rows read in one step.
pub(super) const BLOCK: usize = 32;
/// Words in a cache line. Vectors that straddle two load at half the speed.
const LINE: usize = 8;
/// An inferred noise above this is a poor fit, once this many labels have outweighed the prior.
const POOR_FIT_NOISE: f32 = 0.15;
const POOR_FIT_LABELS: usize = 20;

#[derive(Clone, Copy, Debug)]
pub(super) enum Stage {
    Update(Update),
    Check(Check),
    Choose(Choose),
    /// Nothing is left to do until the caller acts.
    Waiting {
        question: Option<usize>,
    },
}

impl Default for Stage {
    fn default() -> Self {
        Self::Update(Update::Draw { member: 0 })
    }
}

/// All that changes in a learner, apart from its arrays.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Progress {
    pub stage: Stage,
    /// Steps done so far. Each step's generator is seeded from it.
    steps: u64,
    /// Words from the start of the memory to the first cache line.
    misalignment: usize,
    /// The labels in the log, and those of them that the committee has taken in.
    pub logged: Labels,
    pub learned: Labels,
    /// The order of the rows that measure distances, and of those tried for the shortlist.
    pub sample_walk: Walk,
    pub scan_walk: Walk,
    pub probe_walk: Walk,
    /// Rows in `Round::sample`, and in the shortlist.
    pub sampled: usize,
    pub shortlisted: usize,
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

    fn next_random(&mut self, seed: u64) -> Random {
        self.steps += 1;
        Random::new(seed, self.steps)
    }

    pub(super) fn has_work(&self) -> bool {
        !matches!(self.stage, Stage::Waiting { .. })
    }

    pub(super) fn stop(&mut self, state: State) -> Stage {
        self.state = state;
        Stage::Waiting { question: None }
    }

    /// Starts again from the prior, to learn the whole log anew.
    fn rebuild(&mut self) {
        (self.learned, self.state, self.stage) =
            (Labels::default(), State::Learning, Stage::default());
    }

    /// Drops the last verdict and question, after a change that leaves the committee valid.
    pub(super) fn check_again(&mut self) {
        if self.state != State::Contradiction && !matches!(self.stage, Stage::Update(_)) {
            self.state = State::Learning;
            self.stage = Stage::Update(Update::Weigh { in_hand: 0 });
        }
    }

    pub(super) fn status(&self) -> Status {
        let contradiction = self.state == State::Contradiction;
        let noisy = self.noise > POOR_FIT_NOISE && self.learned.count >= POOR_FIT_LABELS;
        Status {
            state: self.state,
            labels: self.logged.count,
            positives: self.logged.positives,
            diameter: self.diameter.unwrap_or(1.0),
            noise: self.noise,
            poor_fit: noisy || contradiction,
            conflict: self.conflict.filter(|_| contradiction),
        }
    }
}

/// The learner's own arrays.
pub(super) struct Arrays<'a> {
    pub log: Log<'a>,
    pub shortlist: Shortlist<'a>,
    /// By member: its weight since the last resampling.
    pub weights: &'a mut [f32],
    /// By member: its signature over all rows, and over unlabelled rows.
    pub signatures: [&'a mut [u32]; 2],
    /// The votes on those sampled rows that divide the committee, and room for one more.
    pub sample: &'a mut [u64],
    /// The votes on the shortlist.
    pub candidates: &'a mut [u64],
}

/// Lays out the memory: the summary, the class's arrays on a cache line, and the learner's.
/// Returns its size in words, having called `run` if `memory` is that large.
fn lay_out<'a>(
    config: &'a Config,
    memory: &'a mut [u64],
    misalignment: usize,
    run: &mut dyn FnMut(&mut dyn Sampler, Arrays<'_>),
) -> usize {
    let (members, vote_words) = (config.committee, words_for(config.committee));
    let mut arena = Arena::new(memory);
    let summary = arena.take(config.model.summary_words(config));
    let mut arrays = Some(Arrays {
        log: Log::carve(&mut arena, config.max_labels),
        shortlist: Shortlist::carve(&mut arena, config.shortlist),
        weights: arena.take(members),
        signatures: [arena.take(members), arena.take(members)],
        sample: arena.take((config.sample_rows + 1) * vote_words),
        candidates: arena.take(config.shortlist * vote_words),
    });
    let padding = misalignment.wrapping_sub(arena.words()) % LINE;
    arena.take::<u64>(padding);
    config.model.open(config, summary, &mut arena, &mut |sampler| {
        if let Some(arrays) = arrays.take() {
            run(sampler, arrays);
        }
    });
    arena.words().saturating_add(LINE - 1 - padding)
}

impl Config {
    /// The exact size of a learner's memory, in 64-bit words. It does not depend on the pool.
    pub fn memory_words(&self) -> Result<usize, Error> {
        self.validate()?;
        Arena::addressable(lay_out(self, &mut [], 0, &mut |_, _| ()))
    }
}

/// A learner with its memory laid out, for the length of one call.
pub(super) struct Round<'a, 'm> {
    pub config: &'a Config,
    pub pool: Rows<'a>,
    pub progress: &'a mut Progress,
    pub sampler: &'a mut dyn Sampler,
    pub arrays: Arrays<'m>,
}

impl Round<'_, '_> {
    pub(super) fn open(
        config: &Config,
        pool: Rows<'_>,
        progress: &mut Progress,
        memory: &mut [u64],
        run: &mut dyn FnMut(&mut Round<'_, '_>),
    ) {
        lay_out(config, memory, progress.misalignment, &mut |sampler, arrays| {
            run(&mut Round { config, pool, progress, sampler, arrays });
        });
    }

    /// Works until the model and the status no longer lag behind the labels.
    pub(super) fn finish_learning(&mut self) {
        while matches!(self.progress.stage, Stage::Update(_) | Stage::Check(_)) {
            self.step();
        }
    }

    /// One small step: move one member, or read one block of rows.
    pub(super) fn step(&mut self) {
        let random = &mut self.progress.next_random(self.config.seed);
        self.progress.stage = match self.progress.stage {
            Stage::Update(update) => self.update(update, random),
            Stage::Check(check) => self.check(check, random),
            Stage::Choose(choose) => self.choose(choose),
            waiting @ Stage::Waiting { .. } => waiting,
        };
    }

    /// Takes on `self.pool`, unless a label would land on the wrong row.
    pub(super) fn adopt_pool(&mut self) -> Result<(), Error> {
        if !self.pool_holds_the_log() {
            return Err(Error::PoolChanged);
        }
        self.sampler.adapt_to(&self.pool);
        if self.progress.logged.count == 0 || !self.pool_holds_the_log() {
            // The committee and the log's copies were made for another scale.
            let (log, mut restored) = (&mut self.arrays.log, Labels::default());
            for slot in 0..self.progress.logged.count {
                let (row, label) = (log.row(slot), log.label(slot));
                self.sampler.load(&self.pool, row);
                log.push(&mut restored, self.sampler, row, label);
            }
            self.progress.rebuild();
        }
        let progress = &mut *self.progress;
        let random = &mut progress.next_random(self.config.seed);
        for walk in [&mut progress.sample_walk, &mut progress.scan_walk, &mut progress.probe_walk] {
            *walk = Walk::new(self.pool.count(), random);
        }
        progress.shortlisted = 0;
        progress.check_again();
        if progress.logged.count > 0 {
            // Reads must not see the old model under a new scaling.
            self.finish_learning();
        }
        Ok(())
    }

    fn pool_holds_the_log(&mut self) -> bool {
        (0..self.progress.logged.count).all(|slot| {
            let row = self.arrays.log.row(slot);
            row < self.pool.count() && {
                self.sampler.load(&self.pool, row);
                self.sampler.matches(slot)
            }
        })
    }

    /// Logs a label, and sets the work that will learn it.
    pub(super) fn record(&mut self, row: usize, label: bool) -> Result<(), Error> {
        if row >= self.pool.count() {
            return Err(Error::RowIndex);
        }
        let (log, progress) = (&mut self.arrays.log, &mut *self.progress);
        let contradiction = progress.state == State::Contradiction;
        match log.slot_of(progress.logged, row) {
            Some(slot) if log.label(slot) == label && !contradiction => return Ok(()),
            Some(slot) if log.label(slot) == label => {}
            Some(slot) => {
                log.flip(&mut progress.logged, self.sampler, slot);
                if slot < progress.learned.count {
                    progress.rebuild(); // a label cannot be unlearned
                }
            }
            None if progress.logged.count >= self.config.max_labels => return Err(Error::LogFull),
            None => {
                self.sampler.load(&self.pool, row);
                log.push(&mut progress.logged, self.sampler, row, label);
            }
        }
        if progress.state == State::Contradiction {
            // The search for a fit is bounded and can miss, so each new answer gives it more time.
            progress.state = State::Learning;
            progress.stage = Stage::Update(Update::START_REPAIR);
        }
        progress.check_again();
        Ok(())
    }
}
