//! The classes: how many labels each has, and taking on one more.

use super::{Config, Learner, Plan};
use crate::base::error::Error;

impl<M: AsRef<[u64]> + AsMut<[u64]> + ?Sized> Learner<'_, M> {
    /// For each class, how many of the labels to learn from it has.
    pub fn labels_by_class(&self) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.plan.tallies(self.memory.as_ref()).iter().map(|tally| tally.labels as usize)
    }

    /// Takes on one more class, and returns its label. Every label is kept, and learned again.
    ///
    /// A learner that does not grow needs the [`memory_words`](Config::memory_words) of settings with
    /// that many classes.
    pub fn add_class(&mut self) -> Result<i32, Error> {
        let config = Config { classes: self.config.classes + 1, ..self.config };
        let words = config.memory_words()?;
        if self.progress.logged > 0 {
            self.in_round(|_| Ok(()))?; // learning them again takes the pool
        }
        if self.memory.as_ref().len() < words {
            self.grow.ok_or(Error::MemoryTooSmall)?(self, 0, config.classes)?;
        }
        // This ends any work that is held in scratch.
        self.open(None, &mut |round| round.posterior.keep(&mut 0_u64));
        self.plan.stretch(&Plan::of(&config), self.memory.as_mut());
        self.config = config;
        self.open(None, &mut |round| {
            for slot in 0..round.progress.entries {
                round.posterior.relabel(slot, round.log.mark(slot).label);
            }
            (round.progress.batch, round.progress.sampled, round.progress.shortlisted) = (0, 0, 0);
            round.retire_answers();
            round.progress.fit = Default::default();
            round.progress.rebuild();
        });
        // With no pool and no label, there is nothing to learn yet.
        self.finish_learning().ok();
        Ok(config.classes as i32 - 1)
    }
}
