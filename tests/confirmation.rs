//! A class that rests on one label is confirmed before a stop, even if the committee has no doubt.

mod common;

use common::*;
use dbal::{Noise, Rows, State};

#[test]
fn a_stream_asks_about_a_rare_label_until_it_has_been_given_four_times() {
    let trials = Trials::new(20_000, 6, 0.25, 1, 0);
    let mut config = as_stream(trials.config(Noise::None, 0.01, 0));
    config.literals = Some(1);
    let (labels, mut learner) = (trials.labels(), poolless(config));
    // Each item alone, and each harmless one three more times. Only one hypothesis fits.
    for item in 0..6 {
        let alone: Vec<u8> = (0..6).map(|other| (other == item).into()).collect();
        let fails = trials.culprits == [item];
        for _ in 0..if fails { 1 } else { 4 } {
            learner.add(&Rows::new(&alone, 6).unwrap(), &[fails.into()]).unwrap();
        }
    }
    let asked = stream(&mut learner, trials.rows(), &labels, |_| false);
    assert_eq!(Vec::from_iter(asked.iter().map(|&row| labels[row])), [1; 3]);
    assert_eq!(learner.status().state, State::Converged);
}
