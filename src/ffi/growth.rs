//! A log that grows, in memory that the caller finds.

use core::ffi::c_void;

use super::handle::bytes_for;
use super::learner::{Placed, dbal_learner, place_for, reader, writer};
use super::pointer::{attempt, output};
use super::result::dbal_result;
use crate::Error;

/// From now on, a call that would fill the log, or add a class that there is no room for, is refused with
/// DBAL_ERROR_NEEDS_MEMORY. Answer that with dbal_grow, and make the call again. Use it straight after
/// dbal_init. With drop_oldest, the log never grows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_allow_growth(learner: *mut dbal_learner) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        unsafe { writer(learner)? }.grow = Some(|learner, more, classes| {
            let Some(room) = learner.larger_room(more, classes) else { return Ok(()) };
            learner.wanted = room;
            Err(Error::NeedsMemory)
        });
        Ok(())
    })
}

/// Writes the bytes that dbal_grow needs, and the max_labels that the learner will then have.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_growth_size(
    learner: *const dbal_learner,
    bytes: *mut usize,
    max_labels: *mut u32,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let (learner, bytes, max_labels) =
            unsafe { (reader(learner)?, output(bytes)?, output(max_labels)?) };
        let (config, words) = learner.wanted.for_config(learner.config())?;
        bytes.write(bytes_for::<Placed>(words));
        max_labels.write(config.max_labels as u32);
        Ok(())
    })
}

/// Moves a learner to other memory, with the room that it last asked for. It keeps its pool, and
/// asks what it would have asked. The old memory may then be freed. Any learner can move so, and bytes
/// to spare are room for dbal_add_class.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_grow(
    learner: *mut dbal_learner,
    memory: *mut c_void,
    bytes: usize,
    grown: *mut *mut dbal_learner,
) -> dbal_result {
    // SAFETY: the module's contract.
    attempt(|| unsafe {
        let (learner, grown) = (writer(learner)?, output(grown)?);
        let (config, words) = learner.wanted.for_config(learner.config())?;
        // The room for another class is more than the config needs.
        if bytes < bytes_for::<Placed>(words) {
            return Err(Error::MemoryTooSmall.into());
        }
        place_for(&config, memory, bytes)?;
        writer(memory.cast())?.take_over(learner);
        grown.write(memory.cast());
        Ok(())
    })
}
