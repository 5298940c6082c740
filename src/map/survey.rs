//! Finds the centre and the spread of each column, outliers aside.

use core::ops::Range;

use crate::base::random::Random;
use crate::base::slices::{at, first_mut, put, within_mut};
use crate::kernel::math::{max, min, sqrt};
use crate::kernel::rank::{Largest, MOST_FOR_MEDIAN};
use crate::kernel::{LANES, dispatch};
use crate::rows::read::{PIECE, Scaling};
use crate::rows::walk::Walk;
use crate::rows::{Format, Rows};

/// A column whose spread is below this counts as constant: its scale would overflow an `f32`.
pub(crate) const FLAT: f32 = 1e-32;
/// Rows that show a column's middle, and how far it reaches.
const MIDDLE_ROWS: usize = MOST_FOR_MEDIAN;
const REACH_ROWS: usize = 256;
/// Rows that show its moments: at a glance, and if any column then looks odd, in a close look.
const GLANCE_ROWS: usize = 2048;
const CLOSE_ROWS: usize = 16_384;
/// So many of the rows that show the reach, 3%, may be outliers.
const OUTLIERS: usize = 7;
/// A value in most rows is a code for "missing" if it lies so many of their widths from the others.
const CODE_WIDTHS: f32 = 16.0;
/// So many of the others are looked for, in up to so many rows: enough for a code in 99% of them.
const UNCODED_VALUES: usize = 8;
const UNCODED_ROWS: usize = 512;
/// A variance that rests on fewer rows than this rests on outliers.
const FEW_ROWS: f32 = 10.0;
/// If it rests on this share of them, hardly any lies beyond five spreads.
const EVEN_SHARE: f32 = 0.04;

/// What a survey finds, by column. Each array has a place for every feature.
pub(crate) struct Survey<'a> {
    /// Roughly the median: the nearest `f32`, and what is left over.
    pub middle: &'a mut [f32],
    pub middle_rest: &'a mut [f32],
    /// From the middle to the mean.
    pub shift: &'a mut [f32],
    /// Zero for a constant column.
    pub spread: &'a mut [f32],
}

/// The middles of some neighbouring columns.
#[derive(Clone, Copy)]
struct Middles<'a> {
    pool: &'a Rows<'a>,
    first_column: usize,
    highs: &'a [f32],
    rests: &'a [f32],
}

impl Middles<'_> {
    /// Those after the first `count`, if any.
    #[inline(always)]
    fn skip(self, count: usize) -> Self {
        let [highs, rests] =
            [self.highs, self.rests].map(|all| all.get(count..).unwrap_or_default());
        Self { first_column: self.first_column + count, highs, rests, ..self }
    }

    #[inline(always)]
    fn deviations(mut self, row: usize, out: &mut [f32]) {
        for out in out.chunks_mut(PIECE) {
            let scaling = Scaling { centre: self.highs, centre_rest: self.rests, ..Scaling::NONE };
            self.pool.read_inline(row, self.first_column, scaling, out);
            self = self.skip(PIECE);
        }
    }

    /// Raises each of `largest` to its column's largest deviation in up to `most` rows.
    #[inline(never)]
    fn find_largest(self, most: usize, row: &mut [f32], largest: &mut [f32]) {
        let (mut sample, row) = (Sample::new(self.pool, most), first_mut(row, largest.len()));
        dispatch!(_ => for index in 0..sample.count {
            self.deviations(sample.row(index), row);
            largest.iter_mut().zip(&*row).for_each(|(most, value)| *most = max(*most, value.abs()));
        });
    }

    /// How far the first column strays, its `largest` deviation and a few other outliers aside. It
    /// is zero for a sparse column.
    fn reach(self, largest: f32) -> f32 {
        let (mut walk, count) = scattered(self.pool, REACH_ROWS);
        let middle = [at(self.highs, 0), at(self.rests, 0)];
        let mut others = Largest::NONE;
        for _ in 0..count {
            let deviation = self.pool.deviation(walk.next(), self.first_column, middle).abs();
            if deviation < largest {
                others.add(deviation);
            }
        }
        others.rank((self.pool.count() / 32).clamp(1, OUTLIERS))
    }
}

