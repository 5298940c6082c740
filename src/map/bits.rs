//! Rows of zeros and ones, kept by feature: each has a column of bits, with one for each entry.
//!
//! That loses nothing of a row, so the log needs no other copy.

use crate::base::arena::{Arena, Layout};
use crate::base::slices::{at, cast, cast_mut, put, run};

/// Entries in one word of a column. The width changes no result.
pub(crate) const SLOTS: usize = Word::BITS as usize;
#[cfg(not(target_os = "none"))]
pub(crate) type Word = u64;
#[cfg(target_os = "none")]
pub(crate) type Word = u32;

pub(crate) struct BitColumns<'a> {
    /// Word `w` of each feature, and then word `w` of the labels, make up run number `w`.
    words: &'a mut [Word],
    dim: usize,
}

impl<'a> BitColumns<'a> {
    pub(crate) fn plan(layout: &mut Layout, capacity: usize, dim: usize) {
        layout.add_unwritten::<Word>(capacity.div_ceil(SLOTS).saturating_mul(dim + 1));
    }

    #[inline(always)]
    pub(crate) fn take<'m: 'a>(arena: &mut Arena<'m>, dim: usize) -> Self {
        Self { words: arena.take(), dim }
    }

    /// One word of each feature's column, and that of the labels.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn word(&self, word: usize) -> (&[Word], Word) {
        let run = run(self.words, word, self.dim + 1);
        run.split_last().map_or((run, 0), |(&labels, features)| (features, labels))
    }

    #[inline(always)]
    fn get(&self, slot: usize, column: usize) -> bool {
        at(self.words, slot / SLOTS * (self.dim + 1) + column) >> (slot % SLOTS) & 1 == 1
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn set(&mut self, slot: usize, column: usize, on: bool) {
        let place = slot / SLOTS * (self.dim + 1) + column;
        let others = at(self.words, place) & !(1 << (slot % SLOTS));
        put(self.words, place, others | Word::from(on) << (slot % SLOTS));
    }

    /// Stores a row of packed bits as the last entry, with the label 0.
    pub(crate) fn push(&mut self, slot: usize, row: &[u64]) {
        let (row, start): (&[u8], _) = (cast(row), slot / SLOTS * (self.dim + 1));
        for column in 0..=self.dim {
            // Bits above the slot may never have been written, and are cleared too.
            let earlier = at(self.words, start + column) & !(Word::MAX << (slot % SLOTS));
            let on = column < self.dim && at(row, column / 8) >> (column % 8) & 1 == 1;
            put(self.words, start + column, earlier | Word::from(on) << (slot % SLOTS));
        }
    }

    pub(crate) fn set_label(&mut self, slot: usize, on: bool) {
        self.set(slot, self.dim, on);
    }

    /// Copies out one entry's row, as packed bits.
    pub(crate) fn read(&self, slot: usize, row: &mut [u64]) {
        let (features, _) = self.word(slot / SLOTS);
        let mut runs = features.chunks(SLOTS);
        for word in cast_mut::<_, Word>(row) {
            let run = runs.next().unwrap_or_default();
            *word = run.iter().rfold(0, |word, column| word << 1 | column >> (slot % SLOTS) & 1);
        }
    }

    pub(crate) fn swap(&mut self, a: usize, b: usize) {
        for column in 0..=self.dim {
            let (at_a, at_b) = (self.get(a, column), self.get(b, column));
            self.set(a, column, at_b);
            self.set(b, column, at_a);
        }
    }
}

/// Which bits of one word of a column belong to the first `count` entries.
#[inline(always)]
pub(crate) fn live_bits(count: usize, word: usize) -> Word {
    !Word::MAX.unbounded_shl(count.saturating_sub(SLOTS * word).min(SLOTS) as u32)
}
