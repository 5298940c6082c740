//! A scaling of each column, with a linear model over the scaled values. These are the words of a
//! separator's summary.

use crate::base::slices::{cast_mut, certain, first_mut};
use crate::kernel::padded;

/// The words are these three numbers, then the four arrays of [`Parts`].
pub(crate) const SCALARS: usize = 3;
pub(crate) const INTERCEPT: usize = 0;
pub(crate) const SPREAD: usize = 1;
pub(crate) const FLIP_RATE: usize = 2;
/// Scaled values are clamped here, far beyond any in the pool, so that no product overflows.
pub(crate) const LIMIT: f32 = 1e6;

pub(crate) fn words(dim: usize) -> usize {
    SCALARS + 4 * padded(dim)
}

/// The words, to write. Each array is followed by zeros, up to whole vectors.
pub(crate) struct Parts<'a> {
    pub scalars: &'a mut [f32],
    pub weights: &'a mut [f32],
    pub centre: &'a mut [f32],
    pub centre_rest: &'a mut [f32],
    pub scale: &'a mut [f32],
}

impl<'a> Parts<'a> {
    pub(crate) fn of(words: &'a mut [u32], dim: usize) -> Self {
        let (scalars, mut arrays) = certain(cast_mut(words).split_at_mut_checked(SCALARS));
        let mut next = || first_mut(certain(arrays.split_off_mut(..padded(dim))), dim);
        Self { scalars, weights: next(), centre: next(), centre_rest: next(), scale: next() }
    }
}
