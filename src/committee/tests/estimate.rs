//! The estimators against their definitions.

use super::*;
use crate::committee::estimate::{Diameter, distinct_share, psi, psi_by_side, sign, split_pairs};
use crate::committee::estimate::{Interval, Split};
use crate::committee::votes::outcome;

/// The mean distance over some pairs, as a share of the rows.
fn mean_distance(sample: Votes<'_>, pairs: impl Iterator<Item = Pair>) -> f64 {
    mean(pairs.map(|pair| distance(sample, pair) as f64)) / sample.rows().len() as f64
}

fn variance(values: &[f64]) -> f64 {
    let centre = mean(values.iter().copied());
    mean(values.iter().map(|value| (value - centre).powi(2)))
}

#[test]
fn psi_and_the_diameter_are_sums_over_pairs() {
    for (members, classes) in [(2, 2), (11, 2), (64, 2), (72, 2), (11, 3), (64, 7), (72, 4)] {
        let [bits, x] = [6, 1].map(|rows| votes_among(classes, rows, members, rows as u64));
        let sample = Votes { bits: &bits, members, classes };
        assert_eq!(psi(sample), psi_within(sample, |_| true));
        let mut found = vec![0; classes];
        psi_by_side(&x, sample, |label, psi| found[label] = psi);
        assert_eq!(found, sides(&x, sample));

        let mut diameter = Diameter::default();
        assert_eq!(diameter.mean(members), 0.0);
        sample.rows().for_each(|row| diameter.add(split_pairs(row, members)));
        assert_close(diameter.mean(members), mean_distance(sample, pairs(members)));
    }
}

#[test]
fn the_interval_is_two_standard_errors_over_rows_and_members() {
    for (members, rows, classes) in [(3, 60, 2), (11, 25, 2), (11, 25, 4)] {
        let bits = votes_among(classes, rows, members, 3);
        let sample = Votes { bits: &bits, members, classes };
        let by_row = Vec::from_iter(sample.rows().map(|row| share_split(row, members)));
        // The jackknife, done the long way.
        let without =
            |out| mean_distance(sample, pairs(members).filter(|&(a, b)| a != out && b != out));
        let by_member = Vec::from_iter((0..members).map(without));
        let from_rows = variance(&by_row) / rows as f64;
        let error = 2.0 * (from_rows + variance(&by_member) * (members - 1) as f64).sqrt();

        let (value, found) = (mean_distance(sample, pairs(members)), sample.diameter().unwrap());
        assert_close(found.value, value);
        assert_close(found.low, value - error);
        assert_close(found.high, value + error + 1.5 / rows as f64);
    }
}

#[test]
fn the_interval_admits_what_a_small_sample_cannot_show() {
    let interval = |bits, members| of_two(bits, members).diameter().unwrap();
    assert_eq!(interval(&[0; 12], 8), Interval { value: 0.0, low: 0.0, high: 0.125 });
    assert_eq!(interval(&[1], 8), Interval { value: 0.25, low: 0.0, high: 1.0 });
    assert_eq!(interval(&[1, 2, 3, 1], 2), Interval { value: 0.75, low: 0.0, high: 1.0 });
}

#[test]
fn a_split_is_in_the_papers_terms() {
    // Five members make 10 pairs. Over 4 rows, the larger side keeps 6 of a psi of 24.
    let split = Split { support: 0.4, plus: 0.05, minus: 0.15, rho: 0.75 };
    assert_eq!(Split::new(2, [24, 2, 6], 5, 4), split);
    assert_eq!(Split::new(3, [24, 6, 2], 5, 4).rho, 0.75);
    // Where the sample divides nobody, there is nothing to remove.
    assert_eq!(Split::new(2, [0; 3], 5, 4).rho, 0.0);
}

#[test]
fn signatures_differ_exactly_where_the_distance_is_not_zero() {
    for members in [24, 72] {
        let bits = random_votes(5, members, 3);
        let (sample, random) = (of_two(&bits, members), &mut Random::new(0, 0));
        let mut signatures = vec![0; members];
        sample.rows().for_each(|row| sign(&mut signatures, row, random.bits()));
        for (a, b) in pairs(members) {
            assert_eq!(signatures[a] != signatures[b], distance(sample, (a, b)) > 0);
        }
        let apart = mean(pairs(members).map(|pair| (distance(sample, pair) > 0).into()));
        assert!(0.0 < apart && apart < 1.0);
        assert_close(distinct_share(&signatures), apart);
    }
}

#[test]
fn signing_changes_only_the_smaller_side() {
    for (row, expected) in [
        (0b000_111, [6, 6, 6, 5, 5, 5]),
        (0b001_111, [5, 5, 5, 5, 6, 6]),
        (0b000_011, [6, 6, 5, 5, 5, 5]),
    ] {
        let mut signatures = [5; 6];
        sign(&mut signatures, &[row], 3);
        assert_eq!(signatures, expected);
    }
}

#[test]
fn a_tie_for_the_most_votes_goes_to_the_lowest_label() {
    let plurality = |row, members| (outcome(row, members).label, outcome(row, members).votes);
    assert_eq!(plurality(&[0b000_011, 0b001_100], 6), (0, 2));
    assert_eq!(plurality(&[0b000_111, 0b111_000], 6), (1, 3));
    assert_eq!(plurality(&[0b000_001, 0b111_000], 6), (2, 3));
}
