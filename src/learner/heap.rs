//! For programs that have a heap: a learner that makes its own memory, and whose log grows.

use alloc::vec;
use alloc::vec::Vec;

use super::{Config, Contents, Learner};
use crate::base::error::Error;
use crate::class::Class;
use crate::rows::Rows;

impl<'pool> Learner<'pool, Vec<u64>> {
    /// A learner for this pool, with the default settings and a log that grows by itself.
    pub fn from_pool(model: &'static dyn Class, pool: Rows<'pool>) -> Result<Self, Error> {
        let mut learner = Self::growing(Config::new(model, pool.dim()))?;
        learner.set_pool(pool).map(|()| learner)
    }

    /// A learner whose log starts at `max_labels` and grows by itself, unless it is to drop its
    /// oldest labels. For one that stays at `max_labels`, use [`new`](Self::new).
    pub fn growing(config: Config) -> Result<Self, Error> {
        let mut learner = Self::new(config, vec![0; config.memory_words()?])?;
        learner.grow = Some(Self::grow_by);
        Ok(learner)
    }

    /// The learner that was saved, with a log that grows by itself. Set its pool next.
    pub fn load(snapshot: &[u8]) -> Result<Self, Error> {
        let mut learner = Self::growing(Config::from_snapshot(snapshot)?)?;
        learner.restore(snapshot).map(|()| learner)
    }

    fn grow_by(&mut self, more: usize, classes: usize) -> Result<(), Error> {
        let Some(room) = self.larger_room(more, classes) else { return Ok(()) };
        let (config, words) = room.for_config(&self.config)?;
        let mut larger = Self::unstarted(config, vec![0; words]);
        larger.take_over(self);
        *self = larger;
        Ok(())
    }
}

impl<M: AsRef<[u64]> + AsMut<[u64]> + ?Sized> Learner<'_, M> {
    /// A new snapshot: see [`save`](Self::save).
    pub fn to_snapshot(&mut self, contents: Contents) -> Vec<u8> {
        let mut snapshot = vec![0; self.snapshot_size(contents)];
        // It fails only for want of room.
        self.save(contents, &mut snapshot).ok();
        snapshot
    }
}
