//! The most probable set of literals, and how sure it is.

use super::seats::{VACANT, literals};
use crate::base::error::Error;
use crate::class::model::Model;
use crate::rows::Rows;

pub(crate) const TAG: u32 = 2;

/// The summary is the two chances, then the seats: literals in rising order, and vacancies last.
pub(super) fn words(seats: usize) -> usize {
    2 + seats
}

#[derive(Clone, Copy)]
pub(super) struct Summary<'a> {
    /// The chance of the label 1 where no literal is on, and where one is.
    pub chances: [f32; 2],
    pub seats: &'a [u32],
}

impl<'a> Summary<'a> {
    pub(super) const BLANK: Self = Self { chances: [0.5; 2], seats: &[] };

    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn view(words: &'a [u32]) -> Self {
        let Some((chances, seats)) = words.split_first_chunk() else { return Self::BLANK };
        Self { chances: chances.map(f32::from_bits), seats }
    }

    pub(super) fn write(self, words: &mut [u32]) {
        words.fill(VACANT);
        let Some((chances, seats)) = words.split_first_chunk_mut() else { return };
        *chances = self.chances.map(f32::to_bits);
        for literal in literals(self.seats) {
            let rank = literals(self.seats).filter(|&other| other < literal).count();
            crate::base::slices::put(seats, rank, literal as u32);
        }
    }

    pub(super) fn fires(&self, rows: &Rows<'_>, row: usize) -> bool {
        literals(self.seats).any(|literal| rows.binary(row, literal) == Some(true))
    }
}

impl<'a> Model<'a> {
    /// A disjunction's literals, in rising order: the label is 1 where any of these features is
    /// on. Where the pool cannot tell features apart, one stands for all: see
    /// [`Learner::twins`](crate::Learner::twins).
    pub fn literals(&self) -> Result<impl Iterator<Item = usize> + Clone + use<'a>, Error> {
        Ok(literals(Summary::view(self.summary_of(TAG)?).seats))
    }
}
