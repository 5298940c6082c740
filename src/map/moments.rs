//! Finds each column's mean and standard deviation.

use core::ops::Range;

use super::rescale::FLAT;
use crate::base::slices::{after, after_mut, first_mut, up_to_mut, within_mut};
use crate::kernel::math::{max, sqrt};
use crate::kernel::{LANES, dispatch};
use crate::rows::Rows;
use crate::rows::read::{PIECE, Scaling};
use crate::rows::walk::scattered;

const ROWS: usize = 2048;

/// Some neighbouring columns, each measured from a typical value, so that a large offset cannot
/// swallow a small spread.
#[derive(Clone, Copy)]
pub(crate) struct Columns<'a> {
    pub pool: &'a Rows<'a>,
    pub first: usize,
    /// The typical values in two parts, from the first of the columns on.
    pub middles: [&'a [f32]; 2],
}

impl Columns<'_> {
    /// Writes each column's distance from its middle to its mean, and its spread: about the mean if
    /// `centred`, and zero for a constant column. The scratch has a place for each column.
    pub(crate) fn measure(
        self,
        centred: bool,
        shifts: &mut [f32],
        spreads: &mut [f32],
        [row, squares]: [&mut [f32]; 2],
    ) {
        // Sums are of shares of the largest deviation, whose square may overflow.
        let (largest, count) = (spreads, self.pool.count().min(ROWS));
        [&mut *largest, shifts, squares].into_iter().for_each(|array| array.fill(0.0));
        self.find_largest(scattered(self.pool, ROWS), row, largest);
        // Any row at all may be the first in which a column varies.
        if let Some(flat) = flat_columns(largest).filter(|_| count < self.pool.count()) {
            self.skip(flat.start).find_largest(
                0..self.pool.count(),
                row,
                within_mut(largest, flat),
            );
        }
        let row = first_mut(row, largest.len());
        dispatch!(_ => for index in scattered(self.pool, ROWS) {
            self.deviations(index, row);
            let totals = shifts.iter_mut().zip(&mut *squares);
            for ((sum, square), (value, largest)) in totals.zip(row.iter().zip(&*largest)) {
                let share = value / max(*largest, FLAT);
                (*sum, *square) = (*sum + share, *square + share * share);
            }
        });
        for ((shift, unit), &square) in shifts.iter_mut().zip(largest).zip(&*squares) {
            let mean = if centred { *shift / count as f32 } else { 0.0 };
            // The largest counts once even if the sample missed it.
            let spread = *unit * sqrt(max(max(square, 1.0) / count as f32 - mean * mean, 0.0));
            (*shift, *unit) = if spread > FLAT { (mean * *unit, spread) } else { (0.0, 0.0) };
        }
    }

    #[inline(always)]
    fn skip(self, count: usize) -> Self {
        Self { first: self.first + count, middles: self.middles.map(|it| after(it, count)), ..self }
    }

    #[inline(always)]
    fn deviations(self, row: usize, out: &mut [f32]) {
        for start in (0..out.len()).step_by(PIECE) {
            let Self { pool, first, middles: [centre, centre_rest] } = self.skip(start);
            let piece = up_to_mut(after_mut(out, start), PIECE);
            pool.read_inline(row, first, Scaling { centre, centre_rest, ..Scaling::NONE }, piece);
        }
    }

    /// Raises each of `largest` to its column's largest deviation in these rows.
    fn find_largest(self, rows: impl Iterator<Item = usize>, row: &mut [f32], largest: &mut [f32]) {
        let row = first_mut(row, largest.len());
        dispatch!(_ => for index in rows {
            self.deviations(index, row);
            largest.iter_mut().zip(&*row).for_each(|(most, value)| *most = max(*most, value.abs()));
        });
    }
}

/// A run that holds every column that has not varied. A whole vector is quicker to read than a part.
fn flat_columns(largest: &[f32]) -> Option<Range<usize>> {
    let is_flat = |largest: &f32| *largest <= FLAT;
    let (from, to) = (largest.iter().position(is_flat)?, largest.iter().rposition(is_flat)?);
    let to = (to + 1).max(from + LANES).min(largest.len());
    Some(from.min(to.saturating_sub(LANES))..to)
}
