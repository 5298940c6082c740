//! Skipping, forgetting, suspects, outside examples, other pools, and audits.

mod common;

use common::*;
use dbal::{Answer, Error, FIRST_ID, Noise, Rows, State};

#[test]
fn a_skipped_row_and_its_copies_are_not_asked_again() {
    with_each_class(|mut config, trials| {
        config.epsilon = 0.0;
        let items = trials.items[..20 * 24].repeat(5);
        let (mut learner, mut skipped) = (learner(config, Rows::new(&items, 24).unwrap()), vec![]);
        while let Some(row) = learner.ask().unwrap() {
            learner.skip(row).unwrap();
            skipped.push(row);
        }
        assert_eq!((skipped.len(), learner.status().state), (20, State::PoolUsedUp));
        learner.forget(skipped[3]).unwrap();
        assert_eq!(learner.ask().unwrap().map(|row| row % 20), Some(skipped[3] % 20));
    });
}

#[test]
fn copies_of_a_skipped_row_do_not_keep_the_questions_going() {
    // A tenth of the rows lie in the gap between the classes, and nobody can label them.
    let value = |row: usize| {
        if row.is_multiple_of(10) {
            0.0
        } else {
            [-1.0, 1.0][row % 2] * (1.0 + row as f32 / 3000.0)
        }
    };
    let values: Vec<f32> = (0..3000).map(value).collect();
    let labels: Vec<i32> = values.iter().map(|&value| (value > 0.0).into()).collect();
    for seed in 0..4 {
        let mut config = dbal::Config::new(&dbal::Separator, 1);
        config.seed = seed;
        let mut learner = learner(config, Rows::new(&values, 1).unwrap());
        learner.skip(0).unwrap();
        let asked = run_until(&mut learner, &labels, |_| false);
        assert!(asked.len() < 40 && asked.iter().all(|&row| values[row] != 0.0), "{asked:?}");
        assert_eq!(learner.status().state, State::PoolUsedUp);
    }
}

#[test]
fn a_shortlist_of_one_still_asks_good_questions() {
    let labels = |shortlist| {
        let run_one = |seed| {
            let sphere = Points::sphere(3000, 6, seed);
            let mut config = sphere.config(seed);
            config.shortlist = shortlist;
            run_until(&mut learner(config, sphere.rows()), &sphere.labels, |_| false).len()
        };
        median((0..7).map(run_one).collect())
    };
    assert!(labels(1) < 1.25 * labels(64));
}

#[test]
fn skipping_the_hard_rows_is_no_way_to_converge() {
    let sphere = Points::sphere(1000, 3, 0);
    let mut learner = learner(sphere.paper_config(Noise::None, 0.01, 0), sphere.rows());
    while let Some(row) = learner.ask().unwrap() {
        match dot(sphere.row(row), &sphere.target).abs() < 0.15 {
            true => learner.skip(row).unwrap(),
            false => _ = learner.tell(row, sphere.labels[row]).unwrap(),
        }
    }
    assert_eq!(learner.status().state, State::PoolUsedUp);
    assert!(learner.status().entries < 250);
}

#[test]
fn forgetting_restores_the_doubt_that_the_labels_removed() {
    // In the plane the version space is an arc, and two draws from it are a third of it apart.
    let angles = (0..1000).map(|step| step as f32 * std::f32::consts::TAU / 1000.0);
    let circle: Vec<f32> = angles.flat_map(|angle| [angle.cos(), angle.sin()]).collect();
    let rows = Rows::new(&circle, 2).unwrap();
    let mean = (0..20).map(|seed| {
        let mut learner =
            learner(Points::sphere(1, 2, 0).paper_config(Noise::None, 0.0, seed), rows);
        learner.tell_many(&[0, 250, 495], &[1; 3]).unwrap();
        assert!(learner.estimate_diameter(&rows).unwrap().value < 0.01);
        learner.forget(495).unwrap();
        learner.estimate_diameter(&rows).unwrap().value / 20.0
    });
    assert!((mean.sum::<f32>() - 0.5 / 3.0).abs() < 0.015);
}

#[test]
fn forgetting_every_label_leaves_a_model_that_knows_nothing() {
    with_each_class(|config, trials| {
        let mut learner = learner(config, trials.rows());
        for row in run_until(&mut learner, &trials.labels(), |_| false) {
            learner.forget(row).unwrap();
        }
        let mut chances = vec![0.0; 1500];
        learner.model().predict_proba(&trials.rows(), &mut chances).unwrap();
        assert!(chances.iter().all(|&chance| chance == 0.5) && learner.status().entries == 0);
        assert_eq!(run(&mut learner, &trials.labels()), State::Converged);
    });
}

