//! The caller's data: one descriptor for any layout, and the ways to read it.

mod binary;
mod dots;
pub(crate) mod print;
pub(crate) mod read;
pub(crate) mod walk;

use crate::base::error::Error;
use crate::base::limits::MAX_ROWS;
use crate::base::slices::{after, at, first, up_to};
use crate::kernel::VECTORS;

/// A table this small is likely in the cache.
const CACHED_BYTES: usize = 1 << 22;

/// How one value is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u32)] // whole words are the cheapest to copy
pub enum Format {
    /// `f32`.
    F32,
    /// `f64`. It is centred before it is narrowed, which keeps about 14 digits.
    F64,
    /// `i16`.
    I16,
    /// `u8`.
    U8,
    /// Packed bits: feature `k` is bit `k % 8`, from the lowest, of byte `k / 8`.
    Bits,
}

impl Format {
    /// Each format's number in C and in snapshots.
    pub(crate) fn code(self) -> u32 {
        self as u32 + 1
    }

    pub(crate) fn from_code(code: u32) -> Option<Self> {
        Some(match code {
            1 => Self::F32,
            2 => Self::F64,
            3 => Self::I16,
            4 => Self::U8,
            5 => Self::Bits,
            _ => return None,
        })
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
                Ok(Self::at_origin(bytes, origin, format, count, dim, strides))
            }
            _ => Err(Error::RowLayout),
        }
    }

    /// Like [`strided`](Self::strided), for bytes that are known to hold the rows' [`Format::span`].
    pub(crate) fn at_origin(
        bytes: &'a [u8],
        origin: usize,
        format: Format,
        count: usize,
        dim: usize,
        strides: [isize; 2],
    ) -> Self {
        Self { bytes, format, count, dim, origin, strides }.trimmed()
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
        Ok(self.part(row, 1).trimmed())
    }

    /// Dense rows are read in whole vectors where the bytes allow, so those must end with the rows.
    fn trimmed(self) -> Self {
        if !(VECTORS && self.is_dense()) {
            return self;
        }
        let end = self.origin + self.count * self.strides[0].unsigned_abs();
        Self { bytes: first(self.bytes, end), ..self }
    }

    /// So many of the rows, from `start` on.
    pub(crate) fn part(&self, start: usize, count: usize) -> Self {
        let origin =
            self.origin.wrapping_add_signed((start as isize).wrapping_mul(self.strides[0]));
        Self { count, origin, ..*self }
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

    /// Whether each row's cells lie one after another.
    #[inline(always)]
    fn cells_lie_together(&self) -> bool {
        self.strides[1] == self.format.cell_size() as isize
    }

    /// Whether each column's do, as in Fortran and in data frames.
    #[inline(always)]
    fn columns_lie_together(&self) -> bool {
        self.strides[0] == self.format.cell_size() as isize
    }

    /// Whether all the cells do, row after row, with a value in each.
    #[inline(always)]
    pub(crate) fn is_dense(&self) -> bool {
        self.strides == self.format.strides(self.dim) && self.format != Format::Bits
    }

    /// Whether rows are worth fetching ahead. In a small table that only takes time.
    #[inline(always)]
    pub(crate) fn is_large(&self) -> bool {
        VECTORS && self.bytes.len() > CACHED_BYTES
    }

    /// Starts fetching the front of a row from memory, if its cells lie together.
    #[inline(always)]
    pub(crate) fn prefetch(&self, row: usize) {
        if VECTORS && self.cells_lie_together() {
            let width = self.format.cells(self.dim) * self.format.cell_size();
            let bytes = up_to(self.bytes_from(row, 0), width.min(4096));
            bytes.iter().step_by(64).chain(bytes.last()).for_each(crate::kernel::cpu::prefetch);
        }
    }

    #[inline(always)]
    fn bytes_from(&self, row: usize, cell: usize) -> &'a [u8] {
        let [row_stride, cell_stride] = self.strides;
        let down = (row as isize).wrapping_mul(row_stride);
        let across = (cell as isize).wrapping_mul(cell_stride);
        let offset = self.origin.wrapping_add_signed(down.wrapping_add(across));
        after(self.bytes, offset)
    }
}

/// One row, for a class to vote on.
#[derive(Clone, Copy, Debug)]
pub enum Row<'a> {
    /// The row of a table at this index.
    Given(&'a Rows<'a>, usize),
    /// The log's entry in this slot, with its values. There are none if the class's map keeps the
    /// only copy.
    Logged(&'a [f64], usize),
}

impl Row<'_> {
    /// One value, as it was given.
    pub fn value(self, column: usize) -> f64 {
        match self {
            Self::Given(rows, index) => rows.value(index, column),
            Self::Logged(values, _) => at(values, column),
        }
    }
}

/// The cell at the front of some bytes.
#[inline(always)]
fn cell<const SIZE: usize>(bytes: &[u8]) -> [u8; SIZE] {
    debug_assert!(bytes.len() >= SIZE, "out of range");
    bytes.first_chunk().copied().unwrap_or([0; SIZE])
}

impl core::fmt::Debug for Rows<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "Rows({} by {}, {:?})", self.count, self.dim, self.format)
    }
}
