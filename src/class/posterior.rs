//! A committee of hypotheses, kept as a sample of the posterior.

use super::block::Block;
use super::probes::Probes;
use crate::base::label::Label;
use crate::base::random::Random;
use crate::base::tape::Tape;
use crate::log::Examples;
use crate::map::Map;
use crate::rows::{Row, Rows};

/// The most members that one step of work moves.
pub(crate) const ABREAST: usize = 4;

/// The least certainty that counts as sure.
pub(crate) const SURE: f32 = 3.0;
/// The certainty of any row that is sure only because it lies far beyond the others.
pub(crate) const REMOTE: f32 = 1e9;

/// The label that the summary gives a row.
#[derive(Clone, Copy, Debug, Default)]
pub struct Belief {
    /// The label.
    pub label: Label,
    /// How sure the summary is, in about standard deviations from the nearest boundary.
    pub certainty: f32,
}

impl Belief {
    /// Between two labels, given a certainty that is positive for 1.
    #[inline(always)]
    pub fn signed(certainty: f32) -> Self {
        Self { label: (certainty > 0.0).into(), certainty: certainty.abs() }
    }
}

/// A committee of one class's hypotheses, which see rows through a [`Map`].
pub trait Posterior: Map {
    /// Saves or restores every array that lasts from call to call, other than the summary and the
    /// logged rows' features. Their sizes must not depend on the log's capacity.
    fn keep(&mut self, tape: &mut dyn Tape);

    /// Replaces a member with a draw from the prior. Members are drawn in order.
    fn draw(&mut self, member: usize, random: &mut Random);

    /// Replaces member `to` with a copy of member `from`.
    fn copy(&mut self, from: usize, to: usize);

    /// Multiplies each member's weight by its likelihood of the last example, given those before it.
    fn weigh(&mut self, examples: &Examples<'_>, weights: &mut [f32]);

    /// Moves the first of these members by a Markov step that leaves the posterior unchanged, and
    /// more of them in a class that is quicker that way. Returns how many.
    fn step(&mut self, members: &[usize], examples: &Examples<'_>, random: &mut Random) -> usize;

    /// Moves a member of likelihood zero towards one that fits the examples. Returns how far it
    /// still is from that: zero once it fits.
    fn repair(&mut self, member: usize, examples: &Examples<'_>, random: &mut Random) -> f32;

    /// Sets bit `m` if member `m` gives the row the label 1, and clears every other bit. With more
    /// than two classes, as many words again follow for each further label.
    fn vote(&mut self, row: Row<'_>, votes: &mut [u64]);

    /// A quick guess at how evenly a row divides the committee: from zero, the most even, to about 1
    /// for a vote of 85 to 15, and up. Any score from `bar` up is as good as another. With a lower
    /// one, it also votes.
    fn score(&mut self, row: Row<'_>, bar: f32, votes: &mut [u64]) -> f32;

    /// Rewrites the summary from the committee, or with no examples, to know nothing. Returns the
    /// inferred noise: the share of rows whose label would differ from the best hypothesis.
    fn summarise(&mut self, examples: &Examples<'_>, probes: &mut Probes<'_>) -> f32;

    /// Sets up fresh memory, where zeros will not do.
    fn start(&mut self) {}

    /// Votes on each row of a block or, given a `bar`, scores it. A class may have a quicker way.
    fn poll(&mut self, pool: &Rows<'_>, block: &mut Block, bar: Option<f32>) {
        poll_singly(self, pool, block, bar);
    }

    /// Goes on with a long step that was left unfinished, and returns whether there was one. Until
    /// it says no, the only other calls are `vote`, `keep` and those of the map.
    fn resume(&mut self) -> bool {
        false
    }

    /// Like [`step`](Self::step), with an effort to reach hypotheses that steps would miss. It runs
    /// before a stop.
    fn leap(&mut self, members: &[usize], examples: &Examples<'_>, random: &mut Random) -> usize {
        self.step(members, examples, random)
    }

    /// What the summary makes of a row. Rows that it is sure of are used to test it before a stop.
    fn belief(&mut self, _row: Row<'_>) -> Belief {
        Belief::default()
    }

    /// The part that only a class of sets of features has.
    fn design(&mut self) -> Option<&mut dyn Design> {
        None
    }
}

/// A committee whose hypotheses are sets of features. Its user wants the set itself, and not just its
/// predictions, and dbal can compose rows for it.
pub trait Design {
    /// The chance that two members name different sets. It also forgets the rows that were noted.
    fn rivalry(&mut self) -> f32;

    /// Notes which members a row tells apart, given the votes on it and whether it is open to questions.
    fn note(&mut self, votes: &[u64], is_open: bool, random: &mut Random);

    /// The chance that two members were told apart by any of those rows, and by an open one.
    fn told_apart(&self) -> [f32; 2];

    /// The votes on the row of just one feature.
    fn backers(&self, feature: usize, votes: &mut [u64]);

    /// Whether a feature is on in a row that is labelled 0, among the first so many.
    fn is_cleared(&self, feature: usize, labels: usize) -> bool;

    /// Whether so many labels plainly call for a larger set than the settings allow.
    fn is_outgrown(&mut self, labels: usize) -> bool;
}

/// [`Posterior::poll`], a row at a time.
pub(super) fn poll_singly(
    posterior: &mut (impl Posterior + ?Sized),
    pool: &Rows<'_>,
    block: &mut Block,
    bar: Option<f32>,
) {
    for place in 0..block.rows().len() {
        let row = Row::Given(pool, block.row(place));
        match bar {
            Some(bar) => {
                let score = posterior.score(row, bar, block.votes(place));
                block.set_score(place, score);
            }
            None => posterior.vote(row, block.votes(place)),
        }
    }
}
