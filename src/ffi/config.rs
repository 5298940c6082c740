//! Hypothesis classes and settings.

use core::mem::offset_of;

use super::paper::dbal_paper_config;
use super::pointer::{attempt, check, input, inputs, outputs};
use super::result::{DBAL_ERROR_CONFIG_SIZE, DBAL_OK, Refusal, dbal_result};
use crate::class::{Class, Predictor};
use crate::{
    Config, Curve, Disjunction, Error, Separator, SmallCurve, SmallMulticlassCurve,
    SmallMulticlassSeparator, SmallSeparator, Source,
};

/// A hypothesis class, such as DBAL_SEPARATOR or DBAL_DISJUNCTION.
pub struct dbal_class {
    pub(super) predictor: &'static dyn Predictor,
    /// One that only predicts has none.
    class: Option<&'static dyn Class>,
}

impl dbal_class {
    const fn of(class: &'static dyn Class) -> Self {
        Self { predictor: class, class: Some(class) }
    }
}

/// The class of linear separators. A program that never calls this holds none of its code.
#[unsafe(no_mangle)]
pub extern "C" fn dbal_separator() -> *const dbal_class {
    static CLASS: dbal_class = dbal_class::of(&Separator);
    &raw const CLASS
}

/// The same for a firmware, in less flash and RAM. It has no Gram matrix, it scales each column by
/// medians, its model is the members' plain mean, and its log holds each row only as scaled.
#[unsafe(no_mangle)]
pub extern "C" fn dbal_small_separator() -> *const dbal_class {
    static CLASS: dbal_class = dbal_class::of(&SmallSeparator);
    &raw const CLASS
}

/// The class of boundaries that may bend. A program that never calls this holds none of its code.
#[unsafe(no_mangle)]
pub extern "C" fn dbal_curve() -> *const dbal_class {
    static CLASS: dbal_class = dbal_class::of(&Curve);
    &raw const CLASS
}

/// The same for a firmware: a small separator over one fixed map, of 16 landmarks.
#[unsafe(no_mangle)]
pub extern "C" fn dbal_small_curve() -> *const dbal_class {
    static CLASS: dbal_class = dbal_class::of(&SmallCurve);
    &raw const CLASS
}

/// The small separator, for any number of classes.
#[unsafe(no_mangle)]
pub extern "C" fn dbal_small_multiclass_separator() -> *const dbal_class {
    static CLASS: dbal_class = dbal_class::of(&SmallMulticlassSeparator);
    &raw const CLASS
}

/// The small curve, for any number of classes.
#[unsafe(no_mangle)]
pub extern "C" fn dbal_small_multiclass_curve() -> *const dbal_class {
    static CLASS: dbal_class = dbal_class::of(&SmallMulticlassCurve);
    &raw const CLASS
}

/// The class of monotone disjunctions. A program that never calls this holds none of its code.
#[unsafe(no_mangle)]
pub extern "C" fn dbal_disjunction() -> *const dbal_class {
    static CLASS: dbal_class = dbal_class::of(&Disjunction);
    &raw const CLASS
}

/// Separators of two classes, for a program that only predicts from an exported one. It holds no code to learn.
#[unsafe(no_mangle)]
pub extern "C" fn dbal_exported_separator() -> *const dbal_class {
    static CLASS: dbal_class = dbal_class { predictor: &SmallSeparator, class: None };
    &raw const CLASS
}

/// The same for any number of classes.
#[unsafe(no_mangle)]
pub extern "C" fn dbal_exported_multiclass_separator() -> *const dbal_class {
    static CLASS: dbal_class = dbal_class { predictor: &Separator, class: None };
    &raw const CLASS
}

/// The same for curves, small or not, of any number of classes.
#[unsafe(no_mangle)]
pub extern "C" fn dbal_exported_curve() -> *const dbal_class {
    static CLASS: dbal_class = dbal_class { predictor: &Curve, class: None };
    &raw const CLASS
}

/// The same for disjunctions.
#[unsafe(no_mangle)]
pub extern "C" fn dbal_exported_disjunction() -> *const dbal_class {
    static CLASS: dbal_class = dbal_class { predictor: &Disjunction, class: None };
    &raw const CLASS
}

