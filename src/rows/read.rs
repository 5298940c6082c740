//! Reads the caller's rows as floats. One loop serves any format and layout, and where there are
//! vectors, cells that lie together go a vector at a time.

use core::ops::Range;

use super::{Format, Rows, cell};
use crate::base::error::Error;
use crate::base::slices::{cast_mut, first, up_to_mut};
use crate::kernel::double::{difference, widen};
use crate::kernel::math::clamp;
use crate::kernel::{LANES, VECTORS, dispatch};

/// The largest value in a row. It leaves room to centre a column without overflow.
const LARGEST: f32 = 1e30;
/// Columns that are read at once where there is only the stack to put them on.
pub(crate) const PIECE: usize = if VECTORS { 64 } else { LANES };

/// What [`Rows::read`] does to each column: subtract the centre, scale, and clamp to `±limit`.
#[derive(Clone, Copy)]
pub(crate) struct Scaling<'a> {
    pub centre: &'a [f32],
    /// The part of the centre that one `f32` cannot hold.
    pub centre_rest: &'a [f32],
    pub scale: &'a [f32],
    pub limit: f32,
}

impl Scaling<'_> {
    /// Leaves up to [`PIECE`] values as they are.
    pub(crate) const NONE: Self = Self {
        centre: &[0.0; PIECE],
        centre_rest: &[0.0; PIECE],
        scale: &[1.0; PIECE],
        limit: f32::INFINITY,
    };

    /// The scaling of some of the columns.
    #[inline(always)]
    pub(crate) fn columns(self, range: Range<usize>) -> Option<Self> {
        Some(Self {
            centre: self.centre.get(range.clone())?,
            centre_rest: self.centre_rest.get(range.clone())?,
            scale: self.scale.get(range)?,
            limit: self.limit,
        })
    }

    /// `less_centre` gives the value at a place, less the first part of its centre.
    #[inline(always)]
    fn apply(self, out: &mut [f32], less_centre: impl Fn(usize, f32) -> f32) {
        let columns = self.centre.iter().zip(self.centre_rest).zip(self.scale);
        for (place, (out, ((&centre, rest), scale))) in out.iter_mut().zip(columns).enumerate() {
            *out = clamp((less_centre(place, centre) - rest) * scale, self.limit);
        }
    }
}

/// A double is centred before it is narrowed. One that a float can hold gives what that float would.
#[inline(always)]
pub(super) fn wide(cell: [u8; 8], centre: f32) -> f32 {
    difference(f64::from_ne_bytes(cell), centre)
}

#[inline(always)]
pub(super) fn single(cell: [u8; 4], centre: f32) -> f32 {
    f32::from_ne_bytes(cell) - centre
}

#[inline(always)]
pub(super) fn short(cell: [u8; 2], centre: f32) -> f32 {
    f32::from(i16::from_ne_bytes(cell)) - centre
}

#[inline(always)]
pub(super) fn byte([cell]: [u8; 1], centre: f32) -> f32 {
    f32::from(cell) - centre
}

