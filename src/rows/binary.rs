//! Reads the caller's rows as bits. It needs no floating point, which small devices lack.

use fearless_simd::{prelude::*, u8x64};

use super::read::Scaling;
use super::{Format, Rows, cell};
use crate::base::slices::{at, cast_mut, first, first_mut};
use crate::kernel::vector::positive_bits;
use crate::kernel::{VECTORS, dispatch};

impl Rows<'_> {
    /// Whether a value is 1 or 0, if it is either.
    pub(crate) fn binary(&self, row: usize, column: usize) -> Option<bool> {
        let bytes =
            self.bytes_from(row, if self.format() == Format::Bits { column / 8 } else { column });
        // The cell as its high word, its low word, and the high word of a 1. A float's 0 may have a sign.
        let unsigned = |word: u32| if word == 1 << 31 { 0 } else { word };
        let (high, low, one) = match self.format() {
            Format::Bits => (u32::from(at(bytes, 0)) >> (column % 8) & 1, 0, 1),
            Format::U8 => (at(bytes, 0).into(), 0, 1),
            Format::I16 => (u16::from_le_bytes(cell(bytes)).into(), 0, 1),
            Format::F32 => (unsigned(u32::from_le_bytes(cell(bytes))), 0, 1_f32.to_bits()),
            Format::F64 => {
                let bits = u64::from_le_bytes(cell(bytes));
                (unsigned((bits >> 32) as u32), bits as u32, (1_f64.to_bits() >> 32) as u32)
            }
        };
        (low == 0 && (high == one || high == 0)).then_some(high == one)
    }

    /// The row and column of the first value that is neither 0 nor 1.
    pub(crate) fn find_non_binary(&self) -> Option<(usize, usize)> {
        // Narrowing would let a double that is nearly 1 pass for it.
        if VECTORS && self.format() != Format::F64 {
            return dispatch!(_ => self.find_invalid(|value| (value == 0.0) | (value == 1.0)));
        }
        let rows = if self.format() == Format::Bits { 0 } else { self.count() };
        let plainly_valid = |row| {
            let cells = first(self.bytes_from(row, 0).as_chunks().0, self.dim());
            let values = cells.iter().map(|&cell| f64::from_ne_bytes(cell));
            dispatch!(_ => values.fold(true, |all, value| all & ((value == 0.0) | (value == 1.0))))
        };
        let mut doubtful =
            (0..rows).filter(|&row| !(VECTORS && self.cells_lie_together() && plainly_valid(row)));
        let bad_column = |row| (0..self.dim()).find(|&column| self.binary(row, column).is_none());
        doubtful.find_map(|row| Some((row, bad_column(row)?)))
    }

    /// Fills `out` with a row of zeros and ones, as bits.
    #[inline(always)]
    pub(crate) fn read_bits(&self, simd: impl Simd, row: usize, out: &mut [u64]) {
        if VECTORS {
            for (index, word) in out.iter_mut().enumerate() {
                [*word] = self.read_words(simd, &[row], index);
            }
            return;
        }
        let bytes: &mut [u8] = cast_mut(out);
        for (place, byte) in bytes.iter_mut().enumerate() {
            let columns = 8 * place..self.dim().min(8 * place + 8);
            *byte = match self.format() {
                Format::Bits if !columns.is_empty() => {
                    at(self.bytes_from(row, place), 0) & !(0xff_u32 << columns.len()) as u8
                }
                _ => columns.rfold(0, |byte, column| {
                    byte << 1 | u8::from(self.binary(row, column) == Some(true))
                }),
            };
        }
    }

    /// Word `index` of each of these rows.
    #[inline(always)]
    pub(crate) fn read_words<const N: usize>(
        &self,
        simd: impl Simd,
        rows: &[usize; N],
        index: usize,
    ) -> [u64; N] {
        let (mut words, start) = ([0; N], 64 * index);
        let table = if self.format() == Format::U8 && self.is_dense() {
            self.bytes_from(0, 0)
        } else {
            &[]
        };
        let live = u64::MAX.unbounded_shr(64 - self.dim().saturating_sub(start).min(64) as u32);
        for (word, &row) in words.iter_mut().zip(rows) {
            let cells = table
                .get(row.wrapping_mul(self.dim()).wrapping_add(start)..)
                .and_then(<[u8]>::first_chunk);
            // Cells past the row's end are read too, and masked.
            *word = live
                & match cells {
                    Some(cells) => u8x64::load_array_ref(simd, cells).simd_gt(0).to_bitmask(),
                    None => self.read_word(row, start),
                };
        }
        words
    }

    #[inline(never)]
    fn read_word(&self, row: usize, start: usize) -> u64 {
        let (width, mut bits) = (self.dim().saturating_sub(start).min(64), 0);
        if self.format() == Format::Bits && self.cells_lie_together() {
            let bytes = first(self.bytes_from(row, start / 8), width.div_ceil(8));
            return bytes.first_chunk().map_or_else(
                || bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)),
                |&word| u64::from_le_bytes(word),
            );
        }
        dispatch!(simd => {
            let mut values = [0.0; 64];
            self.read_inline(row, start, Scaling::NONE, first_mut(&mut values, width));
            positive_bits(simd, &values, core::slice::from_mut(&mut bits));
        });
        bits
    }
}
