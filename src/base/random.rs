//! The generator that each step of work draws from.

use rand_core::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro128PlusPlus;

/// A seeded generator whose draws are the same on every target.
#[derive(Clone, Debug)]
pub struct Random(Xoshiro128PlusPlus);

impl Random {
    /// The generator for the step at `position` in a learner's life. No state passes from step
    /// to step, so work can pause between any two.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn new(seed: u64, position: u64) -> Self {
        // An odd multiplier keeps the streams of neighbouring seeds far apart.
        let start = seed.wrapping_mul(0xd134_2543_de82_ef95);
        Self(Xoshiro128PlusPlus::seed_from_u64(start.wrapping_add(position)))
    }

    /// 32 random bits.
    #[cfg_attr(not(target_os = "none"), inline)]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn bits(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// An integer in `0..bound`, or 0 if that is empty.
    pub fn below(&mut self, bound: u32) -> u32 {
        ((u64::from(self.bits()) * u64::from(bound)) >> 32) as u32
    }

    /// A number strictly between 0 and 1.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn uniform(&mut self) -> f32 {
        ((self.bits() >> 9) as f32 + 0.5) / (1 << 23) as f32
    }
}
