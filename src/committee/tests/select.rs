//! Select against a search over all pairs.

use super::*;
use crate::committee::select::{freshness, select, worth, worth_beside};

fn of_eight(bits: &[u64]) -> Votes<'_> {
    of_two(bits, 8)
}

/// The mean weight of the pairs that `x` splits, once those that `earlier` splits keep a quarter.
/// An unrelated row splits half of them, which leaves 5/8.
fn weight_left(x: &[u64], earlier: &[u64], members: usize) -> f64 {
    let split = pairs(members).filter(|&pair| splits(x, members, pair));
    mean(split.map(|pair| if splits(earlier, members, pair) { 0.25 } else { 1.0 })) / 0.625
}

/// The distances of the pairs that `x` splits, and the share of pairs that those are.
fn gain(x: &[u64], sample: Votes<'_>) -> f64 {
    let split = pairs(sample.members).filter(|&pair| splits(x, sample.members, pair));
    let distances = split.map(|pair| distance(sample, pair));
    distances.sum::<u64>() as f64 + share_split(x, sample.members)
}

#[test]
fn select_leaves_the_least_psi_on_the_two_sides() {
    for (members, seed) in [(8, 0), (8, 1), (21, 2), (72, 3)] {
        let (sample, candidates) = (random_votes(5, members, seed), random_votes(7, members, 9));
        let [sample, candidates] = [&sample[..], &candidates].map(|bits| of_two(bits, members));
        let left = Vec::from_iter(candidates.rows().map(|x| sides(x, sample).iter().sum::<u64>()));
        let chosen = select(candidates, &[0; 7], sample, &|_, worth| worth).unwrap();
        assert_eq!(Some(&left[chosen]), left.iter().min());
    }
}

#[test]
fn ties_go_to_the_more_even_vote_then_the_lower_score_then_the_first() {
    let best = |bits, scores| select(of_eight(bits), scores, of_eight(&[]), &|_, worth| worth);
    assert_eq!(best(&[0x01, 0x0f, 0x3f], &[0, 9, 0]), Some(1));
    assert_eq!(best(&[1, 2, 4], &[5, 3, 4]), Some(1));
    assert_eq!(best(&[1, 2, 4], &[5, 3, 3]), Some(1));
    assert_eq!(best(&[], &[]), None);
}

#[test]
fn worth_and_freshness_are_sums_over_pairs() {
    for members in [21, 72] {
        let bits = random_votes(4, members, 4);
        let sample = of_two(&bits, members);
        let total = psi_within(sample, |_| true);
        let dividing = sample.rows().filter(|x| share_split(x, members) > 0.0);
        for (x, earlier) in dividing.zip(sample.rows().rev()) {
            assert_close(worth(x, sample, total), gain(x, sample));
            assert_close(freshness(x, of_two(earlier, members)), weight_left(x, earlier, members));
        }
    }
    assert_eq!(freshness(&[0x0f], of_eight(&[0x33])), 1.0);
    // A row that splits no pair is worth 0, which a NaN here would spoil.
    assert!(freshness(&[0], of_eight(&[0x33])).is_finite());
}

#[test]
fn each_row_of_a_batch_discounts_the_pairs_that_it_splits() {
    let candidates = of_eight(&[0x0f, 0x1f, 0x33, 0x35, 0x55, 0x03, 0x71]);
    for seed in 0..8 {
        let (sample, chosen) = (random_votes(9, 8, seed), [0x0f, 0x35]);
        let value = |x| {
            let left = chosen.map(|earlier| weight_left(x, &[earlier], 8));
            gain(x, of_eight(&sample)) * left[0] * left[1]
        };
        let values = Vec::from_iter(candidates.rows().map(value));
        let best = select(candidates, &[], of_eight(&sample), &|x, worth| {
            worth_beside(x, worth, of_eight(&chosen))
        })
        .unwrap();
        assert!(values.iter().all(|&value| value <= values[best] * 1.00001), "{values:?}");
    }
}

#[test]
fn among_more_classes_worth_is_the_covariance_of_being_split_with_distance() {
    let (members, classes) = (21, 5);
    let bits = votes_among(classes, 12, members, 5);
    let sample = Votes { bits: &bits, members, classes };
    let typical = mean(pairs(members).map(|pair| distance(sample, pair) as f64));
    for (x, earlier) in sample.rows().zip(sample.rows().rev()) {
        let split = pairs(members).filter(|&pair| splits(x, members, pair));
        let excess: f64 = split.map(|pair| distance(sample, pair) as f64 - typical).sum();
        let found = worth(x, sample, psi_within(sample, |_| true));
        assert!((f64::from(found) - excess.max(0.0) - share_split(x, members)).abs() < 1e-3);
        if share_split(x, members) > 0.0 {
            assert_close(
                freshness(x, Votes { bits: earlier, ..sample }),
                weight_left(x, earlier, members),
            );
        }
    }
}
