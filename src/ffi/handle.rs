//! What a learner's pointer points to: all of the caller's buffer.

use core::ffi::c_void;

use super::pointer::{check, input};
use super::result::{DBAL_ERROR_HANDLE, DBAL_ERROR_MISALIGNED, Refusal};
use crate::Error;

/// A learner's memory must start at a multiple of this, as malloc's and a uint64_t array's do.
pub const DBAL_ALIGNMENT: usize = 8;

/// `L` is a learner whose last field is its memory: `[u64; 0]` while it is placed, and from then
/// on a `[u64]` of `words`.
#[repr(C)]
pub(super) struct Handle<L: ?Sized> {
    /// Says which kind of learner follows.
    magic: u32,
    words: usize,
    pub learner: L,
}

/// The bytes for a learner that starts as an `L` and has `words` of memory.
pub(super) const fn bytes_for<L>(words: usize) -> usize {
    size_of::<Handle<L>>() + words * size_of::<u64>()
}

/// Starts a handle at the front of `memory`, if that is aligned and has room for at least `words` more. Returns
/// the place for its learner, which must be filled next.
///
/// # Safety
///
/// The module's contract, for `bytes` of `memory`.
#[inline(always)]
pub(super) unsafe fn place<L>(
    memory: *mut c_void,
    bytes: usize,
    magic: u32,
    words: usize,
) -> Result<*mut L, Refusal> {
    let handle = memory.cast::<Handle<L>>();
    check(handle)?;
    if !memory.addr().is_multiple_of(DBAL_ALIGNMENT) {
        return Err(Refusal(DBAL_ERROR_MISALIGNED));
    }
    if bytes < bytes_for::<L>(words) {
        return Err(Error::MemoryTooSmall.into());
    }
    // SAFETY: the buffer is aligned and large enough. The words after the handle may hold any
    // bits, and a learner reads none of them before writing it.
    unsafe {
        ((*handle).magic, (*handle).words) =
            (magic, (bytes.min(isize::MAX as usize) - bytes_for::<L>(0)) / size_of::<u64>());
        Ok(&raw mut (*handle).learner)
    }
}

/// The handle's address with its memory's length, to be cast to the kind that `magic` stands for.
///
/// # Safety
///
/// The module's contract, for the start of the handle.
#[inline(never)]
pub(super) unsafe fn widen<T>(handle: *const T, magic: u32) -> Result<*mut [u64], Refusal> {
    let head = handle.cast::<Handle<[u64; 0]>>();
    check(head)?;
    // SAFETY: every handle starts with these two plain integers, and the second is read only once
    // the first shows that `place` wrote it.
    let words = unsafe {
        if *input(&raw const (*head).magic)? != magic {
            return Err(Refusal(DBAL_ERROR_HANDLE));
        }
        (*head).words
    };
    Ok(core::ptr::slice_from_raw_parts_mut(head.cast::<u64>().cast_mut(), words))
}
