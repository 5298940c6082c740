//! Reading a snapshot into a learner.

use super::format::*;
use super::{cache, version_1};
use crate::base::error::Error;
use crate::base::limits::FIRST_ID;
use crate::base::slices::{cast_mut, copy};
use crate::class::Class;
use crate::class::disjunction::Disjunction;
use crate::class::separator::{Curve, Separator, SmallMulticlassCurve};
use crate::learner::Learner;
use crate::learner::progress::Finding;
use crate::learner::round::Round;
use crate::learner::settings::{Config, RULES, Role};
use crate::learner::source::{Kind, Source};
use crate::learner::stage::Stage;
use crate::learner::status::State;
use crate::log::mark::Mark;
use crate::rows::{Format, Rows};

/// Takes a snapshot apart. A setting that it lacks has its default.
fn read<'a>(
    snapshot: &'a [u8],
    class: &'static dyn Class,
    dim: usize,
    saved: &mut Saved<'a>,
) -> Result<(), Error> {
    saved.setup.words = Config::new(class, dim).words();
    match unwrap(snapshot).ok_or(Error::DamagedSnapshot)? {
        (1, body) => version_1::read(saved, body).ok_or(Error::DamagedSnapshot),
        (VERSION, body) => saved.read_sections(body),
        _ => Err(Error::NewerSnapshot),
    }
}

impl Config {
    /// The `classes` that a snapshot was saved with. Unlike [`from_snapshot`](Self::from_snapshot), this
    /// links no other model.
    pub fn classes_in(&self, snapshot: &[u8]) -> Result<usize, Error> {
        let (saved, mut theirs) = (&mut Saved::default(), *self);
        read(snapshot, self.model, self.dim, saved)?;
        theirs.set_words(&saved.setup.words).map_err(|_| Error::DamagedSnapshot)?;
        Ok(theirs.classes)
    }

    /// The settings that a snapshot was saved with, if its class is one of dbal's own.
    pub fn from_snapshot(snapshot: &[u8]) -> Result<Self, Error> {
        let saved = &mut Saved::default();
        // A default may depend on the dimension, which only a first reading gives.
        read(snapshot, &Separator, 1, saved)?;
        read(snapshot, &Separator, saved.setup.dim as usize, saved)?;
        let Setup { class, source, dim, seed, words } = saved.setup;
        // A small curve's summary is shorter than a curve's, so only it can go on from there.
        let curve: &dyn Class =
            if saved.encoding == FEATURES { &SmallMulticlassCurve } else { &Curve };
        let classes: [&dyn Class; 3] = [&Separator, curve, &Disjunction];
        let model = classes.into_iter().find(|it| it.tag() == class).ok_or(Error::WrongClass)?;
        let sources = [Source::POOL, Source::STREAM, Source::TRIALS];
        let source = sources.into_iter().find(|it| it.kind as u32 == source);
        let mut config = Self::new(model, dim as usize);
        (config.source, config.seed) =
            (source.ok_or(Error::DamagedSnapshot)?, bytemuck::cast(seed));
        let is_valid = config.set_words(&words).is_ok() && config.validate().is_ok();
        if is_valid { Ok(config) } else { Err(Error::DamagedSnapshot) }
    }
}

