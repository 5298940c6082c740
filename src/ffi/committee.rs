//! Select and the diameter for a committee of the caller's own.

use super::inspect::dbal_interval;
use super::pointer::{attempt, input, inputs, output, outputs};
use super::result::{Refusal, dbal_result};
use crate::committee::votes::row_words;
use crate::{Error, MAX_CLASSES, MAX_COMMITTEE, MAX_ROWS, Votes};

/// What each member of a committee predicts for each of some rows.
#[repr(C)]
pub struct dbal_ballot {
    /// (members + 63) / 64 words a row. Bit m % 64 of word m / 64 is set if member m predicts 1.
    /// Spare bits are clear. For the dbal_multiclass_ calls, as many words again follow for each
    /// further label, and a member with a bit in none of them predicts 0.
    pub bits: *const u64,
    /// How many rows.
    pub rows: usize,
    /// From 2 to DBAL_MAX_COMMITTEE.
    pub members: usize,
}

/// # Safety
///
/// The module's contract, for `ballot` and its bits.
unsafe fn read_votes<'a>(ballot: *const dbal_ballot, classes: usize) -> Result<Votes<'a>, Refusal> {
    // SAFETY: the module's contract.
    let ballot = unsafe { input(ballot)? };
    if ballot.rows > MAX_ROWS {
        return Err(Error::TooManyRows.into());
    }
    let words = ballot
        .rows
        .checked_mul(row_words(ballot.members.min(MAX_COMMITTEE), classes.clamp(2, MAX_CLASSES)));
    let words = words.filter(|_| ballot.members <= MAX_COMMITTEE).ok_or(Error::Votes)?;
    // SAFETY: the module's contract.
    Ok(Votes::with_classes(unsafe { inputs(ballot.bits, words)? }, ballot.members, classes)?)
}

/// Writes the average diameter of your own committee with a 95% interval, from its votes on a
/// random sample of the data.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_committee_diameter(
    sample: *const dbal_ballot,
    diameter: *mut dbal_interval,
) -> dbal_result {
    // SAFETY: the module's contract.
    unsafe { dbal_multiclass_diameter(2, sample, diameter) }
}

/// Writes which of the candidates to get labelled. Distances between members are measured on
/// `sample`, the same committee's votes on a few hundred random rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_committee_select(
    candidates: *const dbal_ballot,
    sample: *const dbal_ballot,
    index: *mut usize,
) -> dbal_result {
    // SAFETY: the module's contract.
    unsafe { dbal_multiclass_select(2, candidates, sample, index) }
}

/// Writes up to `capacity` distinct candidates that split the committee jointly, best first, and
/// how many there are. `scratch` has room for candidates->rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_committee_select_batch(
    candidates: *const dbal_ballot,
    sample: *const dbal_ballot,
    scratch: *mut f32,
    indices: *mut usize,
    capacity: usize,
    count: *mut usize,
) -> dbal_result {
    // SAFETY: the module's contract.
    unsafe {
        dbal_multiclass_select_batch(2, candidates, sample, scratch, indices, capacity, count)
    }
}

/// dbal_committee_diameter for any number of classes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_multiclass_diameter(
    classes: usize,
    sample: *const dbal_ballot,
    diameter: *mut dbal_interval,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let (sample, out) = unsafe { (read_votes(sample, classes)?, output(diameter)?) };
        out.write(sample.diameter()?.into());
        Ok(())
    })
}

/// dbal_committee_select for any number of classes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_multiclass_select(
    classes: usize,
    candidates: *const dbal_ballot,
    sample: *const dbal_ballot,
    index: *mut usize,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let (candidates, sample, out) = unsafe {
            (read_votes(candidates, classes)?, read_votes(sample, classes)?, output(index)?)
        };
        out.write(candidates.select(sample)?);
        Ok(())
    })
}

/// dbal_committee_select_batch for any number of classes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_multiclass_select_batch(
    classes: usize,
    candidates: *const dbal_ballot,
    sample: *const dbal_ballot,
    scratch: *mut f32,
    indices: *mut usize,
    capacity: usize,
    count: *mut usize,
) -> dbal_result {
    // SAFETY: the module's contract.
    attempt(|| unsafe {
        let (candidates, sample) = (read_votes(candidates, classes)?, read_votes(sample, classes)?);
        let (scratch, count) = (outputs(scratch, candidates.rows().len())?, output(count)?);
        count.write(candidates.select_batch(sample, scratch, outputs(indices, capacity)?)?);
        Ok(())
    })
}
