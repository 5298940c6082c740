//! The label log as the manual describes it, in the plainest code that will do.

use std::rc::Rc;

use dbal::FIRST_ID;
use dbal::ffi::{DBAL_PENDING, DBAL_SKIPPED, dbal_entry};

use crate::table::Table;

/// The key of a label that is due an id, until the learner shows which.
const UNNAMED: usize = usize::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub key: usize,
    pub label: i32,
    pub audit: bool,
    /// When it got its label.
    time: usize,
}

impl Entry {
    pub fn trains(&self) -> bool {
        self.label >= 0 && !self.audit
    }

    /// An unanswered row of a batch. The learner may drop it whenever it likes.
    pub fn is_loose(&self) -> bool {
        self.label == DBAL_PENDING && !self.audit && self.key < FIRST_ID
    }
}

#[derive(Clone, Default)]
pub struct Log {
    pub entries: Vec<Entry>,
    /// The pool to which the indices refer.
    pool: Option<Rc<Table>>,
    clock: usize,
}

impl Log {
    pub fn get(&self, key: usize) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    /// Whether an answer for this key takes up room.
    pub fn is_new(&self, key: usize) -> bool {
        self.get(key).is_none_or(Entry::is_loose)
    }

    pub fn used(&self) -> usize {
        self.entries.iter().filter(|entry| !entry.is_loose()).count()
    }

    pub fn put(&mut self, key: usize, label: i32, audit: bool) {
        if self.get(key).is_none_or(|old| (old.label, old.audit) != (label, audit)) {
            self.forget(key);
            self.clock += 1;
            self.entries.push(Entry { key, label, audit, time: self.clock });
        }
    }

    pub fn answer(&mut self, key: usize, label: i32) {
        let audit = self.get(key).is_some_and(|old| old.audit) && label != DBAL_SKIPPED;
        self.put(key, label, audit);
    }

    pub fn forget(&mut self, key: usize) {
        self.entries.retain(|entry| entry.key != key);
    }

    /// What `drop_oldest` does before a new entry.
    pub fn drop_oldest_if_full(&mut self, max_labels: usize) {
        if self.entries.len() == max_labels {
            let (labels, others): (Vec<Entry>, _) = self.entries.iter().partition(|e| e.trains());
            let oldest = if others.len() > max_labels / 8 {
                others.iter().min_by_key(|entry| entry.key)
            } else {
                labels.iter().min_by_key(|entry| entry.time)
            };
            self.forget(oldest.unwrap().key);
        }
    }

    pub fn end_audit(&mut self) {
        self.entries.retain(|entry| !entry.audit || entry.label >= 0);
        self.clock += 1;
        for entry in self.entries.iter_mut().filter(|entry| entry.audit) {
            (entry.audit, entry.time) = (false, self.clock);
        }
    }

    fn has_moved(&self, key: usize, pool: Option<&Table>) -> bool {
        let old = self.pool.as_ref().and_then(|pool| pool.values.get(key));
        key < FIRST_ID && old != pool.and_then(|pool| pool.values.get(key))
    }

    pub fn fits(&self, pool: &Table) -> bool {
        self.entries.iter().all(|entry| !self.has_moved(entry.key, Some(pool)))
    }

    /// Moves to another pool, or to none.
    pub fn move_to(&mut self, pool: Option<&Rc<Table>>) {
        if self.pool.as_ref().map(|pool| &pool.values) != pool.map(|pool| &pool.values) {
            self.end_audit();
        }
        let mut entries = std::mem::take(&mut self.entries);
        entries.retain_mut(|entry| {
            let moved = self.has_moved(entry.key, pool.map(Rc::as_ref));
            entry.key = if moved { UNNAMED } else { entry.key };
            !moved || entry.trains()
        });
        (self.entries, self.pool) = (entries, pool.cloned());
    }

    /// Checks the learner's list, and takes from it what the manual leaves open: which loose rows
    /// remain, the ids of labels that left the pool, and the order of an audit's labels.
    pub fn reconcile(&mut self, listed: &[dbal_entry]) {
        let mut expected = std::mem::take(&mut self.entries);
        let mut last_time = 0;
        for &dbal_entry { index, label, audit } in listed {
            let key = index as usize;
            let is_unnamed = |e: &Entry| key >= FIRST_ID && e.key == UNNAMED && e.label == label;
            let place = expected.iter().position(|entry| entry.key == key).or_else(|| {
                let unnamed = (0..expected.len()).filter(|&place| is_unnamed(&expected[place]));
                unnamed.min_by_key(|&place| expected[place].time)
            });
            let entry = expected.remove(place.unwrap_or_else(|| panic!("{key} is from nowhere")));
            assert_eq!((label, audit == 1), (entry.label, entry.audit), "{entry:?} changed");
            assert!(entry.key == key || self.get(key).is_none(), "{key} is given twice");

            let time = if entry.trains() { entry.time } else { usize::MAX };
            assert!(time >= last_time, "{entry:?} is out of order");
            last_time = time;
            self.clock += 1;
            self.entries.push(Entry { key, time: self.clock, ..entry });
        }
        assert!(expected.iter().all(Entry::is_loose), "lost: {expected:?}");
    }

    /// Takes the learner's list on trust.
    pub fn copy(&mut self, listed: &[dbal_entry]) {
        self.entries.clear();
        listed
            .iter()
            .for_each(|entry| self.put(entry.index as usize, entry.label, entry.audit == 1));
    }
}
