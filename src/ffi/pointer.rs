//! Turns C pointers into references, or refuses them.

use super::result::{DBAL_ERROR_MISALIGNED, DBAL_ERROR_NULL, DBAL_OK, Refusal, dbal_result};

/// Runs the body of a call that has no outcome but success.
pub(super) fn attempt(body: impl FnOnce() -> Result<(), Refusal>) -> dbal_result {
    outcome(|| body().map(|()| DBAL_OK))
}

/// Runs the body of a call, and returns its outcome or its refusal.
pub(super) fn outcome(body: impl FnOnce() -> Result<dbal_result, Refusal>) -> dbal_result {
    body().unwrap_or_else(|refusal| refusal.0)
}

pub(super) fn check<T>(pointer: *const T) -> Result<(), Refusal> {
    if pointer.is_null() {
        Err(Refusal(DBAL_ERROR_NULL))
    } else if pointer.is_aligned() {
        Ok(())
    } else {
        Err(Refusal(DBAL_ERROR_MISALIGNED))
    }
}

/// # Safety
///
/// The module's contract, for one `T`.
pub(super) unsafe fn input<'a, T>(pointer: *const T) -> Result<&'a T, Refusal> {
    check(pointer)?;
    // SAFETY: not null, aligned, and live by the contract.
    Ok(unsafe { &*pointer })
}

/// # Safety
///
/// The module's contract, for one `T`.
pub(super) unsafe fn output<'a, T>(
    pointer: *mut T,
) -> Result<&'a mut core::mem::MaybeUninit<T>, Refusal> {
    check(pointer)?;
    // SAFETY: not null, aligned, and live and unshared by the contract.
    Ok(unsafe { &mut *pointer.cast() })
}

/// No array can be longer, and Rust forbids a slice that is.
fn possible<T>(count: usize) -> usize {
    count.min(isize::MAX as usize / size_of::<T>())
}

/// # Safety
///
/// The module's contract, for `count` items. An empty array may be NULL.
pub(super) unsafe fn inputs<'a, T>(pointer: *const T, count: usize) -> Result<&'a [T], Refusal> {
    if count == 0 {
        return Ok(&[]);
    }
    check(pointer)?;
    // SAFETY: not null, aligned, and live by the contract.
    Ok(unsafe { core::slice::from_raw_parts(pointer, possible::<T>(count)) })
}

/// # Safety
///
/// The module's contract, for `count` items. An empty array may be NULL.
pub(super) unsafe fn outputs<'a, T: bytemuck::Pod>(
    pointer: *mut T,
    count: usize,
) -> Result<&'a mut [T], Refusal> {
    if count == 0 {
        return Ok(&mut []);
    }
    check(pointer)?;
    // SAFETY: not null, aligned, and live and unshared by the contract. Any bits are a valid `T`,
    // and none is read before it is written.
    Ok(unsafe { core::slice::from_raw_parts_mut(pointer, possible::<T>(count)) })
}
