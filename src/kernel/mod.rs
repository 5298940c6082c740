//! Portable vector code, and the one point that picks the CPU's best instructions for it.
//!
//! Every level gives the same bits. So there is no fused multiply-add here, lanes hold separate
//! results wherever they can, and a sum across lanes always goes through [`LANES`] partial sums
//! in one fixed order.

pub(crate) mod cpu;
#[forbid(unsafe_code)]
pub(crate) mod math;
#[forbid(unsafe_code)]
pub(crate) mod panel;
#[forbid(unsafe_code)]
pub(crate) mod vector;

/// Floats in the widest vector of any level. Arrays that kernels walk are a multiple of it.
pub(crate) const LANES: usize = 16;

/// `count` rounded up to whole vectors.
pub(crate) const fn padded(count: usize) -> usize {
    count.div_ceil(LANES) * LANES
}

/// Compiles the expression once for each level, and runs the best one that this CPU has.
/// Functions that it calls must be `#[inline(always)]` to be compiled along with it.
macro_rules! dispatch {
    ($simd:pat => $body:expr) => {
        fearless_simd::dispatch!($crate::kernel::cpu::level(), $simd => $body)
    };
}
pub(crate) use dispatch;
