//! Ask and tell: the one place that knows every part.
//!
//! A round runs in small steps, in three stages with a file each: `update` brings the committee
//! in line with the labels, `check` measures it and applies the stop rule, and `choose` finds the
//! next question. `round` holds what they share.

mod check;
mod choose;
mod inspect;
mod round;
mod shortlist;
mod status;
mod update;

use crate::class::check_pool;
use crate::class::model::Model;
use crate::config::Config;
use crate::error::Error;
use crate::store::first;
use crate::store::rows::Rows;
use round::{Progress, Round, Stage};
pub use status::{State, Status};

/// An active learner that lives in the memory `M`, over a pool borrowed for `'pool`.
///
/// `M` is anything that holds [`Config::memory_words`] words: a `Vec<u64>`, an array, or a
/// borrowed slice. The learner never allocates.
#[repr(C)] // the C interface puts the learner, and then its memory, in the caller's one buffer
pub struct Learner<'pool, M: ?Sized> {
    config: Config,
    pool: Option<Rows<'pool>>,
    progress: Progress,
    memory: M,
}

impl<'pool, M> Learner<'pool, M> {
    /// A learner whose memory is not yet set up: `start` comes next.
    pub(crate) fn unstarted(config: Config, memory: M) -> Self {
        Self { config, pool: None, progress: Progress::default(), memory }
    }
}

impl<M: AsRef<[u64]> + AsMut<[u64]>> Learner<'_, M> {
    /// A learner with no labels and no pool. What `memory` holds beforehand does not matter.
    pub fn new(config: Config, memory: M) -> Result<Self, Error> {
        if memory.as_ref().len() < config.memory_words()? {
            return Err(Error::MemoryTooSmall);
        }
        let mut learner = Self::unstarted(config, memory);
        learner.start();
        Ok(learner)
    }
}

impl<'pool, M: AsRef<[u64]> + AsMut<[u64]> + ?Sized> Learner<'pool, M> {
    pub(crate) fn start(&mut self) {
        self.progress.align_to(self.memory.as_ref());
        self.with_round(Rows::EMPTY, &mut |round| round.sampler.start());
    }

    /// Borrows the rows that may be asked about. This reads each row, to check it and to fit the
    /// scaling; a round then reads only a few.
    ///
    /// Once there are labels, a new pool must hold every labelled row unchanged at its index. So
    /// a pool can move or grow. If that changes the scaling, the labels are learned again.
    pub fn set_pool(&mut self, pool: Rows<'pool>) -> Result<(), Error> {
        check_pool(self.config.model, self.config.dim, &pool)?;
        let mut result = Ok(());
        self.with_round(pool, &mut |round| result = round.adopt_pool());
        result.map(|()| self.pool = Some(pool))
    }

    /// The row to get labelled next, or `None` if there is none: [`status`](Self::status) then
    /// says why. Asking again without telling gives the same row.
    pub fn ask(&mut self) -> Result<Option<usize>, Error> {
        self.work(usize::MAX)?;
        Ok(match self.progress.stage {
            Stage::Waiting { question } => question,
            _ => None,
        })
    }

    /// Learns the label, 0 or 1, of any row, whether it was asked for or not. Telling a row again
    /// replaces its label. Returns the state afterwards.
    pub fn tell(&mut self, row: usize, label: i32) -> Result<State, Error> {
        self.record(row, label)?;
        self.with_pool(&mut |round| {
            round.finish_learning();
            Ok(())
        })?;
        Ok(self.status().state)
    }

    /// Only logs a label, and leaves the learning to [`work`](Self::work) or [`ask`](Self::ask).
    /// Many labels recorded together are learned in one update.
    pub fn record(&mut self, row: usize, label: i32) -> Result<(), Error> {
        if !matches!(label, 0 | 1) {
            return Err(Error::Label);
        }
        self.with_pool(&mut |round| round.record(row, label == 1))
    }

    /// Does up to `steps` small steps of the work that [`ask`](Self::ask) would do, and returns
    /// whether any is left. How the work is sliced does not change its result.
    pub fn work(&mut self, steps: usize) -> Result<bool, Error> {
        self.with_pool(&mut |round| {
            for _ in 0..steps {
                if !round.progress.has_work() {
                    break;
                }
                round.step();
            }
            Ok(())
        })?;
        Ok(self.progress.has_work())
    }

    /// Changes the threshold of the stop rule. A learner that had stopped may go on.
    pub fn set_epsilon(&mut self, epsilon: f32) -> Result<(), Error> {
        let config = Config { epsilon, ..self.config };
        config.validate()?;
        if epsilon != self.config.epsilon {
            self.config = config;
            self.progress.check_again();
        }
        Ok(())
    }

    /// The settings.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Where the learner stands.
    pub fn status(&self) -> Status {
        self.progress.status()
    }

    /// The last finished model. It knows nothing until the first label has been learned.
    pub fn model(&self) -> Model<'_> {
        let words = bytemuck::try_cast_slice(self.memory.as_ref()).unwrap_or_default();
        Model::new(&self.config, first(words, self.config.model.summary_words(&self.config)))
    }

    /// The other features that equal `feature` in every row of the pool. No label can tell these
    /// apart, so where a disjunction names one it means any of them.
    pub fn twins(
        &self,
        feature: usize,
    ) -> Result<impl Iterator<Item = usize> + Clone + use<'pool, M>, Error> {
        let pool = self.pool.ok_or(Error::NoPool)?;
        if feature >= pool.dim() {
            return Err(Error::FeatureIndex);
        }
        let equal = move |other| {
            (0..pool.count()).all(|row| pool.value(row, other) == pool.value(row, feature))
        };
        Ok((0..pool.dim()).filter(move |&other| other != feature && equal(other)))
    }

    fn with_pool(
        &mut self,
        run: &mut dyn FnMut(&mut Round<'_, '_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut result = Ok(());
        self.with_round(self.pool.ok_or(Error::NoPool)?, &mut |round| result = run(round));
        result
    }

    fn with_round(&mut self, pool: Rows<'_>, run: &mut dyn FnMut(&mut Round<'_, '_>)) {
        Round::open(&self.config, pool, &mut self.progress, self.memory.as_mut(), run);
    }
}

impl<M: ?Sized> core::fmt::Debug for Learner<'_, M> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let mut fields = f.debug_struct("Learner");
        fields.field("config", &self.config).field("pool", &self.pool);
        fields.field("status", &self.progress.status()).finish()
    }
}
