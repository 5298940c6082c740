//! Where questions come from.

use super::round::Round;
use super::stage::Stage;
use crate::base::random::Random;
use crate::log::mark::Forecast;
use crate::map::Trouble;
use crate::map::rescale::{Reconcile, reconcile};
use crate::rows::Rows;

/// Where a learner's questions come from. A program holds the code of only those that it names.
pub struct Source {
    pub(crate) kind: Kind,
    /// One step of the work that follows an update.
    pub(super) step: fn(&mut Round<'_, '_>, &mut Random) -> Stage,
    /// What the model predicts for a row that is about to be logged, where spot checks need that.
    pub(super) forecast: fn(&mut Round<'_, '_>, &Rows<'_>, usize) -> Forecast,
    /// Lets the labels choose another map. Designed trials have only one.
    pub(super) choose_map: fn(&mut Round<'_, '_>, Trouble) -> bool,
    /// How a scaling follows rows that may drift.
    pub(super) drift: Option<Reconcile>,
}

/// The number is the one in a snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Pool = 1,
    Stream = 2,
    Trials = 3,
}

impl Source {
    /// dbal picks rows from a pool: see [`Learner::ask`](crate::Learner::ask).
    pub const POOL: &'static Self = &Self {
        kind: Kind::Pool,
        step: |_, _| Stage::IDLE,
        forecast: |_, _, _| Forecast::default(),
        choose_map: |_, _| false,
        drift: None,
    };
    /// Every program names the default, so a pool's code comes only once one is set.
    pub(super) const POOL_IN_USE: &'static Self = &Self {
        step: |round, random| round.pool_step(random),
        forecast: |round, rows, row| round.forecast(rows, row),
        choose_map: |round, trouble| round.choose_map(trouble),
        ..*Self::POOL
    };
    /// Rows arrive one at a time: see [`Learner::offer`](crate::Learner::offer).
    pub const STREAM: &'static Self = &Self {
        kind: Kind::Stream,
        step: |round, random| round.stream_step(random),
        drift: Some(reconcile),
        ..*Self::POOL_IN_USE
    };
    /// dbal composes each row, for a disjunction: see
    /// [`Learner::ask_trial`](crate::Learner::ask_trial).
    pub const TRIALS: &'static Self = &Self {
        kind: Kind::Trials,
        step: |round, random| round.trials_step(random),
        ..*Self::POOL
    };
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

impl core::fmt::Debug for Source {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.kind.fmt(f)
    }
}
