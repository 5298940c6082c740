//! What lies where in a learner's memory.

use super::shortlist::Shortlist;
use super::source::Kind;
use crate::class::Sampler;
use crate::committee::votes::words_for;
use crate::config::Config;
use crate::error::Error;
use crate::store::arena::Arena;
use crate::store::log::Log;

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

/// What is done with the laid-out memory. The bytes are the reservoir.
type Visit<'a> = dyn FnMut(&mut dyn Sampler, Arrays<'_>, &[u8]) + 'a;

/// Lays out the memory: the front, the learner's arrays, and the class's on a cache line. Returns
/// its size in words, having called `run` if `memory` is that large.
pub(super) fn lay_out<'a>(
    config: &'a Config,
    memory: &'a mut [u64],
    misalignment: usize,
    run: &mut Visit<'_>,
) -> usize {
    let (members, vote_words) = (config.committee, words_for(config.committee));
    let mut arena = Arena::new(memory);
    let Front { summary, reservoir } = Front::carve(config, &mut arena);
    let mut arrays = Some(Arrays {
        log: Log::carve(&mut arena, config.max_labels),
        shortlist: Shortlist::carve(&mut arena, config.shortlist),
        weights: arena.take(members),
        signatures: [arena.take(members), arena.take(members)],
        votes: arena.take((config.sample_rows + config.shortlist + 1) * vote_words),
    });
    let padding = misalignment.wrapping_sub(arena.words()) % LINE;
    arena.take::<u64>(padding);
    config.model.open(config, summary, &mut arena, &mut |sampler| {
        if let Some(arrays) = arrays.take() {
            run(sampler, arrays, reservoir);
        }
    });
    arena.words().saturating_add(LINE - 1 - padding)
}

impl Config {
    /// The exact size of a learner's memory, in 64-bit words. It does not depend on the pool.
    pub fn memory_words(&self) -> Result<usize, Error> {
        self.validate()?;
        Arena::addressable(lay_out(self, &mut [], 0, &mut |_, _, _| ()))
    }
}
