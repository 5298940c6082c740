//! Rows of any format and layout, with awkward values among them.

use dbal::class::Random;
use dbal::ffi::*;

use crate::input::Input;

/// How a column of floats is stretched and moved.
const UNITS: [(f64, f64); 8] =
    [(1., 0.), (1., 0.), (1., 3.), (0., 7.), (1e-20, 0.), (1e20, 0.), (1e-42, 0.), (9e29, 0.)];
/// Doubles near this, like Unix times, differ by less than floats can show.
const EPOCH: f64 = 1.7e9;

pub struct Table {
    pub values: Vec<Vec<f64>>,
    pub dim: usize,
    pub format: u32,
    /// It ends with the last cell, so that the sanitiser sees a read past that.
    bytes: Box<[u8]>,
    origin: usize,
    strides: [isize; 2],
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Dense,
    Misaligned,
    ByColumn,
    Backwards,
}

impl Table {
    pub fn dense(values: Vec<Vec<f64>>, dim: usize, format: u32) -> Self {
        Self::new(values, dim, format, Layout::Dense)
    }

    /// The same seed gives the same first rows, so that a pool can grow.
    pub(crate) fn arbitrary(input: &mut Input, count: usize, dim: usize, binary: bool) -> Self {
        let random = &mut Random::new(input.below(4) as u64, 0);
        let format = DBAL_FORMAT_F32 + input.below(5) as u32;
        let (levels, mixed_units) = (input.pick(&[1000, 1000, 4, 2]), input.one_in(3));
        let units = input.pick(&UNITS);
        let has_times = format == DBAL_FORMAT_F64 && input.one_in(3);
        let mut value = |column: usize| {
            let level = f64::from(random.below(levels)) / f64::from(levels - 1);
            let (stretch, shift) = if mixed_units { UNITS[(column + 2) % 8] } else { units };
            match format {
                _ if binary || format == DBAL_FORMAT_BITS => f64::from(level > 0.7),
                _ if has_times && column + 1 == dim => EPOCH + level,
                DBAL_FORMAT_U8 => (255.0 * level).floor(),
                DBAL_FORMAT_I16 => (65_535.0 * level).floor() - 32_768.0,
                _ => f64::from(((2.0 * level - 1.0) * stretch + shift) as f32),
            }
        };
        let mut values: Vec<Vec<f64>> =
            (0..count).map(|_| (0..dim).map(&mut value).collect()).collect();
        if count > 0 && format <= DBAL_FORMAT_F64 && input.one_in(6) {
            let odd = input.pick(&[1.0, 2.0, 9e29, -9e29, 2e30, f32::NAN, f32::INFINITY]);
            // Once, or as often as a code for "missing".
            let (first, column, every) =
                (input.below(count), input.below(dim), input.pick(&[count, 5]));
            values
                .iter_mut()
                .skip(first % every)
                .step_by(every)
                .for_each(|row| row[column] = odd.into());
        }
        let layouts = [Layout::Dense, Layout::Misaligned, Layout::ByColumn, Layout::Backwards];
        Self::new(values, dim, format, input.pick(&layouts))
    }

    fn new(values: Vec<Vec<f64>>, dim: usize, format: u32, layout: Layout) -> Self {
        let (cells, size) = match format {
            DBAL_FORMAT_F32 => (dim, 4),
            DBAL_FORMAT_F64 => (dim, 8),
            DBAL_FORMAT_I16 => (dim, 2),
            DBAL_FORMAT_U8 => (dim, 1),
            _ => (dim.div_ceil(8), 1),
        };
        let (count, width) = (values.len(), cells * size);
        let (origin, strides) = match layout {
            Layout::Dense => (0, [width as isize, size as isize]),
            Layout::Misaligned => (1, [width as isize, size as isize]),
            Layout::ByColumn => (0, [size as isize, (count * size) as isize]),
            Layout::Backwards => (count.saturating_sub(1) * width, [-(width as isize), size as _]),
        };
        // Spare bits stay set.
        let mut bytes = vec![0xff; count * width + usize::from(layout == Layout::Misaligned)];
        for (row, values) in values.iter().enumerate() {
            for (column, &value) in values.iter().enumerate() {
                let cell = if format == DBAL_FORMAT_BITS { column / 8 } else { column };
                let offset = row as isize * strides[0] + cell as isize * strides[1];
                let cell = &mut bytes[origin.wrapping_add_signed(offset)..][..size];
                match format {
                    DBAL_FORMAT_F32 => cell.copy_from_slice(&(value as f32).to_ne_bytes()),
                    DBAL_FORMAT_F64 => cell.copy_from_slice(&value.to_ne_bytes()),
                    DBAL_FORMAT_I16 => cell.copy_from_slice(&(value as i16).to_ne_bytes()),
                    DBAL_FORMAT_U8 => cell[0] = value as u8,
                    _ => cell[0] ^= u8::from(value == 0.0) << (column % 8),
                }
            }
        }
        Self { values, dim, format, bytes: bytes.into(), origin, strides }
    }

    pub fn count(&self) -> usize {
        self.values.len()
    }

    pub(crate) fn rows(&self) -> dbal_rows {
        dbal_rows {
            data: self.bytes.as_ptr().wrapping_add(self.origin).cast(),
            count: self.count(),
            dim: self.dim,
            row_stride: self.strides[0],
            column_stride: self.strides[1],
            format: self.format,
        }
    }

    pub(crate) fn any(&self, test: impl Fn(f64) -> bool) -> bool {
        self.values.iter().flatten().any(|&value| test(value))
    }
}