impl Rows<'_> {
    /// One value, exactly.
    pub fn value(&self, row: usize, column: usize) -> f64 {
        match self.format() {
            Format::F64 => f64::from_ne_bytes(cell(self.bytes_from(row, column))),
            _ => widen(self.deviation(row, column, [0.0; 2])),
        }
    }

    /// Fills `out` with a row's values, exactly.
    pub(crate) fn read_exactly(&self, row: usize, out: &mut [f64]) {
        if self.format() == Format::F64 {
            return self.copy_row(row, Format::F64, cast_mut(out));
        }
        let mut piece = [0.0; PIECE];
        for (start, out) in (0..).step_by(PIECE).zip(out.chunks_mut(PIECE)) {
            self.read(row, start, Scaling::NONE, up_to_mut(&mut piece, out.len()));
            out.iter_mut().zip(piece).for_each(|(out, value)| *out = widen(value));
        }
    }

    /// Refuses a value that is not a number within [`LARGEST`] of zero.
    pub(crate) fn check_finite(&self) -> Result<(), Error> {
        let invalid = dispatch!(_ => self.find_invalid(|value| value.abs() <= LARGEST));
        invalid.map_or(Ok(()), |(row, column)| Err(Error::NotFinite { row, column }))
    }

    /// One value, less a centre in two parts.
    #[inline(always)]
    pub(crate) fn deviation(&self, row: usize, column: usize, [high, rest]: [f32; 2]) -> f32 {
        self.less_centre(row, column, high) - rest
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn less_centre(&self, row: usize, column: usize, centre: f32) -> f32 {
        let is_packed = self.format() == Format::Bits;
        let bytes = self.bytes_from(row, if is_packed { column / 8 } else { column });
        match self.format() {
            Format::F32 => single(cell(bytes), centre),
            Format::F64 => wide(cell(bytes), centre),
            Format::I16 => short(cell(bytes), centre),
            Format::U8 => byte(cell(bytes), centre),
            Format::Bits => byte(cell(bytes).map(|bits| bits >> (column % 8) & 1), centre),
        }
    }

    /// Fills `out` with a row's values from column `start` on. `scaling` begins there too.
    #[inline(never)]
    pub(crate) fn read(&self, row: usize, start: usize, scaling: Scaling<'_>, out: &mut [f32]) {
        dispatch!(_ => self.read_inline(row, start, scaling, out));
    }

    /// [`read`](Self::read), for a loop that is worth its own copy.
    #[inline(always)]
    pub(crate) fn read_inline(
        &self,
        row: usize,
        start: usize,
        scaling: Scaling<'_>,
        out: &mut [f32],
    ) {
        let bytes = || self.bytes_from(row, start);
        match self.format() {
            _ if !self.cells_lie_together() => {}
            // Where flash is scarce, only a sensor's usual format is worth a loop of its own.
            format if !VECTORS && format != Format::I16 => {}
            Format::F32 => return tiles(bytes(), scaling, out, single),
            Format::F64 => return tiles(bytes(), scaling, out, wide),
            Format::I16 => return tiles(bytes(), scaling, out, short),
            Format::U8 => return tiles(bytes(), scaling, out, byte),
            Format::Bits => {}
        }
        self.read_slowly(row, start, scaling, out);
    }

    #[cfg_attr(not(target_os = "none"), inline(never))]
    #[cfg_attr(target_os = "none", inline(always))]
    fn read_slowly(&self, row: usize, start: usize, scaling: Scaling<'_>, out: &mut [f32]) {
        scaling.apply(out, |place, centre| self.less_centre(row, start + place, centre));
    }

    /// The row and column of the first value that `valid` rejects. Packed bits are always valid.
    #[inline(always)]
    pub(crate) fn find_invalid(&self, valid: impl Fn(f32) -> bool) -> Option<(usize, usize)> {
        let is_trivial = self.format() == Format::Bits || self.count() == 0;
        if is_trivial || (VECTORS && self.is_plainly_valid(&valid)) {
            return None;
        }
        let bad_column = |row| (0..self.dim()).find(|&k| !valid(self.deviation(row, k, [0.0; 2])));
        (0..self.count()).find_map(|row| Some((row, bad_column(row)?)))
    }

    /// Whether the cells lie in runs, by row or by column, and `valid` accepts them all. This goes
    /// at the speed of memory.
    #[inline(always)]
    fn is_plainly_valid(&self, valid: impl Fn(f32) -> bool) -> bool {
        let (count, dim) = (self.count(), self.dim());
        let (runs, length, by_row) = match self.cells_lie_together() {
            true if self.is_dense() => (1, count * dim, true),
            true => (count, dim, true),
            false if self.columns_lie_together() => (dim, count, false),
            false => return false,
        };
        for run in 0..runs {
            let bytes = if by_row { self.bytes_from(run, 0) } else { self.bytes_from(0, run) };
            let all = match self.format() {
                Format::F32 => all_cells(bytes, length, |cell| valid(single(cell, 0.0))),
                Format::F64 => all_cells(bytes, length, |cell| valid(wide(cell, 0.0))),
                Format::I16 => all_cells(bytes, length, |cell| valid(short(cell, 0.0))),
                Format::U8 | Format::Bits => {
                    all_cells(bytes, length, |cell| valid(byte(cell, 0.0)))
                }
            };
            if !all {
                return false;
            }
        }
        true
    }
}

/// Whether the first `count` cells are all valid. With no early exit, this becomes vectors.
#[inline(always)]
fn all_cells<const SIZE: usize>(
    bytes: &[u8],
    count: usize,
    valid: impl Fn([u8; SIZE]) -> bool,
) -> bool {
    let mut all = true;
    for &cell in first(bytes.as_chunks().0, count) {
        all &= valid(cell);
    }
    all
}

/// Reads cells that lie together.
#[inline(always)]
fn tiles<const SIZE: usize>(
    bytes: &[u8],
    scaling: Scaling<'_>,
    out: &mut [f32],
    less_centre: impl Fn([u8; SIZE], f32) -> f32,
) {
    let cells = bytes.as_chunks::<SIZE>().0;
    let Some(last) = out.len().checked_sub(LANES).filter(|_| VECTORS) else {
        let Some(cells) = cells.get(..out.len()) else { return };
        return scaling.apply(out, |place, centre| {
            cells.get(place).map_or(0.0, |&cell| less_centre(cell, centre))
        });
    };
    // Runs of a fixed length compile to one vector each. The last overlaps the one before.
    for tile in 0..out.len().div_ceil(LANES) {
        let from = last.min(tile * LANES);
        let tile = from..from + LANES;
        let (Some(cells), Some(out), Some(scaling)) =
            (cells.get(tile.clone()), out.get_mut(tile.clone()), scaling.columns(tile))
        else {
            return;
        };
        let mut values = [0.0; LANES];
        scaling.apply(&mut values, |place, centre| {
            cells.get(place).map_or(0.0, |&cell| less_centre(cell, centre))
        });
        out.copy_from_slice(&values);
    }
}
