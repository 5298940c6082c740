//! Decides when to move to the scaling that a survey found.

use super::linear::{Array, Linear, Scale};
use crate::base::slices::at;
use crate::kernel::math::{max, min, sqrt};
use crate::kernel::rank::{Largest, MOST_FOR_MEDIAN};
use crate::rows::Rows;

/// A column whose spread is below this counts as constant: its scale would overflow an `f32`.
pub(crate) const FLAT: f32 = 1e-32;
/// A new scaling means learning every label again. So once rows are logged, the old one stays
/// while each column's spread is within this factor, and its centre has moved by fewer spreads
/// than the factor exceeds 1. The second figure is for the rougher surveys: where labelled rows
/// have a say, and those of a pool by medians.
const TOLERANCE: [f32; 2] = [1.25, 2.5];
/// A stream's labelled rows have a say once there are so many.
const FEWEST_WITNESSES: usize = 6;

/// The settings that a scaling depends on, and how much is logged.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    pub dim: usize,
    pub bias: bool,
    /// Whether each column has a scale of its own.
    pub standardize: bool,
    /// Where the surveyed rows are only the latest of a stream: how the labelled ones have their say.
    pub drift: Option<Reconcile>,
    pub entries: usize,
    pub labels: usize,
}

/// What a survey found, by column.
#[derive(Clone, Copy)]
pub(crate) struct Survey<'a> {
    /// The median: the nearest `f32`, and what is left over.
    pub middles: [&'a [f32]; 2],
    /// From there to the centre, where that is the mean. It is empty for a survey by medians.
    pub shifts: &'a [f32],
    /// Zero for a constant column.
    pub spreads: &'a [f32],
}

/// A scaling, with the logged rows that depend on it.
pub(crate) trait Scaled {
    fn scaling(&self) -> &Linear;

    /// One scaled value of a logged row.
    fn value(&self, slot: usize, k: usize) -> f32;

    /// Gives one column a new scaling.
    fn change(&mut self, k: usize, new: Scale);

    /// Whether the labels call for a column to stay as it is, rather than take this scale.
    fn upholds(&self, _k: usize, _scale: f32) -> bool {
        false
    }
}

/// Scales the surveyed rows to a typical length of 1, and says whether that is a change.
pub(crate) fn rescale(options: &Options, survey: &Survey<'_>, scaled: &mut impl Scaled) -> bool {
    let (mut widest, mut varying, mut length) = (FLAT, 0.0, 0.0);
    for &spread in survey.spreads {
        (widest, varying) = (max(widest, spread), varying + if spread > 0.0 { 1.0 } else { 0.0 });
    }
    survey.spreads.iter().for_each(|spread| length += (spread / widest) * (spread / widest));
    let sizes = [widest * sqrt(length), sqrt(max(varying, 1.0))];
    let is_rough = match options.drift {
        Some(_) => options.labels >= FEWEST_WITNESSES,
        None => survey.shifts.is_empty(),
    };
    let tolerance = if options.entries == 0 { 1.0 } else { TOLERANCE[usize::from(is_rough)] };

    // Once one column must change, they all do.
    let (mut changed, mut k) = (false, 0);
    while k < options.dim {
        let (old, new) = (scaled.scaling().column(k), wanted(options, survey, scaled, k, sizes));
        let (coarse, fine) = (min(old.scale, new.scale), max(old.scale, new.scale));
        let spreads = old.distance_to(new).abs() * coarse * sizes[1];
        if changed {
            scaled.change(k, new);
        } else if new != old && !(fine < tolerance * coarse && spreads < tolerance - 1.0) {
            (changed, k) = (true, 0);
            continue;
        }
        k += 1;
    }
    changed
}

/// One column's best scaling, given a row's typical length, and the root of the number of columns
/// that vary.
#[inline(never)]
fn wanted(
    options: &Options,
    survey: &Survey<'_>,
    scaled: &impl Scaled,
    k: usize,
    [length, root]: [f32; 2],
) -> Scale {
    let (old, spread) = (scaled.scaling().column(k), at(survey.spreads, k));
    let [centre, centre_rest] = [at(survey.middles[0], k), at(survey.middles[1], k)];
    let middle = Scale { centre, centre_rest, scale: 0.0 };
    let shift = survey.shifts.get(k).copied().unwrap_or(0.0);
    let mut new = Scale { centre_rest: centre_rest + shift, ..middle };
    let is_witnessed = options.labels >= FEWEST_WITNESSES && old.scale > 0.0 && options.standardize;
    if let Some(reconcile) = options.drift.filter(|_| is_witnessed) {
        new = reconcile(options, &|slot| scaled.value(slot, k), [old, middle], [spread, root]);
    } else if spread > 0.0 {
        new.scale = 1.0 / if options.standardize { spread * root } else { length };
    } else if options.entries > 0 {
        // The logged rows may differ in a column that these rows hold constant.
        new.scale = first_scale(options, old.distance_to(new));
        new = if old.scale > 0.0 || new.scale == 0.0 { old } else { new };
    }
    if scaled.upholds(k, new.scale) { old } else { new }
}

/// Gives a column's new scaling from its labelled rows' scaled values, its old scaling, the survey's
/// middle and spread, and the root of the number of columns that vary.
pub(crate) type Reconcile = fn(&Options, &dyn Fn(usize) -> f32, [Scale; 2], [f32; 2]) -> Scale;

/// A stream's latest rows may be a lull or a glitch, and its labelled rows crowd the boundary. So
/// the scale changes only so far as both call for it, or when most of the latest rows have left.
pub(crate) fn reconcile(
    options: &Options,
    value: &dyn Fn(usize) -> f32,
    [old, middle]: [Scale; 2],
    [spread, root]: [f32; 2],
) -> Scale {
    let centre = if options.bias { median(options.labels, value, None) } else { 0.0 };
    // These three are in old spreads, from the labelled rows' centre.
    let labelled = 1.5 * median(options.labels, value, Some(centre)) * root;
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

/// Roughly the median of the labelled rows' values, or of their distances from a `centre`.
#[inline(never)]
fn median(labels: usize, value: &dyn Fn(usize) -> f32, centre: Option<f32>) -> f32 {
    let (count, mut values) = (labels.min(MOST_FOR_MEDIAN), Largest::NONE);
    for index in 0..count {
        let value = value(index * labels / count.max(1));
        values.add(centre.map_or(value, |centre| (value - centre).abs()));
    }
    values.median()
}

/// Gives a scale to each constant column in which this row differs, and tells `woken` of it.
#[inline(always)]
pub(crate) fn wake_columns(
    options: &Options,
    rows: &Rows<'_>,
    row: usize,
    scaling: &mut Linear,
    mut woken: impl FnMut(&Linear, usize),
) {
    let mut shared = 0.0;
    for k in 0..if options.standardize { 0 } else { options.dim } {
        shared = max(shared, scaling.get(Array::Scale, k));
    }
    for k in 0..options.dim {
        if scaling.get(Array::Scale, k) == 0.0 {
            let own = first_scale(options, scaling.deviation(rows, row, k));
            if own > 0.0 {
                scaling.set(Array::Scale, k, if shared > 0.0 { shared } else { own });
                woken(scaling, k);
            }
        }
    }
}

/// The scale that makes a column's only known deviation an ordinary one.
#[inline(never)]
fn first_scale(options: &Options, deviation: f32) -> f32 {
    let scale = 1.0 / (deviation.abs() * sqrt(options.dim as f32));
    if deviation.abs() > FLAT { scale } else { 0.0 }
}
