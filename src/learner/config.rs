//! What follows from the settings, and the one place that checks them.

use super::settings::{Config, RULES};
use super::source::Kind;
use crate::base::error::{Error, Setting};
use crate::base::limits::MAX_DIM;
use crate::class::disjunction;
use crate::class::parameters::{Disjunctions, Parameters, Separators};

impl Config {
    /// What the class is told.
    pub(crate) fn parameters(&self) -> Parameters {
        let Self { dim, noise, bias, standardize, bounces, gram_labels, .. } = *self;
        let drift = self.source.drift;
        Parameters {
            dim,
            members: self.committee,
            capacity: self.max_labels,
            noise,
            separator: Separators { bounces, gram_labels, bias, standardize, drift },
            disjunction: Disjunctions {
                seats: self.literals.unwrap_or(self.max_literals.min(dim)),
                exact: self.literals.is_some(),
                designed: self.source.kind == Kind::Trials,
            },
        }
    }

    /// Bytes in one row of the reservoir.
    pub(super) fn reservoir_width(&self) -> usize {
        self.reservoir_format.strides(self.dim)[0].unsigned_abs()
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let require = |holds: bool, setting| holds.then_some(()).ok_or(Error::Setting(setting));
        require((1..=MAX_DIM).contains(&self.dim), Setting::Dim)?;
        for (rule, word) in RULES.iter().zip(&self.words()) {
            if let Some(setting) = rule.setting {
                require((rule.least.into()..=rule.most).contains(word), setting)?;
            }
        }
        let kind = self.source.kind;
        require(self.literals.unwrap_or(0) <= self.dim, Setting::Literals)?;
        require(self.committee.is_multiple_of(8), Setting::Committee)?;
        let can_design = self.model.tag() == disjunction::summary::TAG;
        require(kind != Kind::Trials || can_design, Setting::Source)?;
        require(kind == Kind::Stream || !self.drop_oldest, Setting::DropOldest)
    }
}
