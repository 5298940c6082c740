//! Hypothesis classes. A [`Class`] is a constant descriptor, and a [`Sampler`] is its view of one
//! learner's memory. The learner reaches both through `dyn`, so a program holds the code of only
//! those classes that it names.

mod block;
pub(crate) mod disjunction;
pub(crate) mod model;
pub(crate) mod separator;
#[cfg(test)]
mod tests;

use core::ops::Range;

use crate::config::Config;
use crate::error::Error;
pub use crate::random::Random;
pub use crate::store::arena::Arena;
use crate::store::at;
use crate::store::rows::Rows;
pub use crate::store::tape::Tape;
use crate::store::walk::Walk;
pub use block::Block;

const POOR_NOISE: f32 = 0.15;
/// The most members that one step of work moves.
pub(crate) const ABREAST: usize = 4;

/// The first `count` entries of the label log, of which `positives` say 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Labels {
    /// How many entries.
    pub count: usize,
    /// How many of them say 1.
    pub positives: usize,
}

impl Labels {
    pub(crate) fn add(&mut self, label: bool) {
        self.count += 1;
        self.positives += usize::from(label);
    }

    pub(crate) fn remove(&mut self, label: bool) {
        self.count -= 1;
        self.positives -= usize::from(label);
    }

    /// The label, if any, that has been given at most `most` times and is far outnumbered.
    pub(crate) fn rare(self, most: usize) -> Option<bool> {
        let few = self.minority();
        (few <= most && self.count - few >= 3 * (few + 1)).then_some(few == self.positives)
    }

    /// How many say what fewer of them say.
    pub fn minority(self) -> usize {
        self.positives.min(self.count - self.positives)
    }
}

/// A hypothesis class: what memory it needs, which rows it takes, and how its summary predicts.
///
/// The summary is a few plain words that stand for the whole committee. It is what users predict
/// with and export. It also holds whatever gives stored rows their meaning, such as a scaling.
pub trait Class: Sync + core::fmt::Debug {
    /// A number that no other class uses, to mark exported models.
    fn tag(&self) -> u32;

    /// Words in the summary.
    fn summary_words(&self, config: &Config) -> usize;

    /// Takes the class's memory from `arena` and hands `run` a sampler over it. To find the size,
    /// this is also called with an empty arena and summary; `run` may then be skipped.
    fn open<'a>(
        &self,
        config: &'a Config,
        summary: &'a mut [u32],
        arena: &mut Arena<'a>,
        run: &mut dyn FnMut(&mut dyn Sampler),
    );

    /// An inferred noise above this is a poor fit, once there are so many labels.
    fn poor_noise(&self, _config: &Config, _labels: usize) -> f32 {
        POOR_NOISE
    }

    /// Refuses rows that hold a value this class cannot take, and names the first.
    fn check(&self, rows: &Rows<'_>) -> Result<(), Error>;

    /// For each row, a number that is positive where the summary gives the label 1.
    /// The rows may not have been checked. Returns whether it saw for itself that they are valid.
    fn margins(&self, summary: &[u32], rows: &Rows<'_>, margins: &mut [f32]) -> bool;

    /// The chance that a row with this margin would be labelled 1.
    fn probability(&self, summary: &[u32], margin: f32) -> f32;
}

/// Refuses rows of the wrong width, or with a value that the class cannot take.
pub(crate) fn check_rows(class: &dyn Class, dim: usize, rows: &Rows<'_>) -> Result<(), Error> {
    if rows.dim() == dim { class.check(rows) } else { Err(Error::DimMismatch) }
}

/// Like [`check_rows`], where there must be at least one.
pub(crate) fn check_pool(class: &dyn Class, dim: usize, pool: &Rows<'_>) -> Result<(), Error> {
    check_rows(class, dim, pool)?;
    if pool.count() > 0 { Ok(()) } else { Err(Error::EmptyPool) }
}

/// Rows that are typical of the data, by which a summary is calibrated.
#[derive(Debug)]
pub struct Probes<'a> {
    pool: &'a Rows<'a>,
    walk: Walk,
    left: usize,
}

impl<'a> Probes<'a> {
    /// Up to `most` rows along `walk`, or where it has none, of the `stored` rows.
    pub(crate) fn new(pool: &'a Rows<'a>, walk: Walk, stored: usize, most: usize) -> Self {
        let left = if walk.count() > 0 { walk.count() } else { stored };
        Self { pool, walk, left: left.min(most) }
    }

    /// Makes the next of them the sampler's loaded row, and says whether there was one.
    pub fn load_next(&mut self, sampler: &mut dyn Sampler) -> bool {
        let Some(left) = self.left.checked_sub(1) else { return false };
        self.left = left;
        if self.walk.count() > 0 {
            sampler.load(self.pool, self.walk.next());
        } else {
            sampler.recall(left);
        }
        true
    }
}

/// A committee of one class's hypotheses, with that class's copies of the labelled rows.
///
/// Several calls are about the *loaded* row, the one last given to [`load`](Self::load) or
/// [`recall`](Self::recall). Any call that is about members or stored rows may forget it.
pub trait Sampler {
    /// Sets up fresh memory, and a summary that knows nothing.
    fn start(&mut self);

    /// Saves or restores every array that lasts from call to call, other than the summary and the
    /// stored rows. Their sizes must not depend on `max_labels`, and `start` must have filled them.
    fn keep(&mut self, tape: &mut dyn Tape);

