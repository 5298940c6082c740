//! The estimators, for those who want to look inside the committee.

use super::learner::{dbal_learner, writer};
use super::pointer::{attempt, output, outputs};
use super::result::dbal_result;
use super::rows::{dbal_rows, read_rows};
use crate::{Interval, Split};

/// An estimate, and an interval that holds the true value about 95% of the time.
#[derive(bytemuck::Zeroable)]
#[repr(C)]
pub struct dbal_interval {
    /// The estimate.
    pub value: f32,
    /// The interval's lower end.
    pub low: f32,
    /// Its upper end.
    pub high: f32,
}

impl From<Interval> for dbal_interval {
    fn from(Interval { value, low, high }: Interval) -> Self {
        Self { value, low, high }
    }
}

/// How a point x divides the committee.
#[derive(bytemuck::Zeroable)]
#[repr(C)]
pub struct dbal_split {
    /// The share of members that vote 1 on x. With more than two classes, the label with the most
    /// votes stands for 1 here, and whichever other keeps the most of psi stands for 0.
    pub support: f32,
    /// psi(E+(x))/n: what the pairs that both vote 1 add to the average diameter.
    pub plus: f32,
    /// psi(E-(x))/n: the same for 0.
    pub minus: f32,
    /// Either label of x removes at least this share of psi.
    pub rho: f32,
}

/// Writes the average diameter with a 95% interval, taking `rows` as a random sample of the data.
/// Like the next two calls, it first finishes any update under way, as dbal_work would.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_estimate_diameter(
    learner: *mut dbal_learner,
    rows: *const dbal_rows,
    diameter: *mut dbal_interval,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let (learner, rows, out) =
            unsafe { (writer(learner)?, read_rows(rows)?, output(diameter)?) };
        out.write(learner.estimate_diameter(&rows)?.into());
        Ok(())
    })
}

/// Writes how well row `point` of `points` splits the committee, with distances measured on `rows`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_estimate_split(
    learner: *mut dbal_learner,
    points: *const dbal_rows,
    point: usize,
    rows: *const dbal_rows,
    split: *mut dbal_split,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let (learner, points, rows, out) =
            unsafe { (writer(learner)?, read_rows(points)?, read_rows(rows)?, output(split)?) };
        let Split { support, plus, minus, rho } = learner.estimate_split(&points, point, &rows)?;
        out.write(dbal_split { support, plus, minus, rho });
        Ok(())
    })
}

/// Writes the committee's votes on each row, in (committee + 63) / 64 words a row. Bit m % 64 of
/// word m / 64 is set if member m predicts 1. With more than two classes, as many words again follow for
/// each further label.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_votes(
    learner: *mut dbal_learner,
    rows: *const dbal_rows,
    votes: *mut u64,
    capacity: usize,
) -> dbal_result {
    // SAFETY: the module's contract.
    attempt(|| Ok(unsafe { writer(learner)?.votes(&read_rows(rows)?, outputs(votes, capacity)?) }?))
}
