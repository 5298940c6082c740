//! Turns a weighted committee back into an evenly weighted one.

use crate::random::Random;
use crate::store::{at, put};

/// The share of the committee that weights this uneven are worth: 1 if they are equal, and
/// `1 / members` if one member has them all.
pub(crate) fn effective_share(weights: &[f32]) -> f32 {
    let total: f32 = weights.iter().sum();
    let squares: f32 = weights.iter().map(|weight| weight * weight).sum();
    total * total / (squares * weights.len() as f32)
}

/// Systematic resampling in place: each member ends with its weight's share of the seats, rounded
/// up or down at random. `copy(from, to)` fills a lost seat, and every weight ends as 1.
pub(crate) fn resample(
    weights: &mut [f32],
    random: &mut Random,
    mut copy: impl FnMut(usize, usize),
) {
    let members = weights.len();
    let total: f32 = weights.iter().sum();
    // Rounding cannot lose or add a seat: the last running sum is exactly `total`.
    let offset = random.uniform() * 0.999;
    let (mut running, mut given) = (0.0, 0);
    for weight in weights.iter_mut() {
        running += *weight;
        let seats = (running / total * members as f32 + offset) as usize;
        *weight = seats.saturating_sub(given) as f32;
        given = seats;
    }

    let mut from = 0;
    for to in 0..members {
        if at(weights, to) == 0.0 {
            from = (from..members).find(|&from| at(weights, from) > 1.0).unwrap_or(to);
            copy(from, to);
            put(weights, from, at(weights, from) - 1.0);
        }
    }
    weights.fill(1.0);
}

/// Keeps each member with the chance that is its weight, of at most 1, and fills the other seats
/// with copies of those kept, in turn. The kept ones are then a fair sample as they stand, so only
/// the copies need move. Their weights end as 0, and the others' as 1.
pub(crate) fn thin(weights: &mut [f32], random: &mut Random, mut copy: impl FnMut(usize, usize)) {
    let mut owed = random.uniform();
    for weight in weights.iter_mut() {
        owed += *weight;
        *weight = if owed >= 1.0 { 1.0 } else { 0.0 };
        owed -= *weight;
    }
    let members = weights.len();
    let mut from = random.below(members as u32) as usize;
    for to in (0..members).filter(|&to| at(weights, to) == 0.0) {
        let mut later = (from + 1..members).chain(0..from + 1);
        from = later.find(|&from| at(weights, from) == 1.0).unwrap_or(to);
        copy(from, to);
    }
}
