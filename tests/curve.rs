//! Curves, and the choice of map that they share with separators.

mod common;

use common::hard::*;
use common::*;
use dbal::class::Class;
use dbal::{
    Config, Contents, Curve, Error, Learner, Model, Noise, Rows, Separator, SmallCurve, State,
};

const ROWS: usize = 3000;

fn disc(count: usize, seed: u64) -> Points {
    Points::tail(count, 3, 0.0, seed).labelled(|x| x[0] * x[0] + x[1] * x[1] > 1.4)
}

fn config(model: &'static dyn Class, dim: usize, seed: u64) -> Config {
    let mut config = Config::new(model, dim);
    config.seed = seed;
    config
}

fn error(learner: &Owned<'_>, points: &Points) -> f64 {
    disagreement(&predictions(learner, points.rows()), &points.labels)
}

fn is_trusted(learner: &Owned<'_>) -> bool {
    learner.status().state == State::Converged && !learner.status().poor_fit
}

/// Of six runs, how many end trusted and right, and how many trusted and wrong.
fn outcomes(model: &'static dyn Class, make: fn(usize, u64) -> Table) -> [usize; 2] {
    let mut counts = [0; 2];
    for seed in 0..6 {
        let table = make(ROWS, seed);
        let mut learner = learner(config(model, table.dim, seed), table.rows());
        run_until(&mut learner, &table.labels, |learner| learner.status().labels == 500);
        let error = disagreement(&predictions(&learner, table.rows()), &table.labels);
        counts[usize::from(error > 0.02)] += usize::from(is_trusted(&learner));
    }
    counts
}

#[test]
fn both_classes_find_the_map_under_which_a_line_fits() {
    for model in [&Separator as &dyn Class, &Curve] {
        for make in [start_and_end_times, log_normal_columns, several_clusters] {
            let [right, wrong] = outcomes(model, make);
            assert!(right >= 4 && wrong == 0, "{model:?}: {right} right, {wrong} wrong");
        }
    }
}

#[test]
fn a_second_tail_is_learned_by_a_curve_and_flagged_by_a_separator() {
    assert!(matches!(outcomes(&Curve, both_tails), [5 | 6, 0]));
    assert_eq!(outcomes(&Separator, both_tails), [0, 0]);
}

#[test]
fn a_cluster_that_the_trend_gets_wrong_is_asked_about() {
    // Five clusters in a row, of which the last is positive, and so is the second.
    let make = |count, seed| {
        let mut points = Points::tail(count, 4, 0.0, seed);
        for (index, (row, label)) in points.values.chunks_mut(4).zip(&mut points.labels).enumerate()
        {
            row.iter_mut().for_each(|value| *value += 8.0 * (index % 5) as f32);
            *label = (index % 5 % 3 == 1).into();
        }
        Table::of(points)
    };
    assert!(matches!(outcomes(&Curve, make), [5 | 6, 0]));
    assert_eq!(outcomes(&Separator, make), [0, 0]);
}

#[test]
fn a_separator_s_weights_are_in_the_caller_s_units_under_any_map() {
    let table = start_and_end_times(ROWS, 0);
    let mut learner = learner(config(&Separator, 4, 0), table.rows());
    run(&mut learner, &table.labels);
    let mut weights = [0.0; 4];
    let bias = learner.model().weights(&mut weights).unwrap();
    // The rule is (end - start) / 3600 + 2 x > 2.5.
    let per_hour = 3600.0 * weights[1];
    assert!((weights[0] / weights[1] + 1.0).abs() < 1e-4, "{weights:?}");
    assert!((weights[2] / per_hour - 2.0).abs() < 0.1, "{weights:?}");
    let margin = |row: &[f64]| bias + row.iter().zip(weights).map(|(x, w)| x * w).sum::<f64>();
    let by_hand = Vec::from_iter(table.values.chunks(4).map(|row| i32::from(margin(row) > 0.0)));
    assert!(disagreement(&by_hand, &predictions(&learner, table.rows())) < 0.001);
}

#[test]
fn a_curve_learns_a_disc_in_any_units_and_with_either_noise() {
    let points = disc(ROWS, 0);
    let units = [(1e9, 1e3), (0.0, 1e-9), (-5.0, 1.0)].into_iter().cycle();
    let values =
        points.values.iter().zip(units).map(|(&x, (shift, scale))| shift + scale * f64::from(x));
    let values = Vec::from_iter(values);
    let rows = Rows::new(&values, 3).unwrap();
    for (noise, flips) in [(Noise::Auto, 0.0), (Noise::Auto, 0.03), (Noise::None, 0.0)] {
        let mut config = config(&Curve, 3, 0);
        config.noise = noise;
        let mut learner = learner(config, rows);
        run(&mut learner, &flipped(&points.labels, flips, 0));
        assert!(is_trusted(&learner), "{noise:?}, {flips}: {}", learner.status());
        assert!(disagreement(&predictions(&learner, rows), &points.labels) < 0.02);
        assert_eq!(learner.model().weights(&mut [0.0; 3]), Err(Error::WrongClass));
    }
}

