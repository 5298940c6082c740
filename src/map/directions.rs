//! Directions that deserve more of the prior than the columns give them. A row's products with a
//! few of them stand beside it as further features, so the map is still linear.

use super::linear::Linear;
use crate::base::slices::{after, at, certain, first, first_mut, put, run_mut};
use crate::kernel::math::{max, sqrt};
use crate::kernel::panel::Panel;
use crate::kernel::rank::Largest;
use crate::kernel::vector::{blend, dot, square};
use crate::kernel::{LANES, dispatch, padded};
use crate::rows::Rows;
use crate::rows::walk::scattered;

pub(crate) const DIRECTIONS: usize = LANES;
/// Rows in each of the passes that find the principal directions.
const PASSES: [usize; 2] = [512, 1024];
/// The typical length of a row's products with them, beside a row of length 1.
const PRINCIPAL_LENGTH: f32 = 0.7;
/// Whitening takes time in the cube of the columns, so there is none with more than this.
pub(crate) const MOST_WHITENED: usize = 128;
/// A column is nearly made of others if they leave it a share of its variance between these. Below
/// the first, what is left is rounding.
const NEARLY_MADE: core::ops::Range<f32> = 1e-10..0.05;

/// The pool, and the scaling under which directions are sought.
#[derive(Clone, Copy)]
pub(crate) struct Sample<'a> {
    pub pool: &'a Rows<'a>,
    pub scaling: &'a Linear,
}

impl Sample<'_> {
    /// Hands `visit` up to `most` scaled rows, in the padded scratch `row`.
    pub(crate) fn for_each(self, most: usize, row: &mut [f32], visit: &mut dyn FnMut(&mut [f32])) {
        for index in scattered(self.pool, most) {
            row.fill(0.0);
            self.scaling.read(self.pool, index, false, row);
            visit(row);
        }
    }
}

/// Rows on which columns are compared.
fn whitening_rows(dim: usize) -> usize {
    4 * padded(dim) + 64
}

/// The floats of scratch that either search needs.
pub(crate) fn scratch_size(dim: usize) -> usize {
    let whitening = dim.min(MOST_WHITENED);
    let columns = (whitening + 1) * (whitening_rows(whitening) + padded(whitening));
    padded(dim) + columns.max((DIRECTIONS + 1).saturating_mul(padded(dim)))
}

/// The directions of most variance, by subspace iteration, each times the fourth root of its
/// variance. Returns whether they stand out from the rest.
pub(crate) fn principal(sample: Sample<'_>, found: &mut Panel<'_>, scratch: &mut [f32]) -> bool {
    let (dim, width) = (found.dim(), padded(found.dim()));
    let (row, scratch) = certain(scratch.split_at_mut_checked(width));
    let (other, scratch) = certain(scratch.split_at_mut_checked(width));
    let sums = &mut Panel::over(first_mut(scratch, DIRECTIONS * dim), dim);
    let (mut variances, mut place) = ([0.0; DIRECTIONS], 0);
    sums.values().fill(0.0);
    sample.for_each(DIRECTIONS, row, &mut |row| {
        sums.set(place, row, 1.0);
        place += 1;
    });
    orthonormalise(sums, found, &mut variances, [row, other]);
    let (mut rows, mut total) = (0.0, 0.0);
    for most in PASSES {
        (rows, total) = (0.0, 0.0);
        sums.values().fill(0.0);
        sample.for_each(most, row, &mut |row| {
            // Outliers would take all the directions for themselves.
            let square = square(row);
            let weight = 1.0 / max(0.25 * square, 1.0);
            let products = found.tile_dots(row).map(|product| product * weight);
            dispatch!(_ => for (line, value) in sums.values().as_chunks_mut::<LANES>().0.iter_mut().zip(&*row) {
                line.iter_mut().zip(products).for_each(|(sum, product)| *sum += product * value);
            });
            (rows, total) = (rows + 1.0, total + weight * square);
        });
        orthonormalise(sums, found, &mut variances, [row, other]);
    }
    let length = sqrt(variances.iter().map(|&it| it / rows * sqrt(it)).sum::<f32>());
    for (place, &variance) in variances.iter().enumerate() {
        found.get(place, row);
        found.set(
            place,
            row,
            PRINCIPAL_LENGTH * sqrt(sqrt(variance)) / max(length, f32::MIN_POSITIVE),
        );
    }
    // Where all directions are alike, a sample still favours some (Marchenko and Pastur, 1967).
    let chance = (1.0 + sqrt(dim as f32 / rows)) * (1.0 + sqrt(dim as f32 / rows));
    variances.iter().any(|&variance| variance > 2.0 * chance * total / dim as f32)
}

