//! Answers that are wrong, or that no hypothesis of the class could give. Under default settings a
//! run must end, and a bad model must not pass for a good one.
//!
//! Luck can make any few labels fit. So the tests of an alarm count the runs that miss it.

mod common;

use common::*;
use dbal::{Config, Contents, Disjunction, Noise, Rows, Separator, State, Status};

const SEEDS: u64 = 20;
/// Room in the log, which ends a run that never converges.
const MOST_LABELS: usize = 200;

type Rule<T> = fn(&[T]) -> bool;

fn xor(x: &[f32]) -> bool {
    x[0] * x[1] > 0.0
}

/// Half of the rows of two Gaussian columns lie outside this circle.
fn ring(x: &[f32]) -> bool {
    x[0] * x[0] + x[1] * x[1] > 1.386
}

/// Either edge is a perfect separator for all the rows near it.
fn both_tails(x: &[f32]) -> bool {
    x[0].abs() > 1.0
}

/// Runs to the end, and returns the status and the predictions.
fn finish(mut config: Config, rows: Rows<'_>, answers: &[i32]) -> (Status, Vec<i32>) {
    config.max_labels = MOST_LABELS;
    let mut learner = learner(config, rows);
    run(&mut learner, answers);
    (learner.status(), predictions(&learner, rows))
}

fn separator_status(dim: usize, rule: Rule<f32>, flips: f64, seed: u64) -> Status {
    let points = Points::tail(2000, dim, 0.0, seed).labelled(rule);
    finish(points.config(seed), points.rows(), &flipped(&points.labels, flips, seed)).0
}

fn disjunction_status(on: f64, rule: Rule<u8>, flips: f64, seed: u64) -> Status {
    let trials = Trials::new(1500, 30, on, 0, seed);
    let labels: Vec<i32> = trials.items.chunks(30).map(|row| rule(row).into()).collect();
    finish(trials.config(Noise::Auto, 0.01, seed), trials.rows(), &flipped(&labels, flips, seed)).0
}

/// At most so many runs in twenty may end with the other answer.
#[track_caller]
fn assert_poor_fit(expected: bool, exceptions: u64, status_of: impl Fn(u64) -> Status) {
    let others: Vec<Status> =
        (0..SEEDS).map(status_of).filter(|status| status.poor_fit != expected).collect();
    assert!(20 * others.len() as u64 <= exceptions * SEEDS, "{others:?}");
}

#[test]
fn right_or_lightly_noisy_answers_raise_no_alarm() {
    for (flips, exceptions) in [(0.0, 0), (0.05, 1)] {
        assert_poor_fit(false, exceptions, |seed| separator_status(4, |x| x[0] > 0.3, flips, seed));
        assert_poor_fit(false, exceptions, |seed| {
            disjunction_status(0.08, |x| x[..8].contains(&1), flips, seed)
        });
    }
}

#[test]
fn answers_that_are_all_the_same_are_never_convergence() {
    with_each_class(|config, trials| {
        for label in [0, 1] {
            let mut learner = learner(config, trials.rows());
            assert_eq!(run(&mut learner, &[label; 1500]), State::OneClass);
            assert_eq!(learner.status().labels, 459);
            // A disjunction cannot say 1 where none of its few literals is on, and must own up.
            let error = disagreement(&predictions(&learner, trials.rows()), &[label; 1500]);
            assert!(error == 0.0 || learner.status().poor_fit, "{learner:?}");
        }
    });
}

#[test]
fn coin_flips_are_a_poor_fit() {
    for dim in [1, 4] {
        assert_poor_fit(true, 4, |seed| separator_status(dim, |_| true, 0.5, seed));
    }
    assert_poor_fit(true, 2, |seed| disjunction_status(0.25, |_| true, 0.5, seed));
}

