//! Cuts the caller's one buffer into typed arrays: a [`Layout`] is worked out once, and an
//! [`Arena`] follows it in each call.

use core::ops::Range;

use bytemuck::Pod;

use super::error::Error;
use super::slices::{at, cast, cast_mut, certain, first_mut, put, up_to, within_mut};

/// The most arrays in one learner's memory.
const MOST_ARRAYS: usize = 32;
const WORD: usize = size_of::<u64>();

const fn size_in_arena<T>() -> usize {
    // Whether the items could be cast would depend on where the buffer happens to lie.
    const { assert!(align_of::<T>() <= WORD) };
    size_of::<T>()
}

/// Where each array of a learner's memory lies. It holds offsets, so the memory can move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    /// In bytes. Each array starts on the first whole word after the one before.
    ends: [usize; MOST_ARRAYS],
    count: usize,
    /// Bit `i` is set if array `i` starts out as zeros.
    zeroed: u32,
}

impl Layout {
    /// Adds an array of `count` items, which start out as zeros.
    pub fn add<T: Pod>(&mut self, count: usize) {
        self.add_bytes(count, size_in_arena::<T>(), true);
    }

    /// Adds an array that starts out holding junk, so that its unused pages cost nothing.
    pub fn add_unwritten<T: Pod>(&mut self, count: usize) {
        self.add_bytes(count, size_in_arena::<T>(), false);
    }

    #[inline(never)]
    fn add_bytes(&mut self, count: usize, size: usize, zeroed: bool) {
        self.zeroed |= u32::from(zeroed) << (self.count % MOST_ARRAYS);
        let end = count.saturating_mul(size).saturating_add(self.words().saturating_mul(WORD));
        match self.ends.get_mut(self.count) {
            Some(next) => (*next, self.count) = (end, self.count + 1),
            None => put(&mut self.ends, MOST_ARRAYS - 1, usize::MAX),
        }
    }

    /// The words that the arrays take so far.
    pub(crate) fn words(&self) -> usize {
        self.word_of(self.count)
    }

    /// Refuses a size that this machine could not address. Stopping at half of what it could
    /// leaves the C interface room for its handle.
    pub(crate) fn check_size(&self) -> Result<(), Error> {
        let most = isize::MAX as usize / WORD / 2;
        if self.words() < most { Ok(()) } else { Err(Error::MemoryOverflow) }
    }

    #[inline(never)]
    fn word_of(&self, array: usize) -> usize {
        self.ends.get(array.wrapping_sub(1)).map_or(0, |end| end.div_ceil(WORD))
    }

    fn bytes_of(&self, array: usize) -> Range<usize> {
        self.word_of(array) * WORD..at(&self.ends, array)
    }

    /// One array, to read.
    pub(crate) fn array<'a, T: Pod>(&self, memory: &'a [u64], array: usize) -> &'a [T] {
        cast(certain(cast::<_, u8>(memory).get(self.bytes_of(array))))
    }

    /// One array, to write.
    pub(crate) fn array_mut<'a, T: Pod>(&self, memory: &'a mut [u64], array: usize) -> &'a mut [T] {
        cast_mut(within_mut(cast_mut::<_, u8>(memory), self.bytes_of(array)))
    }

    /// Sets up fresh memory.
    pub(crate) fn clear(&self, memory: &mut [u64]) {
        for array in (0..self.count).filter(|array| self.zeroed >> (array % MOST_ARRAYS) & 1 == 1) {
            self.array_mut::<u8>(memory, array).fill(0);
        }
    }

    /// Moves each array to the front of its counterpart in a layout that is nowhere smaller, within
    /// one memory. The rest of the counterpart starts out as zeros.
    pub(crate) fn stretch(&self, larger: &Self, memory: &mut [u64]) {
        let bytes: &mut [u8] = cast_mut(memory);
        for array in (0..self.count).rev() {
            let (from, to) = (self.bytes_of(array), larger.bytes_of(array));
            let kept = from.len().min(to.len());
            for byte in (0..kept).rev() {
                put(bytes, to.start + byte, at(bytes, from.start + byte));
            }
            within_mut(bytes, to.start + kept..to.end).fill(0);
        }
    }

    /// Copies each array to the front of its counterpart in another layout, as far as it fits.
    pub(crate) fn copy(&self, memory: &[u64], other: &Self, other_memory: &mut [u64]) {
        for array in 0..self.count {
            let to: &mut [u8] = other.array_mut(other_memory, array);
            super::slices::copy(up_to(self.array(memory, array), to.len()), to);
        }
    }
}

/// Hands out the arrays of a [`Layout`], in the order in which they were added.
#[derive(Debug)]
pub struct Arena<'a> {
    layout: &'a Layout,
    next: usize,
    rest: &'a mut [u64],
}

impl<'a> Arena<'a> {
    pub(crate) fn new(layout: &'a Layout, memory: &'a mut [u64]) -> Self {
        Self { layout, next: 0, rest: memory }
    }

    /// The next array. It holds what was last written there.
    #[inline(never)]
    pub fn take<T: Pod>(&mut self) -> &'a mut [T] {
        cast_mut(self.take_bytes())
    }

    #[inline(never)]
    fn take_bytes(&mut self) -> &'a mut [u8] {
        let length = self.layout.bytes_of(self.next).len();
        self.next += 1;
        let whole = core::mem::take(&mut self.rest);
        let (words, rest) = certain(whole.split_at_mut_checked(length.div_ceil(WORD)));
        self.rest = rest;
        first_mut(cast_mut(words), length)
    }
}
