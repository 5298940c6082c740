//! Several questions at once, from dbal's committee and from the caller's own.

mod common;

use std::collections::HashSet;

use common::*;
use dbal::{Error, Noise, Rows, State, Votes};
use rand::RngExt;

#[test]
fn no_batch_holds_a_copy_of_one_of_its_rows_or_of_a_labelled_one() {
    let sphere = Points::sphere(150, 8, 0);
    let (values, answers) = (sphere.values.repeat(10), flipped(&sphere.labels, 0.1, 0));
    let config = sphere.paper_config(Noise::Auto, 0.0, 0);
    let (mut learner, mut seen) = (learner(config, Rows::new(&values, 8).unwrap()), HashSet::new());
    for size in [8, 1, 100, 32, 32] {
        for row in batch(&mut learner, size) {
            assert!(seen.insert(row % 150));
            learner.record(row, answers[row % 150]).unwrap();
        }
    }
    assert_eq!((seen.len(), batch(&mut learner, 8)), (150, vec![]));
    assert_eq!(learner.status().state, State::PoolUsedUp);
}

#[test]
fn a_batch_is_the_same_until_an_answer_comes_and_then_leaves_the_rest_out() {
    with_each_class(|config, trials| {
        let mut learner = learner(config, trials.rows());
        let first = batch(&mut learner, 8);
        assert_eq!((batch(&mut learner, 8), learner.ask()), (first.clone(), Ok(Some(first[0]))));
        assert_eq!(batch(&mut learner, 12)[..8], first);
        learner.tell(first[5], trials.labels()[first[5]]).unwrap();
        assert!(batch(&mut learner, 500).iter().all(|row| !first.contains(row)));
        learner.tell(first[2], trials.labels()[first[2]]).unwrap();
        assert_eq!(learner.status().labels, 2);
    });
}

#[test]
fn answers_may_come_in_any_order_or_never() {
    with_each_class(|mut config, trials| {
        config.max_labels = 400;
        let (labels, mut learner) = (trials.labels(), learner(config, trials.rows()));
        loop {
            let rows = batch(&mut learner, 24);
            let Some((&last, rest)) = rows.split_last() else { break };
            learner.tell(last, labels[last]).unwrap();
            for &row in rest.iter().rev().step_by(4) {
                learner.tell(row, labels[row]).unwrap();
            }
        }
        assert_eq!(learner.status().state, State::Converged);
        assert!(disagreement(&predictions(&learner, trials.rows()), &labels) < 0.01);
    });
}

#[test]
fn unanswered_rows_come_back_when_nothing_else_is_left() {
    let sphere = Points::sphere(12, 3, 1);
    let mut learner = learner(sphere.paper_config(Noise::Auto, 0.0, 0), sphere.rows());
    while let Some(&row) = batch(&mut learner, 20).last() {
        learner.tell(row, sphere.labels[row]).unwrap();
    }
    assert_eq!(learner.status().labels, 12);
}

#[test]
fn a_batch_fits_in_the_log() {
    with_each_class(|mut config, trials| {
        config.max_labels = 10;
        let mut learner = learner(config, trials.rows());
        let rows = batch(&mut learner, 16);
        assert_eq!(rows.len(), 10);
        assert_eq!(learner.tell_many(&rows, &[0, 1].repeat(5)), Ok(State::LogFull));
    });
}

#[test]
fn the_rows_of_a_batch_are_nearer_right_angles_than_random_ones() {
    // Random directions in 25 dimensions have a mean squared cosine of 1/25.
    let squares = (0..20).flat_map(|seed| {
        let sphere = Points::sphere(5000, 25, seed);
        let mut learner = learner(sphere.paper_config(Noise::None, 0.0, seed), sphere.rows());
        let rows = batch(&mut learner, 8);
        let pairs = (0..8).flat_map(|a| (0..a).map(move |b| (a, b)));
        pairs
            .map(|(a, b)| dot(sphere.row(rows[a]), sphere.row(rows[b])).powi(2))
            .collect::<Vec<_>>()
    });
    assert!(squares.sum::<f32>() / (20.0 * 28.0) < 0.9 / 25.0);
}

#[test]
fn own_votes_give_the_diameter_and_the_choice_that_the_definitions_do() {
    for members in [2_usize, 5, 64, 100] {
        let (rng, words) = (&mut rng(members as u64), members.div_ceil(64));
        let rows: Vec<Vec<bool>> = (0..40)
            .map(|row| (0..members).map(|_| rng.random_bool(f64::from(row) / 50.0)).collect())
            .collect();
        let mut bits = vec![0; 40 * words];
        for (row, member) in (0..40).flat_map(|row| (0..members).map(move |member| (row, member))) {
            bits[row * words + member / 64] |= u64::from(rows[row][member]) << (member % 64);
        }
        let psi = |inside: &dyn Fn(usize) -> bool| -> usize {
            let pairs = (0..members).flat_map(|a| (0..a).map(move |b| (a, b)));
            let distance =
                |(a, b): (usize, usize)| rows.iter().filter(|row| row[a] != row[b]).count();
            pairs.filter(|&(a, b)| inside(a) && inside(b)).map(distance).sum()
        };
        let cost = |row: usize| psi(&|m| rows[row][m]) + psi(&|m| !rows[row][m]);

        let votes = Votes::new(&bits, members).unwrap();
        let diameter = psi(&|_| true) as f32 / (20 * members * (members - 1)) as f32;
        assert!((votes.diameter().unwrap().value - diameter).abs() < 1e-6);
        let best = votes.select(votes).unwrap();
        assert_eq!(Some(cost(best)), (0..40).map(cost).min());
        let mut all = [0; 50];
        assert_eq!(votes.select_batch(votes, &mut [0.0; 40], &mut all), Ok(40));
        assert_eq!((all[0], HashSet::from(all).len()), (best, 40));
    }
}

#[test]
fn an_own_batch_prefers_a_new_split_to_a_repeated_one() {
    let votes = Votes::new(&[0x0f, 0x0f, 0xf0, 0x33, 0x01, 0x55], 8).unwrap();
    let mut batch = [0; 3];
    votes.select_batch(votes, &mut [0.0; 6], &mut batch).unwrap();
    batch.sort_unstable();
    assert_eq!(batch, [0, 3, 5]);
}

#[test]
fn malformed_votes_are_refused() {
    for (bits, members) in [(&[1_u64][..], 1), (&[1], 0), (&[4], 2), (&[1], 65), (&[0; 17], 1025)] {
        assert_eq!(Votes::new(bits, members).err(), Some(Error::Votes));
    }
    let [five, six] = [5, 6].map(|members| Votes::new(&[3], members).unwrap());
    assert_eq!(five.select(six), Err(Error::Votes));
    assert_eq!(Votes::new(&[], 5).unwrap().select(five), Err(Error::EmptyPool));
}

#[test]
fn rows_that_are_still_out_are_not_handed_out_again() {
    let sphere = Points::sphere(500, 10, 0);
    let (values, answers) = (sphere.values.repeat(10), flipped(&sphere.labels, 0.05, 0));
    let config = sphere.paper_config(Noise::Auto, 0.0, 0);
    let mut learner = learner(config, Rows::new(&values, 10).unwrap());
    let mut out = batch(&mut learner, 8);
    for _ in 0..10 {
        learner.tell(out[0], answers[out[0] % 500]).unwrap();
        let next = batch(&mut learner, 8);
        assert!(next.iter().all(|row| out.iter().all(|other| row % 500 != other % 500)));
        out.iter().for_each(|&row| learner.record(row, answers[row % 500]).unwrap());
        out = next;
    }
}