#[test]
fn with_a_fifth_of_the_answers_flipped_the_rule_is_found_and_the_noise_shown() {
    let points = Points::tail(3000, 4, 0.3, 0);
    let trials = Trials::new(3000, 30, 0.25, 3, 0);
    for (mut config, rows, truth) in [
        (points.config(0), points.rows(), &points.labels),
        (Config::new(&Disjunction, 30), trials.rows(), &trials.labels()),
    ] {
        let (mut right, mut noise) = (0, 0.0);
        for seed in 0..SEEDS {
            config.seed = seed;
            let (status, predicted) = finish(config, rows, &flipped(truth, 0.2, seed));
            right += u64::from(disagreement(&predicted, truth) < 0.03);
            noise += status.noise / SEEDS as f32;
        }
        assert!(10 * right >= 8 * SEEDS && (0.1..0.25).contains(&noise), "{right}, {noise}");
    }
}

#[test]
fn copies_of_a_row_may_have_different_labels() {
    // Each row comes five times, and one of them has the wrong label.
    with_each_class(|mut config, trials| {
        let (items, truth) = (trials.items[..300 * 24].repeat(5), trials.labels()[..300].repeat(5));
        let rows = Rows::new(&items, 24).unwrap();
        let odd_one_out = |row: usize| truth[row] ^ i32::from(row / 300 == row % 5);
        let answers: Vec<i32> = (0..1500).map(odd_one_out).collect();
        config.max_labels = 1500;
        let mut learner = learner(config, rows);
        (0..1500).for_each(|row| learner.record(row, answers[row]).unwrap());
        assert_eq!(learner.ask(), Ok(None));
        assert!(disagreement(&predictions(&learner, rows), &truth) < 0.02);
        assert!(learner.status().poor_fit, "{learner:?}");
    });
}

#[test]
fn one_row_that_gets_both_answers_is_not_asked_for_ever() {
    let (values, answers) = ([1_u8; 2000], [0, 1].repeat(500));
    for mut config in [Config::new(&Separator, 2), Config::new(&Disjunction, 2)] {
        for seed in 0..SEEDS {
            config.seed = seed;
            let (status, _) = finish(config, Rows::new(&values, 2).unwrap(), &answers);
            assert!(status.state == State::PoolUsedUp && status.labels <= 16, "{status:?}");
        }
    }
}

#[test]
fn the_first_answers_may_all_be_wrong() {
    let points = Points::tail(3000, 4, 0.3, 0);
    let trials = Trials::new(3000, 30, 0.25, 3, 0);
    for (mut config, rows, truth) in [
        (points.config(0), points.rows(), &points.labels),
        (Config::new(&Disjunction, 30), trials.rows(), &trials.labels()),
    ] {
        let recovered = (0..SEEDS).filter(|&seed| {
            config.seed = seed;
            let mut learner = learner(config, rows);
            let wrong: Vec<i32> = truth.iter().map(|label| 1 - label).collect();
            run_until(&mut learner, &wrong, |learner| learner.status().labels == 5);
            run(&mut learner, truth) == State::Converged
                && disagreement(&predictions(&learner, rows), truth) < 0.015
        });
        assert!(10 * recovered.count() as u64 >= 9 * SEEDS);
    }
}

#[test]
fn a_rule_that_is_not_linear_is_a_poor_fit() {
    for (dim, rule) in [(2, xor as Rule<f32>), (4, xor), (2, ring), (4, both_tails)] {
        assert_poor_fit(true, 3, |seed| separator_status(dim, rule, 0.0, seed));
    }
}

#[test]
fn a_class_that_the_other_surrounds_is_a_poor_fit() {
    // The best separator gives every row the same label.
    for seed in 0..SEEDS / 10 {
        let points = Points::tail(2000, 2, 0.0, seed).labelled(|x| dot(x, x) < 0.5);
        let mut learner = learner(points.config(seed), points.rows());
        run(&mut learner, &points.labels);
        assert!(learner.status().poor_fit, "{learner:?}");
    }
}

