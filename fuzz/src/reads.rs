//! The calls that report on a learner. No number may be NaN, and no index out of range.

use bytemuck::Zeroable;
use dbal::MAX_LITERALS;
use dbal::ffi::*;

use crate::session::Session;
use crate::settings::is_curve;
use crate::table::Table;

pub(crate) fn chances_a_row(classes: usize) -> usize {
    if classes == 2 { 1 } else { classes }
}

impl Session {
    pub(crate) fn check_model(&mut self) {
        if self.is_binary() {
            let literals = self.literals();
            assert!(literals.iter().all(|&literal| literal < self.dim()), "{literals:?}");
            assert!(self.forged || literals.is_sorted_by(|a, b| a < b), "{literals:?}");
        } else if !is_curve(&self.config) {
            let by_class: Vec<_> = (0..self.classes()).map(|it| self.class_weights(it)).collect();
            let mut numbers =
                by_class.iter().flat_map(|(weights, bias)| weights.iter().chain([bias]));
            assert!(self.forged || numbers.all(|value| value.is_finite()));
            let (learner, dim, mut bias) = (self.learner(), self.dim(), 0.0);
            let (mut weights, past) = (vec![0.0; dim], self.config.classes as i32);
            let out = weights.as_mut_ptr();
            assert_eq!(
                c!(dbal_class_weights(learner, past, out, dim, &mut bias)),
                DBAL_ERROR_LABEL
            );
            if self.classes() == 2 {
                let two = [(weights, 0.0), self.weights()];
                assert!(self.forged || by_class == two);
            } else {
                assert_eq!(c!(dbal_weights(learner, out, dim, &mut bias)), DBAL_ERROR_WRONG_CLASS);
            }
        }
    }

    fn class_weights(&mut self, label: usize) -> (Vec<f64>, f64) {
        let (mut weights, mut bias) = (vec![0.0; self.dim()], 0.0);
        let (learner, out) = (self.learner(), weights.as_mut_ptr());
        assert_eq!(
            c!(dbal_class_weights(learner, label as i32, out, weights.len(), &mut bias)),
            DBAL_OK
        );
        (weights, bias)
    }

    pub fn literals(&mut self) -> Vec<usize> {
        let (mut literals, mut count) = (vec![0; MAX_LITERALS], 0);
        let out = literals.as_mut_ptr();
        assert_eq!(c!(dbal_literals(self.learner(), out, MAX_LITERALS, &mut count)), DBAL_OK);
        literals.truncate(count);
        literals
    }

    pub fn weights(&mut self) -> (Vec<f64>, f64) {
        let (mut weights, mut bias) = (vec![0.0; self.dim()], 0.0);
        let out = weights.as_mut_ptr();
        assert_eq!(c!(dbal_weights(self.learner(), out, weights.len(), &mut bias)), DBAL_OK);
        (weights, bias)
    }

    /// Predicts by the learner and by its exported model, which must agree.
    pub fn predict(&mut self, table: &Table) -> Vec<i32> {
        let (faults, rows) = (self.faults_of_rows(table), &table.rows());
        let width = chances_a_row(self.classes());
        let (mut labels, mut chances) = (vec![-1; rows.count], vec![-1.0; rows.count * width]);
        self.call(&[&faults], |learner| c!(dbal_predict(learner, rows, labels.as_mut_ptr())));
        let call = |learner: *mut _| c!(dbal_predict_proba(learner, rows, chances.as_mut_ptr()));
        if self.call(&[&faults], call).is_some() {
            self.check_shares(&chances);
            assert!(labels.iter().all(|&label| self.is_class(label)));
            if width > 1 && !self.forged {
                for (row, &label) in chances.chunks(width).zip(&labels) {
                    assert!((row.iter().sum::<f32>() - 1.0).abs() < 1e-4, "{row:?}");
                    assert!(row.iter().all(|&it| it <= row[label as usize]), "{label}: {row:?}");
                }
            }
            let (words, model, mut same) = (self.export(), self.config.model, vec![-1; rows.count]);
            c!(dbal_model_predict(model, words.as_ptr(), words.len(), rows, same.as_mut_ptr()));
            assert_eq!(same, labels);
            let mut classes = 0;
            c!(dbal_model_classes(model, words.as_ptr(), words.len(), &mut classes));
            assert_eq!(classes, self.classes());
        }
        labels
    }

    pub(crate) fn export(&mut self) -> Vec<u32> {
        let mut count = 0;
        assert_eq!(c!(dbal_export_size(self.learner(), &mut count)), DBAL_OK);
        let mut words = vec![0; count];
        assert_eq!(c!(dbal_export(self.learner(), words.as_mut_ptr(), count)), DBAL_OK);
        words
    }

