//! Separators through the origin, with a uniform prior on the sphere, sampled by hit-and-run.
//!
//! A step picks a random great circle through the current hypothesis, and moves to a uniform point
//! on the arc of it that fits every label. In two dimensions one step is an exact draw. In more,
//! the draws are only as independent as the steps between them make them.

use core::f32::consts::{FRAC_PI_2, PI};

use fearless_simd::prelude::*;

use super::cone::Cone;
use super::config::{Config, Method};
use super::space::{Effort, Spent, VersionSpace};
use crate::base::arena::{Arena, Layout};
use crate::base::random::Random;
use crate::base::slices::{after_mut, at, first_mut, put};
use crate::kernel::math::{Variates, sqrt};
use crate::kernel::panel::Panel;
use crate::kernel::vector::{dot, lanes, load, positive_bits, splat};
use crate::kernel::{dispatch, each, padded};
use crate::rows::Rows;

/// The chain must get this far inside a new wall. Rounding alone can put it a hair inside one that
/// contradicts an old wall.
const CLEARANCE: f32 = 1e-5;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Counts {
    walls: usize,
    /// The chain is inside this many of the walls, counted from the first.
    settled: usize,
}

pub(super) struct HitAndRun<'a> {
    dim: usize,
    steps: usize,
    counts: &'a mut Counts,
    /// The labelled rows, each of length 1 and times its label's sign.
    walls: Panel<'a>,
    points: Panel<'a>,
    /// The chain's place, which is the last draw, and the draw before it.
    current: &'a mut [f32],
    previous: &'a mut [f32],
    // Scratch.
    direction: &'a mut [f32],
    gaps: &'a mut [f32],
    speeds: &'a mut [f32],
    margins: &'a mut [f32],
    cone: Cone<'a>,
}

impl<'a> HitAndRun<'a> {
    pub(super) fn plan(config: &Config, layout: &mut Layout) {
        let (dim, labels) = (config.dim, padded(config.max_labels));
        Panel::plan(layout, labels, dim);
        Panel::plan(layout, config.points, dim);
        for length in [dim, dim, dim, labels, labels, config.points] {
            layout.add_unwritten::<f32>(padded(length));
        }
        Cone::plan(layout, if config.method == Method::Cal { dim } else { 0 }, labels);
        layout.add_unwritten::<Counts>(1);
    }

    pub(super) fn take(dim: usize, steps: usize, arena: &mut Arena<'a>) -> Option<Self> {
        Some(Self {
            dim,
            steps,
            walls: Panel::take(arena, dim),
            points: Panel::take(arena, dim),
            current: arena.take(),
            previous: arena.take(),
            direction: arena.take(),
            gaps: arena.take(),
            speeds: arena.take(),
            margins: arena.take(),
            cone: Cone::take(arena),
            counts: arena.take().first_mut()?,
        })
    }

    /// Reads a row into `direction`, at length 1. Returns false for a row of zeros.
    fn read_direction(&mut self, pool: &Rows<'_>, row: usize) -> bool {
        let length = libm::sqrt((0..self.dim).map(|k| pool.value(row, k)).map(|x| x * x).sum());
        for (k, x) in first_mut(self.direction, self.dim).iter_mut().enumerate() {
            *x = if length > 0.0 { (pool.value(row, k) / length) as f32 } else { 0.0 };
        }
        length > 0.0
    }

    fn measure_gaps(&mut self) {
        self.walls.dots(self.current, first_mut(self.gaps, padded(self.counts.walls)));
    }

    /// Brings the chain inside new walls: it walks on within the old ones until it fits the next.
    fn settle(&mut self, effort: &mut Effort) -> Result<(), Spent> {
        self.measure_gaps();
        while self.counts.settled < self.counts.walls {
            if at(self.gaps, self.counts.settled) > CLEARANCE {
                self.counts.settled += 1;
            } else {
                effort.spend()?;
                self.step(&mut effort.random);
                self.measure_gaps();
            }
        }
        Ok(())
    }

