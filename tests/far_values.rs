//! Codes for "missing", long tails and bursts. They must neither hide a column nor decide their rows.

mod common;

use common::far::{CASES, Case, IDLE_COLUMN, TWO_CODES, coded, first_two};
use common::*;
use dbal::{Config, Contents, Learner, Noise, Rows, SmallSeparator, State};

const ROWS: usize = 3000;
const SEEDS: u64 = 8;

fn is_learned(learner: &Owned<'_>, points: &Points) -> bool {
    let error = disagreement(&predictions(learner, points.rows()), &points.labels);
    let status = learner.status();
    status.state == State::Converged && !status.poor_fit && status.labels < 130 && error < 0.02
}

fn learn(config: Config, points: &Points) -> Owned<'_> {
    let mut learner = learner(config, points.rows());
    run_until(&mut learner, &points.labels, |learner| learner.status().labels == 130);
    learner
}

/// One seed may fail, as the stop rule allows.
#[track_caller]
fn assert_nearly_always(case: &Case, holds: impl Fn(&Points, u64) -> bool) {
    let failed: Vec<u64> =
        (0..SEEDS).filter(|&seed| !holds(&case.points(ROWS, seed), seed)).collect();
    assert!(failed.len() <= 1, "{}: seeds {failed:?}", case.0);
}

#[test]
fn every_case_is_learned() {
    for case in &CASES {
        assert_nearly_always(case, |points, seed| {
            is_learned(&learn(points.config(seed), points), points)
        });
    }
}

#[test]
fn every_case_is_learned_by_a_small_separator() {
    for case in &CASES {
        assert_nearly_always(case, |points, seed| {
            let mut config = points.config(seed);
            config.model = &SmallSeparator;
            is_learned(&learn(config, points), points)
        });
    }
}

#[test]
fn a_small_separator_takes_no_old_centre_from_a_snapshot() {
    let points = Points::tail(ROWS, 5, 0.0, 0);
    let huge = Vec::from_iter(points.values.iter().map(|value| 1e5 * value));
    let mut config = points.config(0);
    config.gram_labels = 0;
    let snapshot = learner(config, Rows::new(&huge, 5).unwrap()).to_snapshot(Contents::Everything);
    config.model = &SmallSeparator;
    let mut small = poolless(config);
    small.restore(&snapshot).unwrap();
    small.replace_pool(points.rows()).unwrap();
    run_until(&mut small, &points.labels, |learner| learner.status().labels == 130);
    assert!(is_learned(&small, &points));
}

#[test]
fn every_case_is_learned_from_labels_that_are_vouched_for() {
    for case in &CASES {
        assert_nearly_always(case, |points, seed| {
            let mut config = points.config(seed);
            config.noise = Noise::None;
            is_learned(&learn(config, points), points)
        });
    }
}

#[test]
fn a_stream_corrects_its_scale() {
    for case in [TWO_CODES, IDLE_COLUMN] {
        assert_nearly_always(&case, |points, seed| {
            let mut learner = poolless(as_stream(points.config(seed)));
            for _ in 0..10 {
                stream(&mut learner, points.rows(), &points.labels, |_| false);
            }
            is_learned(&learner, points)
        });
    }
}

#[test]
fn a_corrected_scale_outlasts_a_new_survey() {
    for case in [TWO_CODES, IDLE_COLUMN] {
        assert_nearly_always(&case, |points, seed| {
            let snapshot = learn(points.config(seed), points).to_snapshot(Contents::Labels);
            let mut learner = Learner::load(&snapshot).unwrap();
            learner.set_pool(points.rows()).unwrap();
            learner.ask().unwrap();
            disagreement(&predictions(&learner, points.rows()), &points.labels) < 0.02
        });
    }
}

