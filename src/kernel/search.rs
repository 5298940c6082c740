//! Searching and counting in arrays of words.

use fearless_simd::{prelude::*, u32x16};

use super::{LANES, VECTORS, dispatch};

/// The whole vectors at the front of `values`, and the rest. With no vectors it is all rest.
#[inline(always)]
fn tiles(values: &[u32]) -> (&[[u32; LANES]], &[u32]) {
    if VECTORS { values.as_chunks() } else { (&[], values) }
}

#[inline(always)]
fn matches(simd: impl Simd, tile: &[u32; LANES], wanted: u32) -> u64 {
    u32x16::load_array_ref(simd, tile).simd_eq(wanted).to_bitmask()
}

/// The place of the first `wanted` value.
pub(crate) fn find(values: &[u32], wanted: u32) -> Option<usize> {
    dispatch!(simd => if VECTORS && !contains(simd, values, wanted) { None } else { find_at(simd, values, wanted, 0) })
}

super::small_functions! {
    /// The place of the `wanted` value that has `rank` others before it.
    pub(crate) fn find_at(simd: impl Simd, values: &[u32], wanted: u32, mut rank: u32) -> Option<usize> {
        let (tiles, rest) = tiles(values);
        for (index, tile) in tiles.iter().enumerate() {
            let mut found = matches(simd, tile, wanted);
            if rank < found.count_ones() {
                (0..rank).for_each(|_| found &= found - 1);
                return Some(index * LANES + found.trailing_zeros() as usize);
            }
            rank -= found.count_ones();
        }
        let places = (tiles.len() * LANES..).zip(rest).filter(|&(_, &value)| value == wanted);
        places.map(|(place, _)| place).nth(rank as usize)
    }
}

/// Whether any of the values is the `wanted` one.
#[inline(always)]
pub(crate) fn contains(simd: impl Simd, values: &[u32], wanted: u32) -> bool {
    // The last vector overlaps the one before.
    let Some(last) = values.last_chunk().filter(|_| VECTORS) else {
        return values.contains(&wanted);
    };
    let mut found = matches(simd, last, wanted);
    for tile in tiles(values).0 {
        found |= matches(simd, tile, wanted);
    }
    found != 0
}

/// How many of the values are the `wanted` one.
#[inline(always)]
pub(crate) fn count_of(simd: impl Simd, values: &[u32], wanted: u32) -> u32 {
    let (tiles, rest) = tiles(values);
    let mut counts = u32x16::splat(simd, 0);
    for tile in tiles {
        counts = u32x16::load_array_ref(simd, tile).simd_eq(wanted).select(counts + 1, counts);
    }
    let count = if VECTORS { counts.reduce_sum() } else { 0 };
    count + rest.iter().filter(|&&value| value == wanted).count() as u32
}

/// The largest of the values once each is xored with `mask`, or zero.
#[inline(always)]
fn largest_masked(simd: impl Simd, values: &[u32], mask: u32) -> u32 {
    let (tiles, rest) = tiles(values);
    let mut most = u32x16::splat(simd, 0);
    for tile in tiles {
        most = most.max(u32x16::load_array_ref(simd, tile) ^ mask);
    }
    let most = if VECTORS { most.reduce_max() } else { 0 };
    rest.iter().fold(most, |most, value| most.max(value ^ mask))
}

#[inline(always)]
pub(crate) fn largest(simd: impl Simd, values: &[u32]) -> u32 {
    largest_masked(simd, values, 0)
}

#[inline(always)]
pub(crate) fn least(simd: impl Simd, values: &[u32]) -> u32 {
    !largest_masked(simd, values, u32::MAX)
}
