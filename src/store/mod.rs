//! Where things are kept: the caller's buffer, the caller's rows, and the label log.

pub(crate) mod arena;
mod binary;
mod dots;
pub(crate) mod log;
pub(crate) mod print;
pub(crate) mod read;
pub(crate) mod rows;
pub(crate) mod tape;
pub(crate) mod walk;

/// The first `count` items, or all of them. Unlike indexing, this has no panic path.
#[inline(always)]
pub(crate) fn first<T>(items: &[T], count: usize) -> &[T] {
    items.get(..count).unwrap_or(items)
}

/// Like [`first`], for writing.
#[inline(always)]
pub(crate) fn first_mut<T>(items: &mut [T], count: usize) -> &mut [T] {
    let count = count.min(items.len());
    items.get_mut(..count).unwrap_or_default()
}

/// Run number `index` of `width` items each. It is empty past the end.
#[inline(always)]
pub(crate) fn run<T>(items: &[T], index: usize, width: usize) -> &[T] {
    items.get(index * width..(index + 1) * width).unwrap_or_default()
}

/// Like [`run`], for writing.
#[inline(always)]
pub(crate) fn run_mut<T>(items: &mut [T], index: usize, width: usize) -> &mut [T] {
    items.get_mut(index * width..(index + 1) * width).unwrap_or_default()
}

/// One item, or the default past the end.
#[inline(always)]
pub(crate) fn at<T: Copy + Default>(items: &[T], index: usize) -> T {
    items.get(index).copied().unwrap_or_default()
}

/// Overwrites one item, if there is one.
#[inline(always)]
pub(crate) fn put<T>(items: &mut [T], index: usize, value: T) {
    if let Some(item) = items.get_mut(index) {
        *item = value;
    }
}

/// Exchanges two items.
pub(crate) fn swap<T: Copy + Default>(items: &mut [T], a: usize, b: usize) {
    let (at_a, at_b) = (at(items, a), at(items, b));
    put(items, a, at_b);
    put(items, b, at_a);
}

/// One bit of a packed array.
#[inline(always)]
pub(crate) fn bit(words: &[u64], index: usize) -> bool {
    (at(words, index / 64) >> (index % 64)) & 1 == 1
}

/// Overwrites one bit of a packed array.
pub(crate) fn set_bit(words: &mut [u64], index: usize, on: bool) {
    let others = at(words, index / 64) & !(1 << (index % 64));
    put(words, index / 64, others | u64::from(on) << (index % 64));
}

/// The places of the set bits of a packed array, in rising order.
#[inline(always)]
pub(crate) fn set_bits(words: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    words.enumerate().flat_map(|(index, mut word)| {
        core::iter::from_fn(move || {
            let place = (word != 0).then(|| 64 * index + word.trailing_zeros() as usize);
            word &= word.wrapping_sub(1);
            place
        })
    })
}
