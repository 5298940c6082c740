//! The caller's data: one descriptor for any layout, and the one function that reads it.

use core::ops::Range;

use fearless_simd::Simd;

use crate::config::MAX_ROWS;
use crate::error::Error;
use crate::kernel::vector::positive_bits;
use crate::kernel::{LANES, dispatch};

/// How one value is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `f32`.
    F32,
    /// `f64`. It is centred before it is narrowed, so a large offset loses nothing.
    F64,
    /// `i16`.
    I16,
    /// `u8`.
    U8,
    /// Packed bits: feature `k` is bit `k % 8`, from the lowest, of byte `k / 8`.
    Bits,
}

impl Format {
    /// Each format's number in C and in snapshots is its place here, counted from 1.
    const ALL: [Self; 5] = [Self::F32, Self::F64, Self::I16, Self::U8, Self::Bits];

    pub(crate) fn code(self) -> u32 {
        self as u32 + 1
    }

    pub(crate) fn from_code(code: u32) -> Option<Self> {
        Self::ALL.get(code.wrapping_sub(1) as usize).copied()
    }

    /// Bytes in one cell. A cell holds one value, or eight bits.
    const fn cell_size(self) -> usize {
        match self {
            Self::F64 => 8,
            Self::F32 => 4,
            Self::I16 => 2,
            Self::U8 | Self::Bits => 1,
        }
    }

    /// Cells in a row of `dim` features.
    const fn cells(self, dim: usize) -> usize {
        if matches!(self, Self::Bits) { dim.div_ceil(8) } else { dim }
    }

    /// The strides of rows that lie one after another.
    pub(crate) fn strides(self, dim: usize) -> [isize; 2] {
        let width = self.cells(dim).saturating_mul(self.cell_size());
        [isize::try_from(width).unwrap_or(isize::MAX), self.cell_size() as isize]
    }

    /// The bytes that rows with these strides cover: how many lie before the first cell of the
    /// first row, and how many there are in all.
    pub(crate) fn span(self, count: usize, dim: usize, strides: [isize; 2]) -> Option<[usize; 2]> {
        let (Some(rows), Some(cells)) = (count.checked_sub(1), self.cells(dim).checked_sub(1))
        else {
            return Some([0, 0]);
        };
        let (mut before, mut length) = (0, self.cell_size());
        for (steps, stride) in [rows, cells].into_iter().zip(strides) {
            let reach = steps.checked_mul(stride.unsigned_abs())?;
            length = length.checked_add(reach)?;
            before += if stride < 0 { reach } else { 0 };
        }
        isize::try_from(length).is_ok().then_some([before, length])
    }
}

/// A number type that rows can be made of.
pub trait Element: bytemuck::Pod {
    /// How it is stored.
    const FORMAT: Format;
}

impl Element for f32 {
    const FORMAT: Format = Format::F32;
}
impl Element for f64 {
    const FORMAT: Format = Format::F64;
}
impl Element for i16 {
    const FORMAT: Format = Format::I16;
}
impl Element for u8 {
    const FORMAT: Format = Format::U8;
}

/// A borrowed table of rows. Nothing is copied, so it may sit in flash or in a mapped file.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    bytes: &'a [u8],
    format: Format,
    count: usize,
    dim: usize,
    /// Where the first row starts. It is past the lowest byte when a stride is negative.
    origin: usize,
    strides: [isize; 2],
}

/// What [`Rows::read`] does to each column: subtract the centre, scale, and clamp to `±limit`.
#[derive(Clone, Copy)]
pub(crate) struct Scaling<'a> {
    pub centre: &'a [f32],
    /// The part of the centre that one `f32` cannot hold.
    pub centre_rest: &'a [f32],
    pub scale: &'a [f32],
    pub limit: f32,
}

/// Columns that are read at once where there is only the stack to put them on.
pub(crate) const PIECE: usize = 64;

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

    #[inline(always)]
    fn apply<T>(
        self,
        values: impl Iterator<Item = T>,
        out: &mut [f32],
        centre: impl Fn(T, f32, f32) -> f32,
    ) {
        let columns = self.centre.iter().zip(self.centre_rest).zip(self.scale);
        for ((out, value), ((&high, &rest), &scale)) in out.iter_mut().zip(values).zip(columns) {
            let scaled = centre(value, high, rest) * scale;
            // Comparisons, unlike min and max, let a NaN through to be reported.
            let scaled = if scaled > self.limit { self.limit } else { scaled };
            *out = if scaled < -self.limit { -self.limit } else { scaled };
        }
    }
}

impl<'a> Rows<'a> {
    pub(crate) const EMPTY: Self =
        Self { bytes: &[], format: Format::U8, count: 0, dim: 0, origin: 0, strides: [0; 2] };

