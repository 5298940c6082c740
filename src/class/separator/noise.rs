//! How a separator's labels go wrong.
//!
//! A label is the sign of `margin + blur * xi`, with `xi` a standard normal of its own, and is
//! then flipped with probability `flip_rate`. So mistakes are likeliest near the boundary, and
//! possible anywhere. Each member has its own blur and flip rate, which are sampled with its
//! weights. Given `xi`, and given which labels are mere coin flips, the labels are walls again as
//! in the paper, and the same billiard serves.

use fearless_simd::Simd;

use super::billiard::FAR;
use crate::base::random::Random;
use crate::kernel::math::{Variates, ln, min, normal_cdf, normal_quantile, sqrt};
use crate::kernel::vector::Sums;
use crate::kernel::{LANES, VECTORS, each, small_functions};

/// The blur's square root is uniform between these, beside margins of about 1. Questions that split
/// the committee evenly say little about the blur, so a prior that leaned to sharp labels would
/// stop too early on blurred ones.
const BLUR_ROOTS: [f32; 2] = [0.054_772_256, 1.0];
/// Twice the flip rate, the chance of a coin flip, has the prior Beta(1, this).
const COIN_PRIOR: u32 = 19;
/// Proposals for the noise in each move of a member.
const PROPOSALS: usize = 2;

/// One member's belief about the noise.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Level {
    pub blur: f32,
    pub flip_rate: f32,
}

/// The chance of a label, given the margin on its side in units of the blur.
#[cfg_attr(not(target_os = "none"), inline(always))]
#[cfg_attr(target_os = "none", inline(never))]
pub(super) fn likelihood(margin: f32, flip_rate: f32) -> f32 {
    flip_rate + (1.0 - 2.0 * flip_rate) * normal_cdf(margin)
}

small_functions! {
    /// The logarithm of the product of `new` over that of `old`.
    fn log_ratio(simd: impl Simd, new: &[f32], old: &[f32]) -> f32 {
        let (mut sums, mut terms) = (Sums::new(simd), [0.0; LANES]);
        if !VECTORS {
            (0..).zip(new).zip(old).for_each(|((place, new), old)| sums.add(place, ln(new / old)));
            return sums.total();
        }
        for (new, old) in new.as_chunks::<LANES>().0.iter().zip(old.as_chunks::<LANES>().0) {
            each(&mut terms, [new, old], |_, _, [new, old]| ln(new / old));
            sums.add_products(&terms, &[1.0; LANES]);
        }
        sums.total()
    }
}

/// A member's view of the labels, apart from its noise.
pub(super) trait Likelihood {
    /// Writes each label's chance at a level of noise.
    fn chances(&self, level: Level, chances: &mut [f32]);
}

/// The padded margins on the labels' sides.
impl Likelihood for [f32] {
    small_functions! {
        fn chances(&self, level: Level, chances: &mut [f32]) {
            let sharpness = 1.0 / level.blur;
            each(chances, [self], |_, _, [margin]| likelihood(margin * sharpness, level.flip_rate_of(margin)));
        }
    }
}

impl Level {
    pub(super) fn draw(random: &mut Random) -> Self {
        let [least, most] = BLUR_ROOTS;
        let root = least + random.uniform() * (most - least);
        // The least of n uniform numbers is Beta(1, n).
        let coin = (0..COIN_PRIOR).fold(1.0, |least, _| min(least, random.uniform()));
        Self { blur: root * root, flip_rate: 0.5 * coin }
    }

    /// One label's own flip rate, which is zero for the padding after the last.
    #[inline(always)]
    pub(super) fn flip_rate_of(self, margin: f32) -> f32 {
        if margin == FAR { 0.0 } else { self.flip_rate }
    }

    small_functions! {
        /// The prior's density over the logarithms of both numbers.
        fn prior(self) -> f32 {
            let [least, most] = BLUR_ROOTS;
            let coin = 2.0 * self.flip_rate;
            let inside =
                (least * least..=most * most).contains(&self.blur) && (1e-12..0.9).contains(&coin);
            let power = (0..(COIN_PRIOR - 1) / 2).fold(1.0, |power, _| power * (1.0 - coin));
            if inside { sqrt(self.blur) * coin * power * power } else { 0.0 }
        }
    }

    /// Metropolis steps, with every `xi` and coin flip integrated out. Of the two arrays of scratch,
    /// it returns the one that is left with each label's chance.
    #[inline(always)]
    pub(super) fn step<'s>(
        &mut self,
        simd: impl Simd,
        labels: &(impl Likelihood + ?Sized),
        [mut chances, mut proposed_chances]: [&'s mut [f32]; 2],
        random: &mut Random,
    ) -> &'s [f32] {
        labels.chances(*self, chances);
        for _ in 0..PROPOSALS {
            let proposed = self.nudged(random);
            let prior = proposed.prior();
            if prior == 0.0 {
                continue;
            }
            let bar = ln(random.uniform() * self.prior() / prior);
            labels.chances(proposed, proposed_chances);
            if log_ratio(simd, proposed_chances, chances) > bar {
                *self = proposed;
                core::mem::swap(&mut chances, &mut proposed_chances);
            }
        }
        chances
    }

    /// A random reach suits both a wide posterior and a narrow one. Each factor is as likely as its
    /// reciprocal.
    #[inline(always)]
    fn nudged(self, random: &mut Random) -> Self {
        let reach = 1.4 * random.uniform();
        let [s, t] = [reach * (random.uniform() - 0.5), reach * (random.uniform() - 0.5)];
        Self {
            blur: self.blur * (1.0 + s) / (1.0 - s),
            flip_rate: self.flip_rate * (1.0 + t) / (1.0 - t),
        }
    }

    /// Draws each label's `xi`, given its margin and its chance, and turns the margin into the
    /// distance to that label's wall. The wall of a label drawn as a coin flip is moved out of reach.
    #[inline(always)]
    pub(super) fn place_walls(self, margins: &mut [f32], chances: &[f32], random: &mut Random) {
        let variates = Variates::new(random);
        let stretch = 1.0 / (1.0 - 2.0 * self.flip_rate);
        each(margins, [chances], |place, margin, [chance]| {
            let flip_rate = self.flip_rate_of(margin);
            // One uniform point under the likelihood: the part below the flip rate is the coin's,
            // and the rest maps onto the values of xi that agree with the label.
            let point = variates.uniform(place) * chance - flip_rate;
            let xi = -normal_quantile(point * if flip_rate > 0.0 { stretch } else { 1.0 });
            if point < 0.0 { FAR } else { margin + xi * self.blur }
        });
    }
}
