//! How a separator's labels go wrong.
//!
//! A label is the sign of `margin + blur * xi`, with `xi` a standard normal of its own, and is
//! then flipped with probability `flip_rate`. So mistakes are likeliest near the boundary, and
//! possible anywhere. Each member has its own blur and flip rate, which are sampled with its
//! weights. Given `xi`, and given which labels are mere coin flips, the labels are walls again as
//! in the paper, and the same billiard serves.

use fearless_simd::prelude::*;

use super::billiard::FAR;
use crate::class::{Labels, Random};
use crate::kernel::math::{Variates, ln, normal_cdf, normal_quantile};
use crate::kernel::vector::{lanes, lanes_mut, load, splat, sum};

/// The blur lies between these, beside margins of about 1, and its square root has a uniform
/// prior. Questions that split the committee evenly say little about the blur, so a prior that
/// leaned to sharp labels would stop too early on blurred ones.
const BLUR_RANGE: [f32; 2] = [0.003, 1.0];
/// Twice the flip rate, the chance of a coin flip, has the prior Beta(1, this).
const COIN_PRIOR: f32 = 19.0;
/// Labels that a rare class needs before any of them may be taken for a flip.
const TRUSTED_LABELS: usize = 8;

/// One member's belief about the noise.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Level {
    pub blur: f32,
    pub flip_rate: f32,
}

/// The label, as a sign, that is never taken for a flip; or zero.
///
/// The prior gives a rare class little weight, so its first examples would be explained away and
/// the class never found. They are believed while they are few and far outnumbered.
pub(super) fn trusted_sign(labels: Labels) -> f32 {
    labels.rare(TRUSTED_LABELS).map_or(0.0, |label| if label { 1.0 } else { -1.0 })
}

/// The chance of a label, given the margin on its side.
#[inline(always)]
pub(super) fn likelihood<S: Simd>(
    simd: S,
    margin: S::f32s,
    blur: S::f32s,
    flip_rate: S::f32s,
) -> S::f32s {
    flip_rate + (flip_rate * -2.0 + 1.0) * normal_cdf(simd, margin / blur)
}

/// The labels as one member sees them.
pub(super) struct Seen<'a> {
    /// Each label as 1 or -1.
    pub signs: &'a [f32],
    pub trusted_sign: f32,
}

impl Seen<'_> {
    /// Each label's own flip rate: zero for a trusted one, and for the padding after the last.
    #[inline(always)]
    fn flip_rates<S: Simd>(
        &self,
        simd: S,
        signs: &[f32],
        margins: S::f32s,
        level: Level,
    ) -> S::f32s {
        let sure = load(simd, signs).simd_eq(self.trusted_sign) | margins.simd_eq(FAR);
        sure.select(splat(simd, 0.0), splat(simd, level.flip_rate))
    }
}

impl Level {
    pub(super) fn draw(random: &mut Random) -> Self {
        let [least, most] = BLUR_RANGE.map(libm::sqrtf);
        let root = least + random.uniform() * (most - least);
        let coin = -libm::expm1f(libm::logf(random.uniform()) / COIN_PRIOR);
        Self { blur: root * root, flip_rate: 0.5 * coin }
    }

    /// The prior's log density over the logarithms of both numbers, where it is not zero.
    fn log_prior(self) -> Option<f32> {
        let [least, most] = BLUR_RANGE;
        let coin = 2.0 * self.flip_rate;
        let inside = (least..=most).contains(&self.blur) && (1e-12..1.0).contains(&coin);
        inside.then(|| {
            0.5 * libm::logf(self.blur)
                + libm::logf(coin)
                + (COIN_PRIOR - 1.0) * libm::logf(1.0 - coin)
        })
    }

    /// One Metropolis step, with every `xi` and coin flip integrated out.
    #[inline(always)]
    pub(super) fn step<S: Simd>(
        &mut self,
        simd: S,
        seen: &Seen<'_>,
        margins: &[f32],
        scratch: &mut [f32],
        random: &mut Random,
    ) {
        // A random reach suits both a wide posterior and a narrow one.
        let reach = 3.0 * random.uniform();
        let mut nudge = |value: f32| value * libm::expf(reach * (random.uniform() - 0.5));
        let proposed = Self { blur: nudge(self.blur), flip_rate: nudge(self.flip_rate) };
        let (Some(new_prior), Some(old_prior)) = (proposed.log_prior(), self.log_prior()) else {
            return;
        };
        let pieces = lanes(simd, margins).zip(lanes(simd, seen.signs));
        for ((margins, signs), out) in pieces.zip(lanes_mut(simd, scratch)) {
            let margins = load(simd, margins);
            let flips = seen.flip_rates(simd, signs, margins, proposed);
            let new = likelihood(simd, margins, splat(simd, proposed.blur), flips);
            let flips = seen.flip_rates(simd, signs, margins, *self);
            let old = likelihood(simd, margins, splat(simd, self.blur), flips);
            ln::<S>(new / old).store_slice(out);
        }
        if libm::logf(random.uniform()) < sum(simd, scratch) + new_prior - old_prior {
            *self = proposed;
        }
    }

    /// Draws each label's `xi`, given its margin, and turns the margin into the distance to that
    /// label's wall. The wall of a label drawn as a coin flip is moved out of reach.
    #[inline(always)]
    pub(super) fn place_walls<S: Simd>(
        self,
        simd: S,
        seen: &Seen<'_>,
        margins: &mut [f32],
        variates: &mut Variates<S>,
    ) {
        for (piece, signs) in lanes_mut(simd, margins).zip(lanes(simd, seen.signs)) {
            let margins = load(simd, piece);
            let flips = seen.flip_rates(simd, signs, margins, self);
            // One uniform point under the likelihood: the part below `flips` is the coin's, and
            // the rest maps onto the values of xi that agree with the label.
            let point =
                variates.uniform() * likelihood(simd, margins, splat(simd, self.blur), flips);
            let xi = -normal_quantile::<S>((point - flips) / (flips * -2.0 + 1.0));
            let gaps = point.simd_lt(flips).select(splat(simd, FAR), margins + xi * self.blur);
            gaps.store_slice(piece);
        }
    }
}
