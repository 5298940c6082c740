//! Where questions come from.

use super::round::Round;
use super::stage::Stage;
use crate::base::random::Random;
use crate::map::rescale::{Reconcile, reconcile};

/// Where a learner's questions come from. A program holds the code of only those that it names.
pub struct Source {
    pub(crate) kind: Kind,
    /// One step of the work that follows an update.
    pub(super) step: fn(&mut Round<'_, '_>, &mut Random) -> Stage,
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
    pub const POOL: &'static Self =
        &Self { kind: Kind::Pool, step: |_, _| Stage::IDLE, drift: None };
    /// Every program names the default, so a pool's code comes only once one is set.
    pub(super) const POOL_IN_USE: &'static Self =
        &Self { kind: Kind::Pool, step: |round, random| round.pool_step(random), drift: None };
    /// Rows arrive one at a time: see [`Learner::offer`](crate::Learner::offer).
    pub const STREAM: &'static Self = &Self {
        kind: Kind::Stream,
        step: |round, random| round.stream_step(random),
        drift: Some(reconcile),
    };
    /// dbal composes each row, for a disjunction: see
    /// [`Learner::ask_trial`](crate::Learner::ask_trial).
    pub const TRIALS: &'static Self =
        &Self { kind: Kind::Trials, step: |round, random| round.trials_step(random), drift: None };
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
