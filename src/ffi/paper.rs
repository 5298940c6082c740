//! Algorithms 1 and 2 as published. They have a handle, codes and messages of their own, so that a
//! program that does not call them holds nothing of them.

use core::ffi::{c_char, c_void};

use super::handle::{Handle, bytes_for, place, widen};
use super::pointer::{attempt, input, outcome, output, outputs};
use super::result::{
    DBAL_CONVERGED, DBAL_ERROR_CONFIG_SIZE, DBAL_LOG_FULL, DBAL_OK, Refusal, dbal_result,
    dbal_result_message,
};
use super::rows::{dbal_rows, read_rows};
use crate::paper::{Config, Error, Learner, Outcome, Problem};

/// The budget of work ran out first. No label is lost, and calling again tries afresh.
pub const DBAL_PAPER_BUDGET_SPENT: dbal_result = 201;
/// epsilon or delta is not strictly between 0 and 1.
pub const DBAL_PAPER_ERROR_CONFIDENCE: dbal_result = -201;
/// points is out of range.
pub const DBAL_PAPER_ERROR_POINTS: dbal_result = -202;
/// Hit-and-run was given no steps, or fewer than two dimensions.
pub const DBAL_PAPER_ERROR_CHAIN: dbal_result = -203;
/// density is not strictly between 0 and 1.
pub const DBAL_PAPER_ERROR_DENSITY: dbal_result = -204;
/// An estimate was asked for from no pairs.
pub const DBAL_PAPER_ERROR_NO_PAIRS: dbal_result = -205;

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(match error {
            Error::Common(error) => return error.into(),
            Error::Confidence => DBAL_PAPER_ERROR_CONFIDENCE,
            Error::Points => DBAL_PAPER_ERROR_POINTS,
            Error::Chain => DBAL_PAPER_ERROR_CHAIN,
            Error::Density => DBAL_PAPER_ERROR_DENSITY,
            Error::NoPairs => DBAL_PAPER_ERROR_NO_PAIRS,
            Error::BudgetSpent => DBAL_PAPER_BUDGET_SPENT,
        })
    }
}

/// dbal_result_message for the result of any dbal_paper_ call.
#[unsafe(no_mangle)]
pub extern "C" fn dbal_paper_result_message(result: dbal_result) -> *const c_char {
    let error = match result {
        DBAL_PAPER_ERROR_CONFIDENCE => Error::Confidence,
        DBAL_PAPER_ERROR_POINTS => Error::Points,
        DBAL_PAPER_ERROR_CHAIN => Error::Chain,
        DBAL_PAPER_ERROR_DENSITY => Error::Density,
        DBAL_PAPER_ERROR_NO_PAIRS => Error::NoPairs,
        DBAL_PAPER_BUDGET_SPENT => Error::BudgetSpent,
        _ => return dbal_result_message(result),
    };
    error.text().as_ptr()
}

/// Settings for the published algorithm. Fill it with dbal_paper_config_default.
#[repr(C)]
pub struct dbal_paper_config {
    /// sizeof(dbal_paper_config), by which the library knows the header's version.
    pub struct_size: u32,
    /// Features in a row.
    pub dim: u32,
    /// The same seed, settings and calls give the same questions.
    pub seed: u64,
    /// The most work in one call: steps of hit-and-run, or proposals.
    pub budget: u64,
    /// It stops with an average diameter of at most this...
    pub epsilon: f32,
    /// ...except with a chance of at most this.
    pub delta: f32,
    /// The paper's m: unlabelled points drawn for each call of SELECT.
    pub points: u32,
    /// Room for labels.
    pub max_labels: u32,
    /// Zero for separators through the origin, on rows whose directions are uniform. Otherwise the
    /// paper's k: disjunctions of exactly so many literals.
    pub literals: u32,
    /// Disjunctions: the paper's p, the chance that a feature is on. You must set it.
    pub density: f32,
    /// Separators: steps of hit-and-run from one draw to the next.
    pub steps: u32,
}

/// The published algorithm's learner. Like dbal_learner, it lives in the caller's memory.
pub struct dbal_paper {
    _opaque: [u8; 0],
}

const MAGIC: u32 = u32::from_le_bytes(*b"dbpa");

