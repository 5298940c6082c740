//! Moves to the scaling that a survey found, without changing what stored rows or the model mean.

use super::linear::{INTERCEPT, LIMIT, Options, Parts, SPREAD};
use super::survey::{FLAT, Survey};
use super::zoom::CROWDING;
use crate::base::label::Noise;
use crate::base::slices::{at, put};
use crate::kernel::math::{max, min, sign_of};
use crate::kernel::panel::Panel;
use crate::kernel::rank::{Largest, MOST_FOR_MEDIAN};
use crate::rows::Rows;

/// A new scaling means learning every label again. So once rows are stored, the old one stays
/// while each column's spread is within this factor, and its centre has moved by fewer spreads
/// than the factor exceeds 1. The second figure is for when labelled rows have a say.
const TOLERANCE: [f32; 2] = [1.25, 2.5];
/// A stream's labelled rows have a say once there are so many.
const FEWEST_WITNESSES: usize = 8;
/// A value is far from others if it lies so many of their spreads away.
pub(crate) const FAR: f32 = 32.0;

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

impl Parts<'_> {
    pub(crate) fn column(&self, k: usize) -> Scale {
        Scale {
            centre: at(self.centre, k),
            centre_rest: at(self.centre_rest, k),
            scale: at(self.scale, k),
        }
    }

    /// Whether a column of this spread moves margins by more than the model's own uncertainty.
    pub(crate) fn matters(&self, k: usize, spread: f32) -> bool {
        at(self.weights, k).abs() * spread > at(self.scalars, SPREAD)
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
    pub(crate) fn value(&self, slot: usize, k: usize) -> f32 {
        self.rows.value(slot, k) * sign_of(at(self.signs, slot))
    }

    /// Whether the rows with this code in a column have both labels, more than flips would explain.
    pub(crate) fn has_both_labels(&self, config: &Options, k: usize, code: f32) -> bool {
        let (mut rows, mut ones) = (0, 0);
        // Rows stored under different scales are rounded differently.
        for slot in (0..self.labels).filter(|&slot| (self.value(slot, k) / code - 1.0).abs() < 1e-4)
        {
            (rows, ones) = (rows + 1, ones + usize::from(sign_of(at(self.signs, slot)) > 0.0));
        }
        let fewest = if config.noise == Noise::None { 1 } else { (rows / 6).max(2) };
        ones.min(rows - ones) >= fewest
    }

    /// Whether a column must keep its scale against a very different one, lest a zoom be undone.
    fn uphold(
        &self,
        config: &Options,
        parts: &Parts<'_>,
        k: usize,
        scale: f32,
        spread: f32,
    ) -> bool {
        let old = at(parts.scale, k);
        if old > CROWDING * scale {
            // A value that was clamped cannot be scaled back.
            let is_clamped = |slot| self.value(slot, k).abs() >= LIMIT;
            !config.drifts
                && ((self.labels > 0 && parts.matters(k, spread))
                    || (0..self.count).any(is_clamped))
        } else {
            let values = (0..self.labels).map(|slot| self.value(slot, k));
            let farthest =
                |most: f32, value: f32| if value.abs() > most.abs() { value } else { most };
            scale > CROWDING * old && self.has_both_labels(config, k, values.fold(0.0, farthest))
        }
    }

    /// Roughly the median, over the labelled rows, of some measure of one scaled value.
    fn median(&self, k: usize, measure: &dyn Fn(f32) -> f32) -> f32 {
        let (count, mut values) = (self.labels.min(MOST_FOR_MEDIAN), Largest::NONE);
        for index in 0..count {
            let slot = index * self.labels / count.max(1);
            values.add(measure(self.value(slot, k)));
        }
        values.median()
    }
}

