//! Select and the diameter for a committee of the caller's own.

use super::estimate::{Interval, Spread, psi};
use super::select::{freshness, select, worth};
use super::votes::{Votes, spare_bits, words_for};
use crate::base::error::Error;
use crate::base::limits::MAX_COMMITTEE;
use crate::base::slices::{first_mut, put, run, up_to_mut};
use crate::kernel::dispatch;

impl<'a> Votes<'a> {
    /// The votes of 2 to [`MAX_COMMITTEE`] members, in `members.div_ceil(64)` words a row. Bit
    /// `m % 64` of word `m / 64` is set if member `m` predicts 1. Spare bits must be clear.
    pub fn new(bits: &'a [u64], members: usize) -> Result<Self, Error> {
        let votes = Self { bits, members };
        let spare = spare_bits(members);
        let valid = (2..=MAX_COMMITTEE).contains(&members)
            && votes.rows().remainder().is_empty()
            && votes.rows().all(|row| row.last().is_some_and(|word| word & spare == 0));
        if valid { Ok(votes) } else { Err(Error::Votes) }
    }

    /// The average diameter with a 95% interval, taking these rows as a random sample of the data.
    pub fn diameter(self) -> Result<Interval, Error> {
        if self.bits.is_empty() {
            return Err(Error::EmptyPool);
        }
        let mut distances = [0; MAX_COMMITTEE];
        let mut spread = Spread::new(first_mut(&mut distances, self.members));
        self.rows().for_each(|row| spread.add(row));
        Ok(spread.interval())
    }

    /// Which of these rows to get labelled. Distances between members are measured on `sample`,
    /// the same committee's votes on a few hundred random rows.
    pub fn select(self, sample: Votes<'_>) -> Result<usize, Error> {
        self.same_committee(sample)?;
        select(self, &[], sample, &|_, worth| worth).ok_or(Error::EmptyPool)
    }

    /// Fills `batch` with distinct rows that split the committee jointly, best first, and returns
    /// how many: fewer only if the rows run out. `scratch` needs a place for each of these rows.
    pub fn select_batch(
        self,
        sample: Votes<'_>,
        scratch: &mut [f32],
        batch: &mut [usize],
    ) -> Result<usize, Error> {
        const TAKEN: f32 = -1.0;
        self.same_committee(sample)?;
        let worths = scratch.get_mut(..self.rows().len()).ok_or(Error::OutputTooSmall)?;
        let batch = up_to_mut(batch, worths.len());
        dispatch!(_ => {
            let total = psi(sample);
            for (out, x) in worths.iter_mut().zip(self.rows()) {
                *out = worth(x, sample, total);
            }
            for choice in batch.iter_mut() {
                let most = worths.iter().fold(0.0, |most: f32, &worth| most.max(worth));
                *choice = worths.iter().position(|&worth| worth == most).unwrap_or(0);
                put(worths, *choice, TAKEN);
                let earlier = run(self.bits, *choice, words_for(self.members));
                for (worth, x) in worths.iter_mut().zip(self.rows()).filter(|(worth, _)| **worth > 0.0) {
                    // Measuring against the best keeps a long product in range.
                    *worth = *worth / most * freshness(x, earlier, self.members);
                }
            }
        });
        Ok(batch.len())
    }

    fn same_committee(self, other: Votes<'_>) -> Result<(), Error> {
        if self.members == other.members { Ok(()) } else { Err(Error::Votes) }
    }
}
