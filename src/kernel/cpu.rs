//! What is particular to a CPU: which vector instructions it has, square roots and prefetching.

use fearless_simd::Level;

/// The best level available.
#[inline(always)]
pub(crate) fn level() -> Level {
    #[cfg(test)]
    if let Some(level) = FORCED.get() {
        return level;
    }
    faster_levels().next().unwrap_or(Level::baseline())
}

/// The levels above the target's baseline that this CPU has, best first.
#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code)]
#[inline(always)]
pub(crate) fn faster_levels() -> impl Iterator<Item = Level> {
    use core::iter::once_with;
    use fearless_simd::x86::{Avx2, Avx512, Sse4_2};

    #[rustfmt::skip]
    cpufeatures::new!(
        avx512, "adx", "aes", "avx512bitalg", "avx512bw", "avx512cd", "avx512dq", "avx512f",
        "avx512ifma", "avx512vbmi", "avx512vbmi2", "avx512vl", "avx512vnni", "avx512vpopcntdq",
        "bmi1", "bmi2", "cmpxchg16b", "fma", "fxsr", "gfni", "lzcnt", "movbe", "pclmulqdq",
        "popcnt", "rdrand", "rdseed", "sha", "vaes", "vpclmulqdq", "xsave", "xsavec", "xsaveopt",
        "xsaves"
    );
    #[rustfmt::skip]
    cpufeatures::new!(
        avx2, "avx2", "bmi1", "bmi2", "cmpxchg16b", "f16c", "fma", "fxsr", "lzcnt", "movbe",
        "popcnt", "xsave"
    );
    cpufeatures::new!(sse4, "fxsr", "sse4.2", "cmpxchg16b", "popcnt");

    // SAFETY: `avx512` checks every feature that this `assume_supported` requires.
    let best = || avx512::get().then(|| Level::Avx512(unsafe { Avx512::assume_supported() }));
    // SAFETY: likewise for `avx2`.
    let second = || avx2::get().then(|| Level::Avx2(unsafe { Avx2::assume_supported() }));
    // SAFETY: likewise for `sse4`.
    let third = || sse4::get().then(|| Level::Sse4_2(unsafe { Sse4_2::assume_supported() }));
    once_with(best).chain(once_with(second)).chain(once_with(third)).flatten()
}

/// Elsewhere the baseline, such as NEON on aarch64, is the only level.
#[cfg(not(target_arch = "x86_64"))]
pub(crate) fn faster_levels() -> impl Iterator<Item = Level> {
    core::iter::empty()
}

/// The square root, which IEEE 754 rounds one way.
#[cfg(not(all(target_arch = "arm", target_abi = "eabihf")))]
pub(crate) use libm::sqrtf as sqrt;

/// libm does not use this core's instruction.
#[cfg(all(target_arch = "arm", target_abi = "eabihf"))]
#[expect(unsafe_code)]
#[inline(never)]
pub(crate) fn sqrt(x: f32) -> f32 {
    let mut bits = x.to_bits();
    // SAFETY: a core with the hard-float ABI has these instructions, and the one register that they
    // change is declared.
    unsafe {
        core::arch::asm!(
            "vmov s0, {0}", "vsqrt.f32 s0, s0", "vmov {0}, s0",
            inout(reg) bits, out("s0") _, options(pure, nomem, nostack),
        );
    }
    f32::from_bits(bits)
}

/// Hints that this byte will be read soon.
#[cfg_attr(target_arch = "x86_64", expect(unsafe_code))]
#[inline(always)]
pub(crate) fn prefetch(_byte: &u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has this instruction, and it cannot fault.
    unsafe {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(core::ptr::from_ref(_byte).cast());
    }
}

#[cfg(test)]
thread_local! {
    static FORCED: core::cell::Cell<Option<Level>> = const { core::cell::Cell::new(None) };
}

/// What `run` gives at each level that this CPU has.
#[cfg(test)]
pub(crate) fn at_every_level<T>(mut run: impl FnMut() -> T) -> Vec<T> {
    let levels = faster_levels().chain([Level::baseline()]);
    let results = levels.map(|level| {
        FORCED.set(Some(level));
        run()
    });
    let results = results.collect();
    FORCED.set(None);
    results
}
