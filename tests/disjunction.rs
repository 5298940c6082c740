//! Disjunctions, from the first trial to the stop.

mod common;

use common::*;
use dbal::{Config, Disjunction, Error, Noise, Rows, State};

#[test]
fn the_culprits_are_named_in_few_trials() {
    // Four of a hundred take 21.9 bits.
    for (noise, flips, known, most) in [
        (Noise::None, 0.0, Some(4), 24.0),
        (Noise::None, 0.0, None, 28.0),
        (Noise::Auto, 0.05, None, 58.0),
    ] {
        let labels = (0..15).map(|seed| {
            let trials = Trials::new(4000, 100, 0.25, 4, seed);
            let mut config = trials.config(noise, 0.002, seed);
            config.literals = known;
            let mut learner = learner(config, trials.rows());
            assert_eq!(
                run(&mut learner, &flipped(&trials.labels(), flips, seed)),
                State::Converged
            );
            assert_eq!(literals(&learner), trials.culprits);
            learner.status().labels
        });
        assert!(median(labels.collect()) <= most);
    }
}

#[test]
fn a_culprit_that_is_seldom_on_is_not_missed() {
    for seed in 0..10 {
        let mut trials = Trials::new(10_000, 60, 0.25, 3, seed);
        trials.redraw(trials.culprits[0], 0.002, seed);
        let mut learner = learner(trials.config(Noise::Auto, 0.01, seed), trials.rows());
        run(&mut learner, &trials.labels());
        assert_eq!(literals(&learner), trials.culprits);
    }
}

#[test]
fn doubt_that_no_open_row_can_settle_is_not_convergence() {
    // One row alone has item 5 on. Its failure is either that item's doing or a flake.
    let mut trials = Trials::new(2000, 30, 0.25, 1, 2);
    trials.redraw(5, 0.0, 0);
    trials.items[..30].fill(0);
    trials.items[5] = 1;
    trials.culprits = vec![5, 9];
    let mut learner = learner(trials.config(Noise::Auto, 0.01, 0), trials.rows());
    assert_eq!(run(&mut learner, &trials.labels()), State::PoolUsedUp);
    assert!(learner.status().labels < 60 && literals(&learner).contains(&9));
}

#[test]
fn probabilities_allow_for_flaky_trials() {
    let trials = Trials::new(3000, 30, 0.2, 2, 3);
    let (truth, mut chances) = (trials.labels(), vec![0.0; 3000]);
    let mut learner = learner(trials.config(Noise::Auto, 0.01, 0), trials.rows());
    for (row, &label) in flipped(&truth, 0.1, 3).iter().enumerate().take(900) {
        learner.record(row, label).unwrap();
    }
    learner.ask().unwrap();
    learner.model().predict_proba(&trials.rows(), &mut chances).unwrap();
    assert!(
        chances
            .iter()
            .zip(truth)
            .all(|(chance, label)| (chance - (0.1 + 0.8 * label as f32)).abs() < 0.03)
    );
    assert!((learner.status().noise - 0.1).abs() < 0.03);
}

#[test]
fn a_contradiction_ends_when_it_is_corrected() {
    // Both items pass alone, so together they cannot fail.
    let mut config = Config::new(&Disjunction, 3);
    config.noise = Noise::None;
    let mut learner = learner(config, Rows::bits(&[0b001, 0b010, 0b011, 0b100], 3).unwrap());
    learner.tell(0, 0).unwrap();
    learner.tell(1, 0).unwrap();
    assert_eq!(learner.tell(2, 1), Ok(State::Contradiction));
    assert_eq!(learner.tell(3, 0), Ok(State::Contradiction));
    assert_ne!(learner.tell(1, 1), Ok(State::Contradiction));
    assert_eq!((literals(&learner), learner.status().labels), (vec![1], 4));
}

#[test]
fn a_value_other_than_0_or_1_is_named() {
    let mut trials = Trials::new(10, 70, 0.5, 1, 4);
    let copy = trials.items.clone();
    let mut learner = learner(trials.config(Noise::Auto, 0.01, 0), Rows::new(&copy, 70).unwrap());
    trials.items[6 * 70 + 66] = 2;
    assert_eq!(learner.set_pool(trials.rows()), Err(Error::NotBinary { row: 6, column: 66 }));
}

#[test]
fn a_double_that_is_only_nearly_1_is_refused_in_any_layout() {
    let values = [0.0, -0.0, 1.0, 1.0_f64.next_down()];
    let mut learner = poolless(dbal::Config::new(&dbal::Disjunction, 2));
    for strides in [[16, 8], [8, 16]] {
        let rows =
            dbal::Rows::strided(bytemuck::bytes_of(&values), dbal::Format::F64, 2, 2, strides);
        assert_eq!(
            learner.set_pool(rows.unwrap()),
            Err(dbal::Error::NotBinary { row: 1, column: 1 })
        );
    }
}
