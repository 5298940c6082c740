//! All that changes in a learner, apart from its arrays.

use super::settings::Config;
use super::spot_check::Aim;
use super::stage::{Stage, Update};
use super::status::{State, Status};
use crate::base::random::Random;
use crate::base::slices::at;
use crate::class::Parameters;
use crate::committee::census::Tally;
use crate::committee::estimate::Diameter;
use crate::rows::walk::Walk;

/// The fit is judged once this many labels have outweighed the prior.
const POOR_FIT_LABELS: usize = 20;
/// A model is a poor fit to so many labels of a class that it never predicts.
const UNEXPLAINED_LABELS: u32 = 4;
/// Rows that must arrive before there is a scale to ask by.
pub(super) const FIRST_ROWS: usize = 16;

/// The numbers that belong with the log: no amount of work could find them again.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Ledger {
    /// Ids given out so far, to rows from outside a pool.
    pub ids: u32,
    /// A stream's questions so far, and its rows since the last. Neither count wraps.
    pub questions: u32,
    pub quiet_rows: u32,
    /// The last pool's length, and a hash of some of its rows.
    pub pool_rows: u32,
    pub pool_print: u32,
    /// Rows that have joined or left the unlabelled ones since the audit began.
    pub audit_drift: u32,
    /// Only in a snapshot: the warning must outlast the cache, as the model does.
    pub poor_fit: u32,
    /// One more than the row of the pool that was last asked about, or zero.
    pub asked: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Progress {
    pub(super) stage: Stage,
    /// Steps done so far. Each step's generator is seeded from it.
    pub(super) steps: u64,
    /// The log's entries, its labels to learn from, and those that the committee has taken in.
    pub(super) entries: usize,
    pub(super) logged: usize,
    pub(super) learned: usize,
    pub(super) ledger: Ledger,
    /// The log's last so many entries are a batch, of which nothing has been heard.
    pub(super) batch: usize,
    /// The order of the rows that measure distances, and of those tried for the shortlist.
    pub(super) sample_walk: Walk,
    pub(super) scan_walk: Walk,
    pub(super) probe_walk: Walk,
    /// The rows of `Arrays::votes` that hold the sample, and the shortlist.
    pub(super) sampled: usize,
    pub(super) shortlisted: usize,
    pub(super) fit: Fit,
    pub(super) check: Check,
    pub(super) listening: Listening,
    pub(super) state: State,
    pub(super) diameter: Option<f32>,
    pub(super) noise: f32,
    pub(super) conflict: Option<usize>,
}

impl Progress {
    /// One copy of this code serves all.
    #[inline(never)]
    pub(crate) fn fresh() -> Self {
        Self::default()
    }

    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn next_random(&mut self, seed: u64) -> Random {
        self.steps = self.steps.wrapping_add(1);
        Random::new(seed, self.steps)
    }

    pub(super) fn has_work(&self) -> bool {
        !matches!(self.stage, Stage::Waiting { .. })
    }

    pub(super) fn stop(&mut self, state: State) -> Stage {
        self.state = state;
        Stage::IDLE
    }

    /// Starts again from the prior, to learn the whole log anew.
    #[inline(never)]
    pub(super) fn rebuild(&mut self) {
        (self.learned, self.state, self.stage) = (0, State::Learning, Stage::default());
        (self.fit.reviewed, self.fit.is_summarised) = (0, false);
    }

    /// Drops the last verdict and question, after a change that leaves the committee valid.
    #[inline(never)]
    pub(super) fn check_again(&mut self) {
        if self.state != State::Contradiction && !matches!(self.stage, Stage::Update(_)) {
            self.state = State::Learning;
            self.stage = Stage::Update(Update::Weigh { in_hand: 0 });
        }
    }

    #[inline(never)]
    pub(super) fn is_noisy(&self, config: &Config, parameters: &Parameters) -> bool {
        let labels = self.learned;
        labels >= POOR_FIT_LABELS && self.noise > config.model.poor_noise(parameters, labels)
    }

