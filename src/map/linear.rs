//! A scaling of each column, with a linear model over the scaled values. These are the words of a
//! separator's summary.

use bytemuck::TransparentWrapper;

use crate::base::slices::{
    after, after_mut, at, cast, cast_mut, copy, first_mut, put, run, up_to_mut,
};
use crate::kernel::math::sqrt;
use crate::kernel::vector::square;
use crate::kernel::{VECTORS, dispatch, padded, small_functions};
use crate::rows::Rows;
use crate::rows::read::{PIECE, Scaling};

/// Scaled values are clamped here, far beyond any in the pool, so that no product overflows.
pub(crate) const LIMIT: f32 = 1e6;
/// The constant feature that the bias multiplies, beside rows of length about 1.
pub(crate) const BIAS_FEATURE: f32 = 0.3;
/// The greatest length of a row's features, where they are capped.
const LONGEST: f32 = 3.0;
const SCALARS: usize = 3;

/// One column's scaling. A constant column has a scale of zero.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Scale {
    pub centre: f32,
    pub centre_rest: f32,
    pub scale: f32,
}

impl Scale {
    /// How far another centre is from this one, in the caller's units.
    pub(crate) fn distance_to(self, other: Self) -> f32 {
        (other.centre - self.centre) + (other.centre_rest - self.centre_rest)
    }
}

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

    #[inline(never)]
    pub(crate) fn column(&self, k: usize) -> Scale {
        Scale {
            centre: self.get(Array::Centre, k),
            centre_rest: self.get(Array::CentreRest, k),
            scale: self.get(Array::Scale, k),
        }
    }

    pub(crate) fn set_column(&mut self, k: usize, new: Scale) {
        self.set(Array::Centre, k, new.centre);
        self.set(Array::CentreRest, k, new.centre_rest);
        self.set(Array::Scale, k, new.scale);
    }

    pub(crate) fn copy_scaling(&mut self, other: &Self) {
        let start = SCALARS + self.width();
        copy(after(&other.0, start), after_mut(&mut self.0, start));
    }

    /// Reads one row, scaled, and with the bias's feature if there is one.
    pub(crate) fn read(&self, rows: &Rows<'_>, row: usize, bias: bool, out: &mut [f32]) {
        dispatch!(_ => read(rows, row, self.scaling(), bias, out));
    }

    /// Hands `visit` one scaled row in padded pieces, each with the place of its first column. The
    /// padding may hold stale values.
    #[inline(always)]
    pub(crate) fn read_in_pieces(
        &self,
        rows: &Rows<'_>,
        row: usize,
        mut visit: impl FnMut(usize, &mut [f32]),
    ) {
        let mut piece = [0.0; PIECE];
        for start in (0..rows.dim()).step_by(PIECE) {
            let values = up_to_mut(&mut piece, rows.dim() - start);
            let Some(scaling) = self.scaling().columns(start..start + values.len()) else { break };
            rows.read_inline(row, start, scaling, values);
            visit(start, up_to_mut(&mut piece, padded(rows.dim() - start)));
        }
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

/// [`Linear::read`], for a loop that is worth its own copy.
#[inline(always)]
pub(crate) fn read(rows: &Rows<'_>, row: usize, scaling: Scaling<'_>, bias: bool, out: &mut [f32]) {
    // Whole vectors are quicker, even if they run into the next row. Its values are scaled by 0.
    let dim = rows.dim();
    let whole =
        VECTORS && rows.is_dense() && (rows.count() - row.min(rows.count())) * dim >= padded(dim);
    rows.read_inline(row, 0, scaling, first_mut(out, if whole { padded(dim) } else { dim }));
    if bias {
        put(out, dim, BIAS_FEATURE);
    }
}

/// Shortens a far row's padded features, and returns by what factor. No margin changes its sign, and
/// the row can no longer swamp the blur.
pub(crate) fn cap_length(features: &mut [f32]) -> f32 {
    let square = square(features);
    if square <= LONGEST * LONGEST {
        return 1.0;
    }
    let factor = LONGEST / sqrt(square);
    features.iter_mut().for_each(|value| *value *= factor);
    factor
}
