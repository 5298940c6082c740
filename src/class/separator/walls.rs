//! The labelled rows as walls, and what makes a bounce off one cheap.
//!
//! A bounce needs that wall's dot product with every other. Up to `gram_labels` they are all kept.
//! Past that, a flight is among only the few walls that are within its reach, which are copied to
//! where the products were.

use crate::kernel::panel::Panel;
use crate::kernel::{LANES, padded};
use crate::store::arena::Arena;
use crate::store::{at, first, first_mut, put, run, run_mut};

/// Walls that one step may add to the Gram matrix.
const WALLS_A_STEP: usize = 64;

/// The labelled rows, each times its label's sign, and their dot products with one another.
pub(super) struct Walls<'a> {
    pub rows: Panel<'a>,
    gram: &'a mut [f32],
    gram_labels: usize,
    /// One number: the walls that the Gram matrix covers so far.
    covered: &'a mut [u32],
}

/// The walls that a flight is among.
pub(super) struct Course<'a> {
    pub rows: Panel<'a>,
    /// Empty unless it covers them all.
    gram: &'a [f32],
    stride: usize,
}

impl<'a> Walls<'a> {
    pub(super) fn carve(
        arena: &mut Arena<'a>,
        labels: usize,
        gram_labels: usize,
        dim: usize,
    ) -> Self {
        let gram_labels = gram_labels.min(labels);
        let rows = Panel::carve(arena, labels, dim);
        let gram = arena.take(gram_labels * gram_stride(gram_labels));
        Self { rows, gram, gram_labels, covered: arena.take(1) }
    }

    /// Notes that the walls from `slot` on are not what they were.
    pub(super) fn changed_from(&mut self, slot: usize) {
        put(self.covered, 0, self.covered().min(slot) as u32);
    }

    pub(super) fn start(&mut self) {
        self.covered.fill(0);
    }

    #[inline(always)]
    fn covered(&self) -> usize {
        at(self.covered, 0) as usize
    }

    /// Extends the Gram matrix towards the first `count` walls. Flights give the same bits with it
    /// and without, so it need not get there in one step. `x` is scratch.
    pub(super) fn catch_up(&mut self, count: usize, x: &mut [f32]) {
        if count <= self.gram_labels {
            for slot in (self.covered()..count).take(WALLS_A_STEP) {
                self.rows.get(slot, x);
                self.extend_gram(slot, x);
                put(self.covered, 0, slot as u32 + 1);
            }
        }
    }

    fn extend_gram(&mut self, slot: usize, x: &[f32]) {
        let stride = gram_stride(self.gram_labels);
        let (earlier, rest) = self.gram.split_at_mut_checked(slot * stride).unwrap_or_default();
        let products = first_mut(rest, padded(slot + 1));
        self.rows.dots(x, products);
        for (other, &product) in first(products, slot).iter().enumerate() {
            let line = run_mut(earlier, other, stride);
            if slot.is_multiple_of(LANES) {
                run_mut(line, slot / LANES, LANES).fill(0.0);
            }
            put(line, slot, product);
        }
    }

    /// Whether it is possible, and worth the time, to copy so many `near` walls out of `count`.
    pub(super) fn can_copy(&self, near: usize, count: usize) -> bool {
        2 * near < count && padded(near).saturating_mul(self.rows.dim()) <= self.gram.len()
    }

    /// Copies the wall in `slot` to this place among the near ones. Places come in rising order.
    pub(super) fn copy_near(&mut self, slot: usize, place: usize, x: &mut [f32]) {
        self.changed_from(0); // the copies overwrite the Gram matrix
        self.rows.get(slot, x);
        Panel::over(self.gram, self.rows.dim()).push(place, x, 1.0);
    }

    /// The first `count` walls, or the copies of the near ones.
    pub(super) fn course(&mut self, count: usize, near: bool) -> Course<'_> {
        let (dim, stride) = (self.rows.dim(), gram_stride(self.gram_labels));
        if near {
            return Course { rows: Panel::over(self.gram, dim), gram: &[], stride };
        }
        let gram = if count <= self.covered() { &*self.gram } else { &[] };
        Course { rows: Panel::over(self.rows.values(), dim), gram, stride }
    }
}

impl Course<'_> {
    /// One wall's dot product with each of the first `spare.len()`. `x` is scratch.
    #[inline(always)]
    pub(super) fn products<'s>(
        &'s self,
        wall: usize,
        x: &mut [f32],
        spare: &'s mut [f32],
    ) -> &'s [f32] {
        if !self.gram.is_empty() {
            return run(self.gram, wall, self.stride);
        }
        self.work_out(wall, x, spare);
        spare
    }

    #[inline(never)]
    fn work_out(&self, wall: usize, x: &mut [f32], products: &mut [f32]) {
        self.rows.get(wall, x);
        self.rows.dots(x, products);
    }
}

/// An odd number of cache lines, so that the rows do not all compete for the same few.
const fn gram_stride(labels: usize) -> usize {
    padded(labels) | LANES
}