    pub(super) fn is_poor_fit(
        &self,
        config: &Config,
        parameters: &Parameters,
        tallies: &[Tally],
    ) -> bool {
        match (self.state, self.fit.finding) {
            (State::Contradiction, _) | (_, Finding::Refuted | Finding::PoorWhenSaved) => true,
            // They may be flukes, or a class that no hypothesis can describe.
            (State::OneClass | State::Converged, _)
                if config.census(tallies).unexplained >= UNEXPLAINED_LABELS =>
            {
                true
            }
            (_, finding) => finding == Finding::Open && self.is_noisy(config, parameters),
        }
    }

    #[inline(always)]
    pub(super) fn status(
        &self,
        config: &Config,
        parameters: &Parameters,
        tallies: &[Tally],
    ) -> Status {
        Status {
            state: self.state,
            labels: self.logged,
            positives: at(tallies, 1).labels as usize,
            unseen: tallies.iter().rfold(0, |bits, it| bits << 1 | u64::from(it.labels == 0)),
            entries: self.entries,
            diameter: self.diameter.unwrap_or(1.0),
            noise: self.noise,
            poor_fit: self.is_poor_fit(config, parameters, tallies),
            conflict: self.conflict.filter(|_| self.state == State::Contradiction),
        }
    }
}

/// What has been gathered since the last label.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Check {
    /// Over all rows, over those with no label, and over those that could be asked about.
    pub diameters: [Diameter; 3],
    /// Finished draws of the committee, and the sums of their ambiguities over all and open rows.
    pub draws: u32,
    pub ambiguities: [f32; 2],
    pub rows_this_draw: u32,
    /// The share of the current draw's pairs that name different hypotheses.
    pub rivalry: f32,
    /// The last open row that divided a draw.
    pub witness: Option<usize>,
}

/// What the labels say of the model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Finding {
    /// Many are against it, as they are near any blurred boundary. The inferred noise must decide.
    #[default]
    Open,
    /// So few are against it that a high inferred noise is only the prior's guess.
    Close,
    Refuted,
    /// A poor fit when it was saved, and not yet learned again.
    PoorWhenSaved,
}

/// What is kept between reviews of the labels.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Fit {
    /// The count of labels at the last.
    pub reviewed: usize,
    pub finding: Finding,
    /// Whether the last was as a stop neared, and called for no check.
    pub has_passed: bool,
    pub aim: Aim,
    /// Whether the summary is for the map in use.
    pub is_summarised: bool,
    /// The count of labels at which the maps are next weighed.
    pub next_weighing: usize,
}

impl Fit {
    /// Has the maps weighed, and the model reviewed, at the next chance.
    pub(super) fn reopen(&mut self) {
        (self.reviewed, self.next_weighing) = (0, 0);
    }
}

/// What the learner wants of the rows to come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Wish {
    /// Only to notice if they move.
    #[default]
    Watch,
    /// Evidence for the stop rule.
    Evidence,
    /// A label for one that splits the committee.
    Split,
    /// A label for one that the model is sure of, as a spot check.
    Test,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Listening {
    pub wish: Wish,
    /// Rows seen. Once the reservoir is mature, this goes round and round its second half.
    pub seen: usize,
    /// The disagreement on recent rows, beyond what was expected of them.
    pub doubt: f32,
    /// Rows that divided the committee, and could have been asked about, since the last that was.
    pub passed: u32,
    /// The least novelty that will do for a spot check.
    pub novelty: f32,
    /// About how many questions are out.
    pub unanswered: u32,
}

impl Listening {
    pub(super) fn is_warm(&self, reservoir: usize) -> bool {
        self.seen >= FIRST_ROWS.min(reservoir)
    }

    /// Questions that are never answered must not count for ever.
    pub(super) fn hear_back(&mut self) {
        self.unanswered -= self.unanswered.div_ceil(4);
    }
}
