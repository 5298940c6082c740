//! Ask and tell: the one place that knows every part.
//!
//! A round runs in small steps, in three stages with a file each: `update` brings the committee
//! in line with the labels, `check` measures it and applies the stop rule, and `choose` finds the
//! next question. `spot_check` tests the model before a stop.
//! `progress` and `round` hold what they share, `work` runs them, and `record` changes the log.
//! `pool`, `stream` and `trials` are the three sources of questions.

mod audit;
mod batch;
mod check;
mod choose;
mod classes;
mod config;
mod corrections;
#[cfg_attr(not(any(feature = "alloc", feature = "capi")), expect(dead_code))]
mod growth;
#[cfg(all(feature = "alloc", not(feature = "standalone")))]
mod heap;
mod inspect;
mod layout;
mod pool;
mod progress;
mod record;
mod round;
pub(crate) mod settings;
mod shortlist;
mod snapshot;
mod source;
mod spot_check;
mod stage;
mod status;
mod stream;
#[cfg(test)]
mod tests;
mod trials;
mod update;
mod work;

use crate::base::error::Error;
use crate::class::model::Model;
use crate::rows::Rows;
pub use audit::Audit;
#[cfg(feature = "capi")]
pub(crate) use corrections::rank;
pub use corrections::{Entry, Suspect};
#[cfg(feature = "capi")]
pub(crate) use growth::Room;
pub(crate) use layout::Plan;
pub(crate) use progress::Progress;
use round::{Job, Round};
pub use settings::Config;
pub use snapshot::Contents;
pub(crate) use source::Kind;
pub use source::Source;
pub use status::{State, Status};

/// An active learner that lives in the memory `M`, over a pool borrowed for `'pool`.
///
/// `M` is anything that holds [`Config::memory_words`] words: a `Vec<u64>`, an array, or a
/// borrowed slice. Only a learner that is made to grow ever allocates.
#[repr(C)] // the C interface puts the learner, and then its memory, in the caller's one buffer
pub struct Learner<'pool, M: ?Sized> {
    pub(crate) config: Config,
    pub(crate) plan: Plan,
    /// Empty until one is set.
    pub(crate) pool: Rows<'pool>,
    pub(crate) progress: Progress,
    /// Only a log that can grow has this.
    pub(crate) grow: Option<growth::Grow<Self>>,
    /// What the C interface has asked its caller to find memory for.
    #[cfg(feature = "capi")]
    pub(crate) wanted: Room,
    pub(crate) memory: M,
}

