//! Finds the centre and the spread of each column, outliers aside.

use crate::config::Config;
use crate::kernel::dispatch;
use crate::kernel::math::{max, min};
use crate::random::Random;
use crate::store::read::{PIECE, Scaling};
use crate::store::rows::Rows;
use crate::store::walk::Walk;
use crate::store::{at, put};

/// A column whose spread is below this counts as constant: its scale would overflow an `f32`.
pub(super) const FLAT: f32 = 1e-32;
/// Rows that show a column's middle, how far it reaches, and its moments.
pub(super) const MIDDLE_ROWS: usize = 31;
const REACH_ROWS: usize = 256;
const MOMENT_ROWS: usize = 16_384;
/// So many of the rows that show the reach, 3%, may be outliers.
const OUTLIERS: usize = 7;
/// A variance that rests on fewer rows than this rests on outliers.
const FEW_ROWS: f32 = 10.0;

/// What a survey finds, by column. Each array has a place for every feature.
pub(super) struct Survey<'a> {
    /// Roughly the median: the nearest `f32`, and what is left over.
    pub middle: &'a mut [f32],
    pub middle_rest: &'a mut [f32],
    /// From the middle to the mean.
    pub shift: &'a mut [f32],
    /// Zero for a constant column.
    pub spread: &'a mut [f32],
}

/// Sums over a column's deviations from its middle, as shares of the largest. That one, however
/// often it is repeated, is kept apart: it may be a code for "missing".
struct Moments<'a> {
    largest_rows: &'a mut [f32],
    other_squares: &'a mut [f32],
    other_fourths: &'a mut [f32],
}

/// The middles of some neighbouring columns.
struct Middles<'a> {
    pool: &'a Rows<'a>,
    first_column: usize,
    highs: &'a [f32],
    rests: &'a [f32],
}

impl Middles<'_> {
    #[inline(always)]
    fn deviations(&self, row: usize, out: &mut [f32]) {
        let (mut rest, mut start) = (out, 0);
        while let Some(out) =
            rest.split_off_mut(..rest.len().min(PIECE)).filter(|out| !out.is_empty())
        {
            let centre = self.highs.get(start..).unwrap_or_default();
            let centre_rest = self.rests.get(start..).unwrap_or_default();
            let scaling = Scaling { centre, centre_rest, ..Scaling::NONE };
            self.pool.read_in_loop(row, self.first_column + start, scaling, out);
            start += PIECE;
        }
    }
}

