//! What a learner promises whatever its class: about questions, labels, pools and models.

mod common;

use common::*;
use dbal::{Config, Error, Learner, Model, Noise, Rows, Separator, State};

#[test]
fn neither_reads_nor_slicing_change_the_questions() {
    with_each_class(|config, trials| {
        let labels = trials.labels();
        let mut plain = learner(config, trials.rows());
        let mut busy = learner(config, trials.rows());
        for (round, row) in run_until(&mut plain, &labels, |_| false).into_iter().enumerate() {
            assert_eq!((busy.ask(), busy.ask()), (Ok(Some(row)), Ok(Some(row))));
            predictions(&busy, trials.rows());
            busy.record(row, labels[row]).unwrap();
            let before = exported(&busy);
            assert!(busy.work(2).unwrap());
            assert_eq!(exported(&busy), before, "a half-done update was visible");
            while busy.work(1 + round % 7).unwrap() {}
        }
        assert_eq!((busy.status(), exported(&busy)), (plain.status(), exported(&plain)));
    });
}

#[test]
fn the_seed_changes_the_questions() {
    with_each_class(|mut config, trials| {
        let first = run_until(&mut learner(config, trials.rows()), &trials.labels(), |_| false);
        config.seed = 1;
        assert_ne!(
            run_until(&mut learner(config, trials.rows()), &trials.labels(), |_| false),
            first
        );
    });
}

#[test]
fn with_no_labels_every_chance_is_a_half() {
    with_each_class(|config, trials| {
        let learner = Learner::new(config, vec![!0; config.memory_words().unwrap()]).unwrap();
        let mut chances = vec![0.0; 1500];
        learner.model().predict_proba(&trials.rows(), &mut chances).unwrap();
        assert!(chances.iter().all(|&chance| chance == 0.5));
        assert_eq!(learner.status().diameter, 1.0);
    });
}

#[test]
fn telling_again_replaces_the_label() {
    with_each_class(|mut config, trials| {
        config.noise = Noise::None;
        let (labels, mut learner) = (trials.labels(), learner(config, trials.rows()));
        for (row, &label) in labels[..12].iter().enumerate() {
            learner.tell(row, 1 - label).unwrap();
        }
        for (row, &label) in labels[..12].iter().enumerate() {
            learner.tell(row, label).unwrap();
        }
        let positives = labels[..12].iter().sum::<i32>() as usize;
        assert_eq!((learner.status().labels, learner.status().positives), (12, positives));
        assert_eq!(run(&mut learner, &labels), State::Converged);
        assert!(disagreement(&predictions(&learner, trials.rows()), &labels) < 0.01);
    });
}

#[test]
fn old_labels_load_in_one_update_even_sorted_by_class() {
    with_each_class(|config, trials| {
        let (labels, mut learner) = (trials.labels(), learner(config, trials.rows()));
        let mut rows: Vec<usize> = (0..1000).collect();
        rows.sort_by_key(|&row| labels[row]);
        rows.into_iter().for_each(|row| learner.record(row, labels[row]).unwrap());
        // The model has made no forecast of those labels, so a few checks are due.
        assert!(run_until(&mut learner, &labels, |_| false).len() <= 4);
        assert_eq!(learner.status().state, State::Converged);
        assert_eq!(predictions(&learner, trials.rows()), labels);
    });
}

#[test]
fn a_smaller_epsilon_resumes_a_converged_learner() {
    let points = Points::tail(5000, 5, 0.3, 1);
    let mut learner = learner(points.config(0), points.rows());
    learner.set_epsilon(0.05).unwrap();
    assert_eq!(run(&mut learner, &points.labels), State::Converged);
    let early = learner.status();
    learner.set_epsilon(0.005).unwrap();
    assert_eq!(run(&mut learner, &points.labels), State::Converged);
    assert!(
        learner.status().labels > early.labels && learner.status().diameter < early.diameter / 3.0
    );
}