    pub fn votes(&mut self, table: &Table) -> Vec<u64> {
        let members = self.config.committee as usize;
        let (words, masks) = (members.div_ceil(64), self.classes() - 1);
        let mut votes = vec![0; table.count() * words * masks];
        let faults = [&self.lacks_pool()[..], &self.faults_of_rows(table)];
        self.call(&faults, |l| c!(dbal_votes(l, &table.rows(), votes.as_mut_ptr(), votes.len())));
        for row in votes.chunks(words * masks) {
            let mut taken = vec![0; words];
            for (place, word) in row.iter().enumerate() {
                assert_eq!(taken[place % words] & word, 0, "a member votes twice");
                taken[place % words] |= word;
            }
            assert!(taken[words - 1] >> ((members - 1) % 64) <= 1, "a spare bit is set");
        }
        self.check();
        votes
    }

    pub(crate) fn estimate(&mut self, table: &Table, point: usize) {
        let (mut diameter, mut split) = (dbal_interval::zeroed(), dbal_split::zeroed());
        let rows = &table.rows();
        let faults = [
            &self.lacks_pool()[..],
            &self.faults_of_rows(table),
            &[(rows.count == 0, DBAL_ERROR_EMPTY_POOL)],
            &[(point >= rows.count, DBAL_ERROR_ROW_INDEX)],
        ];
        self.call(&faults, |l| c!(dbal_estimate_split(l, rows, point, rows, &mut split)));
        self.call(&faults[..3], |l| c!(dbal_estimate_diameter(l, rows, &mut diameter)));
        self.check_shares(&[split.support, split.plus, split.minus, split.rho]);
        self.check_interval(&diameter);
        self.check();
    }

    pub(crate) fn suspects(&mut self, capacity: usize) {
        let (mut suspects, mut count) = (vec![dbal_suspect::zeroed(); capacity], 0);
        let call = |l| c!(dbal_suspects(l, suspects.as_mut_ptr(), capacity, &mut count));
        if self.call(&[&self.lacks_pool()], call).is_some() {
            assert_eq!(count, capacity.min(self.status().labels as usize));
        }
        for suspect in &suspects[..count] {
            assert!(self.log.get(suspect.index as usize).is_some());
            self.check_shares(&[suspect.chance]);
        }
        self.check();
        self.corrections(capacity, &suspects[..count]);
    }

    /// They are the suspects, each with a label.
    fn corrections(&mut self, capacity: usize, suspects: &[dbal_suspect]) {
        let (mut corrections, mut count) = (vec![dbal_correction::zeroed(); capacity], 0);
        let call = |l| c!(dbal_corrections(l, corrections.as_mut_ptr(), capacity, &mut count));
        self.call(&[&self.lacks_pool()], call);
        assert_eq!(count, suspects.len());
        for (&dbal_correction { index, chance, label }, suspect) in corrections.iter().zip(suspects)
        {
            assert!(self.is_class(label));
            if !self.forged {
                assert_eq!((index, chance), (suspect.index, suspect.chance));
                let given = self.log.get(index as usize).unwrap().label;
                assert!(label == given || chance > 0.45, "most members back the given label");
            }
        }
        self.check();
    }

    pub(crate) fn audit(&mut self) {
        let mut audit = dbal_audit::zeroed();
        let faults = [&self.is_not(dbal_pool())[..], &self.lacks_pool()];
        if self.call(&faults, |learner| c!(dbal_get_audit(learner, &mut audit))).is_some() {
            let answered = self.log.entries.iter().filter(|entry| entry.audit && entry.label >= 0);
            assert!(self.forged || audit.rows as usize == answered.count());
            self.check_interval(&audit.accuracy);
        }
    }

    pub(crate) fn twins(&mut self, feature: usize) {
        let (dim, mut count) = (self.dim(), 0);
        let mut twins = vec![0; dim];
        let faults =
            [(self.pool.is_none(), DBAL_ERROR_NO_POOL), (feature >= dim, DBAL_ERROR_FEATURE_INDEX)];
        let call = |l: *mut _| c!(dbal_twins(l, feature, twins.as_mut_ptr(), dim, &mut count));
        if self.call(&[&faults], call).is_some() {
            let rows = &self.pool.as_ref().unwrap().values;
            let equal =
                (0..dim).filter(|&k| k != feature && rows.iter().all(|x| x[k] == x[feature]));
            assert_eq!(twins[..count], equal.collect::<Vec<_>>());
        }
    }

    fn check_interval(&self, &dbal_interval { value, low, high }: &dbal_interval) {
        self.check_shares(&[value, low, high, value - low, high - value]);
    }
}