    /// Rows of `dim` values, one after another.
    pub fn new<T: Element>(values: &'a [T], dim: usize) -> Result<Self, Error> {
        Self::contiguous(bytemuck::cast_slice(values), T::FORMAT, dim)
    }

    /// Rows of `dim` packed bits, each starting on a new byte. Spare bits are ignored.
    pub fn bits(bytes: &'a [u8], dim: usize) -> Result<Self, Error> {
        Self::contiguous(bytes, Format::Bits, dim)
    }

    /// The first `count` of some rows that lie one after another.
    pub(crate) fn packed(bytes: &'a [u8], format: Format, count: usize, dim: usize) -> Self {
        Self { bytes, format, count, dim, origin: 0, strides: format.strides(dim) }
    }

    fn contiguous(bytes: &'a [u8], format: Format, dim: usize) -> Result<Self, Error> {
        let strides = format.strides(dim);
        let width = strides[0].unsigned_abs();
        if width == 0 || !bytes.len().is_multiple_of(width) {
            return Err(Error::RowLayout);
        }
        Self::strided(bytes, format, bytes.len() / width, dim, strides)
    }

    /// Rows in any layout. `strides` are the bytes from one row to the next and from one cell to
    /// the next; either may be negative or zero. `bytes` starts at the lowest cell.
    pub fn strided(
        bytes: &'a [u8],
        format: Format,
        count: usize,
        dim: usize,
        strides: [isize; 2],
    ) -> Result<Self, Error> {
        if count > MAX_ROWS {
            return Err(Error::TooManyRows);
        }
        match format.span(count, dim, strides) {
            Some([origin, length]) if length <= bytes.len() => {
                Ok(Self { bytes, format, count, dim, origin, strides })
            }
            _ => Err(Error::RowLayout),
        }
    }

    /// How many rows there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// How many features each has.
    pub fn dim(&self) -> usize {
        self.dim
    }

    /// How their values are stored.
    pub fn format(&self) -> Format {
        self.format
    }

    /// A table of just one of the rows.
    pub fn only(&self, row: usize) -> Result<Self, Error> {
        if row >= self.count {
            return Err(Error::RowIndex);
        }
        let origin = self.origin.wrapping_add_signed((row as isize).wrapping_mul(self.strides[0]));
        Ok(Self { count: 1, origin, ..*self })
    }

    /// One value, exactly.
    pub fn value(&self, row: usize, column: usize) -> f64 {
        if self.format == Format::F64 {
            return f64::from_ne_bytes(self.cell(row, column));
        }
        let mut value = [0.0];
        self.read_apart(row, column, Scaling::NONE, &mut value);
        value[0].into()
    }

    /// Writes a row as contiguous cells of `format`, which is its own or `f64`.
    pub(crate) fn copy_row(&self, row: usize, format: Format, out: &mut [u8]) {
        for (k, cell) in out.chunks_exact_mut(format.cell_size().max(1)).enumerate() {
            let wide;
            let bytes = if format == self.format {
                self.bytes_from(row, k)
            } else {
                wide = self.value(row, k).to_ne_bytes();
                &wide
            };
            cell.iter_mut().zip(bytes).for_each(|(out, byte)| *out = *byte);
        }
    }

    /// Starts fetching the front of a row from memory, if its cells lie together.
    pub(crate) fn prefetch(&self, row: usize) {
        let [width, cell] = self.format.strides(self.dim);
        if self.strides[1] == cell {
            let bytes = super::first(self.bytes_from(row, 0), width.unsigned_abs().min(4096));
            bytes.iter().step_by(64).chain(bytes.last()).for_each(crate::kernel::cpu::prefetch);
        }
    }

    /// Whether one value is not zero.
    pub(crate) fn is_on(&self, row: usize, column: usize) -> bool {
        let mut value = [0.0];
        self.read_apart(row, column, Scaling::NONE, &mut value);
        value[0] != 0.0
    }

    /// [`read`](Self::read) as a call, so that its users share one copy of the code.
    #[inline(never)]
    pub(crate) fn read_apart(
        &self,
        row: usize,
        start: usize,
        scaling: Scaling<'_>,
        out: &mut [f32],
    ) {
        dispatch!(_ => self.read(row, start, scaling, out));
    }

