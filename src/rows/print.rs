//! Fingerprints: short hashes by which a row is known again. Snapshots hold them, so they never
//! change.

use super::read::{PIECE, Scaling};
use super::{Format, Rows};
use crate::base::slices::{cast_mut, first_mut, up_to_mut};
use crate::kernel::dispatch;

/// A hash of some words. Changing any one of them changes it.
pub(crate) fn fingerprint(words: &[u32]) -> u32 {
    terms(0, words)
}

/// The hash's terms for the words from place `start` on. They are independent, so the compiler
/// sums them in vectors.
fn terms(start: u32, words: &[u32]) -> u32 {
    dispatch!(_ => {
        let mut print = 0_u32;
        for (k, &word) in (start..).zip(words) {
            let mixed = (word ^ (word >> 15)).wrapping_add(k.wrapping_mul(0x9e37_79b1));
            let mixed = mixed.wrapping_mul(0x85eb_ca6b);
            print = print.wrapping_add((mixed ^ (mixed >> 13)).wrapping_mul(0xc2b2_ae35));
        }
        print
    })
}

impl Rows<'_> {
    /// A hash of a row's values, the same in every format and layout.
    pub fn fingerprint(&self, row: usize) -> u32 {
        let (mut nearest, mut words) = ([0.0; PIECE], [0.0; PIECE]);
        let mut print = 0_u32;
        for start in (0..self.dim()).step_by(PIECE) {
            let nearest = up_to_mut(&mut nearest, self.dim() - start);
            let rest = first_mut(&mut words, nearest.len());
            self.read(row, start, Scaling::NONE, nearest);
            rest.fill(0.0);
            if self.format() == Format::F64 {
                // What an `f32` cannot hold counts too: it may be the seconds of a Unix time.
                self.read(row, start, Scaling { centre: nearest, ..Scaling::NONE }, rest);
            }
            let words: &mut [u32] = cast_mut(rest);
            for (word, value) in words.iter_mut().zip(&*nearest) {
                // Adding zero turns -0 into 0.
                *word = (value + 0.0).to_bits()
                    ^ (f32::from_bits(*word) + 0.0).to_bits().rotate_left(16);
            }
            print = print.wrapping_add(terms(start as u32, words));
        }
        print
    }
}
