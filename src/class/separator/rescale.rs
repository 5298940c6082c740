//! Moves to the scaling that a survey found, without changing what stored rows or the model mean.

use super::scaling::{Column, FLAT, split};
use super::summary::{INTERCEPT, LIMIT, Parts};
use crate::config::Config;
use crate::store::rows::Rows;
use crate::store::{at, put};

/// A new scaling means learning every label again. So once rows are stored, the old one stays
/// while each column's spread is within this factor, and its centre has moved by less than this
/// many spreads beyond the first. The second figure is for a stream's latest rows.
const TOLERANCE: [f64; 2] = [1.25, 2.5];

/// How one column's scaled values change.
#[derive(Clone, Copy)]
pub(super) struct Change {
    factor: f32,
    shift: f32,
}

impl Change {
    /// The new form of a value that is stored times `sign`.
    pub(super) fn of(self, value: f32, sign: f32) -> f32 {
        (value * self.factor + sign * self.shift).clamp(-LIMIT, LIMIT)
    }
}

/// One column's scaling. A constant column has a scale of zero.
#[derive(Clone, Copy, PartialEq)]
struct Scale {
    centre: f64,
    scale: f64,
}

impl Parts<'_> {
    fn column(&self, k: usize) -> Scale {
        let centre = f64::from(at(self.centre, k)) + f64::from(at(self.centre_rest, k));
        Scale { centre, scale: at(self.scale, k).into() }
    }
}

/// Scales the surveyed rows to a root-mean-square length of 1, and says whether that is a change.
/// `convert` is told how each column of the `stored` rows must follow.
pub(super) fn rescale(
    config: &Config,
    found: &[Column],
    parts: &mut Parts<'_>,
    stored: usize,
    only_widen: bool,
    convert: &mut dyn FnMut(usize, Change),
) -> bool {
    let total: f64 = found.iter().map(|column| column.spread() * column.spread()).sum();
    let varying = found.iter().filter(|column| column.spread() > 0.0).count() as f64;
    let wanted = |column: &Column, old: Scale| {
        let variance = column.spread() * column.spread();
        let square = if config.standardize { variance * varying } else { total };
        let (high, rest) = split(column.centre());
        let centre = f64::from(high) + f64::from(rest);
        let scale = f64::from((1.0 / libm::sqrt(square)) as f32);
        match (variance > 0.0, stored) {
            (false, 0) => Scale { centre, scale: 0.0 },
            // The stored rows may differ in a column that these rows hold constant.
            (false, _) if old.scale > 0.0 || centre == old.centre => old,
            (false, _) => Scale { centre, scale: first_scale(config, centre - old.centre) },
            (true, 1..) if only_widen && old.scale > 0.0 => {
                Scale { centre, scale: scale.min(old.scale) }
            }
            (true, _) => Scale { centre, scale },
        }
    };
    let tolerance = if stored == 0 { 1.0 } else { TOLERANCE[usize::from(only_widen)] };
    let fits = |(k, column)| {
        let old = parts.column(k);
        let new = wanted(column, old);
        let (coarse, fine) = (old.scale.min(new.scale), old.scale.max(new.scale));
        let spreads = (new.centre - old.centre).abs() * coarse * libm::sqrt(varying);
        new == old || (fine < tolerance * coarse && spreads < tolerance - 1.0)
    };
    if found.iter().enumerate().all(fits) {
        return false;
    }

    let narrow = |value: f64| value.clamp(-1e20, 1e20) as f32;
    for (k, column) in found.iter().enumerate() {
        let old = parts.column(k);
        let new = wanted(column, old);
        let ratio = |a: f64, b: f64| if b > 0.0 { a / b } else { 0.0 };
        let shift = narrow((old.centre - new.centre) * new.scale);
        convert(k, Change { factor: narrow(ratio(new.scale, old.scale)), shift });

        let weight = f64::from(at(parts.weights, k)) * old.scale;
        let intercept = f64::from(at(parts.scalars, INTERCEPT));
        put(parts.scalars, INTERCEPT, narrow(intercept + weight * (new.centre - old.centre)));
        put(parts.weights, k, narrow(ratio(weight, new.scale)));
        let (high, rest) = split(new.centre);
        put(parts.centre, k, high);
        put(parts.centre_rest, k, rest);
        put(parts.scale, k, new.scale as f32);
    }
    true
}

/// Gives a scale to each constant column in which this row differs. Earlier rows are zero there,
/// so neither they nor the committee need change.
pub(super) fn wake_columns(config: &Config, rows: &Rows<'_>, row: usize, parts: &mut Parts<'_>) {
    for k in 0..config.dim {
        if at(parts.scale, k) > 0.0 {
            continue;
        }
        let own = first_scale(config, rows.value(row, k) - parts.column(k).centre) as f32;
        let shared = parts.scale.iter().find(|&&scale| scale > 0.0 && !config.standardize);
        if own > 0.0 {
            put(parts.scale, k, shared.copied().unwrap_or(own));
            put(parts.weights, k, 0.0);
        }
    }
}

/// The scale that makes a column's only known deviation an ordinary one.
fn first_scale(config: &Config, deviation: f64) -> f64 {
    let scale = 1.0 / (deviation.abs() * libm::sqrt(config.dim as f64));
    if deviation.abs() > FLAT { (scale as f32).into() } else { 0.0 }
}
