//! Finds the centre and the spread of each column, outliers aside.

use crate::config::Config;
use crate::kernel::dispatch;
use crate::random::Random;
use crate::store::rows::{PIECE, Rows, Scaling};
use crate::store::walk::Walk;
use crate::store::{at, first_mut};

/// A column whose spread is below this counts as constant: its scale would overflow an `f32`.
pub(super) const FLAT: f64 = 1e-32;
/// Rows that show a column's middle, and rows that show how far it reaches.
const MIDDLE_ROWS: usize = 31;
const REACH_ROWS: usize = 256;
/// So many of those rows, 3%, may be outliers.
const OUTLIERS: usize = 7;
/// A variance that rests on fewer rows than this rests on outliers.
const FEW_ROWS: f64 = 10.0;

/// Sums over a column's deviations from its middle. The largest deviation, however often it is
/// repeated, is kept apart: it may be a code for "missing".
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Moments {
    sum: f64,
    largest_square: f64,
    largest_rows: f64,
    other_squares: f64,
    other_fourths: f64,
}

impl Moments {
    #[inline(always)]
    fn add(&mut self, value: f64) {
        self.sum += value;
        let (mut square, mut rows) = (value * value, 1.0);
        if square > self.largest_square {
            core::mem::swap(&mut square, &mut self.largest_square);
            core::mem::swap(&mut rows, &mut self.largest_rows);
        }
        if square == self.largest_square {
            self.largest_rows += rows;
        } else {
            self.other_squares += rows * square;
            self.other_fourths += rows * square * square;
        }
    }

    fn squares(&self) -> f64 {
        self.other_squares + self.largest_rows * self.largest_square
    }

    /// The part of the squares that cannot be put down to outliers. If many rows make it up, they
    /// show the column's true scale, however rare they are: a sensor's bursts, say.
    fn sound_squares(&self) -> f64 {
        let rows = self.other_squares * self.other_squares / self.other_fourths;
        if rows >= FEW_ROWS { self.other_squares } else { 0.0 }
    }
}

/// One column: its sums while it is surveyed, and afterwards what was found.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct Column(Moments);

impl Column {
    fn found(centre: f64, spread: f32) -> Self {
        Self(Moments { sum: centre, other_squares: spread.into(), ..bytemuck::Zeroable::zeroed() })
    }

    pub(super) fn centre(&self) -> f64 {
        self.0.sum
    }

    /// Zero for a constant column.
    pub(super) fn spread(&self) -> f64 {
        self.0.other_squares
    }
}

/// Surveys as many columns as `columns` has, from column `start` on. Each part of `scratch` is at
/// least as long.
///
/// Columns are centred only when there is a bias. Without one, the user wants a separator through
/// their own origin.
pub(super) fn survey(
    config: &Config,
    pool: &Rows<'_>,
    start: usize,
    columns: &mut [Column],
    scratch: [&mut [f32]; 3],
) {
    let centred = config.standardize && config.bias;
    let [row, centre, centre_rest] = scratch.map(|part| first_mut(part, columns.len()));

    // Measure from a typical value, so that a large offset cannot swallow a small spread.
    for (k, (high, rest)) in (start..).zip(centre.iter_mut().zip(&mut *centre_rest)) {
        (*high, *rest) = split(if centred { middle(pool, k) } else { 0.0 });
    }
    columns.fill(bytemuck::Zeroable::zeroed());
    dispatch!(_ => for index in 0..pool.count() {
        let shifts = centre.chunks(PIECE).zip(centre_rest.chunks(PIECE));
        for (piece, (values, (centre, centre_rest))) in row.chunks_mut(PIECE).zip(shifts).enumerate() {
            let shift = Scaling { centre, centre_rest, ..Scaling::NONE };
            pool.read_apart(index, start + piece * PIECE, shift, values);
        }
        columns.iter_mut().zip(&*row).for_each(|(column, &value)| column.0.add(value.into()));
    });

    let count = pool.count() as f64;
    for (k, (column, (&high, &rest))) in
        (start..).zip(columns.iter_mut().zip(centre.iter().zip(&*centre_rest)))
    {
        let (moments, typical) = (column.0, f64::from(high) + f64::from(rest));
        let mean = if centred { moments.sum / count } else { 0.0 };
        let plain = libm::sqrt((moments.squares() / count - mean * mean).max(0.0));
        // What rounding leaves of a constant column is no spread.
        if plain <= FLAT || plain <= 1e-6 * mean.abs() {
            *column = Column::found(typical, 0.0);
            continue;
        }
        // Outliers would squeeze the other values together until they looked equal.
        let mut spread = plain.min(4.0 * libm::sqrt(moments.sound_squares() / count));
        if spread < plain {
            let widest = 2.0 * reach(pool, k, if centred { middle(pool, k) } else { 0.0 });
            spread = if widest > FLAT { spread.max(widest).min(plain) } else { plain };
        }
        // They drag the mean as they inflate the variance.
        let kept = (spread / plain) * (spread / plain);
        *column = Column::found(typical + kept * mean, spread as f32);
    }
}

/// A column's values in up to `count` scattered rows.
fn scattered(pool: &Rows<'_>, column: usize, count: usize) -> impl Iterator<Item = f64> {
    let mut walk = Walk::new(pool.count(), &mut Random::new(0, 0));
    (0..count.min(pool.count())).map(move |_| pool.value(walk.next(), column))
}

/// The value that has `rank` others above it, counting from 0.
fn ranked<const ROOM: usize>(values: impl Iterator<Item = f64>, rank: usize) -> f64 {
    let mut largest = [f64::MIN; ROOM];
    for mut value in values {
        for kept in first_mut(&mut largest, rank + 1) {
            if value > *kept {
                core::mem::swap(&mut value, kept);
            }
        }
    }
    at(&largest, rank)
}

/// Roughly a column's median.
fn middle(pool: &Rows<'_>, column: usize) -> f64 {
    let rank = MIDDLE_ROWS.min(pool.count()) / 2;
    ranked::<{ MIDDLE_ROWS / 2 + 1 }>(scattered(pool, column, MIDDLE_ROWS), rank)
}

/// Roughly how far a column strays from `centre`, outliers aside. It is zero for a sparse column.
fn reach(pool: &Rows<'_>, column: usize, centre: f64) -> f64 {
    let rank = (pool.count() / 32).clamp(1, OUTLIERS);
    let deviations = scattered(pool, column, REACH_ROWS).map(|value| (value - centre).abs());
    ranked::<{ OUTLIERS + 1 }>(deviations, rank)
}

/// A number as the nearest `f32` and what is left over.
pub(super) fn split(value: f64) -> (f32, f32) {
    let high = value as f32;
    (high, (value - f64::from(high)) as f32)
}
