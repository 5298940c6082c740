//! Which row to ask about: the paper's SELECT, in the practical form of its introduction.

use super::estimate::{psi, psi_split_by, split_pairs, split_share};
use super::votes::Votes;
use crate::kernel::dispatch;
use crate::kernel::math::{max, to_float};

/// A pair that an earlier row of the batch splits keeps this much of its weight. Six even splits
/// separate 64 members, who only stand for many more, so such pairs cannot just be dropped.
const SPLIT_BEFORE: f32 = 0.25;

/// The place, among `candidates`, of the row that leaves the least psi(E+(x)) + psi(E-(x)). That
/// is the row that splits the most distance: a pair that it splits goes whichever way it is labelled.
/// Distances are measured on the random rows of `sample`. In a batch, `discount` scales each row's
/// worth by the rows that are already in it.
///
/// The paper takes the larger side, which is within a factor of two of the sum. With a few dozen
/// members, that mostly follows chance in the count of votes, and takes more labels.
///
/// Ties go to the lowest of `scores`, if there are any. They are common late in a run, when few random rows divide
/// the committee.
pub(crate) fn select(
    candidates: Votes<'_>,
    scores: &[u32],
    sample: Votes<'_>,
    discount: &dyn Fn(&[u64], f32) -> f32,
) -> Option<usize> {
    dispatch!(_ => least_costly(candidates, scores, sample, discount))
}

/// Kept outside the macro, where rustfmt and cargo-mutants can see it.
#[inline(always)]
fn least_costly(
    candidates: Votes<'_>,
    scores: &[u32],
    sample: Votes<'_>,
    discount: &dyn Fn(&[u64], f32) -> f32,
) -> Option<usize> {
    let (total, mut best) = (psi(sample), None);
    for (place, x) in candidates.rows().enumerate() {
        let cost = (-discount(x, worth(x, sample, total)), scores.get(place).copied().unwrap_or(0));
        if best.is_none_or(|(least, _)| cost < least) {
            best = Some((cost, place));
        }
    }
    best.map(|(_, place)| place)
}

/// How much of psi, which is `total`, lies in the pairs that `x` splits. A fraction is added so
/// that, other things equal, the more even vote wins.
#[inline(always)]
pub(super) fn worth(x: &[u64], sample: Votes<'_>, total: u64) -> f32 {
    let (split, share) = (to_float(psi_split_by(x, sample, total)), split_share(x, sample.members));
    if sample.classes == 2 {
        return split + share;
    }
    // An outlier scatters the members over many labels, and so splits most pairs whatever their distance.
    // What chance alone would split does not count. Two labels can split only half of the pairs.
    max(split - share * to_float(total), 0.0) + share
}

/// The `worth` of `x` in a batch that already holds the `chosen` rows.
pub(crate) fn worth_beside(x: &[u64], worth: f32, chosen: Votes<'_>) -> f32 {
    dispatch!(_ => chosen.rows().fold(worth, |worth, earlier| worth * freshness(x, Votes { bits: earlier, ..chosen })))
}

/// What an earlier row of the batch does to the worth of `x`: the mean weight left on the pairs
/// that `x` splits. It is scaled to 1 for unrelated rows, which share half of their pairs.
#[inline(always)]
pub(super) fn freshness(x: &[u64], earlier: Votes<'_>) -> f32 {
    let pairs = split_pairs(x, earlier.members).max(1);
    let shared = psi_split_by(x, earlier, psi(earlier)) as u32 as f32 / pairs as f32;
    (1.0 - shared * (1.0 - SPLIT_BEFORE)) / (0.5 * (1.0 + SPLIT_BEFORE))
}
