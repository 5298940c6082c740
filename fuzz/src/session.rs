//! A learner beside the model of its log, and the checks that follow every call.

use std::rc::Rc;

use bytemuck::Zeroable;
use dbal::ffi::*;

use crate::growth::{AMPLE, Capacity};
use crate::log::Log;
use crate::settings::{memory_size, takes_many_classes};
use crate::table::Table;

/// Whether a call has some fault, and the code that it should then get.
pub(crate) type Fault = (bool, dbal_result);

/// A clone copies the learner's buffer, which the C API allows.
#[derive(Clone)]
pub struct Session {
    pub(crate) config: dbal_config,
    pub(crate) pool: Option<Rc<Table>>,
    pub(crate) log: Log,
    /// The last snapshot, and the log and the classes as they were then.
    pub(crate) saved: Option<(Vec<u8>, Log, u32)>,
    /// After a forged snapshot the log and the numbers may be nonsense. Calls must still return,
    /// change nothing if refused, and give no index that is out of range.
    pub(crate) forged: bool,
    pub(crate) capacity: Capacity,
    /// The classes that a new learner gets memory for, if its model takes so many.
    pub(crate) most_classes: u32,
    pub(crate) memory: Vec<u64>,
}

impl Session {
    pub fn new(config: dbal_config) -> Self {
        Self::with_capacity(config, Capacity::Fixed, config.classes)
    }

    pub(crate) fn with_capacity(
        mut config: dbal_config,
        capacity: Capacity,
        most_classes: u32,
    ) -> Self {
        if capacity == Capacity::Ample && config.drop_oldest == 0 {
            config.max_labels = AMPLE;
        }
        let classes =
            if takes_many_classes(&config) { most_classes.max(config.classes) } else { 2 };
        let (bytes, mut learner) =
            (memory_size(&dbal_config { classes, ..config }), std::ptr::null_mut());
        // As floats, this junk is NaN.
        let mut memory = vec![u64::MAX; bytes / 8];
        let start = memory.as_mut_ptr().cast();
        assert_eq!(c!(dbal_init(&config, start, bytes, &mut learner)), DBAL_OK);
        if capacity == Capacity::Growing {
            assert_eq!(c!(dbal_allow_growth(learner)), DBAL_OK);
        }
        let log = Log::default();
        Self { config, pool: None, log, saved: None, forged: false, capacity, most_classes, memory }
    }

    pub(crate) fn learner(&mut self) -> *mut dbal_learner {
        self.memory.as_mut_ptr().cast()
    }

    /// Makes a call. With any of these faults it must be refused for one, and change nothing;
    /// otherwise it must be accepted, and this returns its result.
    #[track_caller]
    pub(crate) fn call(
        &mut self,
        faults: &[&[Fault]],
        mut call: impl FnMut(*mut dbal_learner) -> dbal_result,
    ) -> Option<dbal_result> {
        let faults = || faults.iter().copied().flatten();
        let due: Vec<_> = faults().filter(|fault| fault.0).map(|fault| fault.1).collect();
        let mut before = (self.forged || !due.is_empty()).then(|| self.memory.clone());
        let mut result = call(self.learner());
        if result == DBAL_ERROR_NEEDS_MEMORY {
            self.grow();
            before = before.map(|_| self.memory.clone());
            result = call(self.learner());
            assert_ne!(result, DBAL_ERROR_NEEDS_MEMORY, "growing once was not enough");
        }
        let refused = result < 0 || faults().any(|fault| fault.1 == result);
        let as_due = if refused { due.contains(&result) } else { due.is_empty() };
        assert!(as_due || self.forged, "got {result}, where the faults are {due:?}");
        if let Some(memory) = before.filter(|memory| refused && *memory != self.memory) {
            // Scratch memory may differ, and a snapshot holds all the rest.
            let before = Self { memory, ..self.clone() }.state();
            assert!(before == self.state(), "a call that got {result} changed the learner");
        }
        (!refused).then_some(result)
    }

    /// Compares the learner with the model, and looks for numbers that are out of range.
    pub(crate) fn check(&mut self) {
        let (status, learner) = (self.status(), self.learner());
        let (mut listed, mut count) = (vec![dbal_entry::zeroed(); status.entries as usize], 0);
        let result = c!(dbal_entries(learner, listed.as_mut_ptr(), listed.len(), &mut count));
        assert_eq!((result, count), (DBAL_OK, listed.len()));
        assert!(status.entries <= self.config.max_labels);
        if self.forged {
            self.log.copy(&listed);
        } else {
            self.log.reconcile(&listed);
            let labels = || self.log.entries.iter().filter(|entry| entry.trains());
            assert_eq!(status.labels as usize, labels().count());
            assert_eq!(
                status.positives as usize,
                labels().filter(|entry| entry.label == 1).count()
            );
        }
        if status.state == DBAL_CONTRADICTION {
            let conflict = self.log.get(status.conflict as usize);
            assert!(self.forged || conflict.is_some_and(|entry| entry.trains()), "stale conflict");
        } else {
            assert_eq!(status.conflict, DBAL_NO_ROW);
        }
        self.check_shares(&[status.diameter, status.noise]);
        self.check_labels_by_class();
        self.check_model();
    }

    #[track_caller]
    pub(crate) fn check_shares(&self, shares: &[f32]) {
        assert!(
            self.forged || shares.iter().all(|share| (0.0..=1.0).contains(share)),
            "{shares:?}"
        );
    }

    pub fn status(&mut self) -> dbal_status {
        let mut status = dbal_status::zeroed();
        assert_eq!(c!(dbal_get_status(self.learner(), &mut status)), DBAL_OK);
        status
    }

    /// The indices and ids in the log.
    pub fn keys(&self) -> Vec<usize> {
        self.log.entries.iter().map(|entry| entry.key).collect()
    }

    pub(crate) fn dim(&self) -> usize {
        self.config.dim as usize
    }

    pub(crate) fn is_binary(&self) -> bool {
        self.config.model == dbal_disjunction()
    }

    pub(crate) fn pool_rows(&self) -> usize {
        self.pool.as_ref().map_or(0, |pool| pool.count())
    }

    pub(crate) fn room(&self) -> usize {
        let free = (self.config.max_labels as usize).saturating_sub(self.log.used());
        if self.config.drop_oldest == 1 || self.grows() { usize::MAX } else { free }
    }

    pub(crate) fn lacks_pool(&self) -> [Fault; 1] {
        [(self.config.source == dbal_pool() && self.pool.is_none(), DBAL_ERROR_NO_POOL)]
    }

    pub(crate) fn is_not(&self, source: *const dbal_source) -> [Fault; 1] {
        [(self.config.source != source, DBAL_ERROR_WRONG_SOURCE)]
    }

    pub(crate) fn faults_of_rows(&self, table: &Table) -> [Fault; 3] {
        let binary = self.is_binary();
        [
            (table.dim != self.dim(), DBAL_ERROR_DIM_MISMATCH),
            (binary && table.any(|value| value != 0.0 && value != 1.0), DBAL_ERROR_NOT_BINARY),
            (!binary && table.any(|v| v.is_nan() || v.abs() > 1e30), DBAL_ERROR_NOT_FINITE),
        ]
    }
}