/// Gram and Schmidt's method. It notes each vector's length, once those before it are taken out.
fn orthonormalise(
    vectors: &Panel<'_>,
    basis: &mut Panel<'_>,
    lengths: &mut [f32; DIRECTIONS],
    [vector, other]: [&mut [f32]; 2],
) {
    basis.values().fill(0.0);
    for (place, length) in lengths.iter_mut().enumerate() {
        let mut products = [0.0; DIRECTIONS];
        vector.fill(0.0);
        other.fill(0.0);
        vectors.get(place, vector);
        let whole = square(vector);
        basis.dots(vector, &mut products);
        basis.add_combination(&products, first_mut(other, basis.dim()));
        blend(vector, 1.0, other, -1.0);
        *length = if square(vector) > 1e-6 * whole { sqrt(square(vector)) } else { 0.0 };
        basis.set(place, vector, if *length > 0.0 { 1.0 / *length } else { 0.0 });
    }
}

/// What is left of the columns that are most nearly made of those before them, each scaled up to
/// the spread of a column. Returns whether there is any.
pub(crate) fn whitening(sample: Sample<'_>, found: &mut Panel<'_>, scratch: &mut [f32]) -> bool {
    let dim = found.dim();
    found.values().fill(0.0);
    if dim > MOST_WHITENED || sample.pool.count() < 2 * dim {
        return false;
    }
    // Each column's values are followed by its recipe: how much of each column it is made of.
    let (rows, mut count) = (whitening_rows(dim), 0);
    let stride = rows + padded(dim);
    let (row, scratch) = certain(scratch.split_at_mut_checked(padded(dim)));
    let (left, scratch) = certain(scratch.split_at_mut_checked(padded(dim)));
    let columns = first_mut(scratch, dim * stride);
    columns.fill(0.0);
    sample.for_each(rows, row, &mut |row| {
        (0..dim).for_each(|k| put(columns, k * stride + count, at(row, k)));
        count += 1;
    });
    let mut least = Largest::NONE;
    for k in 0..dim {
        let (earlier, rest) = certain(columns.split_at_mut_checked(k * stride));
        let column = first_mut(rest, stride);
        put(column, rows + k, 1.0);
        let whole = square(first(column, rows));
        for other in earlier.chunks_exact(stride.max(1)) {
            let product = dispatch!(simd => dot(simd, first(other, rows), column));
            blend(column, 1.0, other, -product);
        }
        let remainder = square(first(column, rows));
        let share = remainder / max(whole, f32::MIN_POSITIVE);
        let factor = if share >= NEARLY_MADE.start { 1.0 / sqrt(remainder) } else { 0.0 };
        column.iter_mut().for_each(|value| *value *= factor);
        put(left, k, share);
        if NEARLY_MADE.contains(&share) {
            least.add(-share);
        }
    }
    let most = -least.rank(least.count().clamp(1, DIRECTIONS) - 1);
    let chosen = (0..dim).filter(|&k| (NEARLY_MADE.start..=most).contains(&at(left, k)));
    for (place, k) in chosen.take(DIRECTIONS).enumerate() {
        let recipe = after(run_mut(columns, k, stride), rows);
        found.set(place, recipe, sqrt(count as f32 / dim as f32));
    }
    least.count() > 0
}
