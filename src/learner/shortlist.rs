//! The few rows that select chooses among: those of lowest score, with no two equal.

use crate::kernel::dispatch;
use crate::kernel::search::{find, largest};
use crate::store::arena::Arena;
use crate::store::tape::Tape;
use crate::store::{at, first, put};

/// The shortlist's arrays. How much of them is in use, `len` below, is the caller's to keep.
pub(super) struct Shortlist<'a> {
    rows: &'a mut [u32],
    scores: &'a mut [u32],
    /// Each row's fingerprint.
    prints: &'a mut [u32],
}

impl<'a> Shortlist<'a> {
    pub(super) fn carve(arena: &mut Arena<'a>, capacity: usize) -> Self {
        Self {
            rows: arena.take(capacity),
            scores: arena.take(capacity),
            prints: arena.take(capacity),
        }
    }

    pub(super) fn row(&self, place: usize) -> usize {
        at(self.rows, place) as usize
    }

    pub(super) fn print(&self, place: usize) -> u32 {
        at(self.prints, place)
    }

    pub(super) fn keep(&mut self, tape: &mut dyn Tape) {
        for array in [&mut self.rows, &mut self.scores, &mut self.prints] {
            tape.array(array);
        }
    }

    pub(super) fn scores(&self) -> &[u32] {
        self.scores
    }

    /// The score that a row must beat to get in, if the list is full.
    pub(super) fn bar(&self, len: usize) -> Option<u32> {
        let worst = || dispatch!(simd => largest(simd, self.scores));
        (len == self.scores.len()).then(worst)
    }

    pub(super) fn holds(&self, len: usize, print: u32) -> bool {
        find(first(self.prints, len), print, 0).is_some()
    }

    /// Adds a row, in place of the worst if the list is full, and returns its place.
    pub(super) fn insert(&mut self, len: &mut usize, row: usize, score: u32, print: u32) -> usize {
        let worst = self.bar(*len).and_then(|bar| find(self.scores, bar, 0));
        let place = worst.unwrap_or(*len);
        *len = (*len).max(place + 1);
        put(self.rows, place, row as u32);
        put(self.scores, place, score);
        put(self.prints, place, print);
        place
    }

    /// The place of the lowest score.
    pub(super) fn best(&self, len: usize) -> Option<usize> {
        (0..len).min_by_key(|&place| at(self.scores, place))
    }
}
