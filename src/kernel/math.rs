//! The logarithm, the normal distribution and random draws, a vector at a time. They use only
//! operations that IEEE 754 rounds one way.

use fearless_simd::prelude::*;

use super::vector::{lane_numbers, splat};
use crate::random::Random;

/// The natural logarithm of positive, normal numbers, to about 1e-6.
#[inline(always)]
pub(crate) fn ln<S: Simd>(x: S::f32s) -> S::f32s {
    // Write x as 2^exponent times a mantissa between 1/sqrt(2) and sqrt(2).
    let bits: S::i32s = x.bitcast();
    let exponent = (bits - core::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let mantissa: S::f32s = (bits - (exponent << 23)).bitcast();
    // ln(m) = 2 atanh(s), whose series converges fast because |s| < 0.18.
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let square = s * s;
    let series = s * ((square * 0.4 + 2.0 / 3.0) * square + 2.0);
    exponent.to_float::<S::f32s>() * core::f32::consts::LN_2 + series
}

/// The standard normal distribution function, to about 1e-6, and never zero.
/// Abramowitz and Stegun, formula 26.2.19.
#[inline(always)]
pub(crate) fn normal_cdf<S: Simd>(simd: S, z: S::f32s) -> S::f32s {
    let x = z.abs().min(12.0); // beyond this the sixteenth power would overflow
    let mut power = splat(simd, 5.383e-6);
    for coefficient in [4.889_06e-5, 3.800_36e-5, 3.277_626_3e-3, 0.021_141_006, 0.049_867_347, 1.0]
    {
        power = power * x + coefficient;
    }
    for _ in 0..4 {
        power *= power;
    }
    let tail = splat(simd, 0.5) / power;
    z.simd_lt(0.0).select(tail, -tail + 1.0)
}

/// The inverse of [`normal_cdf`], to 5e-4. Abramowitz and Stegun, formula 26.2.23.
#[inline(always)]
pub(crate) fn normal_quantile<S: Simd>(p: S::f32s) -> S::f32s {
    let tail = p.min(-p + 1.0).max(f32::MIN_POSITIVE);
    let t = (ln::<S>(tail) * -2.0).sqrt();
    let above = (t * 0.010_328 + 0.802_853) * t + 2.515_517;
    let below = ((t * 0.001_308 + 0.189_269) * t + 1.432_788) * t + 1.0;
    let x = t - above / below;
    p.simd_lt(0.5).select(-x, x)
}

/// Random numbers by the vector. The `i`th is a keyed hash of `i`, so the stream is the same
/// however many lanes draw at once.
pub(crate) struct Variates<S: Simd> {
    counters: S::u32s,
    key: u32,
}

impl<S: Simd> Variates<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, random: &mut Random) -> Self {
        Self { counters: lane_numbers(simd) + random.bits(), key: random.bits() }
    }

    /// Numbers strictly between 0 and 1.
    #[inline(always)]
    pub(crate) fn uniform(&mut self) -> S::f32s {
        let mut x = self.counters * 0x9e37_79b1;
        self.counters += S::u32s::LEN as u32;
        // The multipliers are those of MurmurHash3's finaliser.
        x = (x ^ (x >> 16) ^ self.key) * 0x85eb_ca6b;
        x = (x ^ (x >> 13)) * 0xc2b2_ae35;
        let top: S::i32s = ((x ^ (x >> 16)) >> 9).bitcast();
        (top.to_float::<S::f32s>() + 0.5) * (1.0 / (1 << 23) as f32)
    }

    /// Standard normal numbers.
    #[inline(always)]
    pub(crate) fn normal(&mut self) -> S::f32s {
        normal_quantile::<S>(self.uniform())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::dispatch;

    fn exact_cdf(z: f32) -> f64 {
        0.5 * libm::erfc(-f64::from(z) / std::f64::consts::SQRT_2)
    }

    fn approximations<S: Simd>(simd: S, x: f32, z: f32) -> [f32; 3] {
        let cdf = normal_cdf(simd, splat(simd, z));
        let quantile = normal_quantile::<S>(splat(simd, exact_cdf(z) as f32));
        [ln::<S>(splat(simd, x))[0], cdf[0], quantile[0]]
    }

    #[test]
    fn the_approximations_are_as_close_as_they_say() {
        for step in -600..=350 {
            let (z, x) = (step as f32 / 100.0, 1.02_f32.powi(step));
            let [ln, cdf, quantile] = dispatch!(simd => approximations(simd, x, z));
            assert!((ln - x.ln()).abs() < 3e-6, "ln({x}) = {ln}");
            assert!((f64::from(cdf) - exact_cdf(z)).abs() < 2e-6, "cdf({z}) = {cdf}");
            assert!((quantile - z).abs() < 6e-4, "quantile near {z} = {quantile}");
        }
    }

    #[test]
    fn normal_variates_have_the_right_moments_and_no_correlation() {
        fn draw<S: Simd>(simd: S) -> Vec<f32> {
            let mut variates = Variates::new(simd, &mut Random::new(1, 1));
            (0..200_000 / S::f32s::LEN)
                .flat_map(|_| variates.normal().as_slice().to_vec())
                .collect()
        }
        let draws: Vec<f64> = dispatch!(simd => draw(simd)).into_iter().map(f64::from).collect();
        let mean = |term: &dyn Fn(&[f64]) -> f64| draws.windows(2).map(term).sum::<f64>() / 2e5;
        assert!(mean(&|x| x[0]).abs() < 0.01);
        assert!((mean(&|x| x[0].powi(2)) - 1.0).abs() < 0.015);
        assert!((mean(&|x| x[0].powi(4)) - 3.0).abs() < 0.1);
        assert!(mean(&|x| x[0] * x[1]).abs() < 0.01);
    }
}
