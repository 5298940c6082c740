//! Making a learner, and the loop of questions and answers.

use core::ffi::c_void;

use super::config::{dbal_config, with_config};
use super::handle::{Handle, bytes_for, place, widen};
use super::model::write_list;
use super::pointer::{attempt, outcome, output};
use super::result::{
    DBAL_CONTRADICTION, DBAL_MORE_WORK, DBAL_OK, Refusal, dbal_result, state_code,
};
use super::rows::{dbal_rows, read_rows};
use crate::learner::{Plan, Progress, Room};
use crate::{Config, Learner, Rows, State};

/// The status's conflict when there is none.
pub const DBAL_NO_ROW: u32 = 0xffff_ffff;

/// A learner. It lives in the caller's memory and owns nothing, so there is nothing to close.
pub struct dbal_learner {
    _opaque: [u8; 0],
}

/// A learner while it is put at the front of its memory.
pub(super) type Placed = Learner<'static, [u64; 0]>;

const MAGIC: u32 = u32::from_le_bytes(*b"dbal");
// The header's DBAL_MEMORY_SIZE allows this much.
const _: () = assert!(bytes_for::<Placed>(0) <= if usize::BITS > 32 { 1024 } else { 624 });

/// # Safety
///
/// The module's contract, for the learner's whole buffer and its pool.
pub(super) unsafe fn reader<'a>(
    learner: *const dbal_learner,
) -> Result<&'a Learner<'static, [u64]>, Refusal> {
    // SAFETY: the magic shows that dbal_init made a handle of this kind and length.
    unsafe { Ok(&(*(widen(learner, MAGIC)? as *const Handle<Learner<'_, [u64]>>)).learner) }
}

/// # Safety
///
/// As for [`reader`], and nothing else uses the learner during the call.
pub(super) unsafe fn writer<'a>(
    learner: *mut dbal_learner,
) -> Result<&'a mut Learner<'static, [u64]>, Refusal> {
    // SAFETY: the magic shows that dbal_init made a handle of this kind and length.
    unsafe { Ok(&mut (*(widen(learner, MAGIC)? as *mut Handle<Learner<'_, [u64]>>)).learner) }
}

/// The exact bytes that a learner with these settings needs. They do not depend on the pool.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_memory_size(
    config: *const dbal_config,
    bytes: *mut usize,
) -> dbal_result {
    // SAFETY: the module's contract.
    attempt(|| unsafe {
        with_config(config, |config| {
            output(bytes)?.write(bytes_for::<Placed>(config.memory_words()?));
            Ok(())
        })
    })
}

/// Makes a learner in `memory`, whose contents do not matter. The config is copied. Any bytes beyond
/// those that it needs are room for dbal_add_class.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_init(
    config: *const dbal_config,
    memory: *mut c_void,
    bytes: usize,
    learner: *mut *mut dbal_learner,
) -> dbal_result {
    // SAFETY: the module's contract.
    attempt(|| unsafe {
        let learner = output(learner)?;
        place_learner(config, memory, bytes)?;
        writer(memory.cast())?.start();
        learner.write(memory.cast());
        Ok(())
    })
}

/// Apart from `dbal_init`, so that its copy of the learner is off the stack before any work.
///
/// # Safety
///
/// The module's contract, for `config` and for `bytes` of `memory`.
#[inline(never)]
unsafe fn place_learner(
    config: *const dbal_config,
    memory: *mut c_void,
    bytes: usize,
) -> Result<(), Refusal> {
    // SAFETY: the module's contract.
    unsafe { with_config(config, |config| place_for(config, memory, bytes)) }
}

/// Puts a learner that is yet to be started at the front of its memory.
///
/// # Safety
///
/// The module's contract, for `bytes` of `memory`.
#[inline(never)]
pub(super) unsafe fn place_for(
    config: &Config,
    memory: *mut c_void,
    bytes: usize,
) -> Result<(), Refusal> {
    config.validate()?;
    let plan = Plan::of(config);
    // SAFETY: the module's contract. Each field is written where it lies, since a whole learner would
    // not fit on a small stack. Naming them all in the pattern ensures that none is left out.
    unsafe {
        let _ =
            |Placed { config: _, plan: _, pool: _, progress: _, grow: _, wanted: _, memory: _ }| ();
        let learner: *mut Placed = place(memory, bytes, MAGIC, plan.words()?)?;
        (&raw mut (*learner).config).write(*config);
        (&raw mut (*learner).plan).write(plan);
        (&raw mut (*learner).pool).write(Rows::EMPTY);
        (&raw mut (*learner).progress).write(Progress::fresh());
        (&raw mut (*learner).grow).write(None);
        (&raw mut (*learner).wanted).write(Room::default());
    }
    Ok(())
}

/// Borrows the rows that may be asked about. The descriptor is copied; the data must stay where it
/// is, unchanged, while you call dbal_twins or anything else that takes a learner that is not const.
///
/// A new pool must hold every logged row unchanged at its index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_set_pool(
    learner: *mut dbal_learner,
    pool: *const dbal_rows,
) -> dbal_result {
    // SAFETY: the module's contract.
    attempt(|| Ok(unsafe { writer(learner)?.set_pool(read_rows(pool)?) }?))
}

/// Like dbal_set_pool, for any other pool. Every label is kept. Those whose rows are no longer at
/// their indices get ids, like examples from dbal_add.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_replace_pool(
    learner: *mut dbal_learner,
    pool: *const dbal_rows,
) -> dbal_result {
    // SAFETY: the module's contract.
    attempt(|| Ok(unsafe { writer(learner)?.replace_pool(read_rows(pool)?) }?))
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
        Ok(state_code(learner.state()))
    })
}

/// Learns the label, a class from 0 up, of any row of the pool, asked for or not; or of a row with an id.
/// Telling a row again replaces its label. Its outcomes are DBAL_CONTRADICTION (the label is stored) and DBAL_LOG_FULL (it is not).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_tell(
    learner: *mut dbal_learner,
    index: usize,
    label: i32,
) -> dbal_result {
    outcome(|| {
        // SAFETY: the module's contract.
        let state = unsafe { writer(learner)? }.tell(index, label)?;
        Ok(after_answer(state))
    })
}