impl Survey<'_> {
    /// Surveys some columns. Each part of `scratch` has a place for every feature.
    ///
    /// Columns are centred only when there is a bias. Without one, the user wants a separator
    /// through their own origin.
    pub(super) fn take(
        &mut self,
        config: &Config,
        pool: &Rows<'_>,
        columns: core::ops::Range<usize>,
        scratch: [&mut [f32]; 4],
    ) {
        fn part<'s>(array: &'s mut [f32], columns: &core::ops::Range<usize>) -> &'s mut [f32] {
            let part = array.get_mut(columns.clone()).unwrap_or_default();
            part.fill(0.0);
            part
        }
        let [row, largest_rows, other_squares, other_fourths] = scratch;
        let (row, sums, largest) =
            (part(row, &columns), part(self.shift, &columns), part(self.spread, &columns));
        let moments = Moments {
            largest_rows: part(largest_rows, &columns),
            other_squares: part(other_squares, &columns),
            other_fourths: part(other_fourths, &columns),
        };
        let (highs, rests) = (part(self.middle, &columns), part(self.middle_rest, &columns));
        let centred = config.standardize && config.bias;
        if centred {
            // Measure from a typical value, so that a large offset cannot swallow a small spread.
            for (k, (high, rest)) in columns.clone().zip(highs.iter_mut().zip(&mut *rests)) {
                [*high, *rest] = middle(pool, k);
            }
        }
        let middles = Middles { pool, first_column: columns.start, highs, rests };

        // Every row is read, since any one may be the first in which a column varies.
        let (mut walk, count) = scattered(pool, MOMENT_ROWS);
        dispatch!(_ => {
            for index in 0..pool.count() {
                middles.deviations(index, row);
                largest.iter_mut().zip(&*row).for_each(|(most, value)| *most = max(*most, value.abs()));
            }
            for index in 0..count {
                middles.deviations(if count < pool.count() { walk.next_in(pool) } else { index }, row);
                let powers = moments.other_squares.iter_mut().zip(&mut *moments.other_fourths);
                let totals = sums.iter_mut().zip(&mut *moments.largest_rows).zip(powers);
                for (((sum, largest_rows), (squares, fourths)), (value, largest)) in totals.zip(row.iter().zip(&*largest)) {
                    let share = value / max(*largest, FLAT);
                    let is_largest = share.abs() == 1.0;
                    let square = if is_largest { 0.0 } else { share * share };
                    *sum += share;
                    *largest_rows += if is_largest { 1.0 } else { 0.0 };
                    *squares += square;
                    *fourths += square * square;
                }
            }
        });

        for (place, (shift, spread)) in sums.iter_mut().zip(largest).enumerate() {
            let (unit, count) = (*spread, count as f32);
            let (squares, fourths) =
                (at(moments.other_squares, place), at(moments.other_fourths, place));
            let mean = if centred { *shift / count } else { 0.0 };
            // The largest counts once even if the sample missed it.
            let all = (squares + max(at(moments.largest_rows, place), 1.0)) / count;
            let plain = unit * libm::sqrtf(max(all - mean * mean, 0.0));
            // If many rows make up the other squares, they show the column's true scale, however
            // rare they are: a sensor's bursts, say. Outliers would squeeze the other values
            // together until they looked equal.
            let sound = if squares * squares >= FEW_ROWS * fourths && fourths > 0.0 {
                squares
            } else {
                0.0
            };
            *spread = min(plain, 4.0 * unit * libm::sqrtf(sound / count));
            if *spread < plain {
                // How far the column strays, outliers aside. It is zero for a sparse column.
                let (mut walk, count) = scattered(pool, REACH_ROWS);
                let reach = ranked(count, (pool.count() / 32).clamp(1, OUTLIERS), &mut |_| {
                    let middle = [at(highs, place), at(rests, place)];
                    pool.deviation(walk.next(), columns.start + place, middle).abs()
                });
                *spread = if reach > FLAT { min(max(*spread, 2.0 * reach), plain) } else { plain };
            }
            // Outliers drag the mean as they inflate the variance.
            let kept = (*spread / plain) * (*spread / plain);
            (*shift, *spread) =
                if plain > FLAT { (kept * mean * unit, *spread) } else { (0.0, 0.0) };
        }
    }
}

/// A way to visit up to `most` scattered rows, and how many there are.
fn scattered(pool: &Rows<'_>, most: usize) -> (Walk, usize) {
    (Walk::new(pool.count(), &mut Random::new(0, 0)), most.min(pool.count()))
}

/// Of `count` values, the one that has `rank` others above it. The rank is below 16.
pub(super) fn ranked(count: usize, rank: usize, value_of: &mut dyn FnMut(usize) -> f32) -> f32 {
    let mut largest = [f32::MIN; MIDDLE_ROWS / 2 + 1];
    for index in 0..count {
        // Insert from the small end, where most values stop.
        let (value, mut place) = (value_of(index), index.min(rank + 1));
        while place > 0 && at(&largest, place - 1) < value {
            let below = at(&largest, place - 1);
            put(&mut largest, place, below);
            place -= 1;
        }
        put(&mut largest, place, value);
    }
    at(&largest, rank)
}

/// Roughly a column's median, as the nearest `f32` and what is left over.
fn middle(pool: &Rows<'_>, column: usize) -> [f32; 2] {
    let (mut walk, count) = scattered(pool, MIDDLE_ROWS);
    let mut again = walk;
    let high = ranked(count, count / 2, &mut |_| pool.deviation(walk.next(), column, [0.0; 2]));
    [high, ranked(count, count / 2, &mut |_| pool.deviation(again.next(), column, [high, 0.0]))]
}
