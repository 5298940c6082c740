//! Finds each column's centre and spread from medians, for a map that the labels never refine.
//!
//! A code for "missing" in most rows would set the median over rows, and a few glitches among whole
//! numbers the one over distinct values. So both are taken, and the finer scale is kept.

use core::ops::Range;

use super::survey::{FLAT, Survey};
use crate::base::random::Random;
use crate::base::slices::{at, put};
use crate::rows::Rows;
use crate::rows::walk::Walk;

/// The values that a median is taken over.
pub(crate) const VALUES: usize = 63;
/// A column that has shown two values is read for no more than so many rows.
const MOST_ROWS: usize = 2048;
/// A Gaussian's standard deviation, over the median distance from its centre.
const SPREAD_PER_DISTANCE: f32 = 1.4826;

/// Surveys some columns. `scratch` has room for [`VALUES`].
pub(crate) fn survey(
    found: &mut Survey<'_>,
    centred: bool,
    pool: &Rows<'_>,
    columns: Range<usize>,
    scratch: &mut [f32],
) {
    for column in columns {
        let mut least = f32::INFINITY;
        for distinct in [false, true] {
            let mut median = |centre, sizes| median(pool, column, centre, sizes, distinct, scratch);
            // The centre comes in two parts, so that a large offset cannot swallow a small spread.
            let mut centre = [0.0; 2];
            if centred {
                centre[0] = median(centre, false);
                centre[1] = median(centre, false);
            }
            let distance = median(centre, true);
            if distance < least {
                least = distance;
                put(found.middle, column, centre[0]);
                put(found.middle_rest, column, centre[1]);
                put(found.spread, column, SPREAD_PER_DISTANCE * distance);
            }
        }
        put(found.shift, column, 0.0);
    }
}

/// The median of a column's deviations from a centre, or of their `sizes` that are not zero.
/// Of two in the middle it is the lower, and with none it is zero.
#[inline(never)]
fn median(
    pool: &Rows<'_>,
    column: usize,
    centre: [f32; 2],
    sizes: bool,
    distinct: bool,
    sorted: &mut [f32],
) -> f32 {
    let (mut walk, mut count) = (Walk::new(pool.count(), &mut Random::new(0, 0)), 0);
    for seen in 0..pool.count() {
        if count == VALUES || (seen >= MOST_ROWS && count + usize::from(sizes) >= 2) {
            break;
        }
        let deviation = pool.deviation(walk.next(), column, centre);
        let mut value = if sizes { deviation.abs() } else { deviation };
        let place = sorted.iter().take(count).take_while(|&&other| other < value).count();
        let is_repeat = distinct && place < count && at(sorted, place) == value;
        if !(is_repeat || (sizes && value <= FLAT)) {
            count += 1;
            sorted
                .iter_mut()
                .take(count)
                .skip(place)
                .for_each(|it| core::mem::swap(it, &mut value));
        }
    }
    if count > 0 { at(sorted, (count - 1) / 2) } else { 0.0 }
}
