//! Exact Hamiltonian motion inside the version space (Pakman and Paninski, 2014).
//!
//! Under a Gaussian prior, weights `w` with a fresh Gaussian velocity `v` follow
//! `w cos t + v sin t`. Each label is a wall, at the gap `a = y x.w`, which changes at the speed
//! `b = y x.v`. The wall is reached when `tan t = a / -b`, and the velocity is then reflected.
//!
//! Only gaps and speeds are tracked from bounce to bounce. Time is kept as its tangent and the
//! common factor `cos t` is left until the end, so there is no trigonometry.

use fearless_simd::prelude::*;

use crate::config::Config;
use crate::kernel::math::max;
use crate::kernel::panel::Panel;
use crate::kernel::vector::{lane_numbers, lanes, lanes_mut, load, splat};
use crate::kernel::{LANES, VECTORS, dispatch, padded};
use crate::store::arena::Arena;
use crate::store::{at, first, first_mut, put, run, run_mut};

/// The gap of a wall that is not there. No flight lasts long enough to reach it.
pub(super) const FAR: f32 = 1e12;
/// The least gap. A wall that a member has crossed is put here, just behind it, so that the
/// member can come back but go no farther.
const TOUCHING: f32 = 1e-20;
/// A flight is given up at so many times the average number of bounces.
const BOUNCE_ALLOWANCE: u32 = 6;
/// Roughly the multiplications after which a flight pauses.
const WORK_A_STEP: usize = 12_000;
/// Walls that one step may add to the Gram matrix.
const WALLS_A_STEP: usize = 64;

/// The labelled rows, each times its label's sign, and their dot products with one another.
pub(super) struct Walls<'a> {
    pub rows: Panel<'a>,
    gram: &'a mut [f32],
    gram_labels: usize,
    /// One number: the walls that the Gram matrix covers so far.
    covered: &'a mut [u32],
}

impl<'a> Walls<'a> {
    pub(super) fn carve(
        arena: &mut Arena<'a>,
        labels: usize,
        gram_labels: usize,
        dim: usize,
    ) -> Self {
        let gram_labels = gram_labels.min(labels);
        let rows = Panel::carve(arena, labels, dim);
        let gram = arena.take(gram_labels * gram_stride(gram_labels));
        Self { rows, gram, gram_labels, covered: arena.take(1) }
    }

    /// Notes that the walls from `slot` on are not what they were.
    pub(super) fn changed_from(&mut self, slot: usize) {
        put(self.covered, 0, self.covered().min(slot) as u32);
    }

    pub(super) fn start(&mut self) {
        self.covered.fill(0);
    }

    #[inline(always)]
    fn covered(&self) -> usize {
        at(self.covered, 0) as usize
    }

    /// Extends the Gram matrix towards the first `count` walls. Flights give the same bits with it
    /// and without, so it need not get there in one step. `x` is scratch.
    pub(super) fn catch_up(&mut self, count: usize, x: &mut [f32]) {
        if count <= self.gram_labels {
            for slot in (self.covered()..count).take(WALLS_A_STEP) {
                self.rows.get(slot, x);
                self.extend_gram(slot, x);
                put(self.covered, 0, slot as u32 + 1);
            }
        }
    }

    fn extend_gram(&mut self, slot: usize, x: &[f32]) {
        let stride = gram_stride(self.gram_labels);
        let (earlier, rest) = self.gram.split_at_mut_checked(slot * stride).unwrap_or_default();
        let products = first_mut(rest, padded(slot + 1));
        self.rows.dots(x, products);
        for (other, &product) in first(products, slot).iter().enumerate() {
            let line = run_mut(earlier, other, stride);
            if slot.is_multiple_of(LANES) {
                run_mut(line, slot / LANES, LANES).fill(0.0);
            }
            put(line, slot, product);
        }
    }

    /// One wall's dot product with each of the first `count`.
    #[inline(always)]
    fn products<'s>(
        &'s self,
        wall: usize,
        count: usize,
        x: &mut [f32],
        spare: &'s mut [f32],
    ) -> &'s [f32] {
        if count <= self.covered() {
            return first(run(self.gram, wall, gram_stride(self.gram_labels)), spare.len());
        }
        self.rows.get(wall, x);
        self.rows.dots(x, spare);
        spare
    }
}

/// An odd number of cache lines, so that the rows do not all compete for the same few.
const fn gram_stride(labels: usize) -> usize {
    padded(labels) | LANES
}

/// What a flight works on. The arrays over labels are padded to the same length.
pub(super) struct Table<'a> {
    /// Where a free flight would end; and on landing, where this one did.
    pub position: &'a mut [f32],
    /// The starting velocity, and afterwards scratch.
    pub velocity: &'a mut [f32],
    pub gaps: &'a mut [f32],
    pub speeds: &'a mut [f32],
    pub pushes: &'a mut [f32],
    pub spare: &'a mut [f32],
}

/// One member's flight. It can pause between bounces, so that no step of work is long.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Flight {
    pub labels: u32,
    pub bounces: u32,
    /// Each wall also has a noise coordinate of its own, of this length.
    blur: f32,
    /// The tangent of the time that is left.
    remaining: f32,
    /// Gaps and speeds are too large by the square root of this.
    growth: f32,
    /// The last bounce, which the gaps and speeds do not yet reflect. The first is no bounce.
    bounce: Bounce,
}

pub(super) enum Outcome {
    Landed,
    Paused,
    /// It took too many bounces. The path back has as many, so refusing such a flight leaves the
    /// posterior as it is.
    Refused,
}

