//! The labelled rows as walls, and what makes a bounce off one cheap.
//!
//! A bounce needs that wall's dot product with every other. Up to `gram_labels` they are all kept.
//! Past that, a flight is among only the few walls that are within its reach, which are copied to
//! where the products were.

use crate::base::arena::{Arena, Layout};
use crate::base::slices::{certain, first, first_mut, put, run, run_mut};
use crate::kernel::panel::Panel;
use crate::kernel::{LANES, padded};

/// The labelled rows, each times its label's sign, and their dot products with one another.
pub(super) struct Walls<'a> {
    pub rows: Panel<'a>,
    gram: &'a mut [f32],
    pub gram_labels: usize,
}

/// The walls that a flight is among.
pub(super) struct Course<'a> {
    pub rows: Panel<'a>,
    /// Empty unless it covers them all.
    gram: &'a [f32],
    stride: usize,
}

impl<'a> Walls<'a> {
    #[inline(always)]
    pub(super) fn plan(layout: &mut Layout, capacity: usize, gram_labels: usize, dim: usize) {
        layout.add_unwritten::<f32>(padded(capacity).saturating_mul(dim));
        layout.add_unwritten::<f32>(padded(gram_labels) * gram_stride(gram_labels));
    }

    #[inline(always)]
    pub(super) fn empty(gram_labels: usize, dim: usize) -> Self {
        Self { rows: Panel::over(&mut [], dim), gram: &mut [], gram_labels }
    }

    #[inline(always)]
    pub(super) fn take<'m: 'a>(&mut self, arena: &mut Arena<'m>) {
        self.rows = Panel::over(arena.take(), self.rows.dim());
        self.gram = arena.take();
    }

    /// Adds the wall in `slot` to a Gram matrix that covers those before it. `x` is scratch.
    pub(super) fn extend_gram(&mut self, slot: usize, x: &mut [f32]) {
        self.rows.get(slot, x);
        let stride = gram_stride(self.gram_labels);
        let (earlier, rest) = certain(self.gram.split_at_mut_checked(slot * stride));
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
        self.rows.get(slot, x);
        Panel::over(self.gram, self.rows.dim()).push(place, x, 1.0);
    }

    /// All the walls, with the Gram matrix if they are `covered` by it; or the copies of the `near` ones.
    pub(super) fn course(&mut self, covered: bool, near: bool) -> Course<'_> {
        let (dim, stride) = (self.rows.dim(), gram_stride(self.gram_labels));
        if near {
            return Course { rows: Panel::over(self.gram, dim), gram: &[], stride };
        }
        let gram = if covered { &*self.gram } else { &[] };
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
