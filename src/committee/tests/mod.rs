//! The paper's definitions, computed pair by pair, for the tests to compare with.

mod estimate;
mod resample;
mod select;
mod stop;

use super::votes::{Votes, row_words, words_for};
use crate::base::random::Random;
use crate::base::slices::{bit, set_bit};

/// Each row leans its own way, so some are even and some nearly unanimous.
fn votes_among(classes: usize, rows: usize, members: usize, seed: u64) -> Vec<u64> {
    let random = &mut Random::new(seed, 0);
    let mut bits = vec![0; rows * row_words(members, classes)];
    for row in bits.chunks_mut(row_words(members, classes)) {
        let lean = random.uniform();
        for member in 0..members {
            let mut masks = row.chunks_mut(words_for(members));
            masks
                .find(|_| random.uniform() < lean)
                .into_iter()
                .for_each(|it| set_bit(it, member, true));
        }
    }
    bits
}

fn random_votes(rows: usize, members: usize, seed: u64) -> Vec<u64> {
    votes_among(2, rows, members, seed)
}

fn of_two(bits: &[u64], members: usize) -> Votes<'_> {
    Votes { bits, members, classes: 2 }
}

fn label(row: &[u64], members: usize, member: usize) -> usize {
    (1..).zip(row.chunks(words_for(members))).find(|it| bit(it.1, member)).map_or(0, |it| it.0)
}

type Pair = (usize, usize);

fn pairs(members: usize) -> impl Iterator<Item = Pair> {
    (0..members).flat_map(|a| (0..a).map(move |b| (a, b)))
}

fn splits(row: &[u64], members: usize, (a, b): Pair) -> bool {
    label(row, members, a) != label(row, members, b)
}

/// The share of all pairs that a row splits.
fn share_split(row: &[u64], members: usize) -> f64 {
    mean(pairs(members).map(|pair| splits(row, members, pair).into()))
}

/// The distance between two members, counted in rows.
fn distance(sample: Votes<'_>, pair: Pair) -> u64 {
    sample.rows().filter(|row| splits(row, sample.members, pair)).count() as u64
}

/// The sum of distances over the pairs whose members are both `inside`.
fn psi_within(sample: Votes<'_>, inside: impl Fn(usize) -> bool) -> u64 {
    let within = pairs(sample.members).filter(|&(a, b)| inside(a) && inside(b));
    within.map(|pair| distance(sample, pair)).sum()
}

/// psi within the members that give `x` each label.
fn sides(x: &[u64], sample: Votes<'_>) -> Vec<u64> {
    let side = |vote| psi_within(sample, |member| label(x, sample.members, member) == vote);
    (0..sample.classes).map(side).collect()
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