#[test]
fn a_stream_is_tested_before_it_stops() {
    assert_poor_fit(true, 2, |seed| {
        let points = Points::tail(20_000, 2, 0.0, seed).labelled(both_tails);
        let mut learner = poolless(as_stream(points.config(seed)));
        stream(&mut learner, points.rows(), &points.labels, |learner| learner.status().poor_fit);
        learner.status()
    });
}

#[test]
fn a_rule_that_is_no_disjunction_is_a_poor_fit() {
    let rules: [Rule<u8>; 3] = [|x| x[0] & x[1] == 1, |x| x[0] != x[1], |x| x[0] == 0];
    for rule in rules {
        assert_poor_fit(true, 2, |seed| disjunction_status(0.3, rule, 0.0, seed));
    }
}

#[test]
fn more_literals_than_allowed_are_a_poor_fit() {
    assert_poor_fit(true, 2, |seed| disjunction_status(0.06, |x| x[..12].contains(&1), 0.0, seed));
}

#[test]
fn the_alarm_outlasts_a_snapshot_of_the_labels_alone() {
    let points = Points::tail(2000, 2, 0.0, 0).labelled(xor);
    let mut learner = learner(points.config(0), points.rows());
    run_until(&mut learner, &points.labels, |learner| learner.status().labels == 150);
    let mut snapshot = vec![0; learner.snapshot_size(Contents::Labels)];
    learner.save(Contents::Labels, &mut snapshot).unwrap();
    let mut restored = poolless(points.config(0));
    restored.restore(&snapshot).unwrap();
    assert!(restored.status().poor_fit);
    restored.set_pool(points.rows()).unwrap();
    restored.ask().unwrap();
    assert!(restored.status().poor_fit);
}

#[test]
fn correcting_the_answers_ends_the_alarm() {
    let points = Points::tail(2000, 2, 0.0, 0).labelled(|x| x[0] > 1.0);
    let mut learner = learner(points.config(0), points.rows());
    run(&mut learner, &points.labels);
    let deepest: Vec<usize> = (0..2000).filter(|&row| points.row(row)[0] < -2.0).take(6).collect();
    for label in [1, 0] {
        learner.tell_many(&deepest, &[label; 6]).unwrap();
        assert_eq!(learner.status().poor_fit, label == 1);
    }
}

#[test]
fn a_separator_gives_every_row_the_only_label_seen() {
    for threshold in [-99.0, 99.0] {
        let points = Points::tail(2000, 4, threshold, 1);
        let mut learner = learner(points.config(0), points.rows());
        assert_eq!(run(&mut learner, &points.labels), State::OneClass);
        assert_eq!(learner.status().labels, 459);
        assert_eq!(predictions(&learner, points.rows()), points.labels);
    }
}

#[test]
fn one_label_is_not_enough_for_a_whole_class() {
    for seed in 0..10 {
        // Fifty far rows look alike. None is positive, but the first answer about them says so.
        let mut points = Points::tail(10_000, 3, 99.0, seed);
        points.values.chunks_mut(3).step_by(200).for_each(|x| x[0] += 300.0);
        let mut learner = learner(points.config(seed), points.rows());
        learner.tell(0, 1).unwrap();
        run_until(&mut learner, &points.labels, |learner| learner.status().labels >= 100);
        assert!(predictions(&learner, points.rows()).iter().sum::<i32>() < 5);
    }
}

#[test]
fn opposite_labels_on_equal_rows_contradict() {
    let mut points = Points::sphere(100, 6, 8);
    points.values.copy_within(..6, 6);
    let mut learner = learner(points.paper_config(Noise::None, 0.01, 0), points.rows());
    assert_eq!(learner.tell(0, 1), Ok(State::Learning));
    assert_eq!(learner.tell(1, 0), Ok(State::Contradiction));
    assert_eq!((learner.ask(), learner.status().conflict), (Ok(None), Some(1)));
    assert_eq!(learner.estimate_diameter(&points.rows()).unwrap().high, 1.0);
    assert_eq!(learner.tell(1, 1), Ok(State::Learning));
}