#[test]
fn a_pool_may_grow_but_not_change_a_labelled_row() {
    with_each_class(|config, trials| {
        let labels = trials.labels();
        let small = Rows::new(&trials.items[..8 * 24], 24).unwrap();
        let mut learner = learner(config, small);
        assert_eq!(run(&mut learner, &labels), State::PoolUsedUp);
        for changed in [&trials.items[24..], &trials.items[..7 * 24]] {
            assert_eq!(learner.set_pool(Rows::new(changed, 24).unwrap()), Err(Error::PoolChanged));
        }
        learner.set_pool(trials.rows()).unwrap();
        assert_eq!(run(&mut learner, &labels), State::Converged);
        assert!(disagreement(&predictions(&learner, trials.rows()), &labels) < 0.01);
    });
}

#[test]
fn an_exported_model_predicts_alone_and_any_damage_is_refused() {
    with_each_class(|config, trials| {
        let mut learner = learner(config, trials.rows());
        run(&mut learner, &trials.labels());
        let (mut words, mut labels) = (exported(&learner), vec![0; 1500]);
        Model::open(config.model, &words).unwrap().predict(&trials.rows(), &mut labels).unwrap();
        assert_eq!(labels, predictions(&learner, trials.rows()));

        for place in 0..32 * words.len() {
            assert!(Model::open(config.model, &words[..place / 32]).is_err());
            words[place / 32] ^= 1 << (place % 32);
            assert!(Model::open(config.model, &words).is_err());
            words[place / 32] ^= 1 << (place % 32);
        }
    });
}

#[test]
fn errors_name_their_cause() {
    let config = Config::new(&Separator, 2);
    let short = vec![0; config.memory_words().unwrap() - 1];
    assert_eq!(Learner::new(config, short).err(), Some(Error::MemoryTooSmall));
    assert_eq!(Rows::new(&[0.0; 5], 2).err(), Some(Error::RowLayout));
    assert_eq!(Rows::new(&[0.0; 5], 0).err(), Some(Error::RowLayout));

    let mut learner = learner(config, Rows::new(&[1.0, 2.0], 2).unwrap());
    let error = learner.set_pool(Rows::new(&[1.0, 2.0, f64::NAN, 4.0], 2).unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "row 1, column 0: a value is NaN, infinite or beyond 1e30");
}

#[test]
fn no_member_keeps_a_label_that_was_replaced() {
    with_each_class(|mut config, trials| {
        config.noise = Noise::None;
        let (mut learner, row) = (learner(config, trials.rows()), trials.rows().only(0).unwrap());
        for (label, unanimous) in [(1, u64::MAX), (0, 0), (1, u64::MAX)] {
            let mut votes = [0];
            learner.tell(0, label).unwrap();
            learner.votes(&row, &mut votes).unwrap();
            assert_eq!(votes, [unanimous]);
        }
    });
}

#[test]
fn many_rows_are_predicted_as_each_is_alone_and_a_bad_one_is_named() {
    for dim in [1, 10, 16, 70] {
        let mut points = Points::tail(20_000, dim, 0.2, 0);
        let pool = points.values[..100 * dim].to_vec();
        let mut learner = learner(points.config(0), Rows::new(&pool, dim).unwrap());
        run(&mut learner, &points.labels);
        let (model, mut chances) = (learner.model(), vec![0.0; 20_000]);
        model.predict_proba(&points.rows(), &mut chances).unwrap();

        for bad in [f32::NAN, f32::NEG_INFINITY, 2e30] {
            points.values[19_000 * dim] = bad;
            let refusal = model.predict(&points.rows(), &mut vec![0; 20_000]);
            assert_eq!(refusal, Err(Error::NotFinite { row: 19_000, column: 0 }));
            for row in (0..19_000).rev().step_by(97) {
                let mut chance = [0.0];
                model.predict_proba(&points.rows().only(row).unwrap(), &mut chance).unwrap();
                assert_eq!(chance, [chances[row]]);
            }
        }
    }
}
