//! The logarithm, the normal distribution and random draws. They use only operations that IEEE 754
//! rounds one way, and no branch, so a loop over them compiles to vectors where there are any.

pub(crate) use super::cpu::sqrt;
use crate::base::random::Random;

/// Which of some scores is largest, once each has standard normal noise, is nearly a softmax of so
/// many times the scores: pi over the root of 6.
pub(crate) const SOFTMAX: f32 = 1.28;

/// The larger of two numbers. Unlike `f32::max`, this is one instruction or two on every target.
#[inline(always)]
pub(crate) fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The smaller of two numbers.
#[inline(always)]
pub(crate) fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// An `if` that never becomes a branch, which would keep a loop from becoming vectors.
#[inline(always)]
pub(crate) fn choose(condition: bool, then: f32, otherwise: f32) -> f32 {
    core::hint::select_unpredictable(condition, then, otherwise)
}

/// The least of some numbers that are not negative. Those are in the order of their bits, which
/// compile to vectors.
#[inline(always)]
pub(crate) fn least(numbers: impl Iterator<Item = f32>) -> f32 {
    f32::from_bits(numbers.fold(f32::MAX.to_bits(), |least, it| least.min(it.to_bits())))
}

/// A number kept within `±limit`. A NaN comes through, to be reported.
#[inline(always)]
pub(crate) fn clamp(x: f32, limit: f32) -> f32 {
    // With no vectors, a comparison is the slow part.
    if super::VECTORS || x.abs() > limit { max(-limit, min(limit, x)) } else { x }
}

/// 1 or -1, for either zero too.
#[inline(always)]
pub(crate) fn sign_of(number: f32) -> f32 {
    1.0_f32.copysign(number)
}

/// A large count as a float. The plain cast would link double precision on a Cortex-M0.
#[inline(always)]
pub(crate) fn to_float(count: u64) -> f32 {
    (count >> 32) as u32 as f32 * 4_294_967_296.0 + count as u32 as f32
}

super::small_functions! {
    /// How many bits are set.
    pub(crate) fn ones(word: u64) -> u32 {
        word.count_ones()
    }

    /// The natural logarithm of positive, normal numbers, to about 1e-6.
    pub(crate) fn ln(x: f32) -> f32 {
        // Write x as 2^exponent times a mantissa between 1/sqrt(2) and sqrt(2).
        let bits = x.to_bits() as i32;
        let exponent = bits.wrapping_sub(core::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
        let mantissa = f32::from_bits(bits.wrapping_sub(exponent << 23) as u32);
        // ln(m) = 2 atanh(s), whose series converges fast because |s| < 0.18.
        let s = (mantissa - 1.0) / (mantissa + 1.0);
        let square = s * s;
        let series = s * ((square * 0.4 + 2.0 / 3.0) * square + 2.0);
        exponent as f32 * core::f32::consts::LN_2 + series
    }

    /// Within 3% of `exp(-x)` from 0 to 3, and never so small that it is subnormal.
    pub(crate) fn decay(x: f32) -> f32 {
        let part = min(x, 64.0) * 0.125;
        let root = 1.0 / ((0.5 * part + 1.0) * part + 1.0);
        let fourth = (root * root) * (root * root);
        fourth * fourth
    }

    /// The standard normal distribution function, to about 1e-6, and never zero.
    /// Abramowitz and Stegun, formula 26.2.19.
    pub(crate) fn normal_cdf(z: f32) -> f32 {
        let x = min(z.abs(), 12.0); // beyond this the sixteenth power would overflow
        let high = ((5.383e-6 * x + 4.889_06e-5) * x + 3.800_36e-5) * x + 3.277_626_3e-3;
        let base = ((high * x + 0.021_141_006) * x + 0.049_867_347) * x + 1.0;
        let fourth = (base * base) * (base * base);
        let tail = 0.5 / ((fourth * fourth) * (fourth * fourth));
        if z < 0.0 { tail } else { 1.0 - tail }
    }

    /// The inverse of [`normal_cdf`], to 5e-4, out to seven standard deviations. It is a rational
    /// function that was fitted for the least worst error.
    pub(crate) fn normal_quantile(p: f32) -> f32 {
        let w = -ln(max(4.0 * p * (1.0 - p), 4e-12));
        let above = ((6.343_587e-3 * w + 0.083_341_47) * w + 0.453_298_6) * w + 1.253_885;
        let below = ((2.935_546e-4 * w + 0.025_205_77) * w + 0.101_619_06) * w + 1.0;
        (2.0 * p - 1.0) * above / below
    }
}

/// Random numbers by their place in a sequence. Each is a keyed hash of its place, so any number
/// of them can be drawn at once.
#[derive(Clone, Copy)]
pub(crate) struct Variates {
    start: u32,
    key: u32,
}

impl Variates {
    /// A sequence that serves as a hash.
    pub(crate) const FIXED: Self = Self { start: 1, key: 0 };

    pub(crate) fn new(random: &mut Random) -> Self {
        Self { start: random.bits(), key: random.bits() }
    }

    #[inline(always)]
    pub(crate) fn bits(self, place: usize) -> u32 {
        let mut x = self.start.wrapping_add(place as u32).wrapping_mul(0x9e37_79b1);
        // The multipliers are those of MurmurHash3's finaliser.
        x = (x ^ (x >> 16) ^ self.key).wrapping_mul(0x85eb_ca6b);
        (x ^ (x >> 13)).wrapping_mul(0xc2b2_ae35)
    }

    super::small_functions! {
        /// A number strictly between 0 and 1.
        pub(crate) fn uniform(self, place: usize) -> f32 {
            ((self.bits(place) >> 9) as i32 as f32 + 0.5) * (1.0 / (1 << 23) as f32)
        }
    }

    /// A standard normal number.
    #[inline(always)]
    pub(crate) fn normal(self, place: usize) -> f32 {
        normal_quantile(self.uniform(place))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exact_cdf(z: f32) -> f64 {
        0.5 * libm::erfc(-f64::from(z) / std::f64::consts::SQRT_2)
    }

    #[test]
    fn the_approximations_are_as_close_as_they_say() {
        for step in -600..=350 {
            let (z, x) = (step as f32 / 100.0, 1.02_f32.powi(step));
            assert!((ln(x) - x.ln()).abs() < 3e-6, "ln({x})");
            assert!((f64::from(normal_cdf(z)) - exact_cdf(z)).abs() < 2e-6, "cdf({z})");
            assert!((normal_quantile(exact_cdf(z) as f32) - z).abs() < 6e-4, "quantile near {z}");
        }
    }

    #[test]
    fn normal_variates_have_the_right_moments_and_no_correlation() {
        let variates = Variates::new(&mut Random::new(1, 1));
        let draws: Vec<f64> = (0..200_000).map(|place| variates.normal(place).into()).collect();
        let mean = |term: &dyn Fn(&[f64]) -> f64| draws.windows(2).map(term).sum::<f64>() / 2e5;
        assert!(mean(&|x| x[0]).abs() < 0.01);
        assert!((mean(&|x| x[0].powi(2)) - 1.0).abs() < 0.015);
        assert!((mean(&|x| x[0].powi(4)) - 3.0).abs() < 0.1);
        assert!(mean(&|x| x[0] * x[1]).abs() < 0.01);
    }
}
