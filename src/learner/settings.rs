//! The one description of the settings. [`Config`] follows from it, and so do the words that stand
//! for the settings in the C struct and in a snapshot. The bindings read that struct.
//!
//! A new setting goes at the end. Where a program or a snapshot is older than it, it has its default.

use super::source::Source;
use crate::base::error::Setting;
use crate::base::label::Noise;
use crate::base::limits::*;
use crate::class::Class;
use crate::rows::Format;

/// What a setting means to a snapshot that was saved with another value of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Nothing.
    Free,
    /// Its cache is of no use, and the committee is drawn anew.
    Tuning,
    /// Its model would mean something else, so it is refused.
    Meaning,
}

/// The words that a setting may have, and what to report of any other.
pub(super) struct Rule {
    pub most: u32,
    pub setting: Option<Setting>,
    pub least: u8,
    pub role: Role,
}

const ANY: Rule = Rule { least: 0, most: u32::MAX, setting: None, role: Role::Free };

/// A setting's type, as a 32-bit word. A value too large for one gives a word that no rule allows.
trait Word: Copy {
    fn to_word(self) -> u32;
    fn from_word(word: u32) -> Option<Self>;
}

macro_rules! words {
    ($($type:ty: |$value:ident| $to:expr, |$word:ident| $from:expr;)*) => {$(
        impl Word for $type {
            fn to_word(self) -> u32 {
                let $value = self;
                $to
            }
            fn from_word($word: u32) -> Option<Self> {
                $from
            }
        }
    )*};
}

words! {
    usize: |count| count.try_into().unwrap_or(u32::MAX), |word| Some(word as usize);
    // Zero stands for `None`, so `Some(0)` cannot have it.
    Option<usize>: |count| count.map_or(0, |count| count.wrapping_sub(1).to_word().saturating_add(1)),
        |word| Some((word > 0).then_some(word as usize));
    bool: |on| on.into(), |word| Some(word != 0);
    // Floats that are not negative are in the order of their bits.
    f32: |number| if number == 0.0 { 0 } else { number.to_bits() }, |word| Some(f32::from_bits(word));
    Noise: |noise| noise as u32, |word| [Noise::Auto, Noise::None].get(word as usize).copied();
    Format: |format| format.code(), |word| Format::from_code(word);
}

