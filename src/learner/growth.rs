//! A log that grows: when, by how much, and the move to larger memory. Only the finding of that
//! memory is left to each language.

use super::{Config, Learner};
use crate::base::error::Error;
use crate::base::limits::MAX_LABELS;

/// The `max_labels` of a larger learner, and the classes that its memory must be able to take.
#[derive(Clone, Copy, Default)]
pub(crate) struct Room {
    max_labels: u32,
    classes: u32,
}

impl Room {
    /// The settings to grow to, and the words of memory.
    pub(crate) fn for_config(self, config: &Config) -> Result<(Config, usize), Error> {
        let config =
            Config { max_labels: config.max_labels.max(self.max_labels as usize), ..*config };
        let classes = config.classes.max(self.classes as usize);
        Ok((config, Config { classes, ..config }.memory_words()?))
    }
}

/// Sees to it that there is room for so many more entries, and for so many classes in all, or says why
/// there is not.
pub(crate) type Grow<L> = fn(&mut L, usize, usize) -> Result<(), Error>;

impl<'pool, M: AsRef<[u64]> + AsMut<[u64]> + ?Sized> Learner<'pool, M> {
    /// Lets a log that can grow stay short of full with so many more entries, if any log could.
    #[inline(always)]
    pub(super) fn reserve(&mut self, more: usize) -> Result<(), Error> {
        self.grow.map_or(Ok(()), |grow| grow(self, more, 0))
    }

    /// What to grow to for so many more entries and so many classes, if there is any need. A log that
    /// filled exactly would stop the questions, unless it drops its oldest labels.
    pub(crate) fn larger_room(&self, more: usize, classes: usize) -> Option<Room> {
        let (wanted, room) = (self.progress.entries.saturating_add(more), self.config.max_labels);
        if classes > 0 {
            return Some(Room { max_labels: room as u32, classes: classes as u32 });
        }
        let must_grow =
            wanted >= room && room < MAX_LABELS && more <= MAX_LABELS && !self.config.drop_oldest;
        must_grow.then(|| Room {
            max_labels: (wanted + 1).max(2 * room).min(MAX_LABELS) as u32,
            classes: 0,
        })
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
