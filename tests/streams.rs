//! Learning from rows as they arrive.

mod common;

use std::collections::VecDeque;

use common::*;
use dbal::{Answer, Contents, Error, Format, Learner, Noise, Rows, State};

fn error(learner: &Owned<'_>, points: &Points) -> f64 {
    disagreement(&predictions(learner, points.rows()), &points.labels)
}

/// The points with one column changed, labelled by the sign of the first column less the last.
fn with_last_column(mut points: Points, change: impl Fn(f32) -> f32) -> Points {
    for (row, label) in points.values.chunks_mut(points.dim).zip(&mut points.labels) {
        row[points.dim - 1] = change(row[points.dim - 1]);
        *label = (row[0] > 0.1 * row[points.dim - 1]).into();
    }
    points
}

#[test]
fn it_keeps_to_its_budget_after_the_allowance() {
    let sphere = Points::sphere(8000, 10, 0);
    let mut config = as_stream(sphere.config(0));
    (config.rows_per_question, config.allowance) = (200, 10);
    let asked = stream(&mut poolless(config), sphere.rows(), &sphere.labels, |_| false);
    assert!(asked[9] < 200 && asked.len() > 40, "{asked:?}");
    assert!(asked[9..].windows(2).all(|pair| pair[1] - pair[0] >= 200));
}

#[test]
fn it_converges_on_unscaled_rows_and_then_is_quiet() {
    for seed in 0..4 {
        let points = Points::tail(80_000, 5, 0.5, seed);
        let scale = |(k, &x): (usize, &f32)| 1.7e9 + f64::from(x) * 10_f64.powi(k as i32 % 5 - 1);
        let values: Vec<f64> = points.values.iter().enumerate().map(scale).collect();
        let rows = Rows::new(&values, 5).unwrap();
        let mut learner = poolless(as_stream(points.config(seed)));
        let asked = stream(&mut learner, rows, &points.labels, |_| false);
        assert_eq!(learner.status().state, State::Converged);
        // A diameter that is only just below its target may set off the alarm, for a few labels.
        let late = asked.iter().filter(|&&row| row > 40_000).count();
        assert!(asked.len() < 100 && late < 8, "{asked:?}");
        assert!(disagreement(&predictions(&learner, rows), &points.labels) < 0.015);
    }
}

#[test]
fn a_disjunction_learns_from_a_stream() {
    let trials = Trials::new(30_000, 40, 0.2, 3, 0);
    let mut config = as_stream(trials.config(Noise::Auto, 0.01, 0));
    config.reservoir_format = Format::U8;
    let mut learner = poolless(config);
    let asked = stream(&mut learner, trials.rows(), &flipped(&trials.labels(), 0.03, 0), |_| false);
    assert_eq!((learner.status().state, literals(&learner)), (State::Converged, trials.culprits));
    assert!(asked.len() < 70);
}

#[test]
fn a_converged_learner_asks_again_when_the_rows_move() {
    // At first the last column hardly varies, or not at all, so its weight cannot be learned.
    for spread in [0.01, 0.0] {
        let before = with_last_column(Points::tail(60_000, 3, 0.0, 1), |x| x * spread);
        let after = with_last_column(Points::tail(60_000, 3, 0.0, 2), |x| 10.0 + 5.0 * x);
        let mut learner = poolless(as_stream(before.config(0)));
        stream(&mut learner, before.rows(), &before.labels, |_| false);
        assert_eq!(learner.status().state, State::Converged);
        assert!(error(&learner, &after) > 0.1);

        let asked = stream(&mut learner, after.rows(), &after.labels, |_| false);
        assert!(asked[0] < 2500, "{asked:?}");
        assert_eq!(learner.status().state, State::Converged);
        assert!(error(&learner, &after) < 0.02 && error(&learner, &before) < 0.02);
    }
}

#[test]
fn it_finds_a_rare_cluster() {
    let found = (0..10).filter(|&seed| {
        let points = Points::clusters(40_000, 10, 3.0, seed);
        let mut learner = poolless(as_stream(points.config(seed)));
        stream(&mut learner, points.rows(), &points.labels, |_| false);
        points.recall(&learner) > 0.8
    });
    assert!(found.count() >= 9);
}

#[test]
fn answers_may_come_late_or_never_without_a_flood_of_questions() {
    let sphere = Points::sphere(100_000, 10, 3);
    let mut learner = poolless(as_stream(sphere.paper_config(Noise::Auto, 0.02, 0)));
    let (mut waiting, mut questions) = (VecDeque::new(), 0);
    for row in 0..100_000 {
        if let Some(id) = learner.offer(&sphere.rows().only(row).unwrap()).unwrap() {
            questions += 1;
            waiting.extend((questions % 4 != 0).then_some((id, row)));
        }
        if let Some((id, asked)) = waiting.pop_front_if(|(_, asked)| *asked + 1000 == row) {
            learner.tell(id, sphere.labels[asked]).unwrap();
        }
    }
    assert_eq!(learner.status().state, State::Converged);
    assert!(sphere.angle(&learner) < 0.02 && questions < 160, "{questions}");
}

