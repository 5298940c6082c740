//! What the members say about rows: their votes, and how evenly a row divides them.
//!
//! Rows are taken `N` abreast, 64 features at a time, with no branch on what any one row holds.

use super::committee::{Committee, word_of};
use super::summary::Summary;
use crate::base::slices::{at, put, run};
use crate::class::block::Block;
use crate::committee::votes::{ayes, spare_bits};
use crate::kernel::math::max;
use crate::kernel::{LANES, dispatch};
use crate::rows::Rows;

/// The score of a row on which all the members agree.
const UNANIMOUS: f32 = 1.4;

impl Committee<'_> {
    /// One word of the votes on each row. `words` gives one word of each row.
    #[inline(always)]
    fn votes_abreast<const N: usize>(
        &self,
        words: &impl Fn(usize) -> [u64; N],
        part: usize,
    ) -> [u64; N] {
        let (members, mut votes) = (self.parameters.members, [0; N]);
        for (index, &named) in self.named.iter().enumerate().filter(|&(_, &named)| named != 0) {
            let words = words(index);
            let mut on = named & if N == 1 { at(&words, 0) } else { u64::MAX };
            while on != 0 {
                let feature = 64 * index + on.trailing_zeros() as usize;
                let backers = word_of(run(self.backers, feature, members.div_ceil(32)), part);
                let bit = on & on.wrapping_neg();
                for (votes, word) in votes.iter_mut().zip(words) {
                    *votes |= if word & bit == 0 { 0 } else { backers };
                }
                on ^= bit;
            }
        }
        if 64 * (part + 1) > members {
            votes.iter_mut().for_each(|votes| *votes &= !spare_bits(members));
        }
        votes
    }

    /// How uneven a vote is. Among equal votes, the row that has `tested` more neighbours wins.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn score_of(&self, votes: &[u64], tested: f32) -> f32 {
        let imbalance = (2 * ayes(votes)).abs_diff(self.parameters.members as u32) as f32;
        (imbalance + 2.0 * max(1.0 - tested, 0.0)) * (UNANIMOUS / self.parameters.members as f32)
    }

    /// Votes on the scratch `row`.
    pub(super) fn vote_on_bits(&self, votes: &mut [u64]) {
        for (part, votes) in votes.iter_mut().enumerate() {
            [*votes] = self.votes_abreast(&|index| [at(self.row, index)], part);
        }
    }

    pub(super) fn score_bits(&self, bar: f32, votes: &mut [u64]) -> f32 {
        self.vote_on_bits(votes);
        let (best, least) = (Summary::view(self.summary).seats, self.score_of(votes, 1.0));
        if least >= bar {
            return least;
        }
        let [tested] =
            dispatch!(_ => self.neighbours.tested_by(best, &|index| [at(self.row, index)]));
        self.score_of(votes, tested)
    }

    /// Votes on a block and scores it. Any score from `bar` up is as good as another.
    pub(super) fn score_block(&self, pool: &Rows<'_>, block: &mut Block, bar: f32) {
        let (count, mut rows) = (block.rows().len(), [at(block.rows(), 0); LANES]);
        rows.iter_mut().zip(block.rows()).for_each(|(out, row)| *out = *row);
        dispatch!(simd => {
            let words = core::convert::identity(#[inline(always)] |index| pool.read_words(simd, &rows, index));
            for part in 0..block.votes(0).len() {
                for (place, votes) in (0..count).zip(self.votes_abreast(&words, part)) {
                    put(block.votes(place), part, votes);
                }
            }
            let mut tested = [1.0; LANES];
            if (0..count).any(|place| self.score_of(block.votes_on(place), 1.0) < bar) {
                tested = self.neighbours.tested_by(Summary::view(self.summary).seats, &words);
            }
            for (place, tested) in (0..count).zip(tested) {
                block.set_score(place, self.score_of(block.votes_on(place), tested));
            }
        });
    }
}
