//! The label log: the truth from which the committee can always be rebuilt.
//!
//! An entry is a slot number. Here are its key and label. Its own copy of the row is kept, under
//! the same number, by the hypothesis class, in the layout that the class's sampler reads fastest.

use fearless_simd::{prelude::*, u32x16};

use super::arena::Arena;
use super::{at, first, put};
use crate::class::{Labels, Sampler};
use crate::kernel::{LANES, dispatch};

/// The log's arrays. How much of them is in use, `totals` below, is the caller's to keep.
pub(crate) struct Log<'a> {
    /// The pool index of each entry.
    keys: &'a mut [u32],
    /// A hash of each entry's row, to find copies of it quickly.
    prints: &'a mut [u32],
    labels: &'a mut [u8],
}

impl<'a> Log<'a> {
    pub(crate) fn carve(arena: &mut Arena<'a>, capacity: usize) -> Self {
        Self {
            keys: arena.take(capacity),
            prints: arena.take(capacity),
            labels: arena.take(capacity),
        }
    }

    pub(crate) fn row(&self, slot: usize) -> usize {
        at(self.keys, slot) as usize
    }

    pub(crate) fn label(&self, slot: usize) -> bool {
        at(self.labels, slot) != 0
    }

    /// The entry for a pool row, if it has been told.
    pub(crate) fn slot_of(&self, totals: Labels, row: usize) -> Option<usize> {
        find(first(self.keys, totals.count), row as u32)
    }

    /// How many logged rows equal the sampler's loaded one, whose fingerprint is `print`.
    pub(crate) fn copies(&self, totals: Labels, sampler: &dyn Sampler, print: u32) -> usize {
        let prints = first(self.prints, totals.count);
        let Some(start) = find(prints, print) else { return 0 };
        (start..prints.len())
            .filter(|&slot| at(prints, slot) == print && sampler.matches(slot))
            .count()
    }

    /// Appends the sampler's loaded row, which is row `row` of the pool.
    pub(crate) fn push(
        &mut self,
        totals: &mut Labels,
        sampler: &mut dyn Sampler,
        row: usize,
        label: bool,
    ) {
        let slot = totals.count;
        sampler.store(slot, label);
        put(self.keys, slot, row as u32);
        put(self.prints, slot, fingerprint(sampler.loaded()));
        put(self.labels, slot, label.into());
        totals.add(label);
    }

    /// Gives an entry the other label.
    pub(crate) fn flip(&mut self, totals: &mut Labels, sampler: &mut dyn Sampler, slot: usize) {
        let label = !self.label(slot);
        sampler.flip(slot);
        put(self.labels, slot, label.into());
        totals.positives = totals.positives + usize::from(label) - usize::from(!label);
    }
}

/// A hash of a row's words. The terms are independent, so the compiler sums them in vectors.
pub(crate) fn fingerprint(words: &[u32]) -> u32 {
    dispatch!(_ => {
        let mut print = 0_u32;
        for (k, &word) in (0_u32..).zip(words) {
            let mixed = (word ^ (word >> 15)).wrapping_add(k.wrapping_mul(0x9e37_79b1));
            let mixed = mixed.wrapping_mul(0x85eb_ca6b);
            print = print.wrapping_add((mixed ^ (mixed >> 13)).wrapping_mul(0xc2b2_ae35));
        }
        print
    })
}

/// The first place where `values` holds `wanted`.
pub(crate) fn find(values: &[u32], wanted: u32) -> Option<usize> {
    // Skip, a vector at a time, the tiles that do not hold it.
    let start = dispatch!(simd => {
        let mut start = 0;
        for tile in values.as_chunks::<LANES>().0 {
            if u32x16::load_array_ref(simd, tile).simd_eq(wanted).any_true() {
                break;
            }
            start += LANES;
        }
        start
    });
    (start..values.len()).find(|&place| at(values, place) == wanted)
}