pub(super) fn after_answer(state: State) -> dbal_result {
    if state == State::Contradiction { DBAL_CONTRADICTION } else { DBAL_OK }
}

/// Only logs a label, and leaves the learning to dbal_work or the next question. Many labels recorded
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

/// Does up to `steps` small steps of the work before the next question. Returns DBAL_MORE_WORK while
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

/// Takes on one more class, and writes its label. Every label is kept, and learned again. The learner's
/// memory must be enough for a config with that many classes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_add_class(
    learner: *mut dbal_learner,
    label: *mut i32,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let (learner, label) = unsafe { (writer(learner)?, output(label)?) };
        label.write(learner.add_class()?);
        Ok(())
    })
}

/// Writes how many of the labels to learn from each class has, and how many classes there are. A
/// capacity of DBAL_MAX_CLASSES is always enough.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_labels_by_class(
    learner: *const dbal_learner,
    labels: *mut usize,
    capacity: usize,
    classes: *mut usize,
) -> dbal_result {
    // SAFETY: the module's contract.
    attempt(|| unsafe { write_list(reader(learner)?.labels_by_class(), labels, capacity, classes) })
}

/// Where a learner stands. The estimates are those of the last finished update.
#[derive(bytemuck::Zeroable)]
#[repr(C)]
pub struct dbal_status {
    /// DBAL_OK while learning, or the outcome that dbal_ask returns.
    pub state: dbal_result,
    /// Labels to learn from.
    pub labels: u32,
    /// How many of them are 1. dbal_labels_by_class gives those of each class.
    pub positives: u32,
    /// Entries in the log, of max_labels: those labels, and any unanswered, skipped or audit rows.
    pub entries: u32,
    /// The share of all rows on which two plausible hypotheses disagree, on average. It is 1 until
    /// first measured, rough while learning, and rests on thousands of rows at a stop. For designed
    /// trials it is the chance that the two name different literals.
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
            entries: now.entries as u32,
            diameter: now.diameter,
            noise: now.noise,
            poor_fit: now.poor_fit.into(),
            conflict: now.conflict.map_or(DBAL_NO_ROW, |row| row as u32),
        });
        Ok(())
    })
}
