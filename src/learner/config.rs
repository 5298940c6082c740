//! What follows from the settings, and the one place that checks them.

use super::settings::{Config, RULES};
use super::source::Kind;
use crate::base::error::{Error, Setting};
use crate::base::label::Label;
use crate::base::limits::MAX_DIM;
use crate::class::disjunction;
use crate::class::parameters::{Disjunctions, Parameters, Separators};
use crate::committee::census::{Census, SEARCH_ANSWERS, Tally};
use crate::committee::votes::{Votes, row_words};

impl Config {
    /// What the class is told.
    pub(crate) fn parameters(&self) -> Parameters {
        let Self { dim, noise, bias, standardize, bounces, gram_labels, .. } = *self;
        let drift = self.source.drift;
        Parameters {
            dim,
            classes: self.classes,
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

    /// A label as the caller gives it, if it is one of the classes.
    pub(super) fn label(&self, label: i32) -> Result<Label, Error> {
        if (label as u32 as usize) < self.classes { Ok(label as Label) } else { Err(Error::Label) }
    }

    /// What the tallies come to. A short log that drops its labels could never hold a whole search.
    /// With two classes, the search goes on, as there is nothing else to learn.
    #[inline(never)]
    pub(super) fn census(&self, tallies: &[Tally]) -> Census {
        let is_short = self.drop_oldest && self.classes > 2;
        let most = if is_short { self.max_labels as u32 / 4 * 3 } else { SEARCH_ANSWERS };
        Census::of(tallies, most.min(SEARCH_ANSWERS))
    }

    /// Words in the votes on one row.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn vote_words(&self) -> usize {
        row_words(self.committee, self.classes)
    }

    /// These words, as the committee's votes.
    #[inline(always)]
    pub(super) fn votes<'a>(&self, bits: &'a [u64]) -> Votes<'a> {
        Votes { bits, members: self.committee, classes: self.classes }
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
        require(self.classes == 2 || self.model.scorer().is_some(), Setting::Classes)?;
        let can_design = self.model.tag() == disjunction::summary::TAG;
        require(kind != Kind::Trials || can_design, Setting::Source)?;
        require(kind == Kind::Stream || !self.drop_oldest, Setting::DropOldest)
    }
}
