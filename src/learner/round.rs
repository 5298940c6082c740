//! A learner with its memory in view, for the length of one call.

use core::ops::Range;

use super::progress::Progress;
use super::settings::Config;
use super::shortlist::Shortlist;
use super::spot_check::Extreme;
use crate::base::arena::Arena;
use crate::base::slices::{copy, run_mut};
use crate::class::{Block, Parameters, Posterior};
use crate::committee::census::{Census, Tally};
use crate::committee::stop::target;
use crate::log::Log;
use crate::rows::Rows;

/// The arrays that a round works in.
#[derive(Default)]
pub(super) struct Arrays<'a> {
    pub tallies: &'a mut [Tally],
    pub shortlist: Shortlist<'a>,
    /// By member: its weight since the last resampling.
    pub weights: &'a mut [f32],
    /// The votes on those sampled rows that divide the committee, then on the shortlist, and then
    /// room for one more row.
    pub votes: &'a mut [u64],
    /// Scratch, by class.
    pub extremes: &'a mut [Extreme],
    /// A designed trial, as packed bits.
    pub trial: &'a mut [u8],
    /// Scratch: the votes on a block of rows, and then those on a batch's latest.
    pub block: &'a mut [u64],
}

impl<'a> Arrays<'a> {
    #[inline(never)]
    pub(super) fn take(&mut self, arena: &mut Arena<'a>) {
        self.tallies = arena.take();
        self.shortlist.take(arena);
        self.weights = arena.take();
        self.votes = arena.take();
        self.extremes = arena.take();
        self.trial = arena.take();
        self.block = arena.take();
    }

    /// Overwrites one row of `votes`.
    #[inline(always)]
    pub(super) fn keep_votes(&mut self, place: usize, votes: &[u64]) {
        match (votes, run_mut(self.votes, place, votes.len())) {
            // The usual committee fits in one word, which is not worth a call.
            ([word], [kept]) if crate::kernel::VECTORS => *kept = *word,
            (votes, kept) => copy(votes, kept),
        }
    }

    /// The last row of `votes`, which is kept for passing use.
    pub(super) fn spare_votes(&mut self, config: &Config) -> &mut [u64] {
        run_mut(self.votes, config.sample_rows + config.shortlist, config.vote_words())
    }
}

pub(super) struct Round<'a, 'm> {
    pub config: &'a Config,
    pub parameters: &'a Parameters,
    /// The caller's pool, or a stream's reservoir.
    pub pool: &'a Rows<'a>,
    pub progress: &'a mut Progress,
    pub posterior: &'a mut dyn Posterior,
    pub log: &'a mut Log<'m>,
    pub arrays: &'a mut Arrays<'m>,
}

/// What one call does. Unlike `dyn FnMut`, this brings no second copy of a closure's code.
pub(super) trait Job {
    fn run(&mut self, round: &mut Round<'_, '_>);
}

impl<F: FnMut(&mut Round<'_, '_>)> Job for F {
    fn run(&mut self, round: &mut Round<'_, '_>) {
        self(round);
    }
}

impl<'m> Round<'_, 'm> {
    /// A block for a step that reads so many rows. It borrows the scratch until it is handed back.
    #[inline(always)]
    pub(super) fn take_block(&mut self, rows: usize) -> Block<'m> {
        Block::new(rows, core::mem::take(&mut self.arrays.block), self.config.vote_words())
    }

    #[inline(always)]
    pub(super) fn hand_back(&mut self, block: Block<'m>) {
        self.arrays.block = block.into_votes();
    }

    /// The slots of the entries that are not learned from.
    pub(super) fn held(&self) -> Range<usize> {
        self.progress.logged..self.progress.entries
    }

    pub(super) fn census(&self) -> Census {
        self.config.census(self.arrays.tallies)
    }

    /// The diameter to get below.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn target(&self) -> f32 {
        target(self.config.epsilon, self.census().minority)
    }

    /// The fingerprint of a row of the pool.
    pub(super) fn print_of(&mut self, row: usize) -> u32 {
        self.posterior.fingerprint(self.pool, row)
    }
}
