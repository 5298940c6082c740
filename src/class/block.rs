//! A few rows of the pool, which a committee votes on together.

use crate::base::slices::{at, first, first_mut, put, run, run_mut};
use crate::committee::votes::words_for;
use crate::kernel::{LANES, VECTORS};
use crate::rows::Rows;
use crate::rows::walk::Walk;

/// The most rows in a block. With no vectors, more than one would only take stack.
pub(crate) const ROWS: usize = if VECTORS { LANES } else { 1 };

/// Some rows of the pool by index, with room for the score of each and the votes on it.
#[derive(Debug)]
pub struct Block<'a> {
    count: usize,
    /// Words in one row's votes.
    width: usize,
    rows: [usize; ROWS],
    votes: &'a mut [u64],
    scores: [f32; ROWS],
}

impl<'a> Block<'a> {
    /// How many of up to `most` rows one step of work reads, on every target: fewer for a large
    /// committee.
    pub(crate) fn rows_a_step(members: usize, most: usize) -> usize {
        most.min(LANES / words_for(members).max(1))
    }

    /// The blocks that make up one step's rows: the place of each one's first row.
    pub(crate) fn starts(rows: usize) -> impl Iterator<Item = usize> {
        (0..rows.div_ceil(ROWS)).map(|block| block * ROWS)
    }

    /// A block for a step that reads so many rows, with room in `votes` for `width` words on each.
    #[inline(always)]
    pub(crate) fn new(rows: usize, votes: &'a mut [u64], width: usize) -> Self {
        Self { count: rows.min(ROWS), width, rows: [0; _], votes, scores: [0.0; _] }
    }

    /// Hands back that room.
    pub(crate) fn into_votes(self) -> &'a mut [u64] {
        self.votes
    }

    /// Says which row is at each place.
    #[inline(always)]
    pub(crate) fn fill(&mut self, mut row_at: impl FnMut(usize) -> usize) {
        for (place, row) in self.rows.iter_mut().take(self.count).enumerate() {
            *row = row_at(place);
        }
    }

    /// Takes the next rows of a walk, and starts fetching those of the block after.
    pub(crate) fn fill_from(&mut self, walk: &mut Walk, pool: &Rows<'_>) {
        self.fill(|_| walk.next());
        if pool.is_large() {
            let mut ahead = *walk;
            self.rows().iter().for_each(|_| pool.prefetch(ahead.next()));
        }
    }

    /// The rows' indices. A row's place is its position here.
    #[inline(always)]
    pub fn rows(&self) -> &[usize] {
        if ROWS == 1 { &self.rows } else { first(&self.rows, self.count) }
    }

    #[inline(always)]
    pub(crate) fn row(&self, place: usize) -> usize {
        at(&self.rows, place)
    }

    pub(super) fn rows_and_scores(&mut self) -> (&[usize], &mut [f32]) {
        (first(&self.rows, self.count), first_mut(&mut self.scores, self.count))
    }

    /// The votes on the row at this place.
    #[inline(always)]
    pub fn votes(&mut self, place: usize) -> &mut [u64] {
        run_mut(self.votes, place, self.width)
    }

    #[inline(always)]
    pub(crate) fn votes_on(&self, place: usize) -> &[u64] {
        run(self.votes, place, self.width)
    }

    #[inline(always)]
    pub(crate) fn score(&self, place: usize) -> f32 {
        at(&self.scores, place)
    }

    /// Notes the score of the row at this place.
    #[inline(always)]
    pub fn set_score(&mut self, place: usize, score: f32) {
        put(&mut self.scores, place, score);
    }

    #[inline(always)]
    pub(super) fn scores(&mut self) -> &mut [f32; ROWS] {
        &mut self.scores
    }
}
