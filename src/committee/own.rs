//! Select and the diameter for a committee of the caller's own.

use super::estimate::{Interval, Spread, psi};
use super::select::{freshness, select, worth};
use super::votes::{Mask, Votes, common, masks, row_words, spare_bits, words_for};
use crate::base::error::{Error, Setting};
use crate::base::limits::{MAX_CLASSES, MAX_COMMITTEE};
use crate::base::slices::{first_mut, put, run, up_to_mut};
use crate::kernel::dispatch;

impl<'a> Votes<'a> {
    /// The votes of 2 to [`MAX_COMMITTEE`] members, in `members.div_ceil(64)` words a row. Bit
    /// `m % 64` of word `m / 64` is set if member `m` predicts 1. Spare bits must be clear.
    pub fn new(bits: &'a [u64], members: usize) -> Result<Self, Error> {
        Self::with_classes(bits, members, 2)
    }

    /// The same for any number of classes. A row has such words for each label from 1 up, and a
    /// member that has a bit in none of them predicts 0.
    pub fn with_classes(bits: &'a [u64], members: usize, classes: usize) -> Result<Self, Error> {
        if !(2..=MAX_CLASSES).contains(&classes) {
            return Err(Error::Setting(Setting::Classes));
        }
        let votes = Self { bits, members, classes };
        let is_sound = |row: &[u64]| {
            let mut taken: Mask = [0; _];
            put(&mut taken, words_for(members) - 1, spare_bits(members));
            masks(row, members).all(|mask| {
                let is_apart = common(mask, &taken) == 0;
                taken.iter_mut().zip(mask).for_each(|(taken, word)| *taken |= word);
                is_apart
            })
        };
        let valid = (2..=MAX_COMMITTEE).contains(&members)
            && votes.rows().remainder().is_empty()
            && votes.rows().all(is_sound);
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
                let bits = run(self.bits, *choice, row_words(self.members, self.classes));
                for (worth, x) in worths.iter_mut().zip(self.rows()).filter(|(worth, _)| **worth > 0.0) {
                    // Measuring against the best keeps a long product in range.
                    *worth = *worth / most * freshness(x, Votes { bits, ..self });
                }
            }
        });
        Ok(batch.len())
    }

    fn same_committee(self, other: Votes<'_>) -> Result<(), Error> {
        let is_same = (self.members, self.classes) == (other.members, other.classes);
        if is_same { Ok(()) } else { Err(Error::Votes) }
    }
}