    /// Fills `out` with a row's values from column `start` on. Each is centred in the source's
    /// precision before it becomes an `f32`. `scaling` begins at column `start` too.
    #[inline(always)]
    pub(crate) fn read(&self, row: usize, start: usize, scaling: Scaling<'_>, out: &mut [f32]) {
        let narrow = |value: f32, high: f32, rest: f32| value - high - rest;
        let wide = |value: f64, high: f32, rest: f32| (value - high as f64 - rest as f64) as f32;
        match self.format {
            Format::F32 => self.read_as(row, start, scaling, out, f32::from_ne_bytes, narrow),
            Format::F64 => self.read_as(row, start, scaling, out, f64::from_ne_bytes, wide),
            Format::I16 => {
                let decode = |cell| i16::from_ne_bytes(cell).into();
                self.read_as(row, start, scaling, out, decode, narrow);
            }
            Format::U8 => self.read_as(row, start, scaling, out, |[cell]| cell.into(), narrow),
            Format::Bits => {
                let bit = |k: usize| (u8::from_ne_bytes(self.cell(row, k / 8)) >> (k % 8)) & 1;
                scaling.apply((start..self.dim).map(|k| bit(k).into()), out, narrow);
            }
        }
    }

    #[inline(always)]
    fn read_as<const SIZE: usize, T>(
        &self,
        row: usize,
        start: usize,
        scaling: Scaling<'_>,
        out: &mut [f32],
        decode: impl Fn([u8; SIZE]) -> T,
        centre: impl Fn(T, f32, f32) -> f32,
    ) {
        if self.strides[1] != SIZE as isize {
            return scaling.apply(
                (start..self.dim).map(|k| decode(self.cell(row, k))),
                out,
                centre,
            );
        }
        let cells = self.bytes_from(row, start).as_chunks::<SIZE>().0;
        let Some(last) = out.len().checked_sub(LANES) else {
            return scaling.apply(cells.iter().map(|&cell| decode(cell)), out, centre);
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
            scaling.apply(cells.iter().map(|&cell| decode(cell)), &mut values, &centre);
            out.copy_from_slice(&values);
        }
    }

    /// Fills `out` with a row as bits, set where the value is positive.
    #[inline(always)]
    pub(crate) fn read_bits(&self, simd: impl Simd, row: usize, out: &mut [u64]) {
        for (word, bits) in out.iter_mut().enumerate() {
            *bits = self.read_word(simd, row, word);
        }
    }

    #[inline(always)]
    fn read_word(&self, simd: impl Simd, row: usize, word: usize) -> u64 {
        let start = word * 64;
        let width = self.dim.saturating_sub(start).min(64);
        let mut bits = 0;
        let whole_word = self.bytes_from(row, start / 8).first_chunk().filter(|_| width > 56);
        if let (Format::Bits, 1, Some(&word)) = (self.format, self.strides[1], whole_word) {
            bits = u64::from_le_bytes(word);
        } else if self.format == Format::Bits {
            for byte in 0..width.div_ceil(8) {
                bits |=
                    u64::from(u8::from_ne_bytes(self.cell(row, start / 8 + byte))) << (8 * byte);
            }
        } else {
            let mut values = [0.0; 64];
            self.read(row, start, Scaling::NONE, super::first_mut(&mut values, width));
            positive_bits(simd, &values, core::slice::from_mut(&mut bits));
        }
        bits & u64::MAX.unbounded_shr(64 - width as u32)
    }

    /// The row and column of the first value that `valid` rejects. Packed bits are always valid.
    #[inline(always)]
    pub(crate) fn find_invalid(&self, valid: impl Fn(f32) -> bool) -> Option<(usize, usize)> {
        if self.format == Format::Bits {
            return None;
        }
        let mut piece = [0.0; PIECE];
        for row in 0..self.count {
            for start in (0..self.dim).step_by(PIECE) {
                let values = super::first_mut(&mut piece, self.dim - start);
                self.read(row, start, Scaling::NONE, values);
                // With no early exit this becomes vectors; the search runs only after a failure.
                if !values.iter().fold(true, |all, &value| all & valid(value)) {
                    return Some((row, start + values.iter().position(|&value| !valid(value))?));
                }
            }
        }
        None
    }

    #[inline(always)]
    fn bytes_from(&self, row: usize, cell: usize) -> &'a [u8] {
        let [row_stride, cell_stride] = self.strides;
        let down = (row as isize).wrapping_mul(row_stride);
        let across = (cell as isize).wrapping_mul(cell_stride);
        let offset = self.origin.wrapping_add_signed(down.wrapping_add(across));
        self.bytes.get(offset..).unwrap_or_default()
    }

    #[inline(always)]
    fn cell<const SIZE: usize>(&self, row: usize, cell: usize) -> [u8; SIZE] {
        self.bytes_from(row, cell).first_chunk().copied().unwrap_or([0; SIZE])
    }
}

impl core::fmt::Debug for Rows<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "Rows({} by {}, {:?})", self.count, self.dim, self.format)
    }
}
