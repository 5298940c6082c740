//! The `calls` driver: the bytes choose the settings, and then any calls in any order.

use std::rc::Rc;

use dbal::FIRST_ID;
use dbal::ffi::*;

use crate::growth::{AMPLE_CLASSES, Capacity};
use crate::input::Input;
use crate::session::Session;
use crate::settings;
use crate::table::Table;

/// Returns where the learner stands at the end.
pub fn run(bytes: &[u8]) -> dbal_status {
    let input = &mut Input(bytes);
    if input.one_in(4) {
        return Session::grow_beside_an_ample_twin(input).status();
    }
    let mut session = Session::start(input, Capacity::Fixed);
    while !input.is_empty() {
        session.step(input);
    }
    session.status()
}

impl Session {
    pub(crate) fn start(input: &mut Input, capacity: Capacity) -> Self {
        let (config, spare) = (settings::arbitrary(input), input.pick(&[1, 0, 2]));
        let spare = if capacity == Capacity::Ample { AMPLE_CLASSES } else { spare };
        let mut session = Self::with_capacity(config, capacity, config.classes + spare);
        session.change_pool(input, false);
        session
    }

    pub(crate) fn step(&mut self, input: &mut Input) {
        if input.one_in(16) && !self.forged {
            self.step_beside_a_restored_twin(input);
        } else {
            self.act(input);
        }
    }

    /// A learner that is restored must go on exactly as the one that was saved.
    fn step_beside_a_restored_twin(&mut self, input: &mut Input) {
        let (mut twin, pool_first) = (self.clone(), input.one_in(2));
        twin.restart(self.config, DBAL_SAVE_EVERYTHING, pool_first);
        if let Some(pool) = self.pool.clone().filter(|_| !pool_first) {
            twin.set_pool(pool, false);
        }
        for _ in 0..3 {
            twin.act(&mut input.clone());
            self.act(input);
        }
        assert!(twin.state() == self.state(), "a restored learner went another way");
    }

    pub(crate) fn act(&mut self, input: &mut Input) {
        let contents = |input: &mut Input| input.pick(&[DBAL_SAVE_EVERYTHING, DBAL_SAVE_LABELS]);
        match input.below(33) {
            0..=4 => (0..=input.below(8)).for_each(|_| self.round(input)),
            5 => drop(self.ask()),
            6 | 7 => self.tell(self.key(input), self.label(input)),
            8 | 9 => self.record(self.key(input), self.label(input)),
            10 => {
                let keys: Vec<_> = (0..input.below(6)).map(|_| self.key(input)).collect();
                self.tell_many(&keys, &self.labels(input, keys.len()));
            }
            11 | 12 => self.work(input.pick(&[1, 0, 3, 9, 10, 20, 50, usize::MAX])),
            13 => self.skip(self.key(input)),
            14 | 15 => self.forget(self.key(input)),
            16 => {
                let table = self.table(input, &[1, 0, 2, 5, 20]);
                self.add(&table, &self.labels(input, table.count()), input.one_in(2));
            }
            17 | 18 => {
                let rows = self.ask_batch(input.pick(&[3, 0, 1, 2, 8, 80]));
                self.answer_some(&rows, input);
            }
            19 => {
                let rows = self.ask_audit(input.pick(&[3, 0, 1, 80]));
                self.answer_some(&rows, input);
                self.audit();
            }
            20 => self.end_audit(),
            21 => {
                let replace = input.one_in(2);
                self.change_pool(input, replace);
            }
            22 => self.save(contents(input)),
            23 => self.restore(),
            24 => {
                let max_labels = input.pick(&[self.config.max_labels, 3, 17, 70]);
                self.restart(dbal_config { max_labels, ..self.config }, contents(input), true);
            }
            25 => {
                let (config, pool) = (settings::retuned(self.config, input), self.pool.clone());
                self.restart(config, contents(input), input.one_in(2));
                if let Some(pool) = pool.filter(|_| !input.one_in(4)) {
                    self.set_pool(pool, false);
                }
            }
            26 => self.set_epsilon(input.pick(&[0.2, 0.0, 0.9, 1e-3, 1e-40, 1.0, -1.0, f32::NAN])),
            27 => drop(self.predict(&self.table(input, &[3, 0, 1, 20]))),
            28 => {
                let table = self.table(input, &[3, 0, 1, 20]);
                self.votes(&table);
                self.estimate(&table, input.below(3));
            }
            29 => {
                self.suspects(input.below(5));
                self.twins(input.below(self.dim() + 1));
            }
            30 => drop(self.offer(&self.table(input, &[1, 1, 1, 0, 2]))),
            31 => self.add_class(),
            _ => drop(self.ask_trial(self.dim() + 1 - input.below(3))),
        }
    }

    /// Gets a question from the learner's own source, and answers it, mostly by one rule.
    fn round(&mut self, input: &mut Input) {
        let (shift, classes) = (i32::from(input.one_in(12)), self.config.classes as i32);
        let rule = |row: &[f64]| {
            let bits =
                row.iter().take(5).rfold(0, |bits, &value| 2 * bits + i32::from(value > 0.5));
            (bits + shift) % classes
        };
        if self.config.source == dbal_stream() {
            let table = self.table(input, &[12]);
            for values in table.values {
                let row = Table::dense(vec![values], table.dim, self.config.reservoir_format);
                // The narrower formats cannot hold these values.
                if row.format > DBAL_FORMAT_F64 {
                    return;
                }
                if let Some(id) = self.offer(&row).filter(|_| !input.one_in(6)) {
                    self.tell(id, rule(&row.values[0]));
                }
            }
        } else if self.config.source == dbal_trials() {
            if let Some(trial) = self.ask_trial(self.dim()) {
                self.add(&trial, &[rule(&trial.values[0])], true);
            }
        } else if let Some(row) = self.ask() {
            self.tell(row, rule(&self.pool.as_ref().unwrap().values[row]));
        }
    }

    fn answer_some(&mut self, rows: &[usize], input: &mut Input) {
        let rows = &rows[..input.below(rows.len().min(8) + 1)];
        self.tell_many(rows, &self.labels(input, rows.len()));
    }

    fn change_pool(&mut self, input: &mut Input, replace: bool) {
        let pool = self.table(input, &[30, 30, 64, 9, 2, 1, 0]);
        self.set_pool(Rc::new(pool), replace);
    }

    fn table(&self, input: &mut Input, counts: &[usize]) -> Table {
        let (count, dim) = (input.pick(counts), self.dim() + usize::from(input.one_in(32)));
        Table::arbitrary(input, count, dim, self.is_binary())
    }

    /// Mostly a row of the pool or a key in the log.
    fn key(&self, input: &mut Input) -> usize {
        let (kind, keys) = (input.below(8), self.keys());
        match kind {
            0..=3 if !keys.is_empty() => input.pick(&keys),
            7 => input.pick(&[FIRST_ID - 1, FIRST_ID, FIRST_ID + 1, u32::MAX as usize, usize::MAX]),
            _ => input.below(self.pool_rows() + 1),
        }
    }

    fn label(&self, input: &mut Input) -> i32 {
        match input.byte() {
            255 => DBAL_PENDING,
            254 => DBAL_SKIPPED,
            253 => self.config.classes as i32,
            byte => i32::from(byte) % self.config.classes as i32,
        }
    }

    fn labels(&self, input: &mut Input, count: usize) -> Vec<i32> {
        (0..count).map(|_| self.label(input)).collect()
    }
}
