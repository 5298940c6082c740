//! The two things that reading a row does with doubles.
//!
//! A microcontroller has no instructions for them, and its library's routines come in one piece of a
//! kilobyte. So there they are done on integers, which gives the same bits.

/// `x - centre`, as a double and then as a float.
#[inline(always)]
pub(crate) fn difference(x: f64, centre: f32) -> f32 {
    if cfg!(target_os = "none") {
        difference_of_bits(x.to_bits(), widened_bits(centre))
    } else {
        (x - f64::from(centre)) as f32
    }
}

/// A float as a double.
#[inline(always)]
pub(crate) fn widen(x: f32) -> f64 {
    if cfg!(target_os = "none") { f64::from_bits(widened_bits(x)) } else { x.into() }
}

const SIGN: u64 = 1 << 63;
/// The difference between the biases of the two kinds of exponent.
const REBIAS: u32 = 1023 - 127;

/// For a finite float.
#[inline(never)]
fn widened_bits(x: f32) -> u64 {
    // Scaling makes a subnormal number normal.
    let (scaled, shift) = if x.abs() < 1.0 { (x * 16_777_216.0, 24) } else { (x, 0) };
    let size = u64::from(scaled.abs().to_bits()) << 29;
    let rebias = if x == 0.0 { 0 } else { u64::from(REBIAS - shift) << 52 };
    u64::from(x.to_bits() >> 31) << 63 | (size + rebias)
}

/// Halves a number. A bit that falls off stays in the lowest, so that it still breaks a tie.
#[inline(always)]
fn halve(number: u64) -> u64 {
    number >> 1 | number & 1
}

/// What is not finite comes out as an infinity, and a subnormal double counts as all but zero.
#[inline(never)]
fn difference_of_bits(x: u64, centre: u64) -> f32 {
    let (mut large, mut small) = (x, centre ^ SIGN);
    if large << 1 < small << 1 {
        (large, small) = (small, large);
    }
    // The leading one goes in bit 62, which leaves ten bits below those of a double.
    let mantissa = |bits: u64| (bits << 11 | SIGN) >> 1;
    let exponent_of = |bits: u64| (bits << 1 >> 53) as i32;
    let (mut exponent, mut other) = (exponent_of(large), mantissa(small));
    for _ in 0..(exponent - exponent_of(small)).min(64) {
        other = halve(other);
    }
    let cancels = (large ^ small) & SIGN != 0;
    let mut sum = if cancels { mantissa(large) - other } else { mantissa(large) + other };
    if sum == 0 {
        return 0.0;
    }
    while sum & SIGN == 0 {
        (sum, exponent) = (sum << 1, exponent - 1);
    }

    // Round to a double, to the nearest and then to even. It may carry.
    let sum = halve(sum);
    let mut sum = (sum + 0x1ff + (sum >> 10 & 1)) & !0x3ff;
    // The leading one will add 1 to this, and so will a carry.
    let mut exponent = exponent - REBIAS as i32;
    for _ in 0..(-exponent).clamp(0, 64) {
        (sum, exponent) = (halve(sum), exponent + 1);
    }
    let rounded = ((sum + ((1 << 38) - 1) + (sum >> 39 & 1)) >> 39) as u32;
    let size = (((exponent.clamp(0, 255) as u32) << 23) + rounded).min(f32::INFINITY.to_bits());
    f32::from_bits((large >> 63 << 31) as u32 | size)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    #[test]
    fn integers_give_the_bits_that_the_hardware_does() {
        let random = &mut Random::new(1, 0);
        // Few bits set, or few clear, make for ties and carries.
        let mut bits = || {
            let mut word = || u64::from(random.bits()) << 32 | u64::from(random.bits());
            let (any, kind) = (word(), word() % 4);
            let few = (0..5).fold(any, |few, _| few & word());
            [any, few, !few, 0][kind as usize]
        };
        for case in 0..2_000_000_u64 {
            let centre = f32::from_bits(bits() as u32);
            let near =
                f64::from(centre).to_bits().wrapping_add((case % 121).wrapping_sub(60) << 52);
            let x = f64::from_bits(match case % 4 {
                0 => bits(),
                1 => f64::from(centre).to_bits() ^ bits() >> (12 + case % 52),
                _ => near ^ (bits() & (SIGN | u64::MAX >> 12)),
            });
            if centre.is_finite() {
                assert_eq!(widened_bits(centre), f64::from(centre).to_bits());
                let found = difference_of_bits(x.to_bits(), widened_bits(centre));
                let expected = (x - f64::from(centre)) as f32;
                let agrees = found.to_bits() == expected.to_bits();
                assert!(
                    agrees || (x.is_nan() && found.is_infinite()),
                    "{x:e} - {centre:e}: {found:e}"
                );
            }
        }
    }
}
