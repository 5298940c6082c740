//! Indexing with no panic path, which firmware cannot afford.
//!
//! An index out of range is a bug. Test and fuzz builds, which have debug assertions, stop there.
//! A release goes on with an empty slice or a default value.

use core::ops::Range;

/// What is `found`, which only a bug could make `None`.
#[inline(always)]
#[cfg_attr(debug_assertions, track_caller)]
pub(crate) fn certain<T: Default>(found: Option<T>) -> T {
    debug_assert!(found.is_some(), "out of range");
    found.unwrap_or_default()
}

/// Marks each function as the caller's own code, for the optimiser and for a failed assertion.
macro_rules! helpers {
    ($($function:item)*) => {$(
        #[inline(always)]
        #[cfg_attr(debug_assertions, track_caller)]
        $function
    )*};
}

helpers! {
    /// The first `most` items, or all of them if there are fewer.
    pub(crate) fn up_to<T>(items: &[T], most: usize) -> &[T] {
        items.get(..most).unwrap_or(items)
    }

    pub(crate) fn up_to_mut<T>(items: &mut [T], most: usize) -> &mut [T] {
        let count = most.min(items.len());
        items.get_mut(..count).unwrap_or_default()
    }

    /// The first `count` items.
    pub(crate) fn first<T>(items: &[T], count: usize) -> &[T] {
        debug_assert!(count <= items.len(), "out of range");
        up_to(items, count)
    }

    pub(crate) fn first_mut<T>(items: &mut [T], count: usize) -> &mut [T] {
        debug_assert!(count <= items.len(), "out of range");
        up_to_mut(items, count)
    }

    /// What follows the first `count` items.
    pub(crate) fn after<T>(items: &[T], count: usize) -> &[T] {
        certain(items.get(count..))
    }

    pub(crate) fn after_mut<T>(items: &mut [T], count: usize) -> &mut [T] {
        certain(items.get_mut(count..))
    }

    pub(crate) fn within_mut<T>(items: &mut [T], range: Range<usize>) -> &mut [T] {
        certain(items.get_mut(range))
    }

    pub(crate) fn at<T: Copy + Default>(items: &[T], index: usize) -> T {
        certain(items.get(index).copied())
    }

    /// Overwrites one item.
    pub(crate) fn put<T>(items: &mut [T], index: usize, value: T) {
        certain(items.get_mut(index).map(|item| *item = value));
    }

    /// One bit of a packed array.
    pub(crate) fn bit(words: &[u64], index: usize) -> bool {
        (at(words, index / 64) >> (index % 64)) & 1 == 1
    }

    /// The same bytes as items of another type.
    pub(crate) fn cast<A: bytemuck::Pod, B: bytemuck::Pod>(items: &[A]) -> &[B] {
        certain(bytemuck::try_cast_slice(items).ok())
    }

    pub(crate) fn cast_mut<A: bytemuck::Pod, B: bytemuck::Pod>(items: &mut [A]) -> &mut [B] {
        certain(bytemuck::try_cast_slice_mut(items).ok())
    }

    /// Copies all of `from` to the front of `to`.
    pub(crate) fn copy<T: Copy>(from: &[T], to: &mut [T]) {
        certain(to.get_mut(..from.len()).map(|to| to.copy_from_slice(from)));
    }
}

/// Run number `index` of `width` items each.
#[cfg_attr(not(target_os = "none"), inline(always))]
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(debug_assertions, track_caller)]
pub(crate) fn run<T>(items: &[T], index: usize, width: usize) -> &[T] {
    certain(items.get(index * width..(index + 1) * width))
}

#[cfg_attr(not(target_os = "none"), inline(always))]
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(debug_assertions, track_caller)]
pub(crate) fn run_mut<T>(items: &mut [T], index: usize, width: usize) -> &mut [T] {
    certain(items.get_mut(index * width..(index + 1) * width))
}

/// Exchanges two items.
#[cfg_attr(debug_assertions, track_caller)]
pub(crate) fn swap<T: Copy + Default>(items: &mut [T], a: usize, b: usize) {
    let (at_a, at_b) = (at(items, a), at(items, b));
    put(items, a, at_b);
    put(items, b, at_a);
}

/// Overwrites one bit of a packed array.
#[cfg_attr(debug_assertions, track_caller)]
pub(crate) fn set_bit(words: &mut [u64], index: usize, on: bool) {
    // Bytes spare a 32-bit core its 64-bit shifts.
    let bytes: &mut [u8] = cast_mut(words);
    let others = at(bytes, index / 8) & !(1 << (index % 8));
    put(bytes, index / 8, others | u8::from(on) << (index % 8));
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

#[cfg(test)]
mod tests {
    use std::panic::catch_unwind;

    use super::*;

    #[test]
    fn each_helper_stops_a_test_at_an_index_out_of_range() {
        let slips: [fn(); 13] = [
            || _ = first(&[0; 3], 4),
            || _ = first_mut(&mut [0; 3], 4),
            || _ = after(&[0; 3], 4),
            || _ = after_mut(&mut [0; 3], 4),
            || _ = within_mut(&mut [0; 3], 2..4),
            || _ = run(&[0; 3], 1, 2),
            || _ = run_mut(&mut [0; 3], 1, 2),
            || _ = at(&[0; 3], 3),
            || put(&mut [0; 3], 3, 0),
            || _ = bit(&[0], 64),
            || set_bit(&mut [0], 64, true),
            || swap(&mut [0; 3], 0, 3),
            || copy(&[0; 4], &mut [0; 3]),
        ];
        for (number, slip) in slips.into_iter().enumerate() {
            assert!(catch_unwind(slip).is_err(), "slip {number}");
        }
    }
}
