//! Measuring the model's accuracy.

use super::inspect::dbal_interval;
use super::learner::{dbal_learner, reader, writer};
use super::pointer::{attempt, output, outputs};
use super::result::dbal_result;

/// What an audit's labels say of the current model.
#[derive(bytemuck::Zeroable)]
#[repr(C)]
pub struct dbal_audit {
    /// Audit rows that have been labelled.
    pub rows: u32,
    /// The share of the unlabelled rows on which the model would agree with their labels, with a
    /// 95% interval. With no rows it is a half, from 0 to 1.
    pub accuracy: dbal_interval,
}

/// Writes up to `capacity` audit rows, and how many there are: first any that are still unanswered,
/// then unlabelled rows drawn at random. There are fewer when the pool or the log runs out.
///
/// Answer with dbal_tell. These labels are not learned from until the audit ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_ask_audit(
    learner: *mut dbal_learner,
    indices: *mut usize,
    capacity: usize,
    count: *mut usize,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let (learner, indices, count) =
            unsafe { (writer(learner)?, outputs(indices, capacity)?, output(count)?) };
        count.write(learner.ask_audit(indices)?);
        Ok(())
    })
}

/// Measures the current model against the audit's labels. It reads their rows from the pool.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_get_audit(
    learner: *const dbal_learner,
    audit: *mut dbal_audit,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let (learner, out) = unsafe { (reader(learner)?, output(audit)?) };
        let audit = learner.audit()?;
        out.write(dbal_audit { rows: audit.rows as u32, accuracy: audit.accuracy.into() });
        Ok(())
    })
}

/// Ends the audit, and learns from its labels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_end_audit(learner: *mut dbal_learner) -> dbal_result {
    // SAFETY: the module's contract.
    attempt(|| Ok(unsafe { writer(learner)? }.end_audit()?))
}
