//! Predicts by a curve's summary: a separator's, followed by its landmarks and their weights.

use super::Separator;
use crate::base::slices::{cast, certain};
use crate::class::Predictor;
use crate::kernel::LANES;
use crate::map::landmarks::{self, Landmarks, MOST_LANDMARKS};
use crate::map::linear::{Linear, Scalar};
use crate::rows::Rows;

pub(crate) const TAG: u32 = 3;

pub(super) fn is_whole(summary: &[u32], dim: usize) -> bool {
    let rest = summary.len().saturating_sub(Linear::words(dim));
    let count = landmarks::count_in(rest, dim);
    count.is_multiple_of(LANES) && count <= MOST_LANDMARKS && rest == landmarks::words(dim, count)
}

pub(super) fn margins(summary: &[u32], rows: &Rows<'_>, margins: &mut [f32]) -> bool {
    let (linear, rest) = certain(summary.split_at_checked(Linear::words(rows.dim())));
    let landmarks = Landmarks::view(cast(rest), rows.dim());
    if landmarks.head().mix == [0.0; 2] {
        return Separator.margins(linear, rows, margins);
    }
    let linear = Linear::of(linear);
    for (row, margin) in margins.iter_mut().enumerate() {
        *margin = landmarks.product(linear, rows, row) + linear.scalar(Scalar::Intercept);
    }
    false
}
