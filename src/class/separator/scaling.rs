//! Fits the centre and scale of each column to the pool.

use super::summary::Parts;
use crate::config::Config;
use crate::kernel::dispatch;
use crate::store::rows::{Rows, Scaling};

/// A column whose spread is below this counts as constant: its scale would overflow an `f32`.
const FLAT: f64 = 1e-32;

/// Working space for [`fit`], each array `dim` long.
pub(super) struct Scratch<'a> {
    pub row: &'a mut [f32],
    pub sums: &'a mut [f64],
    pub squares: &'a mut [f64],
}

/// Sets the scaling so that the pool's rows have a root-mean-square length of 1.
///
/// Columns are centred only when there is a bias. Without one, the user wants a separator through
/// their own origin.
pub(super) fn fit(config: &Config, pool: &Rows<'_>, parts: &mut Parts<'_>, scratch: Scratch<'_>) {
    let Scratch { row, sums, squares } = scratch;
    let centred = config.standardize && config.bias;

    // Measure from the first row, so that a large offset cannot swallow a small spread.
    for (k, (high, rest)) in parts.centre.iter_mut().zip(&mut *parts.centre_rest).enumerate() {
        (*high, *rest) = split(if centred { pool.value(0, k) } else { 0.0 });
    }
    parts.scale.fill(1.0);
    let shift = Scaling {
        centre: parts.centre,
        centre_rest: parts.centre_rest,
        scale: parts.scale,
        limit: f32::INFINITY,
    };
    sums.fill(0.0);
    squares.fill(0.0);
    dispatch!(_ => for index in 0..pool.count() {
        pool.read(index, 0, shift, row);
        for ((sum, square), &value) in sums.iter_mut().zip(&mut *squares).zip(&*row) {
            *sum += f64::from(value);
            *square += f64::from(value) * f64::from(value);
        }
    });

    let count = pool.count() as f64;
    let variances = squares;
    let centres = parts.centre.iter_mut().zip(&mut *parts.centre_rest);
    for ((variance, sum), (high, rest)) in variances.iter_mut().zip(&*sums).zip(centres) {
        let mean = if centred { sum / count } else { 0.0 };
        (*high, *rest) = split(f64::from(*high) + f64::from(*rest) + mean);
        // What rounding leaves of a constant column is no spread.
        let spread = *variance / count - mean * mean;
        let real = spread > FLAT * FLAT && spread > 1e-12 * mean * mean;
        *variance = if real { spread } else { 0.0 };
    }

    let total: f64 = variances.iter().sum();
    let varying = variances.iter().filter(|&&variance| variance > 0.0).count() as f64;
    for (scale, &variance) in parts.scale.iter_mut().zip(&*variances) {
        let square = if config.standardize { variance * varying } else { total };
        *scale = if variance > 0.0 { (1.0 / libm::sqrt(square)) as f32 } else { 0.0 };
    }
}

/// A number as the nearest `f32` and what is left over.
fn split(value: f64) -> (f32, f32) {
    let high = value as f32;
    (high, (value - f64::from(high)) as f32)
}
