//! Moves to the scaling that a survey found, without changing what stored rows or the model mean.

use super::linear::{Array, LIMIT, Linear, Scalar};
use super::survey::{FLAT, Survey};
use crate::base::label::Noise;
use crate::base::slices::{at, put};
use crate::kernel::math::{self, max, min, sign_of, sqrt};
use crate::kernel::panel::Panel;
use crate::kernel::rank::{Largest, MOST_FOR_MEDIAN};
use crate::rows::Rows;

/// A new scaling means learning every label again. So once rows are stored, the old one stays
/// while each column's spread is within this factor, and its centre has moved by fewer spreads
/// than the factor exceeds 1. The second figure is for when labelled rows have a say.
const TOLERANCE: [f32; 2] = [1.25, 2.5];
/// A stream's labelled rows have a say once there are so many.
const FEWEST_WITNESSES: usize = 8;

/// The settings that a scaling depends on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    pub dim: usize,
    pub noise: Noise,
    pub bias: bool,
    pub standardize: bool,
    /// Where the surveyed rows are only the latest of a stream: how the labelled ones have their say.
    pub drift: Option<Reconcile>,
}

/// One column's scaling. A constant column has a scale of zero.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Scale {
    pub centre: f32,
    pub centre_rest: f32,
    pub scale: f32,
}

impl Scale {
    /// How far another centre is from this one, in the caller's units.
    fn distance_to(self, other: Self) -> f32 {
        (other.centre - self.centre) + (other.centre_rest - self.centre_rest)
    }
}

impl Linear {
    #[inline(never)]
    pub(crate) fn column(&self, k: usize) -> Scale {
        Scale {
            centre: self.get(Array::Centre, k),
            centre_rest: self.get(Array::CentreRest, k),
            scale: self.get(Array::Scale, k),
        }
    }
}

/// The logged rows, each times the sign of its place in `signs`.
pub(crate) struct Stored<'a, 'm> {
    pub rows: &'a mut Panel<'m>,
    pub signs: &'a [f32],
    pub count: usize,
    /// So many of the first are labelled.
    pub labels: usize,
}

impl Stored<'_, '_> {
    /// One scaled value, without its row's sign.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn value(&self, slot: usize, k: usize) -> f32 {
        self.rows.value(slot, k) * sign_of(at(self.signs, slot))
    }

    /// Roughly the median, over the labelled rows, of one scaled value or of its distance from a `centre`.
    #[inline(never)]
    fn median(&self, k: usize, centre: Option<f32>) -> f32 {
        let (count, mut values) = (self.labels.min(MOST_FOR_MEDIAN), Largest::NONE);
        for index in 0..count {
            let slot = index * self.labels / count.max(1);
            let value = self.value(slot, k);
            values.add(centre.map_or(value, |centre| (value - centre).abs()));
        }
        values.median()
    }
}

/// Whether a column must keep its scale against a new one. The last argument is its spread as scaled.
pub(crate) type Uphold = fn(&Options, &Linear, &Stored<'_, '_>, usize, f32, f32) -> bool;

