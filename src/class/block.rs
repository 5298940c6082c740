//! A few rows of the pool, which a sampler votes on together.

use super::Sampler;
use crate::committee::votes::words_for;
use crate::kernel::LANES;
use crate::store::rows::Rows;
use crate::store::{at, first, first_mut, put, run, run_mut};

/// Some rows of the pool by index, with room for the score of each and the votes on it.
#[derive(Debug)]
pub struct Block {
    count: usize,
    /// Words in one row's votes.
    width: usize,
    rows: [usize; LANES],
    votes: [u64; LANES],
    pub(crate) scores: [f32; LANES],
}

impl Block {
    /// A block of up to `most` rows: fewer where a large committee's votes fill the room.
    #[inline(always)]
    pub(crate) fn new(members: usize, most: usize) -> Self {
        let width = words_for(members).max(1);
        let count = most.min(LANES / width);
        Self { count, width, rows: [0; LANES], votes: [0; LANES], scores: [0.0; LANES] }
    }

    /// Says which row is at each place.
    #[inline(always)]
    pub(crate) fn fill(&mut self, mut row_at: impl FnMut(usize) -> usize) {
        for (place, row) in first_mut(&mut self.rows, self.count).iter_mut().enumerate() {
            *row = row_at(place);
        }
    }

    /// The rows' indices. A row's place is its position here.
    pub fn rows(&self) -> &[usize] {
        first(&self.rows, self.count)
    }

    pub(super) fn rows_and_scores(&mut self) -> (&[usize], &mut [f32]) {
        (first(&self.rows, self.count), first_mut(&mut self.scores, self.count))
    }

    /// The votes on the row at this place.
    pub fn votes(&mut self, place: usize) -> &mut [u64] {
        run_mut(&mut self.votes, place, self.width)
    }

    pub(crate) fn votes_on(&self, place: usize) -> &[u64] {
        run(&self.votes, place, self.width)
    }

    /// Votes on the rows one at a time.
    pub(super) fn vote_singly(&mut self, sampler: &mut (impl Sampler + ?Sized), pool: &Rows<'_>) {
        for place in 0..self.count {
            sampler.load(pool, at(&self.rows, place));
            sampler.vote(self.votes(place));
        }
    }

    /// Scores the rows one at a time.
    pub(super) fn score_singly(
        &mut self,
        sampler: &mut (impl Sampler + ?Sized),
        pool: &Rows<'_>,
        bar: f32,
    ) {
        for place in 0..self.count {
            sampler.load(pool, at(&self.rows, place));
            let score = sampler.score(bar, self.votes(place));
            self.set_score(place, score);
        }
    }

    /// Notes the score of the row at this place.
    pub fn set_score(&mut self, place: usize, score: f32) {
        put(&mut self.scores, place, score);
    }
}