/// # Safety
///
/// The module's contract, for the learner's whole buffer and its pool.
unsafe fn writer<'a>(learner: *mut dbal_paper) -> Result<&'a mut Learner<'static, [u64]>, Refusal> {
    // SAFETY: the magic shows that dbal_paper_init made a handle of this kind and length.
    unsafe { Ok(&mut (*(widen(learner, MAGIC)? as *mut Handle<Learner<'_, [u64]>>)).learner) }
}

/// # Safety
///
/// The module's contract, for `config`.
unsafe fn read_config(config: *const dbal_paper_config) -> Result<Config, Refusal> {
    // SAFETY: every version of the struct starts with its size, and the rest is read only if that is
    // this version's.
    let config = unsafe {
        if *input(config.cast::<u32>())? as usize != size_of::<dbal_paper_config>() {
            return Err(Refusal(DBAL_ERROR_CONFIG_SIZE));
        }
        input(config)?
    };
    let problem = match config.literals as usize {
        0 => Problem::Separators { steps: config.steps as usize },
        literals => Problem::Disjunctions { literals, density: config.density },
    };
    Ok(Config {
        epsilon: config.epsilon,
        delta: config.delta,
        points: config.points as usize,
        max_labels: config.max_labels as usize,
        budget: config.budget,
        seed: config.seed,
        ..Config::new(problem, config.dim as usize)
    })
}

/// Fills `config` with the defaults for separators in `dim` dimensions. For disjunctions, then set
/// literals and density.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_paper_config_default(
    config: *mut dbal_paper_config,
    dim: usize,
) -> dbal_result {
    attempt(|| {
        let defaults = Config::new(Problem::separators(dim), dim);
        // SAFETY: the module's contract.
        unsafe { output(config)? }.write(dbal_paper_config {
            struct_size: size_of::<dbal_paper_config>() as u32,
            dim: u32::try_from(dim).unwrap_or(u32::MAX),
            seed: defaults.seed,
            budget: defaults.budget,
            epsilon: defaults.epsilon,
            delta: defaults.delta,
            points: defaults.points as u32,
            max_labels: defaults.max_labels as u32,
            literals: 0,
            density: 0.0,
            steps: u32::try_from(Problem::mixing_steps(dim)).unwrap_or(u32::MAX),
        });
        Ok(())
    })
}

/// The exact bytes that these settings need, however many pairs are drawn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_paper_memory_size(
    config: *const dbal_paper_config,
    bytes: *mut usize,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let (config, bytes) = unsafe { (read_config(config)?, output(bytes)?) };
        bytes.write(bytes_for::<Learner<'_, [u64; 0]>>(config.memory_words()?));
        Ok(())
    })
}

/// Makes a learner in `memory`, whose contents do not matter. The config is copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_paper_init(
    config: *const dbal_paper_config,
    memory: *mut c_void,
    bytes: usize,
    learner: *mut *mut dbal_paper,
) -> dbal_result {
    // SAFETY: the module's contract.
    attempt(|| unsafe {
        let (config, learner) = (read_config(config)?, output(learner)?);
        let words = config.memory_words()?;
        place::<Learner<'_, [u64; 0]>>(memory, bytes, MAGIC, words)?
            .write(Learner::unstarted(config, []));
        writer(memory.cast())?.start();
        learner.write(memory.cast());
        Ok(())
    })
}

/// Borrows the rows from which unlabelled points are drawn. They must stay in place and unchanged
/// until another pool is set, and should follow the distribution that the config names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_paper_set_pool(
    learner: *mut dbal_paper,
    pool: *const dbal_rows,
) -> dbal_result {
    // SAFETY: the module's contract.
    attempt(|| Ok(unsafe { writer(learner)?.set_pool(read_rows(pool)?) }?))
}

/// One round of Algorithm 1. Writes the row to get labelled and returns DBAL_OK; or returns
/// DBAL_CONVERGED, DBAL_ERROR_CONFIG_SIZE, DBAL_LOG_FULL or DBAL_PAPER_BUDGET_SPENT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_paper_ask(
    learner: *mut dbal_paper,
    index: *mut usize,
) -> dbal_result {
    outcome(|| {
        // SAFETY: the module's contract.
        let (learner, index) = unsafe { (writer(learner)?, output(index)?) };
        Ok(match learner.ask()? {
            Outcome::Question(row) => {
                index.write(row);
                DBAL_OK
            }
            Outcome::Converged => DBAL_CONVERGED,
            Outcome::LogFull => DBAL_LOG_FULL,
            Outcome::BudgetSpent => DBAL_PAPER_BUDGET_SPENT,
        })
    })
}

/// Restricts the version space to a row's label, 0 or 1. A label cannot be taken back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_paper_tell(
    learner: *mut dbal_paper,
    index: usize,
    label: i32,
) -> dbal_result {
    // SAFETY: the module's contract.
    attempt(|| Ok(unsafe { writer(learner)? }.tell(index, label)?))
}

/// Writes a draw from the version space as dim numbers: a separator's weights, or 1 for each
/// literal of a disjunction and 0 elsewhere.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_paper_draw(
    learner: *mut dbal_paper,
    hypothesis: *mut f32,
    capacity: usize,
) -> dbal_result {
    // SAFETY: the module's contract.
    attempt(|| Ok(unsafe { writer(learner)?.draw(outputs(hypothesis, capacity)?) }?))
}

/// Writes psi(E)/n for n fresh `pairs`: an unbiased estimate of the average diameter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_paper_diameter(
    learner: *mut dbal_paper,
    pairs: u64,
    diameter: *mut f64,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let (learner, diameter) = unsafe { (writer(learner)?, output(diameter)?) };
        diameter.write(learner.diameter(pairs)?);
        Ok(())
    })
}

/// Writes psi(E+(x))/n and psi(E-(x))/n for a row x of the pool, from n fresh `pairs`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_paper_sides(
    learner: *mut dbal_paper,
    index: usize,
    pairs: u64,
    plus: *mut f64,
    minus: *mut f64,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let (learner, plus, minus) = unsafe { (writer(learner)?, output(plus)?, output(minus)?) };
        let sides = learner.sides(index, pairs)?;
        plus.write(sides[0]);
        minus.write(sides[1]);
        Ok(())
    })
}