macro_rules! settings {
    ($dim:ident => $(
        $(#[$doc:meta])+
        $name:ident: $type:ty = $default:expr, $role:ident
            $(, $least:literal..=$most:expr => $setting:ident)?;
    )*) => {
        /// A learner's settings. Start from [`Config::new`] and change the fields that matter to you.
        #[derive(Clone, Copy, Debug)]
        #[non_exhaustive]
        pub struct Config {
            /// The hypothesis class: [`Separator`](crate::Separator), [`Curve`](crate::Curve) or
            /// [`Disjunction`](crate::Disjunction).
            pub model: &'static dyn Class,
            /// Where questions come from: a pool, a stream, or trials that dbal designs.
            pub source: &'static Source,
            /// Features in a row.
            pub dim: usize,
            /// The same seed, settings and calls give the same questions on every machine.
            pub seed: u64,
            $($(#[$doc])+ pub $name: $type,)*
        }

        /// How many settings have a word.
        pub(crate) const WORDS: usize = [$(stringify!($name)),*].len();
        #[cfg(all(test, feature = "capi"))]
        pub(crate) const NAMES: [&str; WORDS] = [$(stringify!($name)),*];
        #[expect(clippy::needless_update, reason = "a setting with no range needs it")]
        pub(super) static RULES: [Rule; WORDS] = [$(
            Rule { role: Role::$role, $(least: $least, most: $most as u32, setting: Some(Setting::$setting),)? ..ANY }
        ),*];

        impl Config {
            /// The default settings for rows of `dim` features.
            #[inline(never)]
            pub fn new(model: &'static dyn Class, $dim: usize) -> Self {
                Self { model, source: Source::POOL, dim: $dim, seed: 0, $($name: $default),* }
            }

            #[inline(never)]
            pub(crate) fn words(&self) -> [u32; WORDS] {
                [$(self.$name.to_word()),*]
            }

            /// Fails only on a word that stands for no value of its type.
            #[inline(never)]
            pub(crate) fn set_words(&mut self, &[$($name),*]: &[u32; WORDS]) -> Result<(), Setting> {
                $(match Word::from_word($name) {
                    Some(value) => self.$name = value,
                    None => { $(return Err(Setting::$setting);)? }
                })*
                Ok(())
            }
        }
    };
}

const BELOW_ONE: u32 = 1_f32.to_bits() - 1;

settings! { dim =>
    /// Stop once the average diameter is confidently below this. Zero never stops.
    epsilon: f32 = 0.01, Free, 0..=BELOW_ONE => Epsilon;
    /// Whether labels may be wrong.
    noise: Noise = Noise::Auto, Tuning, 0..=1 => Noise;
    /// Separator or curve: fit an intercept.
    bias: bool = true, Meaning;
    /// Separator or curve: scale each feature from the pool and, with `bias`, centre it.
    standardize: bool = true, Meaning;
    /// Disjunction: at most so many literals; none at all is possible.
    max_literals: usize = DEFAULT_MAX_LITERALS, Tuning, 1..=MAX_LITERALS => MaxLiterals;
    /// Disjunction: exactly so many literals, as in the paper. Overrides `max_literals`.
    literals: Option<usize> = None, Tuning, 0..=MAX_LITERALS => Literals;
    /// Room in the label log.
    max_labels: usize = 1024, Free, 1..=MAX_LABELS => MaxLabels;
    /// Hypotheses kept as a sample of the posterior: a multiple of 8.
    committee: usize = DEFAULT_COMMITTEE, Tuning, 8..=MAX_COMMITTEE => Committee;
    /// Effort: rows that select chooses among.
    shortlist: usize = DEFAULT_SHORTLIST, Tuning, 1..=MAX_SHORTLIST => Shortlist;
    /// Effort: random rows that measure distances each round.
    sample_rows: usize = DEFAULT_SAMPLE_ROWS, Tuning, 1..=MAX_ROWS_A_ROUND => SampleRows;
    /// Effort: new rows tried for the shortlist each round.
    scan_rows: usize = 512, Tuning, 1..=MAX_ROWS_A_ROUND => ScanRows;
    /// Effort, separator or curve: average bounces in one move of one member. More dimensions take more.
    bounces: usize = 8 + dim.min(56), Tuning, 1..=MAX_BOUNCES => Bounces;
    /// Effort, separator or curve: keep a Gram matrix while there are at most so many labels. It takes
    /// `4 * gram_labels^2` bytes and makes bounces much cheaper. Zero turns it off.
    gram_labels: usize = DEFAULT_GRAM_LABELS, Free, 0..=MAX_GRAM_LABELS => GramLabels;
    /// Stream: recent rows kept for the scaling and the diameter.
    reservoir: usize = DEFAULT_RESERVOIR, Tuning, 2..=MAX_RESERVOIR => Reservoir;
    /// Stream: how those rows are kept. `F64` takes any row. The others take less memory, and
    /// only rows of their own format.
    reservoir_format: Format = Format::F64, Tuning, 1..=5 => ReservoirFormat;
    /// Stream: the budget. Questions are at least so many rows apart.
    rows_per_question: usize = 1, Tuning, 1..=MAX_ROWS => RowsPerQuestion;
    /// Stream: so many questions at the start are free of the budget.
    allowance: usize = 0, Tuning, 0..=MAX_ROWS => Allowance;
    /// Stream: when the log is full, drop its oldest label to make room.
    drop_oldest: bool = false, Tuning;
    /// Designed trials: at most so many items in one.
    max_items: Option<usize> = None, Tuning, 0..=MAX_DIM => MaxItems;
    /// Separator or curve: how many classes there are. Labels run from 0.
    classes: usize = 2, Meaning, 2..=MAX_CLASSES => Classes;
}