    fn step(&mut self, random: &mut Random) {
        let (dim, settled) = (self.dim, self.counts.settled);
        let gaps = first_mut(self.gaps, padded(settled));
        let speeds = first_mut(self.speeds, padded(settled));
        dispatch!(simd => {
            // A random direction at right angles to the current point spans a great circle.
            let variates = Variates::new(random);
            each(self.direction, [], |place, _, []| variates.normal(place));
            after_mut(self.direction, dim).fill(0.0);
            // The second pass removes what rounding leaves of a nearly parallel direction.
            for _ in 0..2 {
                let along = dot(simd, self.direction, self.current);
                self.direction.iter_mut().zip(&*self.current).for_each(|(u, w)| *u -= along * w);
                normalise(simd, self.direction);
            }

            // On w cos t + u sin t, a wall with gap a and speed b allows the half turn that is
            // centred on atan(b / a).
            self.walls.dots(self.direction, speeds);
            for values in [&mut *gaps, &mut *speeds] {
                let repeated = values.first().copied().unwrap_or(0.0); // the spare lanes repeat the first wall
                after_mut(values, settled).fill(repeated);
            }
            let (mut least, mut most) = (splat(simd, f32::MAX), splat(simd, f32::MIN));
            for (gaps, speeds) in lanes(simd, gaps).zip(lanes(simd, speeds)) {
                let slope = load(simd, speeds) / load(simd, gaps).max(1e-20);
                (least, most) = (least.min(slope), most.max(slope));
            }
            let (from, to) = if settled == 0 {
                (-PI, PI)
            } else {
                (libm::atanf(most.reduce_max()) - FRAC_PI_2, libm::atanf(least.reduce_min()) + FRAC_PI_2)
            };

            let (sin, cos) = libm::sincosf(from + random.uniform() * (to - from));
            self.current.iter_mut().zip(&*self.direction).for_each(|(w, u)| *w = *w * cos + u * sin);
            gaps.iter_mut().zip(&*speeds).for_each(|(a, b)| *a = *a * cos + b * sin);
            normalise(simd, self.current);
        });
    }
}

/// Scales a padded vector to length 1.
#[inline(always)]
fn normalise<S: Simd>(simd: S, vector: &mut [f32]) {
    let length = sqrt(dot(simd, vector, vector));
    let factor = 1.0 / length.max(f32::MIN_POSITIVE);
    vector.iter_mut().for_each(|x| *x *= factor);
}

impl VersionSpace for HitAndRun<'_> {
    fn start(&mut self) {
        *self.counts = Counts { walls: 0, settled: 0 };
        self.current.fill(0.0);
        put(self.current, 0, 1.0);
    }

    fn restrict(&mut self, pool: &Rows<'_>, row: usize, label: bool) {
        // A row of zeros is on every boundary, and its label says nothing.
        if self.read_direction(pool, row) {
            self.walls.push(self.counts.walls, self.direction, if label { 1.0 } else { -1.0 });
            self.counts.walls += 1;
        }
    }

    fn draw(&mut self, effort: &mut Effort) -> Result<(), Spent> {
        self.previous.iter_mut().zip(&*self.current).for_each(|(old, w)| *old = *w);
        self.settle(effort)?;
        for _ in 0..self.steps {
            effort.spend()?;
            self.step(&mut effort.random);
        }
        Ok(())
    }

    /// The angle over pi. The chord gives it more exactly than the cosine does when it is small.
    fn distance(&self) -> f32 {
        let square: f32 =
            self.current.iter().zip(&*self.previous).map(|(a, b)| (a - b) * (a - b)).sum();
        libm::asinf((0.5 * sqrt(square)).min(1.0)) / FRAC_PI_2
    }

    fn write_draw(&self, out: &mut [f32]) {
        out.iter_mut().zip(&*self.current).for_each(|(out, w)| *out = *w);
    }

    fn load(&mut self, place: usize, pool: &Rows<'_>, row: usize) {
        self.read_direction(pool, row);
        self.points.push(place, self.direction, 1.0);
    }

    fn vote(&mut self, count: usize, votes: &mut [u64]) {
        let margins = first_mut(self.margins, padded(count));
        self.points.dots(self.current, margins);
        dispatch!(simd => positive_bits(simd, margins, votes));
    }

    fn is_inferred(&mut self, effort: &mut Effort) -> Result<bool, Spent> {
        // The chain shows that one label is possible. By Farkas's lemma it is the only one if the
        // point, times that label's sign, is a sum of walls with no negative factor.
        self.settle(effort)?;
        let margin: f32 = self.points.vector(0).zip(&*self.current).map(|(x, w)| x * w).sum();
        let sign = if margin > 0.0 { 1.0 } else { -1.0 };
        self.points.get(0, self.direction);
        self.direction.iter_mut().for_each(|x| *x *= sign);
        self.cone.contains(&self.walls, self.counts.walls, self.direction, effort)
    }
}
