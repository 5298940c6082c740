//! What lies where in a learner's memory.

use super::batch::remembered_rows;
use super::progress::Progress;
use super::round::{Arrays, Job, Round};
use super::settings::Config;
use super::shortlist::Shortlist;
use super::source::Kind;
use super::spot_check::Extreme;
use crate::base::arena::{Arena, Layout};
use crate::base::error::Error;
use crate::base::slices::{after, after_mut};
use crate::class::{Parameters, block};
use crate::committee::census::Tally;
use crate::log::Log;
use crate::log::mark::Mark;
use crate::rows::Rows;

/// The words to which the class's arrays are aligned: a cache line, or on a small machine, one
/// vector. Vectors that straddle two lines load at half the speed.
const LINE: usize = if usize::BITS > 32 { 8 } else { 2 };

/// The numbers of the arrays that are also reached singly.
const SUMMARY: usize = 0;
const RESERVOIR: usize = 1;
const LOG: usize = 2;
const TALLIES: usize = LOG + 4;

/// All that follows from the settings about a learner's memory. It is worked out once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    pub(super) parameters: Parameters,
    layout: Layout,
    /// Values in a row of the log.
    pub(super) log_width: usize,
    /// Words from the start of the memory to the first cache line.
    misalignment: usize,
}

impl Plan {
    /// For valid settings. The arrays are added in the order in which `open` takes them.
    pub(crate) fn of(config: &Config) -> Self {
        let parameters = config.parameters();
        let log_width = config.model.own_row_words(&parameters).map_or(config.dim, |_| 0);
        let mut plan = Self { parameters, layout: Layout::default(), log_width, misalignment: 0 };
        let Self { parameters, layout, .. } = &mut plan;
        let only_for = |kind, count| if config.source.kind == kind { count } else { 0 };
        layout.add::<u32>(config.model.summary_words(parameters));
        layout.add::<u8>(
            only_for(Kind::Stream, config.reservoir).saturating_mul(config.reservoir_width()),
        );
        Log::plan(layout, config.max_labels, log_width);
        layout.add::<Tally>(config.classes);
        Shortlist::plan(layout, config.shortlist);
        layout.add::<f32>(config.committee);
        layout.add::<u64>((config.sample_rows + config.shortlist + 1) * config.vote_words());
        layout.add::<Extreme>(config.classes);
        layout.add::<u8>(only_for(Kind::Trials, config.dim.div_ceil(8)));
        let scratch = (block::ROWS + remembered_rows(config)) * config.vote_words();
        layout.add_unwritten::<u64>(scratch + (layout.words() + scratch).wrapping_neg() % LINE);
        config.model.plan(parameters, layout);
        plan
    }

    pub(crate) fn words(&self) -> Result<usize, Error> {
        self.layout.check_size().map(|()| self.layout.words() + LINE - 1)
    }

    /// Sets up fresh memory, and notes where its cache lines fall. If it later moves, only speed can
    /// suffer.
    pub(super) fn clear(&mut self, memory: &mut [u64]) {
        self.misalignment = (memory.as_ptr().addr() / size_of::<u64>()).wrapping_neg() % LINE;
        self.layout.clear(after_mut(memory, self.misalignment));
    }

    /// Copies the memory's contents to the front of each array of a larger plan.
    pub(super) fn copy(&self, memory: &[u64], larger: &Self, to: &mut [u64]) {
        let to = after_mut(to, larger.misalignment);
        self.layout.copy(after(memory, self.misalignment), &larger.layout, to);
    }

    /// Becomes the plan for more classes, in the same memory.
    pub(super) fn stretch(&mut self, larger: &Self, memory: &mut [u64]) {
        self.layout.stretch(&larger.layout, after_mut(memory, self.misalignment));
        *self = Self { misalignment: self.misalignment, ..*larger };
    }

    /// Runs `run` over the memory, and over this pool unless there is a reservoir in its place.
    #[inline(always)]
    pub(super) fn open(
        &self,
        config: &Config,
        progress: &mut Progress,
        pool: &Rows<'_>,
        memory: &mut [u64],
        run: &mut dyn Job,
    ) {
        let arena = &mut Arena::new(&self.layout, after_mut(memory, self.misalignment));
        let summary = arena.take();
        let count = progress.listening.seen.min(config.reservoir);
        let recent = &Rows::packed(arena.take(), config.reservoir_format, count, config.dim);
        let pool = if config.source.kind == Kind::Stream { recent } else { pool };
        // Filling these where they lie keeps a second copy of them off the stack.
        let (log, arrays) = (&mut Log::default(), &mut Arrays::default());
        log.take(arena, self.log_width);
        arrays.take(arena);
        let parameters = &self.parameters;
        config.model.open(parameters, summary, arena, &mut |posterior| {
            run.run(&mut Round { config, parameters, pool, progress, posterior, log, arrays });
        });
    }

    pub(super) fn summary<'m>(&self, memory: &'m [u64]) -> &'m [u32] {
        self.layout.array(after(memory, self.misalignment), SUMMARY)
    }

    pub(super) fn summary_mut<'m>(&self, memory: &'m mut [u64]) -> &'m mut [u32] {
        self.layout.array_mut(after_mut(memory, self.misalignment), SUMMARY)
    }

    pub(super) fn tallies<'m>(&self, memory: &'m [u64]) -> &'m [Tally] {
        self.layout.array(after(memory, self.misalignment), TALLIES)
    }

    /// A stream's recent rows, as the caller gave them.
    pub(super) fn reservoir<'m>(&self, memory: &'m mut [u64]) -> &'m mut [u8] {
        self.layout.array_mut(after_mut(memory, self.misalignment), RESERVOIR)
    }

    /// The log's keys and marks, for all its room.
    pub(super) fn entries<'m>(
        &self,
        memory: &'m [u64],
    ) -> impl Iterator<Item = (usize, Mark)> + Clone + use<'m> {
        Log::read(&self.layout, after(memory, self.misalignment), LOG)
    }
}

impl Config {
    /// The exact size of a learner's memory, in 64-bit words. It does not depend on the pool.
    pub fn memory_words(&self) -> Result<usize, Error> {
        self.validate()?;
        Plan::of(self).words()
    }
}
