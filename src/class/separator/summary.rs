//! Predicts by the mean separator, which holds the scaling that it needs and how sure it is.

use super::multiclass::Scores;
use super::noise::likelihood;
use crate::base::error::Error;
use crate::base::slices::up_to_mut;
use crate::class::model::Model;
use crate::kernel::math::max;
use crate::kernel::vector::{Sums, dot};
use crate::kernel::{VECTORS, dispatch, small_functions};
use crate::map::linear::{Array, LIMIT, Linear, Scalar};
use crate::rows::Rows;
use crate::rows::read::{PIECE, Scaling};

pub(crate) const TAG: u32 = 1;

pub(super) fn is_whole(summary: &[u32], dim: usize) -> bool {
    summary.len() == Linear::words(dim)
}

#[inline(always)]
pub(super) fn margins(summary: &[u32], rows: &Rows<'_>, margins: &mut [f32]) -> bool {
    Linear::of(summary).margins::<false>(rows, |place| place, margins)
}

impl Linear {
    small_functions! {
        /// The margin of a row that is already scaled and padded.
        pub(super) fn margin(&self, simd: impl fearless_simd::Simd, features: &[f32]) -> f32 {
            self.scalar(Scalar::Intercept) + dot(simd, self.array(Array::Weight), features)
        }
    }

    /// The weights times one of the caller's rows, with no scratch memory but the stack.
    #[cfg_attr(not(target_os = "none"), inline(never))]
    fn product(&self, rows: &Rows<'_>, row: usize, limit: f32) -> f32 {
        dispatch!(simd => {
            let mut sums = Sums::new(simd);
            if !VECTORS {
                // Only predictions come this way, and they are not clamped.
                for k in 0..rows.dim() {
                    let scaled = self.deviation(rows, row, k) * self.get(Array::Scale, k);
                    sums.add(k, self.get(Array::Weight, k) * scaled);
                }
                return sums.total();
            }
            // Past the last column this holds stale values, and the weights are zero.
            let (mut piece, scaling) = ([0.0; PIECE], Scaling { limit, ..self.scaling() });
            for (index, weights) in self.array(Array::Weight).chunks(PIECE).enumerate() {
                let start = index * PIECE;
                let values = up_to_mut(&mut piece, rows.dim().saturating_sub(start));
                let Some(scaling) = scaling.columns(start..start + values.len()) else { break };
                rows.read_inline(row, start, scaling, values);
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
        let (limit, intercept) =
            (if SCATTERED { LIMIT } else { f32::INFINITY }, self.scalar(Scalar::Intercept));
        // Values some 1e38 spreads from the centre overflow, and may leave no sign to go by.
        let finish = |product: f32| if product.is_nan() { 0.0 } else { product + intercept };
        let (mut done, mut tame) = (0, false);
        if VECTORS {
            let (scaling, weights) =
                (Scaling { limit, ..self.scaling() }, self.array(Array::Weight));
            (done, tame) = rows.dense_dots::<SCATTERED>(&row_at, scaling, weights, margins);
            dispatch!(_ => up_to_mut(margins, done).iter_mut().for_each(|margin| *margin = finish(*margin)));
        }
        for (place, margin) in margins.iter_mut().enumerate().skip(done) {
            *margin = finish(self.product(rows, row_at(place), limit));
        }
        tame && done == margins.len()
    }

    /// Writes weights on the scaled columns in the caller's units, and returns the bias in those.
    fn unscale(&self, weight: impl Fn(usize) -> f32, intercept: f32, out: &mut [f64]) -> f64 {
        let mut bias = f64::from(intercept);
        for (k, out) in out.iter_mut().enumerate() {
            let get = |array| f64::from(self.get(array, k));
            *out = f64::from(weight(k)) * get(Array::Scale);
            bias -= *out * (get(Array::Centre) + get(Array::CentreRest));
        }
        bias
    }

    pub(super) fn probability(&self, margin: f32) -> f32 {
        likelihood(self.certainty(margin), self.scalar(Scalar::FlipRate))
    }

    /// A margin in standard deviations.
    pub(super) fn certainty(&self, margin: f32) -> f32 {
        margin / max(self.scalar(Scalar::Spread), f32::MIN_POSITIVE)
    }
}

impl Model<'_> {
    /// A separator's weights, in the caller's own units: the label is 1 where
    /// `weights . row + bias > 0`. Writes the `dim` weights and returns the bias.
    ///
    /// With more than two classes, use [`class_weights`](Self::class_weights).
    pub fn weights(&self, weights: &mut [f64]) -> Result<f64, Error> {
        let summary = Linear::of(self.summary_of(TAG)?);
        let out = weights.get_mut(..self.dim()).ok_or(Error::OutputTooSmall)?;
        if self.classes() > 2 {
            return Err(Error::WrongClass);
        }
        Ok(summary.unscale(
            |k| summary.get(Array::Weight, k),
            summary.scalar(Scalar::Intercept),
            out,
        ))
    }

    /// The same for one of any number of classes: a row's label is that of the largest
    /// `weights . row + bias`. With two classes, those of the label 0 are zeros.
    pub fn class_weights(&self, label: i32, weights: &mut [f64]) -> Result<f64, Error> {
        let (summary, dim) = (self.summary_of(TAG)?, self.dim());
        let out = weights.get_mut(..dim).ok_or(Error::OutputTooSmall)?;
        match (usize::try_from(label), self.classes()) {
            (Ok(0), 2) => Ok(Linear::of(summary).unscale(|_| 0.0, 0.0, out)),
            (Ok(1), 2) => self.weights(out),
            (Ok(label), classes) if label < classes => {
                let (linear, _, scores) = Scores::split(summary, dim, classes, false);
                let weight = |feature| scores.weight(label, feature);
                Ok(linear.unscale(weight, weight(dim), out))
            }
            _ => Err(Error::Label),
        }
    }
}
