//! The mean separator, with the scaling that it needs and how sure it is.

use super::noise::likelihood;
use crate::base::error::Error;
use crate::base::slices::{at, cast, certain, first, run, up_to_mut};
use crate::class::model::Model;
use crate::kernel::math::max;
use crate::kernel::vector::{Sums, dot};
use crate::kernel::{VECTORS, dispatch, padded};
use crate::map::linear::{FLIP_RATE, INTERCEPT, LIMIT, SCALARS, SPREAD};
use crate::rows::Rows;
use crate::rows::read::{PIECE, Scaling};

pub(crate) const TAG: u32 = 1;

/// The summary, to read.
pub(super) struct Summary<'a> {
    pub intercept: f32,
    /// The standard deviation of a margin, from uncertainty and noise together.
    pub spread: f32,
    flip_rate: f32,
    pub weights: &'a [f32],
    pub scaling: Scaling<'a>,
}

impl<'a> Summary<'a> {
    #[cfg_attr(not(target_os = "none"), inline)]
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn view(words: &'a [u32], dim: usize) -> Self {
        let (scalars, arrays) = certain(cast(words).split_at_checked(SCALARS));
        let array = |index| run(arrays, index, padded(dim));
        Self {
            intercept: at(scalars, INTERCEPT),
            spread: at(scalars, SPREAD),
            flip_rate: at(scalars, FLIP_RATE),
            weights: array(0),
            scaling: Scaling {
                centre: array(1),
                centre_rest: array(2),
                scale: array(3),
                limit: LIMIT,
            },
        }
    }

    /// [`Predictor::margins`](crate::class::Predictor::margins).
    pub(super) fn predict(words: &[u32], rows: &Rows<'_>, margins: &mut [f32]) -> bool {
        Summary::view(words, rows.dim()).margins::<false>(rows, |place| place, margins)
    }

    /// The margin of a row that is already scaled and padded.
    #[inline(always)]
    pub(super) fn scaled_margin(&self, simd: impl fearless_simd::Simd, row: &[f32]) -> f32 {
        self.intercept + dot(simd, self.weights, row)
    }

    /// The weights times one of the caller's rows, with no scratch memory but the stack.
    #[inline(never)]
    fn product(&self, rows: &Rows<'_>, row: usize, scaling: Scaling<'_>) -> f32 {
        dispatch!(simd => if !VECTORS {
            let mut sums = Sums::new(simd);
            for (k, weight) in self.weights.iter().enumerate().take(rows.dim()) {
                let centre = [at(scaling.centre, k), at(scaling.centre_rest, k)];
                sums.add(k, weight * (rows.deviation(row, k, centre) * at(scaling.scale, k)));
            }
            sums.total()
        } else {
            // Past the last column this holds stale values, and the weights are zero.
            let (mut piece, mut sums) = ([0.0; PIECE], Sums::new(simd));
            for (index, weights) in self.weights.chunks(PIECE).enumerate() {
                let start = index * PIECE;
                let values = up_to_mut(&mut piece, rows.dim().saturating_sub(start));
                let Some(scaling) = scaling.columns(start..start + values.len()) else { break };
                rows.read_in_loop(row, start, scaling, values);
                sums.add_products(weights, &piece);
            }
            sums.total()
        })
    }

    /// The margins of some of the caller's rows: the same bits as one at a time, and sooner. Returns
    /// whether it saw that no value is near too large.
    #[inline(always)]
    pub(super) fn margins<const SCATTERED: bool>(
        &self,
        rows: &Rows<'_>,
        row_at: impl Fn(usize) -> usize,
        margins: &mut [f32],
    ) -> bool {
        // Only rows that the members will vote on need clamping, which takes time.
        let scaling =
            Scaling { limit: if SCATTERED { LIMIT } else { f32::INFINITY }, ..self.scaling };
        let (done, tame) = rows.dense_dots::<SCATTERED>(&row_at, scaling, self.weights, margins);
        let all_done = done == margins.len();
        for (place, margin) in margins.iter_mut().enumerate().skip(done) {
            *margin = self.product(rows, row_at(place), scaling);
        }
        // Values some 1e38 spreads from the centre overflow, and may leave no sign to go by.
        let finish = |product: f32| if product.is_nan() { 0.0 } else { product + self.intercept };
        dispatch!(_ => margins.iter_mut().for_each(|margin| *margin = finish(*margin)));
        tame && all_done
    }

    pub(super) fn probability(&self, margin: f32) -> f32 {
        likelihood(margin / max(self.spread, f32::MIN_POSITIVE), self.flip_rate)
    }
}

impl Model<'_> {
    /// A separator's weights, in the caller's own units: the label is 1 where
    /// `weights . row + bias > 0`. Writes the `dim` weights and returns the bias.
    pub fn weights(&self, weights: &mut [f64]) -> Result<f64, Error> {
        let summary = Summary::view(self.summary_of(TAG)?, self.dim());
        let out = weights.get_mut(..self.dim()).ok_or(Error::OutputTooSmall)?;
        let Scaling { centre, centre_rest, scale, .. } = summary.scaling;
        let mut bias = f64::from(summary.intercept);
        for (k, (out, &weight)) in
            out.iter_mut().zip(first(summary.weights, self.dim())).enumerate()
        {
            *out = f64::from(weight) * f64::from(at(scale, k));
            bias -= *out * (f64::from(at(centre, k)) + f64::from(at(centre_rest, k)));
        }
        Ok(bias)
    }
}
