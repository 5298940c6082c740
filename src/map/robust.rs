//! Finds each column's centre and spread from medians, which far values do not move.
//!
//! A code for "missing" in most rows would set the median over rows, and a few glitches among whole
//! numbers the one over distinct values. So both are taken, and the finer scale is kept.

use super::rescale::FLAT;
use crate::base::slices::at;
use crate::rows::walk::scattered;
use crate::rows::{Format, Rows};

/// The values that a median is taken over.
pub(crate) const VALUES: usize = 63;
/// A column that has shown two values is read for no more than so many rows.
pub(crate) const ENOUGH_ROWS: usize = 1024;
/// A Gaussian's standard deviation, over the median distance from its centre.
pub(crate) const SPREAD_PER_DISTANCE: f32 = 1.4826;

/// One column, in up to `most_rows` rows.
pub(crate) struct Column<'a> {
    pub pool: &'a Rows<'a>,
    pub index: usize,
    pub most_rows: usize,
    /// Scratch, with room for [`VALUES`].
    pub sorted: &'a mut [f32],
}

impl Column<'_> {
    /// The centre in two parts, so that a large offset cannot swallow a small spread; and the spread.
    pub(crate) fn measure(&mut self, centred: bool) -> [f32; 3] {
        let mut finest = [0.0, 0.0, f32::INFINITY];
        for distinct in [false, true] {
            let mut centre = [0.0; 2];
            if centred {
                centre[0] = self.median(centre, false, distinct);
                if self.pool.format() == Format::F64 {
                    centre[1] = self.median(centre, false, distinct);
                }
            }
            let spread = SPREAD_PER_DISTANCE * self.median(centre, true, distinct);
            if spread < finest[2] {
                finest = [centre[0], centre[1], spread];
            }
        }
        finest
    }

    /// The median of the deviations from a centre, or of their `sizes` that are not zero. Of two in
    /// the middle it is the lower, and with none it is zero.
    #[inline(never)]
    fn median(&mut self, centre: [f32; 2], sizes: bool, distinct: bool) -> f32 {
        let (sorted, mut count) = (&mut *self.sorted, 0);
        for (seen, row) in scattered(self.pool, self.most_rows).enumerate() {
            if count == VALUES || (seen >= ENOUGH_ROWS && count + usize::from(sizes) >= 2) {
                break;
            }
            let deviation = self.pool.deviation(row, self.index, centre);
            let mut value = if sizes { deviation.abs() } else { deviation };
            let place = sorted.iter().take(count).filter(|&&other| other < value).count();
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
}
