//! Saving and restoring, into the same learner or another.

use dbal::ffi::*;

use crate::log::Log;
use crate::session::Session;

impl Session {
    pub(crate) fn snapshot(&mut self, contents: u32) -> Vec<u8> {
        let (learner, mut size, mut written) = (self.learner(), 0, 0);
        assert_eq!(c!(dbal_snapshot_size(learner, contents, &mut size)), DBAL_OK);
        let mut snapshot = vec![0_u8; size];
        let out = snapshot.as_mut_ptr().cast();
        assert_eq!(c!(dbal_save(learner, contents, out, size, &mut written)), DBAL_OK);
        assert_eq!(written, size);
        snapshot
    }

    /// All that lasts from call to call. It is read from a copy, so as to disturb nothing.
    pub(crate) fn state(&self) -> Vec<u8> {
        self.clone().snapshot(DBAL_SAVE_EVERYTHING)
    }

    pub fn save(&mut self, contents: u32) {
        self.saved = Some((self.snapshot(contents), self.log.clone(), self.config.classes));
        self.check();
    }

    /// Goes back to the last save.
    pub fn restore(&mut self) {
        if let Some((snapshot, log, classes)) = self.saved.clone() {
            self.restore_from(&snapshot, log, classes);
        }
    }

    /// Returns whether the snapshot, whose model is `log` with so many classes, was accepted.
    pub(crate) fn restore_from(&mut self, snapshot: &[u8], mut log: Log, classes: u32) -> bool {
        let overflows = log.entries.len() > self.config.max_labels as usize && !self.grows();
        let (learner, start, mut told) = (self.learner(), snapshot.as_ptr().cast(), 0);
        let result = c!(dbal_snapshot_classes(learner, start, snapshot.len(), &mut told));
        assert!(self.forged || (result, told) == (DBAL_OK, classes as usize));
        let faults = [
            (classes != self.config.classes, DBAL_ERROR_SNAPSHOT_MISMATCH),
            (overflows, DBAL_ERROR_SNAPSHOT_TOO_LARGE),
            (self.pool.as_ref().is_some_and(|pool| !log.fits(pool)), DBAL_ERROR_POOL_CHANGED),
        ];
        let call = |learner| c!(dbal_restore(learner, start, snapshot.len()));
        let accepted = self.call(&[&faults], call).is_some();
        if accepted {
            assert_eq!((result, told), (DBAL_OK, self.classes()));
            if self.pool.is_some() || self.config.source != dbal_pool() {
                log.move_to(self.pool.as_ref());
            }
            self.log = log;
        }
        self.check();
        accepted
    }

    /// Saves, and goes on in a new learner with these settings if that accepts the snapshot. The
    /// pool is set before the restore, or is left for later.
    pub fn restart(&mut self, config: dbal_config, contents: u32, with_pool: bool) {
        let mut next = Self::with_capacity(config, self.capacity, self.most_classes);
        (next.saved, next.forged) = (self.saved.clone(), self.forged);
        if let Some(pool) = self.pool.clone().filter(|_| with_pool) {
            next.set_pool(pool, false);
        }
        if next.restore_from(&self.snapshot(contents), self.log.clone(), self.config.classes) {
            *self = next;
        }
    }
}
