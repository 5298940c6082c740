//! Settings, their limits, and the one place that checks them.

use super::source::{Kind, Source};
use crate::base::error::{Error, Setting};
use crate::base::label::Noise;
use crate::base::limits::*;
use crate::class::parameters::{Disjunctions, Parameters, Separators};
use crate::class::{Class, disjunction};
use crate::rows::Format;

/// A learner's settings. Start from [`Config::new`] and change the fields that matter to you.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Config {
    /// The hypothesis class: [`Separator`](crate::Separator) or
    /// [`Disjunction`](crate::Disjunction).
    pub model: &'static dyn Class,
    /// Where questions come from: a pool, a stream, or trials that dbal designs.
    pub source: &'static Source,
    /// Features in a row.
    pub dim: usize,
    /// Stop once the average diameter is confidently below this. Zero never stops.
    pub epsilon: f32,
    /// Whether labels may be wrong.
    pub noise: Noise,
    /// Separator: fit an intercept.
    pub bias: bool,
    /// Separator: scale each feature from the pool and, with `bias`, centre it.
    pub standardize: bool,
    /// Disjunction: at most so many literals; none at all is possible.
    pub max_literals: usize,
    /// Disjunction: exactly so many literals, as in the paper. Overrides `max_literals`.
    pub literals: Option<usize>,
    /// Room in the label log.
    pub max_labels: usize,
    /// Hypotheses kept as a sample of the posterior: a multiple of 8.
    pub committee: usize,
    /// The same seed, settings and calls give the same questions on every machine.
    pub seed: u64,
    /// Effort: rows that select chooses among.
    pub shortlist: usize,
    /// Effort: random rows that measure distances each round.
    pub sample_rows: usize,
    /// Effort: new rows tried for the shortlist each round.
    pub scan_rows: usize,
    /// Effort, separator: average bounces in one move of one member.
    pub bounces: usize,
    /// Effort, separator: keep a Gram matrix while there are at most so many labels. It takes
    /// `4 * gram_labels^2` bytes and makes bounces much cheaper. Zero turns it off.
    pub gram_labels: usize,
    /// Stream: recent rows kept for the scaling and the diameter.
    pub reservoir: usize,
    /// Stream: how those rows are kept. `F64` takes any row. The others take less memory, and
    /// only rows of their own format.
    pub reservoir_format: Format,
    /// Stream: the budget. Questions are at least so many rows apart.
    pub rows_per_question: usize,
    /// Stream: so many questions at the start are free of the budget.
    pub allowance: usize,
    /// Stream: when the log is full, drop its oldest label to make room.
    pub drop_oldest: bool,
    /// Designed trials: at most so many items in one.
    pub max_items: Option<usize>,
}

impl Config {
    /// The default settings for rows of `dim` features.
    pub fn new(model: &'static dyn Class, dim: usize) -> Self {
        Self {
            model,
            source: Source::POOL,
            dim,
            epsilon: 0.01,
            noise: Noise::Auto,
            bias: true,
            standardize: true,
            max_literals: DEFAULT_MAX_LITERALS,
            literals: None,
            max_labels: 1024,
            committee: DEFAULT_COMMITTEE,
            seed: 0,
            shortlist: DEFAULT_SHORTLIST,
            sample_rows: DEFAULT_SAMPLE_ROWS,
            scan_rows: 512,
            // More dimensions take more bounces to cross.
            bounces: 8 + dim.min(56),
            gram_labels: DEFAULT_GRAM_LABELS,
            reservoir: DEFAULT_RESERVOIR,
            reservoir_format: Format::F64,
            rows_per_question: 1,
            allowance: 0,
            drop_oldest: false,
            max_items: None,
        }
    }

    /// What the class is told.
    pub(crate) fn parameters(&self) -> Parameters {
        let Self { dim, noise, bias, standardize, bounces, gram_labels, .. } = *self;
        let drifts = self.source.kind == Kind::Stream;
        Parameters {
            dim,
            members: self.committee,
            capacity: self.max_labels,
            noise,
            separator: Separators { bounces, gram_labels, bias, standardize, drifts },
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
        let within = |value: usize, most: usize| (1..=most).contains(&value);
        let require = |holds: bool, setting| holds.then_some(()).ok_or(Error::Setting(setting));

        require(within(self.dim, MAX_DIM), Setting::Dim)?;
        require((0.0..1.0).contains(&self.epsilon), Setting::Epsilon)?;
        require(within(self.max_literals, MAX_LITERALS), Setting::MaxLiterals)?;
        let literals = self.literals.unwrap_or(1);
        require(within(literals, MAX_LITERALS.min(self.dim)), Setting::Literals)?;
        require(within(self.max_labels, MAX_LABELS), Setting::MaxLabels)?;
        let whole_bytes = self.committee.is_multiple_of(8);
        require(whole_bytes && within(self.committee, MAX_COMMITTEE), Setting::Committee)?;
        require(within(self.shortlist, MAX_SHORTLIST), Setting::Shortlist)?;
        require(within(self.sample_rows, MAX_ROWS_A_ROUND), Setting::SampleRows)?;
        require(within(self.scan_rows, MAX_ROWS_A_ROUND), Setting::ScanRows)?;
        require(within(self.bounces, MAX_BOUNCES), Setting::Bounces)?;
        require(self.gram_labels <= MAX_GRAM_LABELS, Setting::GramLabels)?;

        let kind = self.source.kind;
        require(
            kind != Kind::Trials || self.model.tag() == disjunction::summary::TAG,
            Setting::Source,
        )?;
        require((2..=MAX_RESERVOIR).contains(&self.reservoir), Setting::Reservoir)?;
        require(within(self.rows_per_question, MAX_ROWS), Setting::RowsPerQuestion)?;
        require(self.allowance <= MAX_ROWS, Setting::Allowance)?;
        require(kind == Kind::Stream || !self.drop_oldest, Setting::DropOldest)?;
        require(within(self.max_items.unwrap_or(1), MAX_DIM), Setting::MaxItems)
    }
}
