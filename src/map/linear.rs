//! A scaling of each column, with a linear model over the scaled values. These are the words of a
//! separator's summary.

use bytemuck::TransparentWrapper;

use crate::base::slices::{after, at, cast, cast_mut, put, run};
use crate::kernel::{padded, small_functions};
use crate::rows::Rows;
use crate::rows::read::Scaling;

/// Scaled values are clamped here, far beyond any in the pool, so that no product overflows.
pub(crate) const LIMIT: f32 = 1e6;
const SCALARS: usize = 3;

/// The numbers that come first.
#[derive(Clone, Copy)]
pub(crate) enum Scalar {
    Intercept,
    /// The standard deviation of a margin, from uncertainty and noise together.
    Spread,
    FlipRate,
}

/// The arrays that follow them, each padded with zeros to whole vectors.
#[derive(Clone, Copy)]
pub(crate) enum Array {
    Weight,
    Centre,
    /// The part of the centre that one `f32` cannot hold.
    CentreRest,
    /// Zero for a constant column.
    Scale,
}

#[derive(TransparentWrapper)]
#[repr(transparent)]
pub(crate) struct Linear([f32]);

impl Linear {
    pub(crate) fn words(dim: usize) -> usize {
        SCALARS + 4 * padded(dim)
    }

    pub(crate) fn of(words: &[u32]) -> &Self {
        Self::wrap_ref(cast(words))
    }

    pub(crate) fn of_mut(words: &mut [u32]) -> &mut Self {
        Self::wrap_mut(cast_mut(words))
    }

    #[inline(always)]
    fn width(&self) -> usize {
        self.0.len() / 4
    }

    small_functions! {
        pub(crate) fn scalar(&self, scalar: Scalar) -> f32 {
            at(&self.0, scalar as usize)
        }

        pub(crate) fn array(&self, array: Array) -> &[f32] {
            run(after(&self.0, SCALARS), array as usize, self.width())
        }

        pub(crate) fn get(&self, array: Array, column: usize) -> f32 {
            at(&self.0, SCALARS + array as usize * self.width() + column)
        }

        pub(crate) fn set(&mut self, array: Array, column: usize, value: f32) {
            let place = SCALARS + array as usize * self.width() + column;
            put(&mut self.0, place, value);
        }

        /// One of the caller's values, less its column's centre.
        pub(crate) fn deviation(&self, rows: &Rows<'_>, row: usize, column: usize) -> f32 {
            let centre = [self.get(Array::Centre, column), self.get(Array::CentreRest, column)];
            rows.deviation(row, column, centre)
        }
    }

    pub(crate) fn set_scalar(&mut self, scalar: Scalar, value: f32) {
        put(&mut self.0, scalar as usize, value);
    }

    /// For reading whole vectors of values at a time.
    #[inline(always)]
    pub(crate) fn scaling(&self) -> Scaling<'_> {
        Scaling {
            centre: self.array(Array::Centre),
            centre_rest: self.array(Array::CentreRest),
            scale: self.array(Array::Scale),
            limit: LIMIT,
        }
    }
}
