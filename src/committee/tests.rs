//! The estimators and select against their definitions, pair by pair, and the stop rule's cases.

use super::estimate::{Diameter, distinct_share, psi_of_sides, sign};
use super::resample::resample;
use super::select::select;
use super::stop::{Evidence, Verdict, judge};
use super::votes::{Votes, ayes, words_for};
use crate::random::Random;
use crate::store::{bit, set_bit};

fn random_votes(rows: usize, members: usize, seed: u64) -> Vec<u64> {
    let random = &mut Random::new(seed, 0);
    let mut bits = vec![0; rows * words_for(members)];
    for row in bits.chunks_mut(words_for(members)) {
        let lean = random.uniform();
        (0..members).for_each(|member| set_bit(row, member, random.uniform() < lean));
    }
    bits
}

fn distance(sample: Votes<'_>, a: usize, b: usize) -> u64 {
    sample.rows().filter(|row| bit(row, a) != bit(row, b)).count() as u64
}

fn pairs(members: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..members).flat_map(|a| (0..a).map(move |b| (a, b)))
}

/// The sum of distances over the pairs whose members are both `inside`.
fn psi(sample: Votes<'_>, inside: impl Fn(usize) -> bool) -> u64 {
    let within = pairs(sample.members).filter(|&(a, b)| inside(a) && inside(b));
    within.map(|(a, b)| distance(sample, a, b)).sum()
}

#[test]
fn the_estimators_and_select_match_their_definitions() {
    for members in [8, 64, 72] {
        let (sample, candidates) = (random_votes(40, members, 1), random_votes(25, members, 2));
        let [sample, candidates] = [&sample, &candidates].map(|bits| Votes { bits, members });

        let mut diameter = Diameter::default();
        sample.rows().for_each(|row| diameter.add(ayes(row), members));
        let expected = psi(sample, |_| true) as f32 / (40 * pairs(members).count()) as f32;
        assert!((diameter.mean(members) - expected).abs() < 1e-6);

        let mut larger_sides = Vec::new();
        for x in candidates.rows() {
            let sides =
                [psi(sample, |member| bit(x, member)), psi(sample, |member| !bit(x, member))];
            assert_eq!(psi_of_sides(x, sample), sides);
            larger_sides.push(sides[0].max(sides[1]));
        }
        let chosen = select(candidates, &[0; 25], sample, Votes { bits: &[], members }).unwrap();
        assert_eq!(Some(&larger_sides[chosen]), larger_sides.iter().min());
    }
}

#[test]
fn select_breaks_ties_by_score() {
    let votes = |bits| Votes { bits, members: 8 };
    assert_eq!(select(votes(&[1, 2, 4]), &[5, 3, 4], votes(&[]), votes(&[])), Some(1));
    assert_eq!(select(votes(&[]), &[], votes(&[]), votes(&[])), None);
}

#[test]
fn signatures_differ_exactly_where_the_distance_is_not_zero() {
    let bits = random_votes(3, 24, 3);
    let (sample, random) = (Votes { bits: &bits, members: 24 }, &mut Random::new(0, 0));
    let mut signatures = [0; 24];
    sample.rows().for_each(|row| sign(&mut signatures, row, random.bits()));
    let apart = pairs(24).filter(|&(a, b)| distance(sample, a, b) > 0).count();
    assert!(0 < apart && apart < 276);
    assert_eq!(distinct_share(&signatures), apart as f32 / 276.0);
}

#[test]
fn resampling_gives_each_member_its_share_of_seats() {
    let weights = [0.0, 2.5, 0.25, 1.0, 0.0, 3.75, 0.5, 0.0];
    let mut totals = [0.0; 8];
    for seed in 0..2000 {
        let mut seats: Vec<usize> = (0..8).collect();
        resample(&mut weights.clone(), &mut Random::new(seed, 0), |from, to| {
            seats[to] = seats[from]
        });
        for member in 0..8 {
            let won = seats.iter().filter(|&&seat| seat == member).count() as f32;
            assert!((won - weights[member]).abs() < 1.0);
            totals[member] += won / 2000.0;
        }
    }
    assert!(
        totals.iter().zip(weights).all(|(mean, weight)| (mean - weight).abs() < 0.04),
        "{totals:?}"
    );
}

