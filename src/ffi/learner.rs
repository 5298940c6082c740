//! Making a learner, and the loop of questions and answers.

use core::ffi::c_void;

use super::config::{dbal_config, read_config};
use super::pointer::{attempt, check, input, outcome, output};
use super::result::{
    DBAL_CONTRADICTION, DBAL_ERROR_HANDLE, DBAL_ERROR_MISALIGNED, DBAL_MORE_WORK, DBAL_OK, Refusal,
    dbal_result, state_code,
};
use super::rows::{dbal_rows, read_rows};
use crate::{Config, Error, Learner, State};

/// A learner's memory must start at a multiple of this, as malloc's and a uint64_t array's do.
pub const DBAL_ALIGNMENT: usize = 8;
/// The status's conflict when there is none.
pub const DBAL_NO_ROW: u32 = 0xffff_ffff;

/// A learner. It lives in the caller's memory and owns nothing, so there is nothing to close.
pub struct dbal_learner {
    _opaque: [u8; 0],
}

/// What a `dbal_learner` pointer points to: all of the caller's buffer.
#[repr(C)]
struct Handle<M: ?Sized> {
    magic: u32,
    words: usize,
    learner: Learner<'static, M>,
}

/// A handle without its trailing memory.
type Head = Handle<[u64; 0]>;

const MAGIC: u32 = u32::from_le_bytes(*b"dbal");
// The header's DBAL_MEMORY_SIZE allows this much.
const _: () = assert!(size_of::<Head>() <= 448);

fn bytes_for(config: &Config) -> Result<usize, Error> {
    Ok(size_of::<Head>() + config.memory_words()? * size_of::<u64>())
}

/// # Safety
///
/// The module's contract, for the start of the handle.
unsafe fn widen(learner: *const dbal_learner) -> Result<*mut Handle<[u64]>, Refusal> {
    let head = learner.cast::<Head>();
    check(head)?;
    // SAFETY: a handle starts with these two plain integers, and the second is read only once the
    // first shows that dbal_init wrote it.
    let words = unsafe {
        if *input(&raw const (*head).magic)? != MAGIC {
            return Err(Refusal(DBAL_ERROR_HANDLE));
        }
        (*head).words
    };
    Ok(core::ptr::slice_from_raw_parts_mut(head.cast::<u64>().cast_mut(), words) as *mut _)
}

/// # Safety
///
/// The module's contract, for the learner's whole buffer and its pool.
pub(super) unsafe fn reader<'a>(
    learner: *const dbal_learner,
) -> Result<&'a Learner<'static, [u64]>, Refusal> {
    // SAFETY: dbal_init made a valid handle of this length.
    unsafe { Ok(&(*widen(learner)?).learner) }
}

/// # Safety
///
/// As for [`reader`], and nothing else uses the learner during the call.
unsafe fn writer<'a>(
    learner: *mut dbal_learner,
) -> Result<&'a mut Learner<'static, [u64]>, Refusal> {
    // SAFETY: dbal_init made a valid handle of this length.
    unsafe { Ok(&mut (*widen(learner)?).learner) }
}

/// The exact bytes that a learner with these settings needs. They do not depend on the pool.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_memory_size(
    config: *const dbal_config,
    bytes: *mut usize,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let (config, bytes) = unsafe { (read_config(config)?, output(bytes)?) };
        bytes.write(bytes_for(&config)?);
        Ok(())
    })
}

/// Makes a learner in `memory`, whose contents do not matter. The config is copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_init(
    config: *const dbal_config,
    memory: *mut c_void,
    bytes: usize,
    learner: *mut *mut dbal_learner,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let (config, learner) = unsafe { (read_config(config)?, output(learner)?) };
        let head = memory.cast::<Head>();
        check(head)?;
        if !memory.addr().is_multiple_of(DBAL_ALIGNMENT) {
            return Err(Refusal(DBAL_ERROR_MISALIGNED));
        }
        if bytes < bytes_for(&config)? {
            return Err(Error::MemoryTooSmall.into());
        }
        let words = config.memory_words()?;
        // SAFETY: the buffer is aligned, and large enough for the head and `words` more. Those may
        // hold any bits, and the learner reads none of them before writing it.
        unsafe {
            head.write(Handle { magic: MAGIC, words, learner: Learner::unstarted(config, []) });
            writer(head.cast())?.start();
        }
        learner.write(head.cast());
        Ok(())
    })
}

