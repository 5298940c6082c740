//! Which row to ask about: the paper's SELECT, in the practical form of its introduction.

use super::estimate::psi_of_sides;
use super::votes::Votes;
use crate::kernel::dispatch;

/// The place, among `candidates`, of the row that leaves the smallest sum of distances whichever
/// way it is labelled: the least max(psi(E+(x)), psi(E-(x))). Ties go to the first.
///
/// Distances are measured on the random rows of `sample` and on the candidates themselves. Late
/// in a run few random rows divide the committee, and the candidates still tell members apart.
pub(crate) fn select(candidates: Votes<'_>, sample: Votes<'_>) -> Option<usize> {
    dispatch!(_ => {
        let mut best = None;
        for (place, x) in candidates.rows().enumerate() {
            let (far, near) = (psi_of_sides(x, sample), psi_of_sides(x, candidates));
            let larger_side = (far[0] + near[0]).max(far[1] + near[1]);
            if best.is_none_or(|(least, _)| larger_side < least) {
                best = Some((larger_side, place));
            }
        }
        best.map(|(_, place)| place)
    })
}
