//! The paper's definitions, computed pair by pair, for the tests to compare with.

mod estimate;
mod resample;
mod select;
mod stop;

use super::votes::{Votes, words_for};
use crate::base::random::Random;
use crate::base::slices::{bit, set_bit};

/// Each row leans its own way, so some are even and some nearly unanimous.
fn random_votes(rows: usize, members: usize, seed: u64) -> Vec<u64> {
    let random = &mut Random::new(seed, 0);
    let mut bits = vec![0; rows * words_for(members)];
    for row in bits.chunks_mut(words_for(members)) {
        let lean = random.uniform();
        (0..members).for_each(|member| set_bit(row, member, random.uniform() < lean));
    }
    bits
}

type Pair = (usize, usize);

fn pairs(members: usize) -> impl Iterator<Item = Pair> {
    (0..members).flat_map(|a| (0..a).map(move |b| (a, b)))
}

fn splits(row: &[u64], (a, b): Pair) -> bool {
    bit(row, a) != bit(row, b)
}

/// The share of all pairs that a row splits.
fn share_split(row: &[u64], members: usize) -> f64 {
    mean(pairs(members).map(|pair| splits(row, pair).into()))
}

/// The distance between two members, counted in rows.
fn distance(sample: Votes<'_>, pair: Pair) -> u64 {
    sample.rows().filter(|row| splits(row, pair)).count() as u64
}

/// The sum of distances over the pairs whose members are both `inside`.
fn psi_within(sample: Votes<'_>, inside: impl Fn(usize) -> bool) -> u64 {
    let within = pairs(sample.members).filter(|&(a, b)| inside(a) && inside(b));
    within.map(|pair| distance(sample, pair)).sum()
}

/// psi within the members that vote 1 on `x`, and within those that vote 0.
fn sides(x: &[u64], sample: Votes<'_>) -> [u64; 2] {
    [true, false].map(|vote| psi_within(sample, |member| bit(x, member) == vote))
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let values = Vec::from_iter(values);
    values.iter().sum::<f64>() / values.len() as f64
}

#[track_caller]
fn assert_close(found: f32, expected: f64) {
    let close = (f64::from(found) - expected).abs() <= 1e-5 * expected.abs();
    assert!(close, "found {found}, expected {expected}");
}