#[test]
fn a_full_log_stops_the_questions_and_loses_no_answer() {
    let sphere = Points::sphere(5000, 10, 0);
    let mut config = as_stream(sphere.config(0));
    config.max_labels = 5;
    let mut learner = poolless(config);
    let ids: Vec<usize> = (0..5000)
        .filter_map(|row| learner.offer(&sphere.rows().only(row).unwrap()).unwrap())
        .collect();
    assert_eq!((ids.len(), learner.status().state), (5, State::LogFull));
    assert_eq!(learner.tell_many(&ids, &[1; 5]), Ok(State::LogFull));
    learner.forget(ids[0]).unwrap();
    assert_eq!(learner.tell(ids[0], 1), Err(Error::UnknownId));
    assert_eq!(stream(&mut learner, sphere.rows(), &sphere.labels, |_| false).len(), 1);
}

#[test]
fn dropping_the_oldest_labels_follows_a_rule_that_has_changed() {
    let (old, new) = (Points::tail(3000, 3, 0.0, 1), Points::tail(60_000, 3, 0.0, 2));
    let mut config = as_stream(old.config(0));
    (config.max_labels, config.drop_oldest, config.epsilon) = (40, true, 0.0);
    let mut learner = poolless(config);
    stream(&mut learner, old.rows(), &old.labels, |_| false);
    let newest_of_old = learner.entries().last().unwrap().row;
    stream(&mut learner, new.rows(), &new.labels, |_| false);
    let ids: Vec<usize> = learner.entries().map(|entry| entry.row).collect();
    assert!(ids.len() == 40 && ids.is_sorted() && ids[0] > newest_of_old);
    assert!(error(&learner, &new) < 0.03);

    // Questions that nobody answers push out only a few labels.
    (0..60_000).for_each(|row| _ = learner.offer(&new.rows().only(row).unwrap()).unwrap());
    assert!(learner.entries().any(|entry| entry.answer == Answer::Pending));
    assert!(learner.status().labels >= 34);
}

#[test]
fn a_log_too_small_for_every_spot_check_still_converges() {
    let points = Points::tail(40_000, 1, 0.0, 0);
    for max_labels in [8, 12, 20] {
        let mut config = as_stream(points.config(0));
        (config.max_labels, config.drop_oldest, config.epsilon) = (max_labels, true, 0.2);
        let mut learner = poolless(config);
        let converged = |learner: &Owned| learner.status().state == State::Converged;
        let asked = stream(&mut learner, points.rows(), &points.labels, converged);
        assert!(converged(&learner) && asked.len() < 100, "{max_labels}: {}", asked.len());
    }
}

#[test]
fn a_stream_ends_when_only_copies_of_skipped_rows_are_in_doubt() {
    // A seventh of the rows lie in the gap between the classes.
    let values = [-3.0_f32, 2.0, -1.0, 0.0, 1.0, -2.0, 3.0].repeat(3000);
    let rows = Rows::new(&values, 1).unwrap();
    let mut learner = poolless(as_stream(dbal::Config::new(&dbal::Separator, 1)));
    for (row, &value) in values.iter().enumerate() {
        match learner.offer(&rows.only(row).unwrap()).unwrap() {
            Some(id) if value == 0.0 => learner.skip(id).unwrap(),
            Some(id) => _ = learner.tell(id, (value > 0.0).into()).unwrap(),
            None => {}
        }
    }
    assert_eq!(learner.status().state, State::PoolUsedUp);
}

#[test]
fn examples_may_come_before_any_row() {
    let points = with_last_column(Points::tail(20_000, 4, 0.0, 0), |x| 3.0 * x);
    for at_once in [1, 200] {
        let mut learner = poolless(as_stream(points.config(0)));
        for (rows, labels) in
            points.values[..800].chunks(4 * at_once).zip(points.labels.chunks(at_once))
        {
            learner.add(&Rows::new(rows, 4).unwrap(), labels).unwrap();
        }
        assert!(error(&learner, &points) < 0.05);
        assert!(stream(&mut learner, points.rows(), &points.labels, |_| false).len() < 30);
        assert!(error(&learner, &points) < 0.015);
    }
}

#[test]
fn a_constant_stream_gets_few_questions_and_never_converges() {
    let (values, sphere) = (vec![7.0_f32; 60_000], Points::sphere(1, 3, 0));
    let mut learner = poolless(as_stream(sphere.config(0)));
    let asked = stream(&mut learner, Rows::new(&values, 3).unwrap(), &[1; 20_000], |_| false);
    assert!((1..=16).contains(&asked.len()));
    assert_eq!(learner.status().state, State::Learning);
}