#[test]
fn forgetting_the_wrong_label_ends_a_contradiction() {
    with_each_class(|mut config, trials| {
        config.noise = Noise::None;
        let mut learner = learner(config, trials.rows());
        let (row, label) = (trials.rows().only(0).unwrap(), trials.labels()[0]);
        let id = learner.add(&row, &[1 - label]).unwrap();
        assert_eq!(learner.tell(0, label), Ok(State::Contradiction));
        learner.forget(id).unwrap();
        assert_eq!(run(&mut learner, &trials.labels()), State::Converged);
    });
}

#[test]
fn the_mistakes_lead_the_suspects() {
    with_each_class(|mut config, trials| {
        config.epsilon = 0.0;
        let (truth, answers) = (trials.labels(), flipped(&trials.labels(), 0.05, 1));
        let mut learner = learner(config, trials.rows());
        run_until(&mut learner, &answers, |learner| learner.status().labels == 300);
        let all = suspects(&mut learner);
        let (in_order, pairs) = ranked_pairs(&all, |row| answers[row] != truth[row]);
        assert!(pairs > 0 && in_order as f64 > 0.95 * pairs as f64);
        assert!(all.is_sorted_by(|a, b| a.chance >= b.chance) && all[0].chance > 0.9);
        let mut top = all[7..10].to_vec();
        assert_eq!((learner.suspects(&mut top), &top[..]), (Ok(3), &all[..3]));
    });
}

#[test]
fn outside_examples_count_and_can_be_corrected_by_id() {
    with_each_class(|config, trials| {
        let (labels, (outside, pool)) = (trials.labels(), trials.items.split_at(1000 * 24));
        let pool = Rows::new(pool, 24).unwrap();
        let mut learner = learner(config, pool);
        let outside = Rows::new(outside, 24).unwrap();
        assert_eq!(learner.add(&outside, &labels), Err(Error::LabelCount));
        assert_eq!(learner.add(&outside, &labels[..1000]), Ok(FIRST_ID));
        assert_eq!(predictions(&learner, pool), labels[1000..]);
        learner.tell(FIRST_ID + 77, 1 - labels[77]).unwrap();
        assert_eq!(suspects(&mut learner)[0].row, FIRST_ID + 77);
        assert_eq!(learner.add(&outside, &labels[..1000]), Err(Error::LogFull));
        assert_eq!(learner.status().labels, 1000);
    });
}

#[test]
fn a_replaced_pool_keeps_every_label_with_its_meaning() {
    let points = Points::tail(4000, 4, 0.3, 0);
    let mut config = points.config(0);
    config.noise = Noise::None;
    let mut learner = learner(config, points.rows());
    run(&mut learner, &points.labels);
    learner.skip(3999).unwrap();
    let (labels, model) = (learner.status().labels, predictions(&learner, points.rows()));

    let others: Vec<f32> =
        Points::tail(500, 4, 0.0, 1).values.iter().map(|x| 9.0 + 4.0 * x).collect();
    let others = Rows::new(&others, 4).unwrap();
    assert_eq!(learner.set_pool(others), Err(Error::PoolChanged));
    learner.replace_pool(others).unwrap();
    assert!(disagreement(&predictions(&learner, points.rows()), &model) < 0.001);
    assert!(learner.entries().map(|entry| entry.row).eq(FIRST_ID..FIRST_ID + labels));
    learner.ask().unwrap();
    let error = disagreement(&predictions(&learner, points.rows()), &points.labels);
    assert!(error < 0.03, "{error}");
}

#[test]
fn a_column_that_the_pool_holds_constant_is_still_watched_and_kept() {
    let points = Points::tail(2000, 2, 0.0, 0);
    let flat =
        |value: f32| points.values.chunks(2).flat_map(|row| [row[0], value]).collect::<Vec<_>>();
    let (zeros, ones) = (flat(0.0), flat(1.0));
    let labels: Vec<i32> = points.values.chunks(2).map(|row| (row[1] > row[0]).into()).collect();
    let mut learner = learner(points.config(0), Rows::new(&zeros, 2).unwrap());
    learner.tell(0, (zeros[0] < 0.0).into()).unwrap();
    assert_eq!(learner.set_pool(Rows::new(&ones, 2).unwrap()), Err(Error::PoolChanged));

    learner.add(&Rows::new(&points.values[..400], 2).unwrap(), &labels[..200]).unwrap();
    learner.replace_pool(points.rows()).unwrap();
    learner.ask().unwrap();
    assert!(disagreement(&predictions(&learner, points.rows()), &labels) < 0.02);
}

#[test]
fn a_row_is_known_in_any_format_and_by_its_last_second() {
    let times: Vec<f64> = (0..100).map(|second| 1.7e9 + f64::from(second)).collect();
    let config = Points::sphere(1, 1, 0).config(0);
    let mut by_time = learner(config, Rows::new(&times[..99], 1).unwrap());
    by_time.tell(5, 1).unwrap();
    assert_eq!(by_time.set_pool(Rows::new(&times[1..], 1).unwrap()), Err(Error::PoolChanged));

    let mut small = learner(config, Rows::new(&[0_u8, 3], 1).unwrap());
    small.tell_many(&[0, 1], &[0, 1]).unwrap();
    assert_eq!(small.set_pool(Rows::new(&[-0.0_f64, 3.0, 9.0], 1).unwrap()), Ok(()));
}