/// Scales the surveyed rows to a root-mean-square length of 1, and says whether that is a change.
pub(crate) fn rescale(
    config: &Options,
    survey: &mut Survey<'_>,
    parts: &mut Parts<'_>,
    mut stored: Stored<'_, '_>,
) -> bool {
    let (mut widest, mut varying, mut length) = (FLAT, 0.0, 0.0);
    for &spread in &*survey.spread {
        (widest, varying) = (max(widest, spread), varying + if spread > 0.0 { 1.0 } else { 0.0 });
    }
    survey.spread.iter().for_each(|spread| length += (spread / widest) * (spread / widest));
    let (length, root) = (widest * libm::sqrtf(length), libm::sqrtf(max(varying, 1.0)));
    let witnessed = config.drifts && stored.labels >= FEWEST_WITNESSES;
    let tolerance = if stored.count == 0 { 1.0 } else { TOLERANCE[usize::from(witnessed)] };

    // The survey's arrays take the scaling that is wanted.
    let mut changed = false;
    for k in 0..config.dim {
        let (old, spread, shift) = (parts.column(k), at(survey.spread, k), at(survey.shift, k));
        let middle = Scale {
            centre: at(survey.middle, k),
            centre_rest: at(survey.middle_rest, k),
            scale: 0.0,
        };
        let mut new = Scale { centre_rest: middle.centre_rest + shift, ..middle };
        if witnessed && old.scale > 0.0 && config.standardize {
            new = reconcile(
                old,
                middle,
                spread,
                root,
                &|measure| stored.median(k, measure),
                config.bias,
            );
        } else if spread > 0.0 {
            new.scale = 1.0 / if config.standardize { spread * root } else { length };
        } else if stored.count > 0 {
            // The stored rows may differ in a column that these rows hold constant.
            new.scale = first_scale(config, old.distance_to(new));
            new = if old.scale > 0.0 || new.scale == 0.0 { old } else { new };
        }
        if config.standardize && stored.uphold(config, parts, k, new.scale, 1.0 / root) {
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
        move_column(parts, &mut stored, k, new);
    }
    true
}

/// Gives one column a new scaling, in the stored rows and in the model.
pub(crate) fn move_column(
    parts: &mut Parts<'_>,
    stored: &mut Stored<'_, '_>,
    k: usize,
    new: Scale,
) {
    let within = |value: f32, limit: f32| max(min(value, limit), -limit);
    let ratio = |a: f32, b: f32| if b > 0.0 { within(a / b, 1e20) } else { 0.0 };
    let old = parts.column(k);
    let (factor, moved) = (ratio(new.scale, old.scale), old.distance_to(new));
    let shift = within(moved * new.scale, 1e20);
    stored.rows.map_coordinate(k, stored.count, |slot, value| {
        within(value * factor - sign_of(at(stored.signs, slot)) * shift, LIMIT)
    });
    let weight = at(parts.weights, k);
    let intercept = at(parts.scalars, INTERCEPT) + weight * within(moved * old.scale, 1e10);
    put(parts.scalars, INTERCEPT, within(intercept, 1e20));
    put(parts.weights, k, within(weight * ratio(old.scale, new.scale), 1e10));
    put(parts.centre, k, new.centre);
    put(parts.centre_rest, k, new.centre_rest);
    put(parts.scale, k, new.scale);
}

type Median<'a> = dyn Fn(&dyn Fn(f32) -> f32) -> f32 + 'a;

/// A stream's latest rows may be a lull or a glitch, and its labelled rows crowd the boundary. So
/// the scale changes only so far as both call for it, or when most of the latest rows have left.
fn reconcile(
    old: Scale,
    middle: Scale,
    spread: f32,
    root: f32,
    median: &Median<'_>,
    centred: bool,
) -> Scale {
    let centre = if centred { median(&|value| value) } else { 0.0 };
    // These three are in old spreads, from the labelled rows' centre.
    let labelled = 1.5 * median(&|value| (value - centre).abs()) * root;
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
    parts: &mut Parts<'_>,
) -> bool {
    let mut changed = false;
    let shared = parts.scale.iter().copied().find(|&scale| scale > 0.0 && !config.standardize);
    for k in 0..config.dim {
        let Scale { centre, centre_rest, scale: 0.0 } = parts.column(k) else { continue };
        let own = first_scale(config, rows.deviation(row, k, [centre, centre_rest]));
        if own > 0.0 {
            put(parts.scale, k, shared.unwrap_or(own));
            put(parts.weights, k, 0.0);
            changed |= (0..earlier.count())
                .any(|row| earlier.deviation(row, k, [centre, centre_rest]) != 0.0);
        }
    }
    changed
}

/// The scale that makes a column's only known deviation an ordinary one.
fn first_scale(config: &Options, deviation: f32) -> f32 {
    let scale = 1.0 / (deviation.abs() * libm::sqrtf(config.dim as f32));
    if deviation.abs() > FLAT { scale } else { 0.0 }
}