#[test]
fn a_stream_refuses_what_is_not_for_it() {
    let sphere = Points::sphere(2, 2, 0);
    let mut config = as_stream(sphere.config(0));
    config.reservoir_format = Format::F32;
    let mut learner = poolless(config);
    assert_eq!(learner.offer(&sphere.rows()), Err(Error::NotOneRow));
    assert_eq!(learner.offer(&Rows::new(&[1_u8, 2], 2).unwrap()), Err(Error::StreamFormat));
    let not_finite = Err(Error::NotFinite { row: 0, column: 1 });
    assert_eq!(learner.offer(&Rows::new(&[1.0, f32::NAN], 2).unwrap()), not_finite);
    assert_eq!(learner.set_pool(sphere.rows()), Err(Error::WrongSource));
    assert_eq!(learner.ask(), Err(Error::WrongSource));
    assert_eq!(learner.tell(0, 1), Err(Error::UnknownId));
}

/// Gaussian rows that are labelled by their first two values, and then altered.
fn altered(count: usize, seed: u64, alter: impl Fn(usize, &mut [f32])) -> Points {
    let mut points = Points::tail(count, 3, 0.0, seed);
    for (index, (row, label)) in points.values.chunks_mut(3).zip(&mut points.labels).enumerate() {
        alter(index, row);
        *label = (row[0] + row[1] > 0.5).into();
    }
    points
}

#[test]
fn a_sensor_fault_does_not_spoil_the_scaling() {
    let fault = |index, row: &mut [f32]| row[0] = if index / 300 == 100 { -9999.0 } else { row[0] };
    let points = altered(70_000, 0, fault);
    let mut learner = poolless(as_stream(points.config(0)));
    assert!(stream(&mut learner, points.rows(), &points.labels, |_| false).len() < 80);
    assert!(error(&learner, &points) < 0.01);
}

#[test]
fn a_column_of_times_brings_no_false_stop() {
    let points = altered(150_000, 1, |index, row| row[2] = index as f32);
    let mut learner = poolless(as_stream(points.config(0)));
    let (mut converged, mut wrong) = (0, 0);
    for (row, &label) in points.labels.iter().enumerate() {
        let row = points.rows().only(row).unwrap();
        if learner.status().state == State::Converged {
            converged += 1;
            wrong += usize::from(predictions(&learner, row) != [label]);
        }
        learner
            .offer(&row)
            .unwrap()
            .into_iter()
            .for_each(|id| _ = learner.tell(id, label).unwrap());
    }
    assert!(converged > 50_000 && wrong < converged / 100, "{wrong} of {converged}");
}

#[test]
fn a_lull_after_a_restart_does_not_spoil_the_model() {
    let active = altered(30_000, 2, |_, _| ());
    let idle = altered(5000, 3, |_, row| row.iter_mut().for_each(|value| *value *= 1e-6));
    let mut learner = poolless(as_stream(active.config(0)));
    stream(&mut learner, active.rows(), &active.labels, |_| false);
    let mut learner = Learner::load(&learner.to_snapshot(Contents::Labels)).unwrap();
    stream(&mut learner, idle.rows(), &idle.labels, |_| false);
    assert!(error(&learner, &active) < 0.02);
}

#[test]
fn an_id_from_after_the_last_save_is_not_given_to_another_row() {
    let config = as_stream(Points::sphere(1, 4, 0).config(0));
    let [(_, lost), (mut restarted, _)] = [1, 2].map(|seed| {
        let (sphere, mut learner) = (Points::sphere(100, 4, seed), poolless(config));
        let id = (0..100).find_map(|row| learner.offer(&sphere.rows().only(row).unwrap()).unwrap());
        (learner, id.unwrap())
    });
    assert_eq!(restarted.tell(lost, 1), Err(Error::UnknownId));
}

#[test]
fn forgotten_questions_do_not_slow_the_next() {
    let sphere = Points::sphere(2000, 10, 0);
    let mut learner = poolless(as_stream(sphere.config(0)));
    let forgotten = (0..2000).filter(|&row| {
        let id = learner.offer(&sphere.rows().only(row).unwrap()).unwrap();
        id.is_some_and(|id| learner.forget(id).is_ok())
    });
    assert!(forgotten.count() > 500);
}

#[test]
fn it_recovers_from_first_rows_that_are_far_off() {
    let points = altered(60_000, 4, |index, row| row[0] = if index < 8 { 1e9 } else { row[0] });
    let mut config = as_stream(points.config(0));
    config.rows_per_question = 20;
    let mut learner = poolless(config);
    assert!(stream(&mut learner, points.rows(), &points.labels, |_| false).len() < 300);
    assert!(error(&learner, &points) < 0.01);
}
