//! What lies where in a learner's memory.

use super::round::{Progress, Round};
use super::shortlist::Shortlist;
use super::source::Kind;
use crate::committee::votes::words_for;
use crate::config::Config;
use crate::error::Error;
use crate::store::arena::Arena;
use crate::store::log::Log;
use crate::store::rows::Rows;
use crate::store::{put, run_mut};

/// Words in a cache line. Vectors that straddle two load at half the speed.
pub(super) const LINE: usize = 8;

/// The learner's own arrays.
pub(super) struct Arrays<'a> {
    pub log: Log<'a>,
    pub shortlist: Shortlist<'a>,
    /// By member: its weight since the last resampling.
    pub weights: &'a mut [f32],
    /// By member: its signature over all rows, and over open rows.
    pub signatures: [&'a mut [u32]; 2],
    /// The votes on those sampled rows that divide the committee, then on the shortlist, and then
    /// room for one more row.
    pub votes: &'a mut [u64],
}

impl Arrays<'_> {
    /// Overwrites one row of `votes`.
    #[inline(always)]
    pub(super) fn keep_votes(&mut self, place: usize, votes: &[u64]) {
        (place * votes.len()..).zip(votes).for_each(|(word, &votes)| put(self.votes, word, votes));
    }

    /// The last row of `votes`, which is kept for passing use.
    pub(super) fn spare_votes(&mut self, config: &Config) -> &mut [u64] {
        run_mut(self.votes, config.sample_rows + config.shortlist, words_for(config.committee))
    }
}

/// The memory's first parts, which can be reached without laying out the rest.
pub(super) struct Front<'a> {
    pub summary: &'a mut [u32],
    /// A stream's recent rows, as the caller gave them.
    pub reservoir: &'a mut [u8],
}

impl<'a> Front<'a> {
    pub(super) fn carve(config: &Config, arena: &mut Arena<'a>) -> Self {
        let rows = if config.source.kind == Kind::Stream { config.reservoir } else { 0 };
        let summary = arena.take(config.model.summary_words(config));
        Self { summary, reservoir: arena.take(rows.saturating_mul(reservoir_width(config))) }
    }

    /// The log comes next.
    pub(super) fn words(config: &Config) -> usize {
        let mut arena = Arena::default();
        Front::carve(config, &mut arena);
        arena.words()
    }
}

/// Bytes in one row of the reservoir.
pub(super) fn reservoir_width(config: &Config) -> usize {
    config.reservoir_format.strides(config.dim)[0].unsigned_abs()
}

/// A call on a learner: its progress, its pool, and what to do.
pub(super) struct Call<'a> {
    pub progress: &'a mut Progress,
    pub pool: &'a Rows<'a>,
    pub run: &'a mut dyn FnMut(&mut Round<'_, '_>),
}

/// Lays out the memory: the front, the learner's arrays, and the class's on a cache line. Returns
/// its size in words, having made the call if there is one.
#[inline(never)]
pub(super) fn lay_out(config: &Config, memory: &mut [u64], mut call: Option<Call<'_>>) -> usize {
    let (members, vote_words) = (config.committee, words_for(config.committee));
    let mut arena = Arena::new(memory);
    let Front { summary, reservoir } = Front::carve(config, &mut arena);
    let arrays = &mut Arrays {
        log: Log::carve(&mut arena, config.max_labels),
        shortlist: Shortlist::carve(&mut arena, config.shortlist),
        weights: arena.take(members),
        signatures: [arena.take(members), arena.take(members)],
        votes: arena.take((config.sample_rows + config.shortlist + 1) * vote_words),
    };
    let misalignment = call.as_ref().map_or(0, |call| call.progress.misalignment);
    let padding = misalignment.wrapping_sub(arena.words()) % LINE;
    arena.take::<u64>(padding);
    config.model.open(config, summary, &mut arena, &mut |sampler| {
        let Some(Call { progress, pool, run }) = &mut call else { return };
        let count = progress.listening.seen.min(config.reservoir);
        let recent = &Rows::packed(reservoir, config.reservoir_format, count, config.dim);
        let pool = if config.source.kind == Kind::Stream { recent } else { pool };
        run(&mut Round { config, pool, progress, sampler, arrays });
    });
    arena.words().saturating_add(LINE - 1 - padding)
}

impl Config {
    /// The exact size of a learner's memory, in 64-bit words. It does not depend on the pool.
    pub fn memory_words(&self) -> Result<usize, Error> {
        self.validate()?;
        Arena::addressable(lay_out(self, &mut [], None))
    }
}
