//! The calls that lead to questions, and what the manual promises of those.

use dbal::ffi::*;

use crate::session::Session;
use crate::table::Table;

impl Session {
    pub fn ask(&mut self) -> Option<usize> {
        let (faults, mut row) = ([&self.is_not(dbal_pool())[..], &self.lacks_pool()], usize::MAX);
        let result = self.call(&faults, |learner| c!(dbal_ask(learner, &mut row)))?;
        self.check();
        let mut again = usize::MAX;
        assert_eq!((c!(dbal_ask(self.learner(), &mut again)), again), (result, row));
        if result != DBAL_OK {
            return None;
        }
        self.check_question(row);
        assert!(self.forged || self.room() > 0, "there is no room for the answer");
        Some(row)
    }

    fn check_question(&self, row: usize) {
        assert!(row < self.pool_rows(), "row {row} is not in the pool");
        assert!(self.forged || self.log.is_new(row), "row {row} is asked about again");
    }

    pub(crate) fn ask_batch(&mut self, size: usize) -> Vec<usize> {
        let (mut rows, mut count) = (vec![0; size], 0);
        let faults = [
            &self.is_not(dbal_pool())[..],
            &self.lacks_pool(),
            &[(size == 0, DBAL_ERROR_OUTPUT_TOO_SMALL)],
        ];
        let call = |learner| c!(dbal_ask_batch(learner, rows.as_mut_ptr(), size, &mut count));
        let Some(result) = self.call(&faults, call) else { return Vec::new() };
        rows.truncate(count);
        for &row in &rows {
            self.check_question(row);
            self.log.put(row, DBAL_PENDING, false);
        }
        self.check();
        if !self.forged {
            assert_eq!(result == DBAL_OK, count > 0, "{count} rows came with {result}");
            assert!(count <= self.room(), "there is no room for the answers");
            let values = |row: usize| &self.pool.as_ref().unwrap().values[row];
            for (place, &row) in rows.iter().enumerate() {
                assert!(rows[..place].iter().all(|&other| values(other) != values(row)));
            }
        }
        rows
    }

    pub(crate) fn ask_audit(&mut self, size: usize) -> Vec<usize> {
        let (mut rows, mut count) = (vec![0; size], 0);
        let faults = [&self.is_not(dbal_pool())[..], &self.lacks_pool()];
        let call = |learner| c!(dbal_ask_audit(learner, rows.as_mut_ptr(), size, &mut count));
        if self.call(&faults, call).is_none() {
            return Vec::new();
        }
        let is_waiting = |row| self.log.get(row).is_some_and(|e| e.audit && e.label < 0);
        let waiting = (0..self.pool_rows()).filter(|&row| is_waiting(row)).count();
        let unlogged = (0..self.pool_rows()).filter(|&row| self.log.is_new(row)).count();
        assert!(self.forged || count == size.min(waiting + unlogged.min(self.room())));
        rows.truncate(count);
        rows.iter().filter(|&&row| !is_waiting(row)).for_each(|&row| self.check_question(row));
        rows.iter().for_each(|&row| self.log.put(row, DBAL_PENDING, true));
        self.check();
        rows
    }

    pub(crate) fn offer(&mut self, row: &Table) -> Option<usize> {
        let (kept_as, mut id) = (self.config.reservoir_format, 0);
        let faults = [
            &self.is_not(dbal_stream())[..],
            &self.faults_of_rows(row),
            &[(row.count() != 1, DBAL_ERROR_NOT_ONE_ROW)],
            &[(kept_as != DBAL_FORMAT_F64 && kept_as != row.format, DBAL_ERROR_STREAM_FORMAT)],
        ];
        let result = self.call(&faults, |learner| c!(dbal_offer(learner, &row.rows(), &mut id)))?;
        if result == DBAL_OK {
            self.log_outsider(id, DBAL_PENDING);
        }
        self.check();
        (result == DBAL_OK).then_some(id)
    }

    pub(crate) fn ask_trial(&mut self, capacity: usize) -> Option<Table> {
        let (mut items, dim) = (vec![2; capacity], self.dim());
        let faults = [self.is_not(dbal_trials())[0], (capacity < dim, DBAL_ERROR_OUTPUT_TOO_SMALL)];
        let call = |learner| c!(dbal_ask_trial(learner, items.as_mut_ptr(), capacity));
        let result = self.call(&[&faults], call)?;
        self.check();
        if result != DBAL_OK {
            return None;
        }
        if !self.forged {
            assert!(items[..dim].iter().all(|&item| item <= 1), "no trial was written");
            let size = items[..dim].iter().map(|&item| u32::from(item)).sum::<u32>();
            assert!(self.config.max_items == 0 || size <= self.config.max_items);
            assert!(self.room() > 0, "there is no room for the result");
        }
        let values = items[..dim].iter().map(|&item| item.into()).collect();
        Some(Table::dense(vec![values], dim, DBAL_FORMAT_U8))
    }

    pub fn work(&mut self, steps: usize) {
        self.call(&[&self.lacks_pool()], |learner| c!(dbal_work(learner, steps)));
        self.check();
    }

    pub(crate) fn set_epsilon(&mut self, epsilon: f32) {
        let faults = [(!(0.0..1.0).contains(&epsilon), DBAL_ERROR_EPSILON)];
        self.call(&[&faults], |learner| c!(dbal_set_epsilon(learner, epsilon)));
        self.check();
    }
}