    /// Studies some columns of rows that are typical of the data, for [`rescale`](Self::rescale).
    fn survey(&mut self, _rows: &Rows<'_>, _columns: Range<usize>) {}

    /// Once every column is surveyed, takes on their scale, and brings the `stored` rows and the
    /// summary in line with it. Returns whether anything changed: the committee is then drawn anew.
    /// The first `labels` stored rows are labelled, and may have a say too.
    fn rescale(&mut self, _stored: usize, _labels: usize) -> bool {
        false
    }

    /// Like [`rescale`](Self::rescale), where the summary's mistakes show that a scale is too coarse.
    fn zoom_in(&mut self, _stored: usize, _labels: usize) -> bool {
        false
    }

    /// The same, where the last of the labels, which is not yet learned, shows that one is too fine.
    fn zoom_out(&mut self, _stored: usize, _labels: usize) -> bool {
        false
    }

    /// Prepares to store a row that no survey has seen, so that nothing of it is lost.
    fn admit(&mut self, _rows: &Rows<'_>, _row: usize) {}

    /// Reads one row.
    fn load(&mut self, rows: &Rows<'_>, row: usize);

    /// The loaded row as words. A snapshot saves them, and puts them back here to be stored.
    fn loaded(&mut self) -> &mut [u32];

    /// A hash of a row, the same for equal rows under any scaling. It may load that row.
    fn fingerprint(&mut self, rows: &Rows<'_>, row: usize) -> u32 {
        rows.fingerprint(row)
    }

    /// Keeps the loaded row and its label as entry `slot` of the log, which is then the last.
    fn store(&mut self, slot: usize, label: bool);

    /// Makes a stored row the loaded one.
    fn recall(&mut self, slot: usize);

    /// Gives a stored row the other label.
    fn flip(&mut self, slot: usize);

    /// Exchanges two stored rows, with their labels.
    fn swap(&mut self, a: usize, b: usize);

    /// Sets bit `m` if member `m` gives the loaded row the label 1, and clears every other bit.
    fn vote(&mut self, votes: &mut [u64]);

    /// A quick guess at how evenly the loaded row divides the committee: from zero, the most even,
    /// to about 1 for a vote of 85 to 15, and up. Any score from `bar` up is as good as another. With
    /// a lower one, it also votes.
    fn score(&mut self, bar: f32, votes: &mut [u64]) -> f32;

    /// [`vote`](Self::vote) on each row of a block, for a class that has a quicker way.
    fn vote_on(&mut self, pool: &Rows<'_>, block: &mut Block) {
        block.vote_singly(self, pool);
    }

    /// The same for [`score`](Self::score).
    fn score_each(&mut self, pool: &Rows<'_>, block: &mut Block, bar: f32) {
        block.score_singly(self, pool, bar);
    }

    /// Whether asking about rows far from the labelled ones is how this class finds a rare label.
    fn explores(&self) -> bool {
        false
    }

    /// How far the loaded row is from the nearest of the first `stored`, in a class that explores.
    fn novelty(&mut self, _stored: usize) -> f32 {
        0.0
    }

    /// Replaces a member with a draw from the prior. Members are drawn in order.
    fn draw(&mut self, member: usize, random: &mut Random);

    /// Replaces member `to` with a copy of member `from`.
    fn copy(&mut self, from: usize, to: usize);

    /// Multiplies each member's weight by its likelihood of the last of `labels`, given those
    /// before it.
    fn weigh(&mut self, labels: Labels, weights: &mut [f32]);

    /// Moves a member by a Markov step that leaves the posterior given `labels` unchanged.
    fn step(&mut self, member: usize, labels: Labels, random: &mut Random);

    /// [`step`](Self::step) for the first of these members, and for more of them in a class that is
    /// quicker that way. Returns how many.
    fn step_several(&mut self, members: &[usize], labels: Labels, random: &mut Random) -> usize {
        self.step(at(members, 0), labels, random);
        1
    }

    /// Goes on with a long step that was left unfinished, and returns whether there was one. Until
    /// it says no, the only other calls are those about the loaded row (but not its `novelty`), the
    /// stored rows and the scale, and `keep`.
    fn resume(&mut self) -> bool {
        false
    }

    /// How many times each member leaps before a stop.
    fn leaps(&self) -> usize {
        1
    }

    /// Like [`step_several`](Self::step_several), with an effort to reach hypotheses that steps would
    /// miss. It runs before a stop.
    fn leap(&mut self, members: &[usize], labels: Labels, random: &mut Random) -> usize {
        self.step_several(members, labels, random)
    }

    /// Moves a member of likelihood zero towards one that fits `labels`. Returns how far it still
    /// is from that: zero once it fits.
    fn repair(&mut self, member: usize, labels: Labels, random: &mut Random) -> f32;

    /// In a class whose user wants the hypothesis itself, and not just its predictions: gives each
    /// member a number that only the same hypothesis has. They all start as zero.
    fn identify(&self, _identities: &mut [u32]) {}

    /// Whether a feature is on in a row that is labelled 0, in a class of sets of features.
    fn is_cleared(&self, _feature: usize, _labels: Labels) -> bool {
        true
    }

    /// The votes on the set of just one feature, in a class of sets of features.
    fn backers(&self, _feature: usize, _votes: &mut [u64]) {}

    /// How sure the summary is of the loaded row's label, in about standard deviations, and positive
    /// where it gives 1. Rows that it is sure of are used to test it before a stop.
    fn certainty(&mut self) -> f32 {
        0.0
    }

    /// Whether the labels plainly call for a larger hypothesis than the settings allow.
    fn is_outgrown(&mut self, _labels: Labels) -> bool {
        false
    }

    /// Rewrites the summary from the committee, or with no labels, to know nothing. Returns the
    /// inferred noise: the share of rows whose label would differ from the best hypothesis.
    fn summarise(&mut self, labels: Labels, probes: &mut Probes<'_>) -> f32;
}