/// Up to so many rows: scattered ones, or all of them in the order of memory.
struct Sample<'a> {
    pool: &'a Rows<'a>,
    walk: Walk,
    count: usize,
}

impl<'a> Sample<'a> {
    fn new(pool: &'a Rows<'a>, most: usize) -> Self {
        let (walk, count) = scattered(pool, most);
        Self { pool, walk, count }
    }

    #[inline(always)]
    fn row(&mut self, index: usize) -> usize {
        if self.count < self.pool.count() {
            return self.walk.next_in(self.pool);
        }
        // A large pool is read for only a few columns, and the CPU then fails to look ahead.
        if self.count > CLOSE_ROWS && index + LANES < self.count {
            self.pool.prefetch(index + LANES);
        }
        index
    }
}

/// Sums over each column's deviations from its middle, as shares of the largest. That one, however
/// often it is repeated, is kept apart: it may be a code for "missing".
struct Moments<'a> {
    largest: &'a mut [f32],
    sums: &'a mut [f32],
    largest_rows: &'a mut [f32],
    other_squares: &'a mut [f32],
    other_fourths: &'a mut [f32],
}

impl Moments<'_> {
    /// Takes them over up to `most` rows, and returns how many.
    fn gather(&mut self, middles: Middles<'_>, most: usize, row: &mut [f32]) -> usize {
        let Self { largest, sums, largest_rows, other_squares, other_fourths } = self;
        for array in [&mut **largest, sums, largest_rows, other_squares, other_fourths] {
            array.fill(0.0);
        }
        middles.find_largest(most, row, largest);
        // Any row at all may be the first in which a column varies.
        let is_flat = |largest: &f32| *largest <= FLAT && most == CLOSE_ROWS;
        if let (Some(from), Some(to)) =
            (largest.iter().position(is_flat), largest.iter().rposition(is_flat))
        {
            // A whole vector of columns is quicker to read than a few.
            let to = (to + 1).max(from + LANES).min(largest.len());
            let from = from.min(to.saturating_sub(LANES));
            let flat = within_mut(largest, from..to);
            middles.skip(from).find_largest(usize::MAX, row, flat);
        }

        let mut sample = Sample::new(middles.pool, most);
        dispatch!(_ => for index in 0..sample.count {
            middles.deviations(sample.row(index), row);
            let powers = other_squares.iter_mut().zip(&mut **other_fourths);
            let totals = sums.iter_mut().zip(&mut **largest_rows).zip(powers);
            for (((sum, largest_rows), (squares, fourths)), (value, largest)) in totals.zip(row.iter().zip(&**largest)) {
                let share = value / max(*largest, FLAT);
                let is_largest = share.abs() == 1.0;
                let square = if is_largest { 0.0 } else { share * share };
                *sum += share;
                *largest_rows += if is_largest { 1.0 } else { 0.0 };
                *squares += square;
                *fourths += square * square;
            }
        });
        sample.count
    }

    /// Puts a column's shift in place of its sum, and its spread in place of its largest deviation.
    /// Returns whether the column is odd: constant, or with values that were discounted.
    fn conclude(&mut self, place: usize, middles: Middles<'_>, count: f32, centred: bool) -> bool {
        let (unit, largest_rows) = (at(self.largest, place), at(self.largest_rows, place));
        let (squares, fourths) = (at(self.other_squares, place), at(self.other_fourths, place));
        let mean = if centred { at(self.sums, place) / count } else { 0.0 };
        // The largest counts once even if the sample missed it.
        let all = (squares + max(largest_rows, 1.0)) / count;
        let plain = unit * sqrt(max(all - mean * mean, 0.0));
        // If many rows make up the other squares, they show the column's true scale, however
        // rare they are: a sensor's bursts, say. Outliers would squeeze the other values
        // together until they looked equal.
        let is_sound = squares * squares >= FEW_ROWS * fourths && fourths > 0.0;
        let sound = if is_sound { unit * sqrt(squares / (count - largest_rows)) } else { 0.0 };
        let mut spread = min(plain, 4.0 * sound);
        let is_even = squares * squares >= EVEN_SHARE * (count - largest_rows) * fourths;
        if spread < plain && sound > FLAT && is_even && largest_rows > FEW_ROWS {
            // The largest is a code, and the others make an ordinary column.
            spread = sound;
        } else if spread < plain {
            let reach = middles.skip(place).reach(unit);
            spread = if reach > FLAT { min(max(spread, 2.0 * reach), plain) } else { plain };
        }
        // Outliers drag the mean as they inflate the variance.
        let kept = (spread / plain) * (spread / plain);
        put(self.sums, place, if plain > FLAT { kept * mean * unit } else { 0.0 });
        put(self.largest, place, if plain > FLAT { spread } else { 0.0 });
        plain <= FLAT || spread < plain
    }
}

