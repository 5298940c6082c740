//! Reading the log and putting it right.

use super::learner::{after_answer, dbal_learner, reader, writer};
use super::pointer::{attempt, inputs, outcome, output, outputs};
use super::result::dbal_result;
use super::rows::{dbal_rows, read_rows};
use crate::learner::rank;
use crate::{Answer, Error, Suspect};

/// An entry's label while it has been asked for and not given.
pub const DBAL_PENDING: i32 = -1;
/// An entry's label if it cannot be given.
pub const DBAL_SKIPPED: i32 = -2;

/// One entry of the log.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct dbal_entry {
    /// The row's index in the pool, or from DBAL_FIRST_ID up, its id.
    pub index: u32,
    /// A class from 0 up, DBAL_PENDING or DBAL_SKIPPED.
    pub label: i32,
    /// 1 if it is held out for an audit; otherwise 0.
    pub audit: u32,
}

/// A label that may be wrong.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct dbal_suspect {
    /// The row's index in the pool, or its id.
    pub index: u32,
    /// Roughly the chance that the best hypothesis gives this row another label.
    pub chance: f32,
}

/// A label that may be wrong, with the one that the committee would give.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct dbal_correction {
    /// The row's index in the pool, or its id.
    pub index: u32,
    /// Roughly the chance that the best hypothesis gives this row another label.
    pub chance: f32,
    /// The label that most of the committee would give it, which may be the one that it has.
    pub label: i32,
}

/// Says that a row cannot be labelled, so that neither it nor a copy is asked about again. Any label
/// that it had is withdrawn. With DBAL_LOG_FULL, the skip was not stored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_skip(learner: *mut dbal_learner, index: usize) -> dbal_result {
    // SAFETY: the module's contract.
    attempt(|| Ok(unsafe { writer(learner)? }.skip(index)?))
}

/// Removes a row's label, or its skip, as if it had never been given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_forget(learner: *mut dbal_learner, index: usize) -> dbal_result {
    // SAFETY: the module's contract.
    attempt(|| Ok(unsafe { writer(learner)? }.forget(index)?))
}

/// Learns labelled examples from outside the pool. `labels` has rows->count. Equal rows each count.
/// Writes the first one's id; the others' follow it. An id serves wherever a row's index does.
/// Its outcomes are those of dbal_tell. With DBAL_LOG_FULL, none was stored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_add(
    learner: *mut dbal_learner,
    rows: *const dbal_rows,
    labels: *const i32,
    first_id: *mut usize,
) -> dbal_result {
    outcome(|| {
        // SAFETY: the module's contract.
        let (learner, rows, id) =
            unsafe { (writer(learner)?, read_rows(rows)?, output(first_id)?) };
        // SAFETY: the module's contract.
        id.write(learner.add(&rows, unsafe { inputs(labels, rows.count())? })?);
        Ok(after_answer(learner.state()))
    })
}

/// Like dbal_add, but leaves the learning to dbal_work or the next question.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_record_examples(
    learner: *mut dbal_learner,
    rows: *const dbal_rows,
    labels: *const i32,
    first_id: *mut usize,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let (learner, rows, id) =
            unsafe { (writer(learner)?, read_rows(rows)?, output(first_id)?) };
        // SAFETY: the module's contract.
        id.write(learner.record_examples(&rows, unsafe { inputs(labels, rows.count())? })?);
        Ok(())
    })
}

/// Learns the labels of `count` rows of the pool, or with ids, in one update: all of them or none.
/// Its outcomes are those of dbal_tell.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_tell_many(
    learner: *mut dbal_learner,
    indices: *const usize,
    labels: *const i32,
    count: usize,
) -> dbal_result {
    // SAFETY: the module's contract.
    outcome(|| unsafe {
        let state = writer(learner)?.tell_many(inputs(indices, count)?, inputs(labels, count)?)?;
        Ok(after_answer(state))
    })
}

/// Writes the log and its length, which the status also gives: the labels that are learned from,
/// oldest first, and then the other entries.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_entries(
    learner: *const dbal_learner,
    entries: *mut dbal_entry,
    capacity: usize,
    count: *mut usize,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let (learner, out, count) =
            unsafe { (reader(learner)?, outputs(entries, capacity)?, output(count)?) };
        let out = out.get_mut(..learner.status().entries).ok_or(Error::OutputTooSmall)?;
        for (out, entry) in out.iter_mut().zip(learner.entries()) {
            let label = match entry.answer {
                Answer::Label(label) => label,
                Answer::Pending => DBAL_PENDING,
                Answer::Skipped => DBAL_SKIPPED,
            };
            *out = dbal_entry { index: entry.row as u32, label, audit: entry.audit.into() };
        }
        count.write(out.len());
        Ok(())
    })
}

/// Writes up to `capacity` of the labels most likely to be wrong, likeliest first, and how many
/// there are. It first finishes any update, and beyond that does not change what is asked next.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_suspects(
    learner: *mut dbal_learner,
    suspects: *mut dbal_suspect,
    capacity: usize,
    count: *mut usize,
) -> dbal_result {
    let convert = |it: Suspect| dbal_suspect { index: it.row as u32, chance: it.chance };
    // SAFETY: the module's contract.
    unsafe { rank_suspects(learner, suspects, capacity, count, convert, |it| it.chance) }
}

/// dbal_suspects, with the label that the committee would give each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_corrections(
    learner: *mut dbal_learner,
    corrections: *mut dbal_correction,
    capacity: usize,
    count: *mut usize,
) -> dbal_result {
    let convert =
        |Suspect { row, chance, label }| dbal_correction { index: row as u32, chance, label };
    // SAFETY: the module's contract.
    unsafe { rank_suspects(learner, corrections, capacity, count, convert, |it| it.chance) }
}

/// # Safety
///
/// The module's contract, for the learner, `capacity` items of `out`, and `count`.
unsafe fn rank_suspects<T: bytemuck::Pod>(
    learner: *mut dbal_learner,
    out: *mut T,
    capacity: usize,
    count: *mut usize,
    convert: fn(Suspect) -> T,
    chance: fn(&T) -> f32,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let (learner, out, count) =
            unsafe { (writer(learner)?, outputs(out, capacity)?, output(count)?) };
        let mut ranked = 0;
        learner.for_each_suspect(&mut |suspect| {
            ranked = rank(out, ranked, convert(suspect), chance)
        })?;
        count.write(ranked);
        Ok(())
    })
}