#[test]
fn an_exported_curve_predicts_what_its_committee_votes() {
    // More columns than prediction reads at once.
    let points = Points::tail(600, 70, 0.0, 1).labelled(|x| x[0] + x[69] > 0.0);
    for (model, points) in
        [(&Curve as &dyn Class, disc(600, 1)), (&SmallCurve, disc(600, 1)), (&Curve, points)]
    {
        let mut learner = learner(config(model, points.dim, 0), points.rows());
        run_until(&mut learner, &points.labels, |learner| learner.status().labels == 60);
        let (words, mut votes, mut labels) = (exported(&learner), [0; 600], [0; 600]);
        learner.votes(&points.rows(), &mut votes).unwrap();
        Model::open(&Curve, &words).unwrap().predict(&points.rows(), &mut labels).unwrap();
        assert_eq!(labels[..], predictions(&learner, points.rows()));
        let agreed =
            votes.iter().zip(labels).filter(|(votes, _)| !(8..=56).contains(&votes.count_ones()));
        assert!(agreed.clone().count() > 100);
        assert!(agreed.into_iter().all(|(votes, label)| (votes.count_ones() > 32) == (label == 1)));
        assert_eq!(Model::open(&Separator, &words).unwrap_err(), Error::WrongClass);
    }
}

#[test]
fn a_stream_takes_its_landmarks_from_the_reservoir_and_keeps_them_through_a_restart() {
    let (points, fresh) = (disc(80_000, 2), disc(ROWS, 3));
    let mut learner = poolless(as_stream(config(&Curve, 3, 0)));
    for (row, &label) in points.labels.iter().enumerate() {
        match learner.offer(&points.rows().only(row).unwrap()).unwrap() {
            Some(id) => _ = learner.tell(id, label).unwrap(),
            None if is_trusted(&learner) => break,
            None => {}
        }
    }
    assert!(is_trusted(&learner) && error(&learner, &fresh) < 0.02, "{}", learner.status());

    let mut restarted = Learner::load(&learner.to_snapshot(Contents::Labels)).unwrap();
    assert_eq!(exported(&restarted), exported(&learner));
    for row in 0..300 {
        restarted.offer(&fresh.rows().only(row).unwrap()).unwrap();
        assert!(row % 50 != 0 || error(&restarted, &fresh) < 0.03, "after {row} rows");
    }
}

#[test]
fn a_curve_takes_batches_corrections_and_an_audit() {
    let points = disc(ROWS, 4);
    let mut learner = learner(config(&Curve, 3, 0), points.rows());
    while let rows @ [_, ..] = &batch(&mut learner, 16)[..] {
        let labels = Vec::from_iter(rows.iter().map(|&row| points.labels[row]));
        learner.tell_many(rows, &labels).unwrap();
    }
    assert!(is_trusted(&learner) && error(&learner, &points) < 0.02);

    let middle = (0..ROWS).find(|&row| dot(points.row(row), points.row(row)) < 0.1).unwrap();
    learner.tell(middle, 1).unwrap();
    assert_eq!(suspects(&mut learner)[0].row, middle);
    learner.forget(middle).unwrap();
    for row in audit_rows(&mut learner, 100) {
        learner.tell(row, points.labels[row]).unwrap();
    }
    assert!(learner.audit().unwrap().accuracy.low > 0.9);
}

#[test]
fn a_restore_or_a_larger_log_changes_no_question_across_changes_of_map() {
    for model in [&Separator as &dyn Class, &Curve, &SmallCurve] {
        let table = start_and_end_times(400, 1);
        let mut config = config(model, 4, 0);
        let unbroken = run_until(&mut learner(config, table.rows()), &table.labels, |it| {
            it.status().labels == 60
        });
        config.max_labels = 2;
        let mut growing = Learner::growing(config).unwrap();
        growing.set_pool(table.rows()).unwrap();
        for &row in &unbroken {
            assert_eq!(growing.ask(), Ok(Some(row)), "{model:?}");
            growing.record(row, table.labels[row]).unwrap();
            growing.work(3).unwrap();
            let snapshot = growing.to_snapshot(Contents::Everything);
            growing.restore(&snapshot).unwrap();
        }
    }
}

#[test]
fn a_curve_takes_a_pool_with_fewer_rows_than_landmarks() {
    for count in [1, 2, 7, 40] {
        let (points, mut chances) = (disc(count, 5), vec![0.0; count]);
        let mut config = config(&Curve, 3, 0);
        config.epsilon = 0.0;
        let mut learner = learner(config, points.rows());
        assert_eq!(run(&mut learner, &points.labels), State::PoolUsedUp);
        learner.model().predict_proba(&points.rows(), &mut chances).unwrap();
        assert!(chances.iter().all(|chance| (0.0..=1.0).contains(chance)));
        assert!(error(&learner, &points) <= 0.15, "{count} rows");
    }
}

