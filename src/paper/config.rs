//! Settings for the published algorithms, and their own errors.

use core::ffi::CStr;
use core::fmt;

use crate::base::limits::MAX_ROWS_A_ROUND;
use crate::class::Class;
use crate::class::disjunction::Disjunction;
use crate::class::separator::Separator;

/// A hypothesis class, with the prior and the data distribution that section 6 gives it. Distances
/// are worked out in closed form for that distribution, so the pool should be drawn from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Problem {
    /// Separators through the origin. Both they and the rows' directions are uniform.
    Separators {
        /// Steps of hit-and-run from one draw to the next.
        steps: usize,
    },
    /// Monotone disjunctions of a fixed size, all equally likely.
    Disjunctions {
        /// The paper's k.
        literals: usize,
        /// The paper's p: each feature is on with this chance, independently.
        density: f32,
    },
}

impl Problem {
    /// Separators in `dim` dimensions, with enough steps for the draws to be nearly independent.
    pub fn separators(dim: usize) -> Self {
        Self::Separators { steps: Self::mixing_steps(dim) }
    }

    pub(crate) fn mixing_steps(dim: usize) -> usize {
        // In a plane one step is exact.
        if dim <= 2 { 1 } else { dim.saturating_mul(dim).saturating_mul(2) }
    }

    pub(super) fn class(self) -> &'static dyn Class {
        match self {
            Self::Separators { .. } => &Separator,
            Self::Disjunctions { .. } => &Disjunction,
        }
    }
}

/// How the next question is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Algorithm 1. Only this one stops by itself.
    Dbal,
    /// A random row.
    Passive,
    /// A random row whose label cannot be inferred.
    Cal,
    /// A random row on which two draws from the version space disagree.
    QueryByCommittee,
}

/// Settings. Start from [`Config::new`] and change the fields that matter to you.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Config {
    /// The class and the data distribution.
    pub problem: Problem,
    /// Features in a row.
    pub dim: usize,
    /// DBAL, or a baseline.
    pub method: Method,
    /// DBAL stops with an average diameter of at most this...
    pub epsilon: f32,
    /// ...except with a chance of at most this.
    pub delta: f32,
    /// The paper's m: unlabelled points drawn for each call of SELECT.
    pub points: usize,
    /// Room for labels.
    pub max_labels: usize,
    /// The most work in one call: steps of hit-and-run, proposals, or steps of CAL's search.
    pub budget: u64,
    /// The same seed, settings and calls give the same questions.
    pub seed: u64,
}

impl Config {
    /// DBAL with `epsilon` = `delta` = 0.05, 256 points, 1,024 labels and a budget of 10^9.
    pub fn new(problem: Problem, dim: usize) -> Self {
        let (epsilon, delta, budget) = (0.05, 0.05, 1_000_000_000);
        Self {
            problem,
            dim,
            method: Method::Dbal,
            epsilon,
            delta,
            points: 256,
            max_labels: 1024,
            budget,
            seed: 0,
        }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        let is_chance = |value: f32| 0.0 < value && value < 1.0;
        let require = |holds: bool, error| holds.then_some(()).ok_or(error);

        // The settings that the default learner has too keep its limits and its errors.
        let mut shared = crate::learner::Config::new(self.problem.class(), self.dim);
        shared.max_labels = self.max_labels;
        if let Problem::Disjunctions { literals, .. } = self.problem {
            shared.literals = Some(literals);
        }
        shared.validate()?;
        match self.problem {
            Problem::Separators { steps } => require(self.dim >= 2 && steps > 0, Error::Chain)?,
            Problem::Disjunctions { density, .. } => require(is_chance(density), Error::Density)?,
        }
        require(is_chance(self.epsilon) && is_chance(self.delta), Error::Confidence)?;
        require((1..=MAX_ROWS_A_ROUND).contains(&self.points), Error::Points)
    }
}

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A cause that the default learner has too.
    Common(crate::base::error::Error),
    /// `epsilon` or `delta` is not strictly between 0 and 1.
    Confidence,
    /// `points` is out of range.
    Points,
    /// Hit-and-run was given no steps, or fewer than two dimensions.
    Chain,
    /// `density` is not strictly between 0 and 1.
    Density,
    /// An estimate was asked for from no pairs.
    NoPairs,
    /// The budget ran out before the draws were made. The labels may contradict one another.
    BudgetSpent,
}

/// A C string in a static of its own. Plain literals share one section, which every firmware would
/// keep whole.
macro_rules! text {
    ($bytes:literal) => {{
        static TEXT: [u8; $bytes.len()] = *$bytes;
        const {
            let Ok(text) = CStr::from_bytes_with_nul(&TEXT) else { panic!("it must end in NUL") };
            text
        }
    }};
}

impl Error {
    pub(crate) fn text(self) -> &'static CStr {
        match self {
            Self::Common(error) => error.text(),
            Self::Confidence => text!(b"epsilon and delta must be above 0 and below 1\0"),
            Self::Points => text!(b"points must be from 1 to 1048576\0"),
            Self::Chain => text!(b"hit-and-run needs at least 2 dimensions and 1 step\0"),
            Self::Density => text!(b"density must be above 0 and below 1\0"),
            Self::NoPairs => text!(b"an estimate needs at least 1 pair\0"),
            Self::BudgetSpent => {
                text!(b"the budget of work ran out; the labels may contradict one another\0")
            }
        }
    }
}

impl From<crate::base::error::Error> for Error {
    fn from(error: crate::base::error::Error) -> Self {
        Self::Common(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Common(error) => error.fmt(f),
            _ => f.write_str(self.text().to_str().map_err(|_| fmt::Error)?),
        }
    }
}

impl core::error::Error for Error {}
