//! Describing the caller's rows.

use core::ffi::c_void;

use super::config::dbal_class;
use super::pointer::{attempt, input, inputs, output};
use super::result::{DBAL_ERROR_FORMAT, DBAL_ERROR_NULL, Refusal, dbal_result};
use crate::{Error, Format, MAX_DIM, MAX_ROWS, Rows, Setting};

/// float.
pub const DBAL_FORMAT_F32: u32 = 1;
/// double. It is centred before it is narrowed, which keeps about 14 digits.
pub const DBAL_FORMAT_F64: u32 = 2;
/// int16_t.
pub const DBAL_FORMAT_I16: u32 = 3;
/// uint8_t.
pub const DBAL_FORMAT_U8: u32 = 4;
/// Packed bits: feature k is bit k % 8, from the lowest, of byte k / 8. Spare bits are ignored.
pub const DBAL_FORMAT_BITS: u32 = 5;

/// A table of rows in the caller's memory. The dbal_rows_ functions describe rows that lie one
/// after another; for any other layout, change the strides afterwards.
#[repr(C)]
pub struct dbal_rows {
    /// The first value of the first row. It need not be aligned.
    pub data: *const c_void,
    /// How many rows.
    pub count: usize,
    /// Features in each.
    pub dim: usize,
    /// Bytes from one row to the next. It may be negative or zero.
    pub row_stride: isize,
    /// Bytes from one value to the next; for packed bits, from one byte to the next.
    pub column_stride: isize,
    /// A DBAL_FORMAT_ constant.
    pub format: u32,
}

pub(super) fn format_of(code: u32) -> Result<Format, Refusal> {
    Format::from_code(code).ok_or(Refusal(DBAL_ERROR_FORMAT))
}

fn contiguous<T>(data: *const T, count: usize, dim: usize, format: u32) -> dbal_rows {
    let [row_stride, column_stride] =
        format_of(format).map_or([0; 2], |format| format.strides(dim));
    dbal_rows { data: data.cast(), count, dim, row_stride, column_stride, format }
}

/// `count` rows of `dim` floats.
#[unsafe(no_mangle)]
pub extern "C" fn dbal_rows_f32(data: *const f32, count: usize, dim: usize) -> dbal_rows {
    contiguous(data, count, dim, DBAL_FORMAT_F32)
}

/// `count` rows of `dim` doubles.
#[unsafe(no_mangle)]
pub extern "C" fn dbal_rows_f64(data: *const f64, count: usize, dim: usize) -> dbal_rows {
    contiguous(data, count, dim, DBAL_FORMAT_F64)
}

/// `count` rows of `dim` 16-bit integers.
#[unsafe(no_mangle)]
pub extern "C" fn dbal_rows_i16(data: *const i16, count: usize, dim: usize) -> dbal_rows {
    contiguous(data, count, dim, DBAL_FORMAT_I16)
}

/// `count` rows of `dim` bytes.
#[unsafe(no_mangle)]
pub extern "C" fn dbal_rows_u8(data: *const u8, count: usize, dim: usize) -> dbal_rows {
    contiguous(data, count, dim, DBAL_FORMAT_U8)
}

/// `count` rows of `dim` packed bits, each in (dim + 7) / 8 bytes.
#[unsafe(no_mangle)]
pub extern "C" fn dbal_rows_bits(data: *const u8, count: usize, dim: usize) -> dbal_rows {
    contiguous(data, count, dim, DBAL_FORMAT_BITS)
}

/// Checks rows as dbal_set_pool and dbal_predict do. With DBAL_ERROR_NOT_FINITE or
/// DBAL_ERROR_NOT_BINARY, and only then, it writes where the first bad value is, from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_check_rows(
    model: *const dbal_class,
    rows: *const dbal_rows,
    row: *mut usize,
    column: *mut usize,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let (class, rows, row_out, column_out) =
            unsafe { (input(model)?, read_rows(rows)?, output(row)?, output(column)?) };
        if !(1..=MAX_DIM).contains(&rows.dim()) {
            return Err(Error::Setting(Setting::Dim).into());
        }
        let result = class.predictor.check(&rows);
        if let Err(Error::NotFinite { row, column } | Error::NotBinary { row, column }) = result {
            row_out.write(row);
            column_out.write(column);
        }
        Ok(result?)
    })
}

/// # Safety
///
/// The module's contract, for `rows` and for its data during `'a`.
pub(super) unsafe fn read_rows<'a>(rows: *const dbal_rows) -> Result<Rows<'a>, Refusal> {
    // SAFETY: the module's contract.
    let rows = unsafe { input(rows)? };
    let (format, strides) = (format_of(rows.format)?, [rows.row_stride, rows.column_stride]);
    if rows.data.is_null() && rows.count > 0 {
        return Err(Refusal(DBAL_ERROR_NULL));
    }
    if rows.count > MAX_ROWS {
        return Err(Error::TooManyRows.into());
    }
    let [before, length] = format.span(rows.count, rows.dim, strides).ok_or(Error::RowLayout)?;
    let lowest = rows.data.addr().checked_sub(before);
    lowest.and_then(|lowest| lowest.checked_add(length)).ok_or(Error::RowLayout)?;
    // SAFETY: these bytes run from the lowest cell to the highest, and all cells are in one array.
    let bytes = unsafe { inputs(rows.data.cast::<u8>().wrapping_sub(before), length)? };
    Ok(Rows::at_origin(bytes, before, format, rows.count, rows.dim, strides))
}