impl<M: AsRef<[u64]> + AsMut<[u64]> + ?Sized> Learner<'_, M> {
    /// Becomes the learner that was saved. Bytes after the snapshot are ignored, and none is needed
    /// once this returns. A snapshot that is refused leaves this learner as it was.
    ///
    /// `epsilon` and `seed` come from the snapshot, and the other settings stay: see
    /// [`Config::from_snapshot`]. With the saved ones, or just another `max_labels`, the questions
    /// go on as they would have. Set the pool before or after: either way it is checked.
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<(), Error> {
        let saved = &mut Saved::default();
        read(snapshot, self.config.model, self.config.dim, saved)?;
        let (epsilon, max_labels, is_tuned_alike) = self.compare(saved)?;
        let (has_pool, mut checked) = (self.pool().is_ok(), Ok(()));
        self.open(None, &mut |round| checked = round.check_entries(saved, has_pool));
        checked?;
        let entries = saved.entries.len() / saved.entry_size().max(1);
        self.reserve(entries.saturating_sub(self.progress.entries))?;
        if entries > self.config.max_labels {
            return Err(Error::SnapshotTooLarge);
        }

        // Nothing can fail from here on.
        (self.config.epsilon, self.config.seed) = (epsilon, bytemuck::cast(saved.setup.seed));
        self.start();
        copy(saved.summary, cast_mut(self.plan.summary_mut(self.memory.as_mut())));
        if !self.model().is_whole() {
            self.start(); // only a forgery, whose model is dropped
        }
        self.open(None, &mut |round| round.read_entries(saved));
        let has_layout = saved.cache.first_chunk() == Some(&cache::LAYOUT.to_le_bytes());
        let has_cache =
            is_tuned_alike && has_layout && saved.cache.len() as u64 == self.section_size(CACHE);
        if has_cache {
            self.keep_cache(&mut saved.cache);
        }
        self.open(None, &mut |round| round.settle_in(max_labels, has_cache));
        Ok(())
    }

    /// Refuses a snapshot that does not suit this learner. Returns its `epsilon` and `max_labels`, and
    /// whether its cache would suit too.
    #[inline(never)]
    fn compare(&self, saved: &Saved<'_>) -> Result<(f32, usize, bool), Error> {
        let (Self { config, plan, memory, .. }, setup) = (self, &saved.setup);
        let own = config.words();
        let agrees_in = |role| {
            let mut settings = RULES.iter().zip(&own).zip(&setup.words);
            settings.all(|((rule, own), saved)| rule.role != role || own == saved)
        };
        let row_words = match saved.encoding {
            FEATURES => config.model.own_row_words(&plan.parameters).unwrap_or(config.dim),
            FLOATS => config.dim,
            DOUBLES => 2 * config.dim,
            _ => return Err(Error::NewerSnapshot),
        };
        if (setup.class, setup.dim as usize) != (config.model.tag(), config.dim)
            || !agrees_in(Role::Meaning)
            || saved.summary.len() != size_of_val(plan.summary(memory.as_ref()))
            || saved.row_words as usize != row_words
        {
            return Err(Error::SnapshotMismatch);
        }
        let mut theirs = *config;
        if theirs.set_words(&setup.words).is_err() || !(0.0..1.0).contains(&theirs.epsilon) {
            return Err(Error::DamagedSnapshot);
        }
        let is_tuned_alike = setup.source == config.source.kind as u32 && agrees_in(Role::Tuning);
        Ok((theirs.epsilon, theirs.max_labels, is_tuned_alike))
    }
}

impl Round<'_, '_> {
    fn check_entries(&mut self, saved: &Saved<'_>, has_pool: bool) -> Result<(), Error> {
        if !saved.entries.len().is_multiple_of(saved.entry_size()) {
            return Err(Error::DamagedSnapshot);
        }
        for (EntryHead { key, print, mark, forecast, unused }, _) in saved.entries() {
            // Only rows of a pool are audited.
            let is_sound = mark.is_sound(self.config.classes)
                && !(mark.is_audit() && key as usize >= FIRST_ID);
            let is_foreign = usize::from(forecast.0 / 4) >= self.config.classes;
            if !is_sound || is_foreign || unused != 0 {
                return Err(Error::DamagedSnapshot);
            }
            if has_pool && self.is_elsewhere(key as usize, print) {
                return Err(Error::PoolChanged);
            }
        }
        Ok(())
    }

    fn read_entries(&mut self, saved: &Saved<'_>) {
        self.posterior.adopt_summary();
        for (slot, (head, row)) in saved.entries().enumerate() {
            if saved.encoding == FEATURES {
                self.posterior.store_features(self.log, slot, row);
            } else {
                let format = if saved.encoding == FLOATS { Format::F32 } else { Format::F64 };
                let row = &Rows::packed(row, format, 1, self.config.dim);
                self.posterior.store(self.log, slot, row, 0);
            }
            self.log.write(slot, head.key as usize, head.print, Mark::PENDING, head.forecast);
            self.progress.entries += 1;
            self.set_mark(slot, head.mark, 0);
        }
        self.progress.ledger = saved.ledger;
        if core::mem::take(&mut self.progress.ledger.poor_fit) != 0 {
            self.progress.fit.finding = Finding::PoorWhenSaved;
        }
    }

    /// Allows for the ways in which this learner differs from the saved one.
    fn settle_in(&mut self, saved_max_labels: usize, has_cache: bool) {
        if has_cache {
            self.posterior.resume_map(self.log, self.progress.entries);
        }
        self.confine_rows();
        if self.config.source.kind != Kind::Pool {
            self.pool = &Rows::EMPTY;
            self.detach_moved_rows();
        } else if self.pool.count() > 0 {
            self.adopt_pool(true);
        }
        let unanswered = self.held().rev().take_while(|&slot| self.is_releasable(slot)).count();
        self.progress.batch = self.progress.batch.min(unanswered);
        let full = self.progress.state == State::LogFull || self.room() == 0;
        // Only a stream waits with neither a question nor an outcome, unless the cache is forged.
        let mute = matches!(self.progress.stage, Stage::Waiting { question: None })
            && self.progress.state == State::Learning
            && self.config.source.kind != Kind::Stream;
        if mute || (full && self.config.max_labels != saved_max_labels) {
            self.reconsider();
        }
    }
}
