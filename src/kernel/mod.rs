//! Portable vector code, and the one point that picks the CPU's best instructions for it.
//!
//! Every level gives the same bits. So there is no fused multiply-add here, lanes hold separate
//! results wherever they can, and a sum across lanes always goes through [`LANES`] partial sums
//! in one fixed order.

pub(crate) mod cpu;
#[forbid(unsafe_code)]
pub(crate) mod double;
#[forbid(unsafe_code)]
pub(crate) mod math;
#[forbid(unsafe_code)]
pub(crate) mod panel;
#[forbid(unsafe_code)]
pub(crate) mod rank;
#[forbid(unsafe_code)]
pub(crate) mod search;
#[forbid(unsafe_code)]
pub(crate) mod vector;

use crate::base::slices::at;

/// Floats in the widest vector of any level. Arrays that kernels walk are a multiple of it.
pub(crate) const LANES: usize = 16;

/// Whether the target has vector instructions. Without them, a path that only serves to use them
/// is left out, since flash is scarce there.
pub(crate) const VECTORS: bool =
    cfg!(any(target_feature = "sse2", target_feature = "neon", target_feature = "simd128"));

/// `count` rounded up to whole vectors.
pub(crate) const fn padded(count: usize) -> usize {
    count.wrapping_add(LANES - 1) / LANES * LANES
}

/// Compiles the expression once for each level, and runs the best one that this CPU has.
/// Functions that it calls must be `#[inline(always)]` to be compiled along with it.
macro_rules! dispatch {
    ($simd:pat => $body:expr) => {
        fearless_simd::dispatch!($crate::kernel::cpu::level(), $simd => $body)
    };
}
pub(crate) use dispatch;

/// A loop over the lanes, written out. Firmware is compiled with no unrolling, and only this keeps
/// its sums in registers.
macro_rules! for_each_lane {
    ($lane:ident => $body:expr) => {
        $crate::kernel::for_each_lane!($lane => $body; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($lane:ident => $body:expr; $($number:literal)*) => {{$(
        let $lane = $number;
        $body;
    )*}};
}
use for_each_lane;

/// Small functions. A loop becomes vectors only if they are inlined into it. Where there
/// are no vectors, one copy of each is enough.
macro_rules! small_functions {
    ($($function:item)*) => {$(
        #[cfg_attr(
            any(target_feature = "sse2", target_feature = "neon", target_feature = "simd128"),
            inline(always)
        )]
        #[cfg_attr(
            not(any(target_feature = "sse2", target_feature = "neon", target_feature = "simd128")),
            inline(never)
        )]
        $function
    )*};
}
pub(crate) use small_functions;

/// Replaces each of some padded values with a function of its place, itself, and the inputs there.
#[inline(always)]
pub(crate) fn each<const N: usize>(
    values: &mut [f32],
    inputs: [&[f32]; N],
    map: impl Fn(usize, f32, [f32; N]) -> f32,
) {
    const { assert!(N <= 3) };
    if !VECTORS {
        for (place, value) in values.iter_mut().enumerate() {
            // Firmware is compiled with no unrolling.
            let input = |i: usize| inputs.get(i).map_or(0.0, |input| at(input, place));
            let Some(&there) = [input(0), input(1), input(2)].first_chunk() else { return };
            *value = map(place, *value, there);
        }
        return;
    }
    for (tile, values) in values.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        let mut tiles = [&[0.0; LANES]; N];
        for (found, input) in tiles.iter_mut().zip(inputs) {
            let Some(input) = input.as_chunks::<LANES>().0.get(tile) else { return };
            *found = input;
        }
        // A run of a fixed length compiles to whole vectors, with no tail.
        let mut results = *values;
        for (lane, value) in results.iter_mut().enumerate() {
            let mut there = [0.0; N];
            there.iter_mut().zip(tiles).for_each(|(there, tile)| *there = tile[lane % LANES]);
            *value = map(tile * LANES + lane, *value, there);
        }
        *values = results;
    }
}