impl Survey<'_> {
    /// Surveys some columns. Each part of `scratch` has a place for every feature.
    ///
    /// Columns are `centred` only when there is a bias. Without one, the user wants a separator
    /// through their own origin.
    pub(crate) fn take(
        &mut self,
        centred: bool,
        pool: &Rows<'_>,
        columns: Range<usize>,
        scratch: [&mut [f32]; 4],
    ) {
        fn part<'s>(array: &'s mut [f32], columns: &Range<usize>) -> &'s mut [f32] {
            within_mut(array, columns.clone())
        }
        let (highs, rests) = (part(self.middle, &columns), part(self.middle_rest, &columns));
        // Measure from a typical value, so that a large offset cannot swallow a small spread.
        for (k, (high, rest)) in columns.clone().zip(highs.iter_mut().zip(&mut *rests)) {
            [*high, *rest] = if centred { middle(pool, k) } else { [0.0; 2] };
        }
        let middles = Middles { pool, first_column: columns.start, highs, rests };

        let [row, largest_rows, other_squares, other_fourths] = scratch;
        let mut moments = Moments {
            largest: part(self.spread, &columns),
            sums: part(self.shift, &columns),
            largest_rows: part(largest_rows, &columns),
            other_squares: part(other_squares, &columns),
            other_fourths: part(other_fourths, &columns),
        };
        for most in [GLANCE_ROWS, CLOSE_ROWS] {
            let (count, mut odd) = (moments.gather(middles, most, part(row, &columns)), false);
            for place in 0..columns.len() {
                odd |= moments.conclude(place, middles, count as f32, centred);
            }
            if !odd || count == pool.count() {
                break;
            }
        }
    }
}

/// A way to visit up to `most` scattered rows, and how many there are.
fn scattered(pool: &Rows<'_>, most: usize) -> (Walk, usize) {
    (Walk::new(pool.count(), &mut Random::new(0, 0)), most.min(pool.count()))
}

/// Roughly a column's median, as the nearest `f32` and what is left over.
fn middle(pool: &Rows<'_>, column: usize) -> [f32; 2] {
    // Ranks some values less `high`, leaving out one that is repeated. NaN leaves out none.
    let ranked = |high: f32, except: f32| {
        let ((mut walk, count), mut values) = (scattered(pool, UNCODED_ROWS), Largest::NONE);
        let (mut lowest, mut found) = (f32::MAX, 0);
        for seen in 0..count {
            if seen >= MIDDLE_ROWS && found >= UNCODED_VALUES {
                break;
            }
            let value = pool.deviation(walk.next(), column, [high, 0.0]);
            if value != except {
                values.add(value);
                found += 1;
            }
            lowest = min(lowest, value);
        }
        (values, lowest)
    };
    let (all, lowest) = ranked(0.0, f32::NAN);
    let (mut high, mut code) = (all.median(), f32::NAN);
    // Most rows hold one extreme value. If the others cluster far from it, it is a code.
    if high == lowest || high == all.rank(0) {
        let (others, _) = ranked(0.0, high);
        let width = others.rank(0) - others.median();
        if width > 0.0 && (others.median() - high).abs() > CODE_WIDTHS * width {
            (high, code) = (others.median(), high);
        }
    }
    [high, if pool.format() == Format::F64 { ranked(high, code - high).0.median() } else { 0.0 }]
}