/// Scales the surveyed rows to a root-mean-square length of 1, and says whether that is a change.
pub(crate) fn rescale(
    config: &Options,
    survey: &mut Survey<'_>,
    summary: &mut Linear,
    mut stored: Stored<'_, '_>,
    uphold: Uphold,
) -> bool {
    let (mut widest, mut varying, mut length) = (FLAT, 0.0, 0.0);
    for &spread in &*survey.spread {
        (widest, varying) = (max(widest, spread), varying + if spread > 0.0 { 1.0 } else { 0.0 });
    }
    survey.spread.iter().for_each(|spread| length += (spread / widest) * (spread / widest));
    let (length, root) = (widest * sqrt(length), sqrt(max(varying, 1.0)));
    let witnessed = config.drift.filter(|_| stored.labels >= FEWEST_WITNESSES);
    let tolerance =
        if stored.count == 0 { 1.0 } else { TOLERANCE[usize::from(witnessed.is_some())] };

    // The survey's arrays take the scaling that is wanted.
    let mut changed = false;
    for k in 0..config.dim {
        let (old, spread, shift) = (summary.column(k), at(survey.spread, k), at(survey.shift, k));
        let middle = Scale {
            centre: at(survey.middle, k),
            centre_rest: at(survey.middle_rest, k),
            scale: 0.0,
        };
        let mut new = Scale { centre_rest: middle.centre_rest + shift, ..middle };
        if let Some(reconcile) = witnessed.filter(|_| old.scale > 0.0 && config.standardize) {
            new = reconcile(config, &stored, k, [old, middle], [spread, root]);
        } else if spread > 0.0 {
            new.scale = 1.0 / if config.standardize { spread * root } else { length };
        } else if stored.count > 0 {
            // The stored rows may differ in a column that these rows hold constant.
            new.scale = first_scale(config, old.distance_to(new));
            new = if old.scale > 0.0 || new.scale == 0.0 { old } else { new };
        }
        if uphold(config, summary, &stored, k, new.scale, 1.0 / root) {
            new = old;
        }
        let (coarse, fine) = (min(old.scale, new.scale), max(old.scale, new.scale));
        let spreads = old.distance_to(new).abs() * coarse * root;
        changed |= new != old && !(fine < tolerance * coarse && spreads < tolerance - 1.0);
        put(survey.middle, k, new.centre);
        put(survey.middle_rest, k, new.centre_rest);
        put(survey.spread, k, new.scale);
    }
    if !changed {
        return false;
    }

    for k in 0..config.dim {
        let new = Scale {
            centre: at(survey.middle, k),
            centre_rest: at(survey.middle_rest, k),
            scale: at(survey.spread, k),
        };
        move_column(summary, &mut stored, k, new);
    }
    true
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

/// Gives one column a new scaling, in the stored rows and in the model.
pub(crate) fn move_column(summary: &mut Linear, stored: &mut Stored<'_, '_>, k: usize, new: Scale) {
    let old = summary.column(k);
    let (factor, moved) = (ratio(new.scale, old.scale), old.distance_to(new));
    let shift = clamp(moved * new.scale, 1e20);
    stored.rows.map_coordinate(k, stored.count, |slot, value| {
        clamp(value * factor - sign_of(at(stored.signs, slot)) * shift, LIMIT)
    });
    let weight = summary.get(Array::Weight, k);
    let intercept = summary.scalar(Scalar::Intercept) + weight * clamp(moved * old.scale, 1e10);
    summary.set_scalar(Scalar::Intercept, clamp(intercept, 1e20));
    summary.set(Array::Weight, k, clamp(weight * ratio(old.scale, new.scale), 1e10));
    summary.set(Array::Centre, k, new.centre);
    summary.set(Array::CentreRest, k, new.centre_rest);
    summary.set(Array::Scale, k, new.scale);
}

/// Gives a column's new scaling from its old one, the survey's middle and spread, and the root of the
/// number of columns that vary.
pub(crate) type Reconcile = fn(&Options, &Stored<'_, '_>, usize, [Scale; 2], [f32; 2]) -> Scale;

/// A stream's latest rows may be a lull or a glitch, and its labelled rows crowd the boundary. So
/// the scale changes only so far as both call for it, or when most of the latest rows have left.
pub(crate) fn reconcile(
    config: &Options,
    stored: &Stored<'_, '_>,
    k: usize,
    [old, middle]: [Scale; 2],
    [spread, root]: [f32; 2],
) -> Scale {
    let centre = if config.bias { stored.median(k, None) } else { 0.0 };
    // These three are in old spreads, from the labelled rows' centre.
    let labelled = 1.5 * stored.median(k, Some(centre)) * root;
    let moved = (old.distance_to(middle) * old.scale - centre).abs() * root;
    let latest = max(spread * old.scale * root, moved);
    let agreed = max(min(labelled, latest), min(max(labelled, latest), 1.0));
    // Where neither varies, there is nothing to go by.
    let varies = agreed > 1e-6 || spread > 0.0;
    let factor = if varies { min(max(max(agreed, moved), 1e-6), 1e6) } else { 1.0 };
    Scale {
        centre_rest: old.centre_rest + centre / old.scale,
        scale: min(max(old.scale / factor, 1e-35), 1.0 / FLAT),
        ..old
    }
}

/// Gives a scale to each constant column in which this row differs. Returns whether any of the
/// `earlier` rows differs there too, if only by a trace, and so has other features now.
pub(crate) fn wake_columns(
    config: &Options,
    rows: &Rows<'_>,
    row: usize,
    earlier: &Rows<'_>,
    summary: &mut Linear,
) -> bool {
    let mut scales = summary.array(Array::Scale).iter().copied();
    let (shared, mut changed) = (scales.find(|&scale| scale > 0.0 && !config.standardize), false);
    for k in 0..config.dim {
        if summary.get(Array::Scale, k) > 0.0 {
            continue;
        }
        let own = first_scale(config, summary.deviation(rows, row, k));
        if own > 0.0 {
            summary.set(Array::Scale, k, shared.unwrap_or(own));
            summary.set(Array::Weight, k, 0.0);
            changed |= (0..earlier.count()).any(|row| summary.deviation(earlier, row, k) != 0.0);
        }
    }
    changed
}

/// The scale that makes a column's only known deviation an ordinary one.
#[inline(never)]
fn first_scale(config: &Options, deviation: f32) -> f32 {
    let scale = 1.0 / (deviation.abs() * sqrt(config.dim as f32));
    if deviation.abs() > FLAT { scale } else { 0.0 }
}
