//! A firmware's scaling. Its log holds the rows only as scaled, so they change where they lie.
//!
//! Medians leave out a code for "missing". The least weight on its column then gives all its rows one
//! label, and the committee cannot find a weight small enough. With no room for a second map, such
//! a column takes the code's scale once the labels call for it.

use super::linear::{Array, LIMIT, Linear, Scalar, Scale};
use super::rescale::Scaled;
use crate::base::label::Noise;
use crate::base::slices::at;
use crate::kernel::math::{self, sign_of, sqrt};
use crate::kernel::panel::Panel;

/// A value is a code if it lies so many spreads away.
const FAR: f32 = 32.0;

/// A model, and the logged rows, each times the sign of its squared length in `signs`.
pub(crate) struct InPlace<'a, 'm> {
    pub summary: &'a mut Linear,
    pub rows: &'a mut Panel<'m>,
    pub signs: &'a [f32],
    pub entries: usize,
    pub labels: usize,
    pub noise: Noise,
}

impl Scaled for InPlace<'_, '_> {
    fn scaling(&self) -> &Linear {
        self.summary
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn value(&self, slot: usize, k: usize) -> f32 {
        self.rows.value(slot, k) * sign_of(at(self.signs, slot))
    }

    #[inline(never)]
    fn change(&mut self, k: usize, new: Scale) {
        let (old, signs, summary) = (self.summary.column(k), self.signs, &mut *self.summary);
        let (factor, moved) = (ratio(new.scale, old.scale), old.distance_to(new));
        let shift = clamp(moved * new.scale, 1e20);
        self.rows.map_coordinate(k, self.entries, |slot, value| {
            clamp(value * factor - sign_of(at(signs, slot)) * shift, LIMIT)
        });
        let [weight, intercept] =
            follow([summary.get(Array::Weight, k), summary.scalar(Scalar::Intercept)], old, new);
        summary.set_scalar(Scalar::Intercept, intercept);
        summary.set(Array::Weight, k, weight);
        summary.set_column(k, new);
    }

    fn upholds(&self, k: usize, scale: f32) -> bool {
        scale > 10.0 * self.summary.get(Array::Scale, k) && self.telling_code(k).is_some()
    }
}

impl InPlace<'_, '_> {
    /// Gives the code's scale to each column of no account that calls for it. Says whether any did.
    pub(crate) fn zoom_out(&mut self, dim: usize) -> bool {
        let (usual, mut changed) = (1.0 / sqrt(dim as f32), false);
        // Only a long row can hold a code.
        let is_long = |square: &f32| square.abs() * dim as f32 >= FAR * FAR;
        let any = self.signs.iter().take(self.labels).any(is_long);
        for k in 0..if any { dim } else { 0 } {
            let effect = self.summary.get(Array::Weight, k).abs() * usual;
            // A value that was clamped cannot be scaled back.
            let is_far = |code: &f32| (FAR * usual..LIMIT).contains(code);
            if effect < self.summary.scalar(Scalar::Spread)
                && let Some(code) = self.telling_code(k).filter(is_far)
            {
                let old = self.summary.column(k);
                self.change(k, Scale { scale: old.scale * 2.0 * usual / code, ..old });
                changed = true;
            }
        }
        changed
    }

    /// The size of a column's farthest value, if its rows have both labels, more than flips explain.
    #[inline(never)]
    fn telling_code(&self, k: usize) -> Option<f32> {
        let (mut code, mut rows, mut ones) = (0.0_f32, 0, 0);
        for slot in 0..self.labels {
            let value = self.value(slot, k);
            // Rows stored under different scales are rounded differently.
            if value.abs() > 1.0001 * code.abs() {
                (code, rows, ones) = (value, 0, 0);
            }
            if value / code > 0.9999 {
                (rows, ones) = (rows + 1, ones + usize::from(sign_of(at(self.signs, slot)) > 0.0));
            }
        }
        let fewest = if self.noise == Noise::None { 1 } else { (rows / 6).max(2) };
        (ones.min(rows - ones) >= fewest).then_some(code.abs())
    }
}

/// A column's weight and the intercept that predict the same after a change of its scaling.
#[inline(always)]
pub(crate) fn follow([weight, intercept]: [f32; 2], old: Scale, new: Scale) -> [f32; 2] {
    let intercept = intercept + weight * clamp(old.distance_to(new) * old.scale, 1e10);
    [clamp(weight * ratio(old.scale, new.scale), 1e10), clamp(intercept, 1e20)]
}

/// One copy of this serves all its uses here.
#[inline(never)]
fn clamp(value: f32, limit: f32) -> f32 {
    math::clamp(value, limit)
}

#[inline(never)]
fn ratio(a: f32, b: f32) -> f32 {
    if b > 0.0 { clamp(a / b, 1e20) } else { 0.0 }
}