#[test]
fn audit_labels_are_held_out_until_the_audit_ends() {
    let points = Points::tail(3000, 4, 0.0, 0);
    let mut learner = learner(points.config(0), points.rows());
    let asked = run_until(&mut learner, &points.labels, |_| false);
    let (status, model) = (learner.status(), exported(&learner));
    let rows = audit_rows(&mut learner, 100);
    assert_eq!(audit_rows(&mut learner, 100), rows);
    // One answer in five contradicts the model.
    let predicted = predictions(&learner, points.rows());
    for (place, &row) in rows.iter().enumerate().take(95) {
        assert!(!asked.contains(&row));
        learner.tell(row, predicted[row] ^ i32::from(place % 5 == 0)).unwrap();
    }
    assert_eq!((learner.status().state, exported(&learner)), (status.state, model));

    // The exact interval for 76 of 95 is 0.7054 to 0.8751.
    let audit = learner.audit().unwrap();
    assert_eq!((audit.rows, audit.accuracy.value), (95, 0.8));
    assert!(
        (audit.accuracy.low - 0.7054).abs() < 0.004 && (audit.accuracy.high - 0.8751).abs() < 0.004
    );

    learner.end_audit().unwrap();
    assert_eq!(
        (learner.status().labels, learner.status().entries),
        (asked.len() + 95, asked.len() + 95)
    );
    assert_eq!((learner.audit().unwrap().rows, learner.audit().unwrap().accuracy.high), (0, 1.0));
}

#[test]
fn every_unlabelled_row_is_as_likely_to_be_audited() {
    let (points, mut counts) = (Points::tail(12, 2, 0.0, 0), [0; 12]);
    for seed in 0..1500 {
        let mut config = points.config(seed);
        (config.committee, config.max_labels) = (8, 16);
        let mut learner = learner(config, points.rows());
        [0, 1, 5].into_iter().for_each(|row| learner.record(row, 1).unwrap());
        batch(&mut learner, 2);
        audit_rows(&mut learner, 3).into_iter().for_each(|row| counts[row] += 1);
    }
    for (row, count) in counts.into_iter().enumerate() {
        assert!(if [0, 1, 5].contains(&row) { count == 0 } else { (435..565).contains(&count) });
    }
}

#[test]
fn an_audit_stays_honest_while_learning_goes_on() {
    let covered = (0..100).filter(|&seed| {
        let points = Points::tail(200, 10, 0.0, seed);
        let answers = flipped(&points.labels, 0.05, seed);
        let mut config = points.config(seed);
        (config.committee, config.epsilon) = (16, 0.0);
        let mut learner = learner(config, points.rows());
        let rows = audit_rows(&mut learner, 60);
        rows.iter().for_each(|&row| learner.record(row, answers[row]).unwrap());
        let asked = run_until(&mut learner, &answers, |learner| learner.status().labels == 60);
        assert!(asked.iter().all(|row| !rows.contains(row)));
        let predicted = predictions(&learner, points.rows());
        let right = (0..200).filter(|row| !asked.contains(row) && predicted[*row] == answers[*row]);
        let accuracy = learner.audit().unwrap().accuracy;
        (accuracy.low..=accuracy.high).contains(&(right.count() as f32 / 140.0))
    });
    assert!(covered.count() >= 95);
}

#[test]
fn a_larger_pool_ends_the_audit_and_keeps_its_labels() {
    let points = Points::tail(400, 3, 0.0, 0);
    let mut learner = learner(points.config(0), Rows::new(&points.values[..600], 3).unwrap());
    let rows = audit_rows(&mut learner, 10);
    learner.tell(rows[4], 1).unwrap();
    learner.set_pool(points.rows()).unwrap();
    let entries: Vec<_> =
        learner.entries().map(|entry| (entry.row, entry.answer, entry.audit)).collect();
    assert_eq!(entries, [(rows[4], Answer::Label(1), false)]);
}

#[test]
fn an_audit_allows_for_the_skipped_rows_that_it_cannot_see() {
    let points = Points::tail(400, 3, 0.0, 0);
    let mut learner = learner(points.config(0), points.rows());
    (0..100).for_each(|row| learner.skip(row).unwrap());
    let rows = audit_rows(&mut learner, 300);
    learner.tell_many(&rows, &[0; 300]).unwrap();
    let accuracy = learner.audit().unwrap().accuracy;
    assert!(accuracy.value == 1.0 && (0.7..0.75).contains(&accuracy.low));
}
