//! The other ways to get questions: batches, streams and designed trials.

use super::learner::{dbal_learner, writer};
use super::pointer::{outcome, output, outputs};
use super::result::{DBAL_OK, DBAL_PASS, dbal_result, state_code};
use super::rows::{dbal_rows, read_rows};
use crate::State;

/// Writes up to `capacity` rows to get labelled together, best first, and how many there are. None
/// equals another, or a labelled row. With none, it returns the outcome that says why.
///
/// Answers may come in any order, or never. Asking again before any has come gives the same rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_ask_batch(
    learner: *mut dbal_learner,
    indices: *mut usize,
    capacity: usize,
    count: *mut usize,
) -> dbal_result {
    outcome(|| {
        // SAFETY: the module's contract.
        let (learner, indices, count) =
            unsafe { (writer(learner)?, outputs(indices, capacity)?, output(count)?) };
        count.write(learner.ask_batch(indices)?);
        Ok(state_code(learner.state()))
    })
}

/// Shows a stream's next row to the learner. If it is worth a label and the budget allows, this
/// keeps a copy, writes an id under which to tell the label at any time, and returns DBAL_OK.
/// Otherwise it returns DBAL_PASS, or an outcome such as DBAL_CONVERGED; go on offering either way.
///
/// Like dbal_ask, it first finishes any work that is left.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_offer(
    learner: *mut dbal_learner,
    row: *const dbal_rows,
    id: *mut usize,
) -> dbal_result {
    outcome(|| {
        // SAFETY: the module's contract.
        let (learner, row, out) = unsafe { (writer(learner)?, read_rows(row)?, output(id)?) };
        Ok(match (learner.offer(&row)?, learner.state()) {
            (Some(id), _) => {
                out.write(id);
                DBAL_OK
            }
            (None, State::Learning) => DBAL_PASS,
            (None, state) => state_code(state),
        })
    })
}

/// Composes the next trial and returns DBAL_OK, or returns the outcome that says why there is none.
/// It sets each of the first dim `items` to 1 if that item is in the trial, and to 0 if not.
///
/// Give the result with dbal_add: 1 if the trial failed. Until then, asking gives the same trial.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_ask_trial(
    learner: *mut dbal_learner,
    items: *mut u8,
    capacity: usize,
) -> dbal_result {
    outcome(|| {
        // SAFETY: the module's contract.
        let (learner, items) = unsafe { (writer(learner)?, outputs(items, capacity)?) };
        learner.ask_trial(items)?;
        Ok(state_code(learner.state()))
    })
}
