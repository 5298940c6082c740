//! Turns a weighted committee back into an evenly weighted one.

use crate::base::random::Random;
use crate::base::slices::{at, put};

/// The share of the committee that weights this uneven are worth: 1 if they are equal, and
/// `1 / members` if one member has them all.
pub(crate) fn effective_share(weights: &[f32]) -> f32 {
    let total: f32 = weights.iter().sum();
    let squares: f32 = weights.iter().map(|weight| weight * weight).sum();
    total * total / (squares * weights.len() as f32)
}

/// Systematic resampling in place: each member ends with its weight's share of the seats, rounded
/// up or down at random. `copy(from, to)` fills a lost seat.
///
/// Half of the weights end as 1 and half as 0, and twins differ. So moving only the second half
/// parts the twins. Whatever a member is like, it is as likely to be in either half: choosing by
/// that would bias the sample.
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
        // Only the negative weights of a forged snapshot could pass the last seat.
        let seats = ((running / total * members as f32 + offset) as usize).min(members);
        *weight = seats.saturating_sub(given) as f32;
        given = seats;
    }

    const STAY: f32 = -1.0;
    const MOVE: f32 = -2.0;
    let (mut vacant, mut moves) = (0, random.below(2) == 0);
    for from in 0..members {
        let mut to = from;
        for seat in 0..at(weights, from) as usize {
            if seat > 0 {
                vacant = (vacant..members).find(|&seat| at(weights, seat) == 0.0).unwrap_or(from);
                to = vacant;
                copy(from, to);
            }
            put(weights, to, if moves { MOVE } else { STAY });
            moves = !moves;
        }
    }
    weights.iter_mut().for_each(|weight| *weight = f32::from(*weight == STAY));
}