/// Where questions come from: DBAL_POOL, DBAL_STREAM or DBAL_TRIALS.
pub struct dbal_source(pub(super) &'static Source);

/// dbal picks rows from a pool: see dbal_ask.
#[unsafe(no_mangle)]
pub extern "C" fn dbal_pool() -> *const dbal_source {
    static SOURCE: dbal_source = dbal_source(Source::POOL);
    &raw const SOURCE
}

/// Rows arrive one at a time: see dbal_offer. A program that never calls this holds no stream code.
#[unsafe(no_mangle)]
pub extern "C" fn dbal_stream() -> *const dbal_source {
    static SOURCE: dbal_source = dbal_source(Source::STREAM);
    &raw const SOURCE
}

/// dbal composes each row, for a disjunction: see dbal_ask_trial. A program that never calls this
/// holds none of that code.
#[unsafe(no_mangle)]
pub extern "C" fn dbal_trials() -> *const dbal_source {
    static SOURCE: dbal_source = dbal_source(Source::TRIALS);
    &raw const SOURCE
}

/// Infer how noisy the labels are.
pub const DBAL_NOISE_AUTO: u32 = 0;
/// Every label is right. One wrong label can then end in a confident, wrong model.
pub const DBAL_NOISE_NONE: u32 = 1;

/// A learner's settings. Fill it with dbal_config_default, then change what matters to you.
///
/// Later versions add fields at the end, which have their defaults for a program built before them.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct dbal_config {
    /// sizeof(dbal_config), by which the library knows the header's version.
    pub struct_size: u32,
    /// Features in a row.
    pub dim: u32,
    /// The same seed, settings and calls give the same questions on every machine.
    pub seed: u64,
    /// DBAL_SEPARATOR, DBAL_CURVE, DBAL_DISJUNCTION, or one of the DBAL_SMALL_ classes.
    pub model: *const dbal_class,
    /// DBAL_POOL, DBAL_STREAM or DBAL_TRIALS.
    pub source: *const dbal_source,
    /// Stop once the average diameter is confidently below this. Zero never stops.
    pub epsilon: f32,
    /// DBAL_NOISE_AUTO or DBAL_NOISE_NONE.
    pub noise: u32,
    /// Separator or curve: if not zero, fit an intercept.
    pub bias: u32,
    /// Separator or curve: if not zero, scale each column, and with a bias, centre it.
    pub standardize: u32,
    /// Disjunction: at most so many literals.
    pub max_literals: u32,
    /// Disjunction: exactly so many literals; or zero, for unset.
    pub literals: u32,
    /// Room in the label log.
    pub max_labels: u32,
    /// Hypotheses kept as a sample of the posterior: a multiple of 8.
    pub committee: u32,
    /// Effort: rows that select chooses among.
    pub shortlist: u32,
    /// Effort: random rows that measure distances each round.
    pub sample_rows: u32,
    /// Effort: new rows tried for the shortlist each round.
    pub scan_rows: u32,
    /// Effort, separator or curve: average bounces in one move of one member.
    pub bounces: u32,
    /// Effort, separator or curve: a Gram matrix of 4 * gram_labels^2 bytes. Zero turns it off.
    pub gram_labels: u32,
    /// Stream: recent rows kept for the scaling and the diameter.
    pub reservoir: u32,
    /// Stream: how those rows are kept. DBAL_FORMAT_F64 takes any row. The other formats take less
    /// memory, and only rows of their own.
    pub reservoir_format: u32,
    /// Stream: the budget. Questions are at least so many rows apart.
    pub rows_per_question: u32,
    /// Stream: so many questions at the start are free of the budget.
    pub allowance: u32,
    /// Stream: if not zero, a full log drops its oldest label to make room.
    pub drop_oldest: u32,
    /// Designed trials: at most so many items in one; or zero, for no limit.
    pub max_items: u32,
    /// Not used. It takes the place of padding, so that a new field must change the struct's size.
    pub reserved: u32,
    /// Separator or curve: how many classes there are. Labels run from 0.
    pub classes: u32,
    /// Not used, and zero.
    pub unused: u32,
}

/// From `epsilon` on, the fields are the settings' words.
const HEAD: usize = offset_of!(dbal_config, epsilon);

/// Which of those words holds a setting. Older programs may have anything in `reserved`.
fn place_of(setting: usize) -> usize {
    setting + usize::from(HEAD + 4 * setting >= offset_of!(dbal_config, reserved))
}

/// The size that every released header has at least.
pub(super) const FIRST_SIZE: usize = offset_of!(dbal_config, reserved) + 4;

/// The words in a config of this size, which any version of the header up to this one may give.
fn words_in(bytes: usize) -> Result<usize, Refusal> {
    let is_known = (HEAD..=size_of::<dbal_config>()).contains(&bytes) && bytes.is_multiple_of(8);
    if is_known { Ok((bytes - HEAD) / 4) } else { Err(Refusal(DBAL_ERROR_CONFIG_SIZE)) }
}

