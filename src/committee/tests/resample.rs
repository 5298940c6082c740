//! Resampling gives the right number of seats on average.

use crate::base::random::Random;
use crate::committee::resample::resample;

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

#[test]
fn weights_that_nearly_cancel_take_no_longer() {
    let mut copies = 0;
    resample(&mut [1.0, -1.0, 1e-6, 0.0], &mut Random::new(0, 0), |_, _| copies += 1);
    assert!(copies <= 16, "{copies}");
}
