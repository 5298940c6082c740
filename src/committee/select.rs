//! Which row to ask about: the paper's SELECT, in the practical form of its introduction.

use super::estimate::psi_of_sides;
use super::votes::Votes;
use crate::kernel::dispatch;

/// The place, among `candidates`, of the row that leaves the smallest sum of distances whichever
/// way it is labelled: the least max(psi(E+(x)), psi(E-(x))). Distances are measured on the random
/// rows of `sample`.
///
/// Ties go to the lowest of `scores`. They are common late in a run, when few random rows divide
/// the committee.
pub(crate) fn select(candidates: Votes<'_>, scores: &[u32], sample: Votes<'_>) -> Option<usize> {
    dispatch!(_ => {
        let mut best = None;
        for (place, (x, &score)) in candidates.rows().zip(scores).enumerate() {
            let [plus, minus] = psi_of_sides(x, sample);
            let cost = (plus.max(minus), score);
            if best.is_none_or(|(least, _)| cost < least) {
                best = Some((cost, place));
            }
        }
        best.map(|(_, place)| place)
    })
}