impl Flight {
    /// `duration` is the tangent of the flight's time.
    pub(super) fn take_off(table: &mut Table<'_>, labels: usize, blur: f32, duration: f32) -> Self {
        let cosine = 1.0 / libm::sqrtf(1.0 + duration * duration);
        for (w, v) in table.position.iter_mut().zip(&*table.velocity) {
            *w = (*w + v * duration) * cosine;
        }
        table.pushes.fill(0.0);
        Self {
            labels: labels as u32,
            blur,
            remaining: duration,
            growth: 1.0,
            ..bytemuck::Zeroable::zeroed()
        }
    }

    pub(super) fn fly(&mut self, walls: &Walls<'_>, table: Table<'_>, config: &Config) -> Outcome {
        let Table { position, velocity, gaps, speeds, pushes, spare } = table;
        let Self { labels, mut bounces, blur, mut remaining, mut growth, mut bounce } = *self;
        let most_bounces = BOUNCE_ALLOWANCE * config.bounces as u32;
        // Where it pauses must not depend on how much of the Gram matrix is built just now.
        let each = if labels as usize <= config.gram_labels { 1 } else { position.len() + 6 };
        let cost = each.saturating_mul(labels as usize).min(WORK_A_STEP) + 1;
        let outcome = dispatch!(simd => {
            let mut spent = 0;
            loop {
                // A wall's products are first needed for its kick, and then for every speed.
                let (wall, time) = (bounce.wall as usize, bounce.time);
                let mut products = &*pushes;
                let mut kick = [0.0; 2];
                if bounces > 0 {
                    products = walls.products(wall, labels as usize, velocity, spare);
                    let speed = at(speeds, wall) - time * at(gaps, wall);
                    kick[0] = -2.0 * speed / (at(products, wall) + blur * blur);
                    kick[1] = kick[0] * blur * blur;
                }
                let (next_wall, urgency) = advance(simd, gaps, speeds, products, bounce, kick);
                let push = kick[0] * remaining / libm::sqrtf(growth * (1.0 + remaining * remaining));
                put(pushes, wall, at(pushes, wall) + push);

                if bounces == most_bounces || urgency * remaining <= 1.0 {
                    break if bounces < most_bounces { Outcome::Landed } else { Outcome::Refused };
                }
                bounce = Bounce { wall: next_wall, time: 1.0 / urgency };
                remaining = (remaining - bounce.time) / (1.0 + remaining * bounce.time);
                growth *= 1.0 + bounce.time * bounce.time;
                (bounces, spent) = (bounces + 1, spent + cost);
                if spent > WORK_A_STEP {
                    break Outcome::Paused;
                }
            }
        });
        *self = Self { bounces, remaining, growth, bounce, ..*self };
        if let Outcome::Landed = outcome {
            // The motion is linear, so the end is that of a free flight plus the walls' pushes.
            walls.rows.add_combination(pushes, position);
        }
        outcome
    }
}

/// A wall that is reached, and the tangent of the time until then.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Bounce {
    wall: u32,
    time: f32,
}

/// Applies one bounce to every gap and speed: the velocity gains `kick` times the wall's row, and
/// the wall's own noise coordinate adds `own_kick` to its speed. Returns the wall that will be
/// reached next, and its urgency: one over the time until then, or zero if every wall recedes.
#[inline(always)]
fn advance<S: Simd>(
    simd: S,
    gaps: &mut [f32],
    speeds: &mut [f32],
    products: &[f32],
    bounce: Bounce,
    [kick, own_kick]: [f32; 2],
) -> (u32, f32) {
    if !VECTORS {
        let mut next = (0, 0.0);
        for (wall, ((gap, speed), product)) in (0..).zip(gaps.iter_mut().zip(speeds).zip(products))
        {
            let gain = if wall == bounce.wall { product * kick + own_kick } else { product * kick };
            (*gap, *speed) =
                (max(*gap + *speed * bounce.time, TOUCHING), *speed - *gap * bounce.time + gain);
            if -*speed / *gap > next.1 {
                next = (wall, -*speed / *gap);
            }
        }
        return next;
    }
    let mut numbers = lane_numbers(simd);
    let (mut soonest, mut urgencies) = (numbers, splat(simd, 0.0));
    let pieces = lanes_mut(simd, gaps).zip(lanes_mut(simd, speeds));
    for ((gaps, speeds), products) in pieces.zip(lanes(simd, products)) {
        let (a, b) = (load(simd, gaps), load(simd, speeds));
        let own = numbers.simd_eq(bounce.wall).select(splat(simd, own_kick), splat(simd, 0.0));
        let gap = (a + b * bounce.time).max(TOUCHING);
        let speed = b - a * bounce.time + (load(simd, products) * kick + own);
        gap.store_slice(gaps);
        speed.store_slice(speeds);

        let urgency = -speed / gap;
        soonest = urgency.simd_gt(urgencies).select(numbers, soonest);
        urgencies = urgencies.max(urgency);
        numbers += S::u32s::LEN as u32;
    }
    // Of equally urgent walls take the first, whatever the number of lanes.
    let urgency = urgencies.reduce_max();
    let mut ties = urgencies.simd_eq(urgency).to_bitmask();
    let mut wall = u32::MAX;
    while ties != 0 {
        wall = wall.min(at(soonest.as_slice(), ties.trailing_zeros() as usize));
        ties &= ties - 1;
    }
    (wall, urgency)
}