#[test]
fn the_stop_rule_needs_each_of_its_conditions() {
    let labels = |count, positives| crate::class::Labels { count, positives };
    let sure = Evidence {
        unlabelled_diameter: 0.0,
        labels: labels(100, 40),
        members: 64,
        pool_rows: 100_000,
        draws: 4,
        rows: 8000,
        rows_this_draw: 2000,
        open_rows: 8000,
        open_diameter: 0.005,
        minority: 0.3,
        rivals: false,
        can_confirm: false,
        ambiguity: 0.0,
        open_ambiguity: 0.0,
    };
    assert_eq!(judge(&sure, 0.01), Verdict::Converged);
    assert_eq!(judge(&Evidence { open_diameter: 0.0, ..sure }, 0.0), Verdict::Continue);
    let unanimous = Evidence { minority: 0.0, open_diameter: 0.0, ..sure };
    for (evidence, verdict) in [
        (Evidence { open_diameter: 0.011, ..sure }, Verdict::Continue),
        (Evidence { open_diameter: 0.0097, ..sure }, Verdict::Continue),
        (Evidence { open_diameter: 0.0097, pool_rows: 8000, ..sure }, Verdict::Converged),
        (Evidence { minority: 0.04, ..sure }, Verdict::Continue),
        (Evidence { labels: labels(999, 400), rows: 65_536, ..unanimous }, Verdict::Continue),
        (unanimous, Verdict::Continue),
        (Evidence { open_rows: 0, open_diameter: 0.0, ..sure }, Verdict::Continue),
        (Evidence { rows_this_draw: 256, ..sure }, Verdict::MoreRows),
        (Evidence { can_confirm: true, ..sure }, Verdict::Confirm),
        (Evidence { draws: 3, ..sure }, Verdict::FreshDraw),
        (Evidence { members: 8, ..sure }, Verdict::FreshDraw),
        (Evidence { labels: labels(458, 0), ..sure }, Verdict::Continue),
        (Evidence { labels: labels(459, 459), ..sure }, Verdict::OneClass),
        (Evidence { labels: labels(470, 9), ..unanimous }, Verdict::MoreRows),
        (Evidence { labels: labels(470, 9), rows: 65_536, ..unanimous }, Verdict::OneClass),
        (Evidence { rivals: true, ..sure }, Verdict::MoreRows),
        (Evidence { open_ambiguity: 0.02, ambiguity: 0.02, ..sure }, Verdict::Continue),
        (Evidence { ambiguity: 0.02, ..sure }, Verdict::NothingLeftToAsk),
    ] {
        assert_eq!(judge(&evidence, 0.01), verdict, "{evidence:?}");
    }
}

#[test]
fn the_half_that_stays_is_a_fair_sample_and_holds_no_twins() {
    let weights = [0.0, 2.0, 0.5, 1.5, 0.2, 1.0, 0.8, 2.0];
    let mut totals = [0.0; 8];
    for seed in 0..4000 {
        let (mut seats, mut stays) = ([0, 1, 2, 3, 4, 5, 6, 7], weights);
        resample(&mut stays, &mut Random::new(seed, 0), |from, to| seats[to] = seats[from]);
        let mut kept = [0.0; 8];
        seats.iter().zip(stays).for_each(|(&member, stays)| kept[member] += stays);
        assert!(kept.iter().sum::<f32>() == 4.0 && kept.iter().all(|&count| count <= 1.0));
        totals.iter_mut().zip(kept).for_each(|(total, kept)| *total += kept / 2000.0);
    }
    assert!(totals.iter().zip(weights).all(|(mean, weight)| (mean - weight).abs() < 0.06));
}