impl<'pool, M> Learner<'pool, M> {
    /// A learner whose memory is not yet set up: `start` comes next.
    fn unstarted(config: Config, memory: M) -> Self {
        Self {
            config,
            plan: Plan::of(&config),
            pool: Rows::EMPTY,
            progress: Progress::fresh(),
            grow: None,
            #[cfg(feature = "capi")]
            wanted: Room::default(),
            memory,
        }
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
    #[inline(never)]
    pub(crate) fn start(&mut self) {
        self.forget_progress();
        self.plan.clear(self.memory.as_mut());
        self.open(None, &mut |round| round.posterior.start());
    }

    /// Apart from `start`, so that the new progress is off the stack before any work.
    #[inline(never)]
    fn forget_progress(&mut self) {
        self.progress = Progress::fresh();
    }

    /// Learns the label, a class from 0 up, of any row of the pool, whether it was asked for or not; or of a
    /// row with an id. Telling a row again replaces its label. Returns the state afterwards.
    pub fn tell(&mut self, row: usize, label: i32) -> Result<State, Error> {
        self.record(row, label)?;
        self.finish_learning()
    }

    /// Like [`tell`](Self::tell) for several rows, in one update. It takes all of them or none.
    pub fn tell_many(&mut self, rows: &[usize], labels: &[i32]) -> Result<State, Error> {
        if rows.len() != labels.len() {
            return Err(Error::LabelCount);
        }
        self.reserve(rows.len())?;
        self.in_round(|round| round.answer_all(rows, labels))?;
        self.finish_learning()
    }

    /// Only logs a label, and leaves the learning to [`work`](Self::work) or the next question.
    /// Many labels recorded together are learned in one update.
    #[inline(never)]
    pub fn record(&mut self, row: usize, label: i32) -> Result<(), Error> {
        self.reserve(1)?;
        self.in_round(|round| round.answer(row, Some(round.config.label(label)?)))
    }

    /// Does up to `steps` small steps of the work that comes before the next question, and returns
    /// whether any is left. How the work is sliced does not change its result.
    pub fn work(&mut self, steps: usize) -> Result<bool, Error> {
        self.in_round(|round| {
            round.work(steps);
            Ok(round.progress.has_work())
        })
    }

    /// Changes the threshold of the stop rule. A learner that had stopped may go on.
    pub fn set_epsilon(&mut self, epsilon: f32) -> Result<(), Error> {
        let config = Config { epsilon, ..self.config };
        config.validate()?;
        if epsilon != self.config.epsilon {
            self.config = config;
            self.progress.batch = 0;
            self.progress.check_again();
        }
        Ok(())
    }

    /// The settings.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Where the learner stands.
    #[inline(always)]
    pub fn status(&self) -> Status {
        let tallies = self.plan.tallies(self.memory.as_ref());
        self.progress.status(&self.config, &self.plan.parameters, tallies)
    }

    /// Only the state, for less flash than the whole status.
    #[cfg(feature = "capi")]
    pub(crate) fn state(&self) -> State {
        self.progress.state
    }

    /// The last finished model. It knows nothing until the first label has been learned.
    pub fn model(&self) -> Model<'_> {
        let Config { model, dim, classes, .. } = self.config;
        Model::new(model, dim, classes, self.plan.summary(self.memory.as_ref()))
    }

    fn expect(&self, kind: Kind) -> Result<(), Error> {
        if self.config.source.kind == kind { Ok(()) } else { Err(Error::WrongSource) }
    }

    #[inline(always)]
    fn pool(&self) -> Result<Rows<'pool>, Error> {
        if self.pool.count() > 0 { Ok(self.pool) } else { Err(Error::NoPool) }
    }

    /// Changes the log, and then brings the model and the status up to date.
    fn learn_from(
        &mut self,
        change: impl FnOnce(&mut Round<'_, '_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.in_round(change)?;
        self.finish_learning().map(drop)
    }

    #[inline(never)]
    fn finish_learning(&mut self) -> Result<State, Error> {
        self.open_own(&mut |round| round.finish_learning()).map(|()| self.progress.state)
    }

    /// Runs `body` over the learner's own source of rows.
    fn in_round<T>(
        &mut self,
        body: impl FnOnce(&mut Round<'_, '_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (mut body, mut result) = (Some(body), Err(Error::NoPool));
        self.open_own(&mut |round| body.take().into_iter().for_each(|body| result = body(round)))?;
        result
    }

    #[inline(always)]
    fn open_own(&mut self, run: &mut impl FnMut(&mut Round<'_, '_>)) -> Result<(), Error> {
        if self.config.source.kind == Kind::Pool && self.pool.count() == 0 {
            return Err(Error::NoPool);
        }
        self.open(None, run);
        Ok(())
    }

    /// Runs `run` over this pool, or over the learner's own even if that is empty.
    #[inline(always)]
    fn open(&mut self, pool: Option<&Rows<'_>>, run: &mut impl FnMut(&mut Round<'_, '_>)) {
        self.run(pool, run);
    }

    #[inline(never)]
    fn run(&mut self, pool: Option<&Rows<'_>>, run: &mut dyn Job) {
        let pool = pool.unwrap_or(&self.pool);
        self.plan.open(&self.config, &mut self.progress, pool, self.memory.as_mut(), run);
    }
}

impl<M: AsRef<[u64]> + AsMut<[u64]> + ?Sized> core::fmt::Debug for Learner<'_, M> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let mut fields = f.debug_struct("Learner");
        fields.field("config", &self.config).field("pool", &self.pool);
        fields.field("status", &self.status()).finish()
    }
}
