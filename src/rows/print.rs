//! Fingerprints: short hashes by which a row is known again. Snapshots hold them, so they never
//! change.

use super::read::{PIECE, Scaling};
use super::{Format, Rows};
use crate::base::slices::{cast_mut, first_mut, up_to_mut};
use crate::kernel::{VECTORS, dispatch};

/// A hash of some words. Changing any one of them changes it.
pub(crate) fn fingerprint(words: &[u32]) -> u32 {
    terms(0, words)
}

/// The hash's terms for the words from place `start` on. They are independent, so the compiler
/// sums them in vectors.
fn terms(start: u32, words: &[u32]) -> u32 {
    dispatch!(_ => (start..).zip(words).fold(0, |print: u32, (k, &word)| print.wrapping_add(term(k, word))))
}

#[inline(always)]
fn term(place: u32, word: u32) -> u32 {
    let mixed = (word ^ (word >> 15)).wrapping_add(place.wrapping_mul(0x9e37_79b1));
    let mixed = mixed.wrapping_mul(0x85eb_ca6b);
    (mixed ^ (mixed >> 13)).wrapping_mul(0xc2b2_ae35)
}

/// The word for a value: the nearest `f32`, and what that cannot hold, which may be the seconds of a
/// Unix time.
#[inline(always)]
fn word_of(nearest: f32, rest: f32) -> u32 {
    // Adding zero turns -0 into 0.
    (nearest + 0.0).to_bits() ^ (rest + 0.0).to_bits().rotate_left(16)
}

impl Rows<'_> {
    /// A hash of a row's values, the same in every format and layout.
    pub fn fingerprint(&self, row: usize) -> u32 {
        if !VECTORS {
            return (0..self.dim()).fold(0, |print: u32, k| {
                let nearest = self.deviation(row, k, [0.0; 2]);
                let word = word_of(nearest, self.deviation(row, k, [nearest, 0.0]));
                print.wrapping_add(term(k as u32, word))
            });
        }
        let (mut nearest, mut words) = ([0.0; PIECE], [0.0; PIECE]);
        let mut print = 0_u32;
        for start in (0..self.dim()).step_by(PIECE) {
            let nearest = up_to_mut(&mut nearest, self.dim() - start);
            let rest = first_mut(&mut words, nearest.len());
            self.read(row, start, Scaling::NONE, nearest);
            rest.fill(0.0);
            if self.format() == Format::F64 {
                self.read(row, start, Scaling { centre: nearest, ..Scaling::NONE }, rest);
            }
            let words: &mut [u32] = cast_mut(rest);
            for (word, &value) in words.iter_mut().zip(&*nearest) {
                *word = word_of(value, f32::from_bits(*word));
            }
            print = print.wrapping_add(terms(start as u32, words));
        }
        print
    }
}
