//! Hypothesis classes and settings.

use super::paper::dbal_paper_config;
use super::pointer::{attempt, input, output};
use super::result::{DBAL_ERROR_CONFIG_SIZE, DBAL_ERROR_NOISE, DBAL_OK, Refusal, dbal_result};
use super::rows::format_of;
use crate::class::Class;
use crate::{Config, Disjunction, Noise, Separator, Source};

/// A hypothesis class: DBAL_SEPARATOR or DBAL_DISJUNCTION.
pub struct dbal_class(pub(super) &'static dyn Class);

/// The class of linear separators. A program that never calls this holds none of its code.
#[unsafe(no_mangle)]
pub extern "C" fn dbal_separator() -> *const dbal_class {
    static CLASS: dbal_class = dbal_class(&Separator);
    &raw const CLASS
}

/// The class of monotone disjunctions. A program that never calls this holds none of its code.
#[unsafe(no_mangle)]
pub extern "C" fn dbal_disjunction() -> *const dbal_class {
    static CLASS: dbal_class = dbal_class(&Disjunction);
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
#[derive(Clone, Copy)]
#[repr(C)]
pub struct dbal_config {
    /// sizeof(dbal_config), by which the library knows the header's version.
    pub struct_size: u32,
    /// Features in a row.
    pub dim: u32,
    /// The same seed, settings and calls give the same questions on every machine.
    pub seed: u64,
    /// DBAL_SEPARATOR or DBAL_DISJUNCTION.
    pub model: *const dbal_class,
    /// DBAL_POOL, DBAL_STREAM or DBAL_TRIALS.
    pub source: *const dbal_source,
    /// Stop once the average diameter is confidently below this. Zero never stops.
    pub epsilon: f32,
    /// DBAL_NOISE_AUTO or DBAL_NOISE_NONE.
    pub noise: u32,
    /// Separator: if not zero, fit an intercept.
    pub bias: u32,
    /// Separator: if not zero, scale each feature from the pool and, with a bias, centre it.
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
    /// Effort, separator: average bounces in one move of one member.
    pub bounces: u32,
    /// Effort, separator: keep a Gram matrix of 4 * gram_labels^2 bytes. Zero turns it off.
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
}

impl dbal_config {
    pub(super) fn of(
        config: &Config,
        model: *const dbal_class,
        source: *const dbal_source,
    ) -> Self {
        Self {
            struct_size: size_of::<Self>() as u32,
            dim: u32::try_from(config.dim).unwrap_or(u32::MAX),
            seed: config.seed,
            model,
            source,
            epsilon: config.epsilon,
            noise: if config.noise == Noise::Auto { DBAL_NOISE_AUTO } else { DBAL_NOISE_NONE },
            bias: config.bias.into(),
            standardize: config.standardize.into(),
            max_literals: config.max_literals as u32,
            literals: config.literals.unwrap_or(0) as u32,
            max_labels: config.max_labels as u32,
            committee: config.committee as u32,
            shortlist: config.shortlist as u32,
            sample_rows: config.sample_rows as u32,
            scan_rows: config.scan_rows as u32,
            bounces: config.bounces as u32,
            gram_labels: config.gram_labels as u32,
            reservoir: config.reservoir as u32,
            reservoir_format: config.reservoir_format.code(),
            rows_per_question: config.rows_per_question as u32,
            allowance: config.allowance as u32,
            drop_oldest: config.drop_oldest.into(),
            max_items: config.max_items.unwrap_or(0) as u32,
        }
    }
}

/// Returns DBAL_ERROR_CONFIG_SIZE unless these are the sizes of this library's two configs. The
/// header calls it for you, so that a program built for another version has no config overrun.
#[unsafe(no_mangle)]
pub extern "C" fn dbal_check_header(config_bytes: usize, paper_config_bytes: usize) -> dbal_result {
    let own = (size_of::<dbal_config>(), size_of::<dbal_paper_config>());
    if (config_bytes, paper_config_bytes) == own { DBAL_OK } else { DBAL_ERROR_CONFIG_SIZE }
}

/// Fills `config` with the defaults for rows of `dim` features. The settings, `dim` among them,
/// are checked by dbal_memory_size and dbal_init.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_config_default(
    config: *mut dbal_config,
    model: *const dbal_class,
    dim: usize,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let (config, class) = unsafe { (output(config)?, input(model)?) };
        config.write(dbal_config::of(&Config::new(class.0, dim), model, dbal_pool()));
        Ok(())
    })
}

/// # Safety
///
/// The module's contract, for `config` and the class and the source that it names.
pub(super) unsafe fn read_config(config: *const dbal_config) -> Result<Config, Refusal> {
    // SAFETY: the module's contract.
    let config = unsafe { read_sized(config)? };
    Ok(Config {
        // SAFETY: the module's contract.
        model: unsafe { input(config.model)?.0 },
        // SAFETY: the module's contract.
        source: unsafe { input(config.source)?.0 },
        dim: config.dim as usize,
        epsilon: config.epsilon,
        noise: match config.noise {
            DBAL_NOISE_AUTO => Noise::Auto,
            DBAL_NOISE_NONE => Noise::None,
            _ => return Err(Refusal(DBAL_ERROR_NOISE)),
        },
        bias: config.bias != 0,
        standardize: config.standardize != 0,
        max_literals: config.max_literals as usize,
        literals: (config.literals != 0).then_some(config.literals as usize),
        max_labels: config.max_labels as usize,
        committee: config.committee as usize,
        seed: config.seed,
        shortlist: config.shortlist as usize,
        sample_rows: config.sample_rows as usize,
        scan_rows: config.scan_rows as usize,
        bounces: config.bounces as usize,
        gram_labels: config.gram_labels as usize,
        reservoir: config.reservoir as usize,
        reservoir_format: format_of(config.reservoir_format)?,
        rows_per_question: config.rows_per_question as usize,
        allowance: config.allowance as usize,
        drop_oldest: config.drop_oldest != 0,
        max_items: (config.max_items != 0).then_some(config.max_items as usize),
    })
}

/// # Safety
///
/// The module's contract, for a struct whose first field is its size as a `u32`.
pub(super) unsafe fn read_sized<'a, T>(config: *const T) -> Result<&'a T, Refusal> {
    // SAFETY: every version of the struct starts with its size, and the rest is read only if that
    // is this version's.
    unsafe {
        if *input(config.cast::<u32>())? as usize != size_of::<T>() {
            return Err(Refusal(DBAL_ERROR_CONFIG_SIZE));
        }
        input(config)
    }
}
