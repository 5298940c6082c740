//! Saving a learner and restoring it.

use core::ffi::c_void;

use super::config::{
    FIRST_SIZE, dbal_config, dbal_curve, dbal_disjunction, dbal_pool, dbal_separator,
    dbal_small_multiclass_curve, dbal_stream, dbal_trials, write_config,
};
use super::learner::{dbal_learner, reader, writer};
use super::pointer::{attempt, inputs, output, outputs};
use super::result::{DBAL_ERROR_CONTENTS, DBAL_ERROR_NULL, Refusal, dbal_result};
use crate::class::Predictor;
use crate::learner::Kind;
use crate::{Config, Contents, Curve, Separator};

/// Save all that it takes to go on exactly as if nothing had happened.
pub const DBAL_SAVE_EVERYTHING: u32 = 0;
/// Save the settings, the model and every label, without the committee. That is smaller, and the
/// restored learner draws a new committee, so it asks other questions.
pub const DBAL_SAVE_LABELS: u32 = 1;

/// Takes the next part of a snapshot. It returns 0, or anything else to give up. It must not use
/// the learner.
pub type dbal_write_fn =
    Option<unsafe extern "C" fn(context: *mut c_void, part: *const c_void, bytes: usize) -> i32>;

fn contents_of(code: u32) -> Result<Contents, Refusal> {
    match code {
        DBAL_SAVE_EVERYTHING => Ok(Contents::Everything),
        DBAL_SAVE_LABELS => Ok(Contents::Labels),
        _ => Err(Refusal(DBAL_ERROR_CONTENTS)),
    }
}

/// Writes the bytes in a snapshot, which hold until the log next changes. `contents` is a DBAL_SAVE_
/// constant. This and the next two calls use the learner's scratch memory, and change nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_snapshot_size(
    learner: *mut dbal_learner,
    contents: u32,
    bytes: *mut usize,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let (learner, bytes) = unsafe { (writer(learner)?, output(bytes)?) };
        bytes.write(learner.snapshot_size(contents_of(contents)?));
        Ok(())
    })
}

/// Writes a snapshot, and its size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_save(
    learner: *mut dbal_learner,
    contents: u32,
    snapshot: *mut c_void,
    capacity: usize,
    bytes: *mut usize,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let (learner, out, bytes) =
            unsafe { (writer(learner)?, outputs(snapshot.cast(), capacity)?, output(bytes)?) };
        bytes.write(learner.save(contents_of(contents)?, out)?);
        Ok(())
    })
}

/// Saves through a small buffer, such as one page of flash. `write` gets `part` each time that it is
/// full, and the remainder at the end. `context` is passed on to it, and may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_save_in_parts(
    learner: *mut dbal_learner,
    contents: u32,
    part: *mut c_void,
    capacity: usize,
    write: dbal_write_fn,
    context: *mut c_void,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let (learner, part) = unsafe { (writer(learner)?, outputs(part.cast(), capacity)?) };
        let write = write.ok_or(Refusal(DBAL_ERROR_NULL))?;
        // SAFETY: the caller's own function gets its own context, and a part of its own buffer.
        let write =
            &mut |part: &[u8]| unsafe { write(context, part.as_ptr().cast(), part.len()) } == 0;
        Ok(learner.save_in_parts(contents_of(contents)?, part, write)?)
    })
}

/// Makes `learner` the one that was saved. The snapshot may lie in flash, at any alignment, and
/// bytes after it are ignored. One that is refused leaves the learner as it was.
///
/// epsilon and seed come from the snapshot, and the other settings stay. With the saved ones, or
/// just another max_labels, the questions go on as they would have. Set the pool before or after:
/// either way it is checked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_restore(
    learner: *mut dbal_learner,
    snapshot: *const c_void,
    bytes: usize,
) -> dbal_result {
    // SAFETY: the module's contract.
    attempt(|| Ok(unsafe { writer(learner)?.restore(inputs(snapshot.cast(), bytes)?) }?))
}

/// Writes how many classes a snapshot has. A firmware can dbal_add_class until it has as many, and then
/// restore it, with none of the code that dbal_config_from_snapshot brings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_snapshot_classes(
    learner: *const dbal_learner,
    snapshot: *const c_void,
    bytes: usize,
    classes: *mut usize,
) -> dbal_result {
    // SAFETY: the module's contract.
    attempt(|| unsafe {
        output(classes)?
            .write(reader(learner)?.config().classes_in(inputs(snapshot.cast(), bytes)?)?);
        Ok(())
    })
}

/// Fills `config` with the settings that a snapshot was saved with. A program that calls this holds
/// the code of every class and source. Like dbal_config_default, it is also a macro.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_config_from_snapshot(
    config: *mut dbal_config,
    snapshot: *const c_void,
    bytes: usize,
) -> dbal_result {
    // SAFETY: the module's contract.
    unsafe { dbal_config_from_snapshot_sized(config, FIRST_SIZE, snapshot, bytes) }
}

/// dbal_config_from_snapshot for a config of `config_bytes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_config_from_snapshot_sized(
    out: *mut dbal_config,
    config_bytes: usize,
    snapshot: *const c_void,
    bytes: usize,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let snapshot = unsafe { inputs(snapshot.cast(), bytes)? };
        let config = Config::from_snapshot(snapshot)?;
        let is_small = config.model.own_row_words(&config.parameters()).is_some();
        let model = match config.model.tag() {
            tag if tag == Separator.tag() => dbal_separator(),
            tag if tag == Curve.tag() && is_small => dbal_small_multiclass_curve(),
            tag if tag == Curve.tag() => dbal_curve(),
            _ => dbal_disjunction(),
        };
        let source = match config.source.kind {
            Kind::Pool => dbal_pool(),
            Kind::Stream => dbal_stream(),
            Kind::Trials => dbal_trials(),
        };
        // SAFETY: the module's contract.
        unsafe { write_config(&config, model, source, out, config_bytes) }
    })
}