#[test]
fn the_crowd_that_questions_make_at_a_boundary_changes_no_scale() {
    let case =
        Case("Levels", |x, luck| coded(x, luck, 0.2, &[1000.0]), |x| x[0] / 1000.0 + x[1] > 1.3);
    for seed in 0..100 {
        let (points, mut weights) = (case.points(10_000, seed), [0.0; 5]);
        learn(points.config(seed), &points).model().weights(&mut weights).unwrap();
        // The weights have length 1 once scaled, and this column's spread is 1.
        assert!(weights[1] < 1.0, "seed {seed}: {weights:?}");
    }
}

#[test]
fn rows_with_a_huge_code_stay_apart_when_the_pool_gains_another() {
    let case = Case("1e20", |x, luck| coded(x, luck, 0.2, &[1e20]), |x| x[0] > 1e10 || x[1] > 0.3);
    assert_nearly_always(&case, |points, seed| {
        let mut values = points.values.clone();
        values.extend([5e19, 0.0, 0.0, 0.0, 0.0].repeat(300));
        let mut config = points.config(seed);
        config.noise = Noise::None;
        let mut learner = learn(config, points);
        learner.set_pool(Rows::new(&values, 5).unwrap()).unwrap();
        learner.ask().unwrap();
        disagreement(&predictions(&learner, points.rows()), &points.labels) < 0.02
    });
}

#[test]
fn a_batch_holds_all_the_checks_that_a_code_calls_for() {
    // Six are needed, so with one a batch there would be 120 labels.
    let case = Case("10%", |x, luck| coded(x, luck, 0.1, &[-9999.0]), first_two);
    assert_nearly_always(&case, |points, seed| {
        let mut learner = learner(points.config(seed), points.rows());
        while let rows @ [_, ..] = &batch(&mut learner, 10)[..] {
            let labels: Vec<i32> = rows.iter().map(|&row| points.labels[row]).collect();
            learner.tell_many(rows, &labels).unwrap();
        }
        is_learned(&learner, points) && learner.status().labels <= 90
    });
}

#[test]
fn a_code_that_no_separator_can_allow_for_is_a_poor_fit() {
    // The labels follow the values that the code has replaced.
    let case = Case("Hidden values", |x, luck| coded(x, luck, 0.1, &[-9999.0]), first_two);
    assert_nearly_always(&case, |points, seed| {
        let labels = Points::tail(ROWS, 5, 0.0, seed).labelled(first_two).labels;
        let mut learner = learner(points.config(seed), points.rows());
        run_until(&mut learner, &labels, |learner| learner.status().labels == 130);
        learner.status().poor_fit
    });
}

#[test]
fn a_restore_before_each_step_changes_nothing() {
    for case in [TWO_CODES, IDLE_COLUMN] {
        let points = case.points(300, 0);
        let mut restored = learner(points.config(0), points.rows());
        while let Some(row) = restored.ask().unwrap() {
            restored.record(row, points.labels[row]).unwrap();
            while restored.work(1).unwrap() {
                let snapshot = restored.to_snapshot(Contents::Everything);
                restored.restore(&snapshot).unwrap();
            }
        }
        let unbroken = learn(points.config(0), &points);
        assert!(is_learned(&unbroken, &points), "{}", case.0);
        assert_eq!(exported(&restored), exported(&unbroken));
    }
}

#[test]
fn a_code_in_nearly_every_row_does_not_hide_the_rest() {
    let case = Case("96%", |x, luck| coded(x, luck, 0.96, &[-9999.0]), |x| x[0] > 0.0);
    assert_nearly_always(&case, |points, seed| {
        let learner = learn(points.config(seed), points);
        disagreement(&predictions(&learner, points.rows()), &points.labels) < 0.01
    });
}

#[test]
fn rows_with_a_code_may_be_skipped() {
    let case = Case("25%", |x, luck| coded(x, luck, 0.25, &[-9999.0]), first_two);
    assert_nearly_always(&case, |points, seed| {
        let mut learner = learner(points.config(seed), points.rows());
        while let Some(row) = learner.ask().unwrap() {
            match points.row(row)[0] {
                -9999.0 => learner.skip(row).unwrap(),
                _ => _ = learner.tell(row, points.labels[row]).unwrap(),
            }
        }
        learner.status().state == State::Converged && learner.status().entries < 130
    });
}