#[test]
fn flakes_with_no_culprit_end_as_one_class() {
    let trials = Trials::new(3000, 50, 0.25, 0, 5);
    let mut learner = learner(trials.config(Noise::Auto, 0.01, 0), trials.rows());
    assert_eq!(run(&mut learner, &flipped(&trials.labels(), 0.05, 5)), State::OneClass);
    assert!(learner.status().labels < 550 && literals(&learner).is_empty());
}

#[test]
fn a_rule_outside_the_class_does_not_repeat_a_question_for_ever() {
    let trials = Trials::new(3000, 2, 0.5, 1, 6);
    let both: Vec<i32> = trials.items.chunks(2).map(|row| (row[0] & row[1]).into()).collect();
    let mut learner = learner(trials.config(Noise::Auto, 0.01, 0), trials.rows());
    assert_eq!(run(&mut learner, &both), State::PoolUsedUp);
    assert!(learner.status().labels <= 4 * 16);
}

#[test]
fn known_labels_of_one_class_do_not_end_the_search_for_the_other() {
    for (seed, known_label) in [(0, 1), (1, 1), (2, 0), (3, 0)] {
        let points = Points::tail(10_000, 4, 1.27, seed);
        let known = (0..10_000).filter(|&row| points.labels[row] == known_label).take(500);
        let (known, labels) = (Vec::from_iter(known), [known_label; 500]);
        let values = points.reordered(&known).values;
        let examples = Rows::new(&values, 4).unwrap();

        let mut learners = [(); 2].map(|()| learner(points.config(seed), points.rows()));
        learners[0].tell_many(&known, &labels).unwrap();
        learners[1].add(&examples, &labels).unwrap();
        for learner in &mut learners {
            assert_eq!(run(learner, &points.labels), State::Converged);
            assert!(disagreement(&predictions(learner, points.rows()), &points.labels) < 0.02);
        }

        let mut listener = poolless(as_stream(points.config(seed)));
        listener.add(&examples, &labels).unwrap();
        stream(&mut listener, points.rows(), &points.labels, |_| false);
        assert!(disagreement(&predictions(&listener, points.rows()), &points.labels) < 0.02);
    }
}

#[test]
fn a_search_of_one_pool_does_not_end_that_of_the_next() {
    let points = Points::tail(3000, 4, 0.0, 0);
    let zeros = Vec::from_iter((0..3000).filter(|&row| points.labels[row] == 0));
    let (first, longer) = (points.reordered(&zeros), [zeros, Vec::from_iter(0..3000)].concat());
    for (next, is_replaced) in [(&points, true), (&points.reordered(&longer), false)] {
        let mut learner = learner(points.config(0), first.rows());
        assert_eq!(run(&mut learner, &first.labels), State::OneClass);
        if is_replaced { learner.replace_pool(next.rows()) } else { learner.set_pool(next.rows()) }
            .unwrap();
        assert_eq!(run(&mut learner, &next.labels), State::Converged);
        assert!(disagreement(&predictions(&learner, next.rows()), &next.labels) < 0.02);
    }
}

#[test]
fn answers_count_towards_one_class_in_batches_and_across_saves() {
    let trials = Trials::new(1500, 30, 0.25, 0, 0);
    let config = trials.config(Noise::Auto, 0.01, 0);
    let mut learner = learner(config, trials.rows());
    learner.tell_many(&Vec::from_iter(0..100), &[0; 100]).unwrap();
    for _ in 0..45 {
        let rows = batch(&mut learner, 10);
        learner.tell_many(&rows, &[0; 10]).unwrap();
    }
    while let Some(row) = learner.ask().unwrap() {
        let snapshot = learner.to_snapshot(Contents::Labels);
        learner.restore(&snapshot).unwrap();
        learner.tell(row, 0).unwrap();
    }
    assert_eq!((learner.status().state, learner.status().labels), (State::OneClass, 100 + 459));
}
