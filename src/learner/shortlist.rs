//! The few rows that select chooses among: those of lowest score, with no two equal.

use crate::base::arena::{Arena, Layout};
use crate::base::slices::{after_mut, at, first, put};
use crate::base::tape::Tape;
use crate::kernel::dispatch;
use crate::kernel::search::{find, largest};

/// A row of this score, a vote of about 60 to 40, teaches nearly as much as any.
const EVEN_ENOUGH: u32 = 0.25_f32.to_bits();
/// Rows in doubt are plentiful if a whole list of them scores below this.
const PLENTIFUL: u32 = 1_f32.to_bits();
/// Adding this to a float's bits raises it by a fifth or so.
const A_LITTLE_MORE: u32 = 1 << 21;

/// The shortlist's arrays. How much of them is in use, `len` below, is the caller's to keep.
#[derive(Default)]
pub(super) struct Shortlist<'a> {
    rows: &'a mut [u32],
    /// Floats as bits, which have the same order. A vacant place holds the score to beat.
    scores: &'a mut [u32],
    /// Each row's fingerprint.
    prints: &'a mut [u32],
}

impl<'a> Shortlist<'a> {
    pub(super) fn plan(layout: &mut Layout, capacity: usize) {
        (0..3).for_each(|_| layout.add::<u32>(capacity));
    }

    #[inline(always)]
    pub(super) fn take(&mut self, arena: &mut Arena<'a>) {
        self.rows = arena.take();
        self.scores = arena.take();
        self.prints = arena.take();
    }

    #[cfg_attr(target_os = "none", inline(never))]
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

    /// Keeps the first `len` of a forged list among the rows up to `last`.
    pub(super) fn confine(&mut self, len: usize, last: usize) {
        self.rows.iter_mut().take(len).for_each(|row| *row = (*row).min(last as u32));
    }

    pub(super) fn scores(&self) -> &[u32] {
        self.scores
    }

    /// Prepares to fill the list again. Where rows in doubt are plentiful, most of those that an
    /// empty list let in would only be pushed out again. So it is as choosy as it ended last time.
    pub(super) fn reopen(&mut self, choosy: bool) {
        let last = self.bar();
        let plentiful = choosy && last < PLENTIFUL;
        self.scores.fill(if plentiful {
            (last + A_LITTLE_MORE).max(EVEN_ENOUGH)
        } else {
            u32::MAX
        });
    }

    /// Lets any row take a vacant place. Returns whether that is a change.
    pub(super) fn welcome_any(&mut self, len: usize) -> bool {
        let was_choosy = self.bar() < u32::MAX;
        after_mut(self.scores, len).fill(u32::MAX);
        was_choosy
    }

    /// The score that a row must beat to get in.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn bar(&self) -> u32 {
        dispatch!(simd => largest(simd, self.scores))
    }

    /// Whether better rows would hardly be worth the search.
    pub(super) fn is_good_enough(&self, len: usize) -> bool {
        len == self.scores.len() && self.bar() <= EVEN_ENOUGH
    }

    pub(super) fn holds(&self, len: usize, print: u32) -> bool {
        find(first(self.prints, len), print).is_some()
    }

    /// Adds a row, in place of the worst if the list is full, and returns its place.
    pub(super) fn insert(&mut self, len: &mut usize, row: usize, score: u32, print: u32) -> usize {
        let full = *len == self.scores.len();
        let place = if full { find(self.scores, self.bar()).unwrap_or(0) } else { *len };
        *len = (*len).max(place + 1);
        put(self.rows, place, row as u32);
        put(self.scores, place, score);
        put(self.prints, place, print);
        place
    }
}