/// Returns DBAL_ERROR_CONFIG_SIZE unless this library takes configs of these two sizes.
#[unsafe(no_mangle)]
pub extern "C" fn dbal_check_header(config_bytes: usize, paper_config_bytes: usize) -> dbal_result {
    let fits =
        words_in(config_bytes).is_ok() && paper_config_bytes == size_of::<dbal_paper_config>();
    if fits { DBAL_OK } else { DBAL_ERROR_CONFIG_SIZE }
}

/// Fills `config` with the defaults for rows of `dim` features. The settings, `dim` among them, are
/// checked by dbal_memory_size and dbal_init.
///
/// It is also a macro, which passes the struct's size. The function fills the fields up to `reserved`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_config_default(
    config: *mut dbal_config,
    model: *const dbal_class,
    dim: usize,
) -> dbal_result {
    // SAFETY: the module's contract.
    unsafe { dbal_config_default_sized(config, FIRST_SIZE, model, dim) }
}

/// dbal_config_default for a config of so many `bytes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_config_default_sized(
    config: *mut dbal_config,
    bytes: usize,
    model: *const dbal_class,
    dim: usize,
) -> dbal_result {
    // SAFETY: the module's contract.
    attempt(|| unsafe {
        write_config(&Config::new(class_of(model)?, dim), model, dbal_pool(), config, bytes)
    })
}

/// # Safety
///
/// The module's contract, for `model`.
unsafe fn class_of(model: *const dbal_class) -> Result<&'static dyn Class, Refusal> {
    // SAFETY: the module's contract.
    Ok(unsafe { input(model) }?.class.ok_or(Error::WrongClass)?)
}

/// # Safety
///
/// The module's contract, for so many `bytes` of `out`.
pub(super) unsafe fn write_config(
    config: &Config,
    model: *const dbal_class,
    source: *const dbal_source,
    out: *mut dbal_config,
    bytes: usize,
) -> Result<(), Refusal> {
    check(out)?;
    let words = words_in(bytes)?;
    // SAFETY: each field that is written lies within those bytes.
    unsafe {
        (*out).struct_size = bytes as u32;
        (*out).dim = u32::try_from(config.dim).unwrap_or(u32::MAX);
        ((*out).seed, (*out).model, (*out).source) = (config.seed, model, source);
        let rest = outputs(out.byte_add(HEAD).cast::<u32>(), words)?;
        rest.fill(0);
        for (setting, &word) in config.words().iter().enumerate() {
            if let Some(field) = rest.get_mut(place_of(setting)) {
                *field = word;
            }
        }
    }
    Ok(())
}

/// Hands `then` the settings. Returning them would take a firmware's stack and flash to copy them.
///
/// # Safety
///
/// The module's contract, for `struct_size` bytes of `given`, and the class and the source that it
/// names.
#[inline(always)]
pub(super) unsafe fn with_config(
    given: *const dbal_config,
    then: impl FnOnce(&Config) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    check(given)?;
    // SAFETY: every version of the struct starts with its size, and each field that is read lies
    // within that.
    unsafe {
        let count = words_in((*given).struct_size as usize)?;
        let mut config = Config::new(class_of((*given).model)?, (*given).dim as usize);
        (config.source, config.seed) = (input((*given).source)?.0, (*given).seed);
        let (fields, mut words) = (inputs(given.byte_add(HEAD).cast(), count)?, config.words());
        for (setting, word) in words.iter_mut().enumerate() {
            *word = *fields.get(place_of(setting)).unwrap_or(word);
        }
        config.set_words(&words).map_err(Error::Setting)?;
        then(&config)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learner::settings::NAMES;

    #[test]
    fn the_struct_has_each_setting_at_its_word_and_no_padding() {
        let header = include_str!("../../include/dbal.h");
        let (fields, _) = header.split_once("} dbal_config;").unwrap();
        let (_, fields) = fields.split_once("*source;").unwrap();
        let declarations = fields.lines().filter_map(|line| line.trim().strip_suffix(';'));
        let names: Vec<_> = declarations.filter_map(|line| line.split(' ').nth(1)).collect();
        assert_eq!(size_of::<dbal_config>(), HEAD + 4 * names.len());
        assert_eq!(Vec::from_iter((0..NAMES.len()).map(|setting| names[place_of(setting)])), NAMES);
        assert_eq!(names[place_of(NAMES.len())..], ["unused"], "the next setting goes at the end");
    }
}