#[test]
fn a_small_curve_tells_normal_rows_from_faults_in_any_direction() {
    let mut points = Points::tail(ROWS, 16, 0.0, 0);
    for (index, (row, label)) in points.values.chunks_mut(16).zip(&mut points.labels).enumerate() {
        *label = (index % 7 == 0).into();
        row.iter_mut().for_each(|value| *value *= 1.0 + 2.0 * *label as f32);
    }
    let mut learner = learner(config(&SmallCurve, 16, 0), points.rows());
    run_until(&mut learner, &points.labels, |learner| learner.status().labels == 100);
    assert!(error(&learner, &points) < 0.02);
}

#[test]
fn batches_are_doubted_before_a_stop_too() {
    let false_stops = (0..30).filter(|&seed| {
        let table = several_clusters(1500, seed);
        let mut learner = learner(config(&Separator, 30, seed), table.rows());
        while let rows @ [_, ..] = &batch(&mut learner, 8)[..] {
            let labels = Vec::from_iter(rows.iter().map(|&row| table.labels[row]));
            learner.tell_many(rows, &labels).unwrap();
        }
        let error = disagreement(&predictions(&learner, table.rows()), &table.labels);
        error > 0.03 && is_trusted(&learner)
    });
    assert!(false_stops.count() <= 1);
}

#[test]
fn a_map_that_wrong_labels_ruled_out_comes_back_when_they_are_corrected() {
    for (noise, seed) in [(Noise::None, 0), (Noise::None, 1), (Noise::Auto, 2), (Noise::Auto, 3)] {
        let (table, mut config) = (start_and_end_times(ROWS, seed), config(&Curve, 4, seed));
        config.noise = noise;
        let mut learner = learner(config, table.rows());
        run(&mut learner, &table.labels);
        let deep = Vec::from_iter((0..ROWS).filter(|row| table.values[4 * row + 2] < -1.5).take(8));
        for label in [1, 0] {
            learner.tell_many(&deep, &[label; 8]).unwrap();
        }
        run_until(&mut learner, &table.labels, |learner| learner.status().labels == 120);
        let error = disagreement(&predictions(&learner, table.rows()), &table.labels);
        assert!(is_trusted(&learner) && error < 0.02, "{noise:?}: {}, {error}", learner.status());
    }
}

#[test]
fn right_labels_contradict_no_separator_under_a_poor_first_map() {
    for seed in 0..30 {
        let (table, mut config) = (start_and_end_times(ROWS, seed), config(&Separator, 4, seed));
        config.noise = Noise::None;
        let mut listener = poolless(as_stream(config));
        stream(&mut listener, table.rows(), &table.labels, |_| false);
        assert_ne!(listener.status().state, State::Contradiction, "seed {seed}");
    }
}

#[test]
fn a_restarted_stream_finds_its_linear_map_again_with_no_new_label() {
    let table = start_and_end_times(20_000, 0);
    let mut learner = poolless(as_stream(config(&Separator, 4, 0)));
    stream(&mut learner, table.rows(), &table.labels, |_| false);
    let mut restarted = Learner::load(&learner.to_snapshot(Contents::Labels)).unwrap();
    (0..20).for_each(|row| _ = restarted.offer(&table.rows().only(row).unwrap()).unwrap());
    assert!(disagreement(&predictions(&restarted, table.rows()), &table.labels) < 0.02);
}

#[test]
fn a_curve_predicts_the_same_on_taking_another_pool_and_then_learns_that() {
    let (first, mut second) = (disc(ROWS, 6), disc(ROWS, 7));
    second.values.iter_mut().for_each(|value| *value = 20.0 + 5.0 * *value);
    for model in [&Curve as &dyn Class, &SmallCurve] {
        let mut learner = learner(config(model, 3, 0), first.rows());
        run_until(&mut learner, &first.labels, |learner| learner.status().labels == 60);
        let before = predictions(&learner, first.rows());
        learner.replace_pool(second.rows()).unwrap();
        assert!(disagreement(&predictions(&learner, first.rows()), &before) < 0.001, "{model:?}");
        run_until(&mut learner, &second.labels, |learner| learner.status().labels == 250);
        assert!(error(&learner, &second) < 0.15, "{model:?}: {}", error(&learner, &second));
    }
}

#[test]
fn labels_that_were_never_learned_move_to_a_small_separator() {
    let points = Points::tail(ROWS, 4, 0.0, 0);
    let mut saved = learner(points.config(0), points.rows());
    (0..100).for_each(|row| saved.record(row, points.labels[row]).unwrap());
    let mut small = learner(config(&dbal::SmallSeparator, 4, 0), points.rows());
    small.restore(&saved.to_snapshot(Contents::Labels)).unwrap();
    small.ask().unwrap();
    assert!(error(&small, &points) < 0.06);
}
