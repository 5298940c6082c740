//! Cuts the caller's one buffer into typed arrays.

use bytemuck::Pod;

use crate::error::Error;

/// Hands out consecutive parts of a buffer, the same parts each time it is asked in the same
/// order. Over an empty buffer it hands out empty parts and only counts, so one function both
/// sizes and lays out memory.
#[derive(Debug, Default)]
pub struct Arena<'a> {
    rest: &'a mut [u64],
    words: usize,
}

impl<'a> Arena<'a> {
    pub(crate) fn new(memory: &'a mut [u64]) -> Self {
        Self { rest: memory, words: 0 }
    }

    /// The next `count` items. They hold whatever was last written there, or the caller's junk.
    pub fn take<T: Pod>(&mut self, count: usize) -> &'a mut [T] {
        // The cast below would fail, or not, by where the buffer happens to lie.
        const { assert!(align_of::<T>() <= align_of::<u64>()) };
        let words = count.saturating_mul(size_of::<T>()).div_ceil(size_of::<u64>());
        self.words = self.words.saturating_add(words);
        let whole = core::mem::take(&mut self.rest);
        let (part, rest) = whole.split_at_mut_checked(words).unwrap_or_default();
        self.rest = rest;
        let bytes: &mut [u8] = bytemuck::try_cast_slice_mut(part).unwrap_or_default();
        let bytes = super::first_mut(bytes, count.saturating_mul(size_of::<T>()));
        bytemuck::try_cast_slice_mut(bytes).unwrap_or_default()
    }

    /// Refuses a size that this machine could not address. Stopping at half of what it could
    /// leaves the C interface room for its handle.
    pub(crate) fn addressable(words: usize) -> Result<usize, Error> {
        let most = isize::MAX as usize / size_of::<u64>() / 2;
        if words < most { Ok(words) } else { Err(Error::MemoryOverflow) }
    }

    /// How many words have been asked for.
    pub(crate) fn words(&self) -> usize {
        self.words
    }
}
