//! Hamiltonian motion inside the version space (Pakman and Paninski, 2014).
//!
//! Under a Gaussian prior, weights `w` with a fresh Gaussian velocity `v` follow
//! `w cos t + v sin t`. Walls pass through the origin, so the factor `cos t` can be left until the
//! end. With time kept as its tangent, what remains is a straight line, `w + v t`.
//!
//! Each label is a wall, at the gap `a = y x.w`, which changes at the speed `b = y x.v`. It is
//! reached after the time `a / -b`, and the velocity is then reflected. Only gaps and speeds are
//! tracked from bounce to bounce, along with the pushes that the walls have given.

use fearless_simd::prelude::*;

use super::walls::Course;
use crate::base::slices::{at, put};
use crate::kernel::math::{max, sqrt};
use crate::kernel::vector::{lane_numbers, lanes, lanes_mut, load, splat};
use crate::kernel::{VECTORS, small_functions};

/// The gap of a wall that is not there. No flight lasts long enough to reach it.
pub(super) const FAR: f32 = 1e12;
/// The least gap. A wall that a member has crossed is put here, just behind it, so that the
/// member can come back but go no farther.
const TOUCHING: f32 = 1e-20;

/// What one flight works on, by wall. The arrays are padded to the same length.
pub(super) struct Table<'a> {
    pub gaps: &'a mut [f32],
    pub speeds: &'a mut [f32],
    pub pushes: &'a mut [f32],
}

/// One member's flight. It can pause between bounces, so that no step of work is long.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Flight {
    pub member: u32,
    pub bounces: u32,
    /// The cosine of the flight's whole time.
    pub cosine: f32,
    /// Each wall also has a noise coordinate of its own, of this length.
    blur: f32,
    /// The next wall, and the time until then.
    pub wall: u32,
    time: f32,
    /// The time that will be left after that. It is negative once the flight has landed.
    pub remaining: f32,
}

impl Flight {
    /// One that has yet to find its first wall.
    #[inline(always)]
    pub(super) fn new(member: usize, blur: f32, duration: f32) -> Self {
        let cosine = 1.0 / sqrt(1.0 + duration * duration);
        let (member, remaining) = (member as u32, duration);
        Self { member, bounces: 0, cosine, blur, wall: u32::MAX, time: 0.0, remaining }
    }

    #[inline(always)]
    pub(super) fn take_off(
        simd: impl Simd,
        member: usize,
        table: Table<'_>,
        blur: f32,
        duration: f32,
    ) -> Self {
        let mut flight = Self::new(member, blur, duration);
        table.pushes.fill(0.0);
        flight.advance(simd, table.gaps, table.speeds, table.pushes, [0.0; 2]);
        flight
    }

    #[inline(always)]
    pub(super) fn has_landed(&self) -> bool {
        self.remaining < 0.0
    }

    /// Flies to the next wall and off it. `scratch` is by coordinate, and by wall.
    #[inline(always)]
    pub(super) fn bounce(
        &mut self,
        simd: impl Simd,
        course: &Course<'_>,
        table: Table<'_>,
        [x, spare]: [&mut [f32]; 2],
    ) {
        let wall = self.wall as usize;
        let (products, speed) = (course.products(wall, x, spare), at(table.speeds, wall));
        // A tiny row's square may have been flushed to zero.
        let kick =
            -2.0 * speed / max(at(products, wall) + self.blur * self.blur, f32::MIN_POSITIVE);
        put(table.pushes, wall, at(table.pushes, wall) + kick * self.remaining);
        self.bounces += 1;
        self.advance(simd, table.gaps, table.speeds, products, [kick, -speed]);
    }

    small_functions! {
        /// Moves on to the next wall, bounces, and finds the wall after it.
        fn advance(&mut self, simd: impl Simd, gaps: &mut [f32], speeds: &mut [f32], products: &[f32], bounce: [f32; 2]) {
            let most = self.sweep(simd, gaps, speeds, products, self.wall, bounce);
            self.aim(most, gaps.len());
        }
    }

    /// Moves some walls on to the time of a bounce, where the velocity gains `kick` times the row with
    /// these `products`, and the speed of the wall that is `hit` becomes `rebound`.
    ///
    /// Returns which is reached next. That is the one of most negative `speed / gap`, which as bits is the
    /// largest. Each wall's number rides in the last few bits, so one maximum gives both, and ties go the
    /// same way at every level.
    #[inline(always)]
    pub(super) fn sweep<S: Simd>(
        &self,
        simd: S,
        gaps: &mut [f32],
        speeds: &mut [f32],
        products: &[f32],
        hit: u32,
        [kick, rebound]: [f32; 2],
    ) -> u32 {
        let number_bits = number_bits(gaps.len());
        let mut most = 0;
        if VECTORS {
            let (mut numbers, mut mosts) = (lane_numbers(simd), S::u32s::splat(simd, 0));
            let pieces = lanes_mut(simd, gaps).zip(lanes_mut(simd, speeds));
            for ((gaps, speeds), products) in pieces.zip(lanes(simd, products)) {
                let gap = (load(simd, gaps) + load(simd, speeds) * self.time).max(TOUCHING);
                let speed = load(simd, speeds) + load(simd, products) * kick;
                let speed = numbers.simd_eq(hit).select(splat(simd, rebound), speed);
                gap.store_slice(gaps);
                speed.store_slice(speeds);
                mosts = mosts.max(((speed / gap).bitcast::<S::u32s>() | number_bits) ^ numbers);
                numbers += S::u32s::LEN as u32;
            }
            most = mosts.reduce_max();
        } else {
            for (wall, ((gap, speed), product)) in
                (0..).zip(gaps.iter_mut().zip(speeds).zip(products))
            {
                *gap = max(*gap + *speed * self.time, TOUCHING);
                *speed = if wall == hit { rebound } else { *speed + product * kick };
                most = most.max(((*speed / *gap).to_bits() | number_bits) ^ wall);
            }
        }
        most
    }

    /// Heads for the wall that a sweep of so many has found.
    #[inline(always)]
    pub(super) fn aim(&mut self, most: u32, walls: usize) {
        // Rounding the urgency up stops a member just short of the wall.
        let urgency = -f32::from_bits(most | number_bits(walls));
        (self.wall, self.time) = (!most & number_bits(walls), 1.0 / urgency);
        self.remaining = if urgency > 0.0 { self.remaining - self.time } else { -1.0 };
    }
}

#[inline(always)]
fn number_bits(walls: usize) -> u32 {
    u32::MAX >> (walls as u32 | 1).leading_zeros()
}
