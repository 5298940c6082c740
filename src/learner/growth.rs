//! A log that grows: when, by how much, and the move to larger memory. Only the finding of that
//! memory is left to each language.

use super::Learner;
use super::layout::Plan;
use super::settings::Config;
use crate::base::error::Error;
use crate::base::limits::MAX_LABELS;

/// Sees to it that the log has room for so many entries, or says why it has not.
pub(super) type Grow<L> = fn(&mut L, usize) -> Result<(), Error>;

impl<'pool, M: AsRef<[u64]> + AsMut<[u64]> + ?Sized> Learner<'pool, M> {
    /// Lets the log grow, unless it is to drop its oldest labels.
    pub(crate) fn allow_growth(&mut self, grow: Grow<Self>) {
        self.grow = (!self.config.drop_oldest).then_some(grow);
    }

    /// Lets a log that can grow stay short of full with so many more entries, if any log could. One
    /// that filled exactly would stop the questions.
    #[inline(always)]
    pub(super) fn reserve(&mut self, more: usize) -> Result<(), Error> {
        let (wanted, room) = (self.progress.entries.saturating_add(more), self.config.max_labels);
        match self.grow {
            Some(grow) if wanted >= room && room < MAX_LABELS && more <= MAX_LABELS => {
                grow(self, (wanted + 1).max(2 * room).min(MAX_LABELS))
            }
            _ => Ok(()),
        }
    }

    /// This learner's settings and plan, for a log of another size.
    pub(crate) fn plan_for(&self, max_labels: usize) -> Result<(Config, Plan), Error> {
        let config = Config { max_labels, ..self.config };
        Ok((config, Plan::of(&config)?))
    }

    /// Carries on from a learner with a smaller log, just as if it had always been so large.
    pub(crate) fn take_over(&mut self, smaller: &mut Self) {
        // As for a snapshot, this ends any work that is held in scratch.
        smaller.open(None, &mut |round| round.posterior.keep(&mut 0_u64));
        self.plan.clear(self.memory.as_mut());
        smaller.plan.copy(smaller.memory.as_ref(), &self.plan, self.memory.as_mut());
        (self.pool, self.progress, self.grow) = (smaller.pool, smaller.progress, smaller.grow);
    }
}
