//! How labels go wrong among more than two classes.
//!
//! A label is the class of the largest `score + blur * xi`, each with a standard normal `xi` of its own.
//! Or, with twice the flip rate, it is a class at random. With two classes that is the same noise.
//!
//! The chance of winning against several rivals has no closed form, so they count as one, at the soft
//! minimum of their gaps. That is exact where one rival is much the nearest.

use core::f32::consts::FRAC_1_SQRT_2;

use super::super::billiard::FAR;
use super::super::noise::{Level, Likelihood};
use crate::base::random::Random;
use crate::base::slices::{at, put};
use crate::kernel::math::{SOFTMAX, Variates, choose, decay, ln, min, normal_cdf, normal_quantile};
use crate::kernel::{each, small_functions};
use crate::log::Examples;

/// For some padded run of labels or members: by how much the label's score leads each class's in
/// turn. Against its own class it is [`FAR`].
pub(super) struct Rivals<'a> {
    gaps: &'a [f32],
    nearest: &'a [f32],
}

impl<'a> Rivals<'a> {
    #[inline(always)]
    pub(super) fn new(gaps: &'a [f32], nearest: &'a mut [f32]) -> Self {
        nearest.fill(FAR);
        for gaps in gaps.chunks_exact(nearest.len().max(1)) {
            each(nearest, [gaps], |_, nearest, [gap]| min(nearest, gap));
        }
        Self { gaps, nearest }
    }

    small_functions! {
        /// The chance that each label has the largest score after the blur.
        pub(super) fn wins(&self, blur: f32, out: &mut [f32]) {
            let sharpness = SOFTMAX / blur;
            out.fill(0.0);
            for gaps in self.gaps.chunks_exact(self.nearest.len().max(1)) {
                each(out, [gaps, self.nearest], |_, sum, [gap, nearest]| sum + decay((gap - nearest) * sharpness));
            }
            each(out, [self.nearest], |_, sum, [nearest]| {
                normal_cdf((nearest * sharpness - ln(sum)) * (FRAC_1_SQRT_2 / SOFTMAX))
            });
        }
    }

    #[inline(always)]
    fn classes(&self) -> f32 {
        (self.gaps.len() / self.nearest.len().max(1)) as f32
    }
}

/// A label's chance, given its chance to win.
#[inline(always)]
pub(super) fn likelihood(wins: f32, flip_rate: f32, classes: f32) -> f32 {
    flip_rate * (2.0 / classes) + (1.0 - 2.0 * flip_rate) * wins
}

impl Likelihood for Rivals<'_> {
    #[inline(always)]
    fn chances(&self, level: Level, chances: &mut [f32]) {
        let classes = self.classes();
        self.wins(level.blur, chances);
        each(chances, [self.nearest], |_, wins, [nearest]| {
            likelihood(wins, level.flip_rate_of(nearest), classes)
        });
    }
}

/// Draws every `xi`, given each label's chance, and adds them to the walls' gaps, and their velocities
/// to the speeds. The walls of a label that is drawn as a random one are moved out of reach.
#[inline(always)]
pub(super) fn place_walls(
    level: Level,
    [gaps, speeds]: [&mut [f32]; 2],
    chances: &[f32],
    [own, nearest]: [&mut [f32]; 2],
    examples: &Examples<'_>,
    random: &mut Random,
) {
    let (length, blur) = (chances.len().max(1), level.blur);
    let (coin, stretch) = (
        likelihood(0.0, level.flip_rate, (gaps.len() / length) as f32),
        1.0 / (1.0 - 2.0 * level.flip_rate),
    );
    let [points, sums, velocities] = [(); 3].map(|()| Variates::new(random));
    // The difference from the rivals' `xi` is cut off where the label would lose. Their sum is free.
    each(own, [chances], |place, _, [chance]| {
        let point = points.uniform(place) * chance - coin;
        choose(
            point < 0.0,
            FAR,
            (sums.normal(place) - normal_quantile(point * stretch)) * FRAC_1_SQRT_2,
        )
    });
    keep_a_wall_for_each_class(own, nearest, examples);
    let own_speeds = nearest;
    each(own_speeds, [], |place, _, []| velocities.normal(place));
    for (gaps, speeds) in gaps.chunks_exact_mut(length).zip(speeds.chunks_exact_mut(length)) {
        let [points, velocities] = [(); 2].map(|()| Variates::new(random));
        each(gaps, [own], |place, gap, [own]| {
            let rival =
                normal_quantile(points.uniform(place) * normal_cdf(own + gap * (1.0 / blur)));
            choose(own == FAR, FAR, gap + (own - rival) * blur)
        });
        each(speeds, [own_speeds], |place, speed, [own]| {
            speed + (own - velocities.normal(place)) * blur
        });
    }
}

/// A class that has labels exists, so they are not all random. If they are drawn so, the one that is
/// nearest to winning keeps its walls. The member can then only move towards it. Otherwise nothing would
/// draw a class that is met late out of the corner that earlier labels have pushed it into.
fn keep_a_wall_for_each_class(own: &mut [f32], nearest: &[f32], examples: &Examples<'_>) {
    for slot in 0..examples.count() {
        let is_better =
            |other: usize| at(own, other) != FAR || at(nearest, other) > at(nearest, slot);
        let mut alike =
            (0..examples.count()).filter(|&it| examples.label(it) == examples.label(slot));
        if at(own, slot) == FAR && !alike.any(is_better) {
            put(own, slot, 0.0);
        }
    }
}