/// Borrows the rows that may be asked about. The descriptor is copied; the data must stay where it
/// is, unchanged, until another pool is set or the learner is no longer asked or told.
///
/// Once there are labels, a new pool must hold every labelled row unchanged at its index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_set_pool(
    learner: *mut dbal_learner,
    pool: *const dbal_rows,
) -> dbal_result {
    // SAFETY: the module's contract.
    attempt(|| Ok(unsafe { writer(learner)?.set_pool(read_rows(pool)?) }?))
}

/// Writes the index of the row to get labelled next and returns DBAL_OK, or returns the outcome
/// that says why there is none. Asking again without telling gives the same row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_ask(learner: *mut dbal_learner, index: *mut usize) -> dbal_result {
    outcome(|| {
        // SAFETY: the module's contract.
        let (learner, index) = unsafe { (writer(learner)?, output(index)?) };
        if let Some(row) = learner.ask()? {
            index.write(row);
        }
        Ok(state_code(learner.status().state))
    })
}

/// Learns the label, 0 or 1, of any row, asked for or not. Telling a row again replaces its label.
/// Its outcomes are DBAL_CONTRADICTION (the label is stored) and DBAL_LOG_FULL (it is not).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_tell(
    learner: *mut dbal_learner,
    index: usize,
    label: i32,
) -> dbal_result {
    outcome(|| {
        // SAFETY: the module's contract.
        let state = unsafe { writer(learner)? }.tell(index, label)?;
        Ok(if state == State::Contradiction { DBAL_CONTRADICTION } else { DBAL_OK })
    })
}

/// Only logs a label, and leaves the learning to dbal_work or dbal_ask. Many labels recorded
/// together are learned in one update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_record(
    learner: *mut dbal_learner,
    index: usize,
    label: i32,
) -> dbal_result {
    // SAFETY: the module's contract.
    attempt(|| Ok(unsafe { writer(learner)? }.record(index, label)?))
}

/// Does up to `steps` small steps of the work that dbal_ask would do. Returns DBAL_MORE_WORK while
/// any is left, and then DBAL_OK. How the work is sliced does not change its result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_work(learner: *mut dbal_learner, steps: usize) -> dbal_result {
    // SAFETY: the module's contract.
    outcome(|| Ok(if unsafe { writer(learner)? }.work(steps)? { DBAL_MORE_WORK } else { DBAL_OK }))
}

/// Changes the threshold of the stop rule. A learner that had stopped may go on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_set_epsilon(learner: *mut dbal_learner, epsilon: f32) -> dbal_result {
    // SAFETY: the module's contract.
    attempt(|| Ok(unsafe { writer(learner)? }.set_epsilon(epsilon)?))
}

/// Where a learner stands. The estimates are those of the last finished update.
#[repr(C)]
pub struct dbal_status {
    /// DBAL_OK while learning, or the outcome that dbal_ask returns.
    pub state: dbal_result,
    /// Labels in the log.
    pub labels: u32,
    /// How many of them are 1.
    pub positives: u32,
    /// The share of all rows on which two plausible hypotheses disagree, on average. It is 1 until
    /// first measured, rough while learning, and rests on thousands of rows at a stop.
    pub diameter: f32,
    /// The inferred share of rows whose label differs from the best hypothesis of the class.
    pub noise: f32,
    /// 1 if the labels contradict the model so often that they are very noisy, or the class is
    /// wrong; otherwise 0.
    pub poor_fit: u32,
    /// In a contradiction, the first row whose label did not fit those before it; otherwise
    /// DBAL_NO_ROW. The wrong label is this one or an earlier one.
    pub conflict: u32,
}

/// Writes where the learner stands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_get_status(
    learner: *const dbal_learner,
    status: *mut dbal_status,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let (now, out) = unsafe { (reader(learner)?.status(), output(status)?) };
        out.write(dbal_status {
            state: state_code(now.state),
            labels: now.labels as u32,
            positives: now.positives as u32,
            diameter: now.diameter,
            noise: now.noise,
            poor_fit: now.poor_fit.into(),
            conflict: now.conflict.map_or(DBAL_NO_ROW, |row| row as u32),
        });
        Ok(())
    })
}
