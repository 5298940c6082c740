//! Trials that dbal designs.

mod common;

use common::*;
use dbal::{Noise, Rows, State};
use rand::RngExt;

#[test]
fn right_results_take_about_one_trial_a_bit() {
    // Three of 200 is 20.3 bits, and their number, of 0 to 8, is 3.2 more.
    let counts = (0..15).map(|seed| {
        let culprits = Trials::new(0, 200, 0.0, 3, seed).culprits;
        let mut learner = poolless(trials_config(200, Noise::None, seed));
        let trials =
            run_trials(&mut learner, |items| culprits.iter().any(|&item| items[item] == 1));
        assert_eq!((learner.status().state, literals(&learner)), (State::Converged, culprits));
        trials.len()
    });
    assert!(median(counts.collect()) <= 26.0);
}

#[test]
fn small_flaky_trials_keep_to_their_limit_and_seldom_miss_a_culprit() {
    let right = (0..40).filter(|&seed| {
        let (culprits, rng) = (Trials::new(0, 100, 0.0, 2, seed).culprits, &mut rng(!seed));
        let mut config = trials_config(100, Noise::Auto, seed);
        (config.max_items, config.shortlist) = (Some(5), 16);
        let mut learner = poolless(config);
        let fails =
            |items: &[u8]| culprits.iter().any(|&item| items[item] == 1) && rng.random_bool(0.9);
        let trials = run_trials(&mut learner, fails);
        assert!(trials.iter().all(|items| (1..=5).contains(&items.iter().sum::<u8>())));
        literals(&learner) == culprits
    });
    assert!(right.count() >= 38);
}

#[test]
fn a_trial_is_the_same_until_answered_and_a_repeat_counts() {
    let mut learner = poolless(trials_config(50, Noise::Auto, 0));
    let (mut first, mut again) = ([9; 50], [9; 50]);
    assert_eq!(
        (learner.ask_trial(&mut first), learner.ask_trial(&mut again)),
        (Ok(true), Ok(true))
    );
    assert_eq!(first, again);
    for failed in [1, 0, 1] {
        learner.add(&Rows::new(&first, 50).unwrap(), &[failed]).unwrap();
    }
    assert_eq!((learner.status().labels, learner.status().positives), (3, 2));
}

#[test]
fn with_no_culprit_it_ends_as_one_class() {
    let mut learner = poolless(trials_config(300, Noise::Auto, 0));
    let trials = run_trials(&mut learner, |_| false);
    assert_eq!((learner.status().state, literals(&learner)), (State::OneClass, vec![]));
    assert!((0..300).all(|item| trials.iter().any(|items| items[item] == 1)));
}

#[test]
fn more_culprits_than_it_can_name_is_no_convergence() {
    for seed in 0..5 {
        let culprits = Trials::new(0, 100, 0.0, 4, seed).culprits;
        let mut config = trials_config(100, Noise::None, seed);
        config.max_literals = 3;
        let mut learner = poolless(config);
        run_trials(&mut learner, |items| culprits.iter().any(|&item| items[item] == 1));
        assert_eq!(learner.status().state, State::Contradiction);
    }
}
