//! The calls that change the log: what each should be refused for, and what it does to the model.

use std::rc::Rc;

use dbal::FIRST_ID;
use dbal::ffi::*;

use crate::session::{Fault, Session};
use crate::table::Table;

impl Session {
    pub fn tell(&mut self, key: usize, label: i32) {
        self.answer(&[key], &[label], |learner| c!(dbal_tell(learner, key, label)));
    }

    pub fn record(&mut self, key: usize, label: i32) {
        self.answer(&[key], &[label], |learner| c!(dbal_record(learner, key, label)));
    }

    pub(crate) fn tell_many(&mut self, keys: &[usize], labels: &[i32]) {
        self.answer(keys, labels, |learner| {
            c!(dbal_tell_many(learner, keys.as_ptr(), labels.as_ptr(), keys.len()))
        });
    }

    fn answer(
        &mut self,
        keys: &[usize],
        labels: &[i32],
        call: impl FnMut(*mut dbal_learner) -> dbal_result,
    ) {
        let faults =
            [&self.faults_of_keys(keys)[..], &self.faults_of_labels(labels), &self.overflows(keys)];
        if self.call(&faults, call).is_some() {
            keys.iter().zip(labels).for_each(|(&key, &label)| self.log.answer(key, label));
        }
        self.check();
    }

    pub fn skip(&mut self, key: usize) {
        let faults = [&self.faults_of_keys(&[key])[..], &self.overflows(&[key])];
        if self.call(&faults, |learner| c!(dbal_skip(learner, key))).is_some() {
            self.log.answer(key, DBAL_SKIPPED);
        }
        self.check();
    }

    pub fn forget(&mut self, key: usize) {
        let faults = self.faults_of_keys(&[key]);
        if self.call(&[&faults], |learner| c!(dbal_forget(learner, key))).is_some() {
            self.log.forget(key);
        }
        self.check();
    }

    pub(crate) fn add(&mut self, table: &Table, labels: &[i32], learn_now: bool) {
        let (add, mut first_id) = (if learn_now { dbal_add } else { dbal_record_examples }, 0);
        let faults = [
            &self.lacks_pool()[..],
            &self.faults_of_rows(table),
            &self.faults_of_labels(labels),
            &[(table.count() > self.room(), DBAL_LOG_FULL)],
        ];
        let call = |learner| c!(add(learner, &table.rows(), labels.as_ptr(), &mut first_id));
        if self.call(&faults, call).is_some() {
            (first_id..).zip(labels).for_each(|(id, &label)| self.log_outsider(id, label));
        }
        self.check();
    }

    pub(crate) fn log_outsider(&mut self, id: usize, label: i32) {
        assert!((FIRST_ID..DBAL_NO_ROW as usize).contains(&id));
        assert!(self.forged || self.log.get(id).is_none(), "the id {id} is in use");
        if self.config.drop_oldest == 1 {
            self.log.drop_oldest_if_full(self.config.max_labels as usize);
        }
        self.log.put(id, label, false);
    }

    pub(crate) fn end_audit(&mut self) {
        let faults = [&self.is_not(dbal_pool())[..], &self.lacks_pool()];
        if self.call(&faults, |learner| c!(dbal_end_audit(learner))).is_some() {
            self.log.end_audit();
        }
        self.check();
    }

    pub fn set_pool(&mut self, pool: Rc<Table>, replace: bool) {
        let set = if replace { dbal_replace_pool } else { dbal_set_pool };
        let faults = [
            &self.is_not(dbal_pool())[..],
            &self.faults_of_rows(&pool),
            &[(pool.count() == 0, DBAL_ERROR_EMPTY_POOL)],
            &[(!replace && !self.log.fits(&pool), DBAL_ERROR_POOL_CHANGED)],
        ];
        if self.call(&faults, |learner| c!(set(learner, &pool.rows()))).is_some() {
            self.log.move_to(Some(&pool));
            self.pool = Some(pool);
        }
        self.check();
    }

    fn faults_of_keys(&self, keys: &[usize]) -> [Fault; 3] {
        let is_unknown = |&&key: &&usize| key >= self.pool_rows() && self.log.get(key).is_none();
        let (unknown, pooled) = (|| keys.iter().filter(is_unknown), self.pool.is_some());
        [
            self.lacks_pool()[0],
            (unknown().any(|_| pooled), DBAL_ERROR_ROW_INDEX),
            (unknown().any(|&key| key >= FIRST_ID || !pooled), DBAL_ERROR_UNKNOWN_ID),
        ]
    }

    fn overflows(&self, keys: &[usize]) -> [Fault; 1] {
        [(keys.iter().filter(|&&key| self.log.is_new(key)).count() > self.room(), DBAL_LOG_FULL)]
    }

    fn faults_of_labels(&self, labels: &[i32]) -> [Fault; 1] {
        [(labels.iter().any(|&label| !self.is_class(label)), DBAL_ERROR_LABEL)]
    }
}
