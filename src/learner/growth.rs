//! A log that grows: when, by how much, and the move to larger memory. Only the finding of that
//! memory is left to each language.

use super::Learner;
use crate::base::error::Error;
use crate::base::limits::MAX_LABELS;

/// Sees to it that the log has room for so many more entries, or says why it has not.
pub(crate) type Grow<L> = fn(&mut L, usize) -> Result<(), Error>;

impl<'pool, M: AsRef<[u64]> + AsMut<[u64]> + ?Sized> Learner<'pool, M> {
    /// Lets the log grow, unless it is to drop its oldest labels.
    pub(crate) fn allow_growth(&mut self, grow: Grow<Self>) {
        self.grow = (!self.config.drop_oldest).then_some(grow);
    }

    /// Lets a log that can grow stay short of full with so many more entries, if any log could.
    #[inline(always)]
    pub(super) fn reserve(&mut self, more: usize) -> Result<(), Error> {
        self.grow.map_or(Ok(()), |grow| grow(self, more))
    }

    /// The `max_labels` to grow to for so many more entries, if there is any need. A log that filled
    /// exactly would stop the questions.
    pub(crate) fn larger_size(&self, more: usize) -> Option<usize> {
        let (wanted, room) = (self.progress.entries.saturating_add(more), self.config.max_labels);
        let must_grow = wanted >= room && room < MAX_LABELS && more <= MAX_LABELS;
        must_grow.then(|| (wanted + 1).max(2 * room).min(MAX_LABELS))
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
