//! Result codes and their messages. A code is never renumbered.

use core::ffi::{CStr, c_char};

use crate::{Error, Setting, State};

/// Zero for success, positive for an outcome, and negative for a refused call, which changes
/// nothing. dbal_result_message describes each.
pub type dbal_result = i32;

/// Success.
pub const DBAL_OK: dbal_result = 0;
/// More labels would change few predictions. This is no promise of accuracy.
pub const DBAL_CONVERGED: dbal_result = 1;
/// A long search met only one class, or nothing of the other but what looks like noise.
pub const DBAL_ONE_CLASS: dbal_result = 2;
/// Every row that could still settle anything is labelled.
pub const DBAL_POOL_USED_UP: dbal_result = 3;
/// The log holds max_labels labels. From dbal_tell or dbal_record: the label was not stored.
pub const DBAL_LOG_FULL: dbal_result = 4;
/// With DBAL_NOISE_NONE, no hypothesis was found that fits every label. Correct one to go on.
pub const DBAL_CONTRADICTION: dbal_result = 5;
/// dbal_work has more to do.
pub const DBAL_MORE_WORK: dbal_result = 6;

/// A pointer is NULL.
pub const DBAL_ERROR_NULL: dbal_result = -1;
/// A pointer is not aligned: the memory to DBAL_ALIGNMENT, or an array to its type.
pub const DBAL_ERROR_MISALIGNED: dbal_result = -2;
/// The handle did not come from dbal_init.
pub const DBAL_ERROR_HANDLE: dbal_result = -3;
/// The config's struct_size is not this library's. Start from dbal_config_default.
pub const DBAL_ERROR_CONFIG_SIZE: dbal_result = -4;
/// The noise setting is not a DBAL_NOISE_ constant.
pub const DBAL_ERROR_NOISE: dbal_result = -5;
/// The rows' format is not a DBAL_FORMAT_ constant.
pub const DBAL_ERROR_FORMAT: dbal_result = -6;
/// The settings need more memory than this machine can address.
pub const DBAL_ERROR_MEMORY_OVERFLOW: dbal_result = -7;
/// The memory is smaller than dbal_memory_size says.
pub const DBAL_ERROR_MEMORY_TOO_SMALL: dbal_result = -8;
/// The rows' count, width and strides overflow.
pub const DBAL_ERROR_ROW_LAYOUT: dbal_result = -9;
/// There are more than DBAL_MAX_ROWS rows.
pub const DBAL_ERROR_TOO_MANY_ROWS: dbal_result = -10;
/// The rows do not have dim features.
pub const DBAL_ERROR_DIM_MISMATCH: dbal_result = -11;
/// A value is NaN, infinite or beyond 1e30. dbal_check_rows says where.
pub const DBAL_ERROR_NOT_FINITE: dbal_result = -12;
/// A disjunction's feature is neither 0 nor 1. dbal_check_rows says where.
pub const DBAL_ERROR_NOT_BINARY: dbal_result = -13;
/// The pool has no rows.
pub const DBAL_ERROR_EMPTY_POOL: dbal_result = -14;
/// The call needs a pool: dbal_set_pool comes first.
pub const DBAL_ERROR_NO_POOL: dbal_result = -15;
/// A labelled row is missing from the new pool, or differs there.
pub const DBAL_ERROR_POOL_CHANGED: dbal_result = -16;
/// The row index is past the end of the pool.
pub const DBAL_ERROR_ROW_INDEX: dbal_result = -17;
/// The feature index is not below dim.
pub const DBAL_ERROR_FEATURE_INDEX: dbal_result = -18;
/// The label is neither 0 nor 1.
pub const DBAL_ERROR_LABEL: dbal_result = -19;
/// The output has too little room.
pub const DBAL_ERROR_OUTPUT_TOO_SMALL: dbal_result = -20;
/// The call is for another hypothesis class.
pub const DBAL_ERROR_WRONG_CLASS: dbal_result = -21;
/// The words are not a whole model exported by this version.
pub const DBAL_ERROR_DAMAGED_MODEL: dbal_result = -22;

/// The setting dim is out of range.
pub const DBAL_ERROR_DIM: dbal_result = -101;
/// The setting epsilon is out of range.
pub const DBAL_ERROR_EPSILON: dbal_result = -102;
/// The setting max_literals is out of range.
pub const DBAL_ERROR_MAX_LITERALS: dbal_result = -103;
/// The setting literals is out of range.
pub const DBAL_ERROR_LITERALS: dbal_result = -104;
/// The setting max_labels is out of range.
pub const DBAL_ERROR_MAX_LABELS: dbal_result = -105;
/// The setting committee is out of range.
pub const DBAL_ERROR_COMMITTEE: dbal_result = -106;
/// The setting shortlist is out of range.
pub const DBAL_ERROR_SHORTLIST: dbal_result = -107;
/// The setting sample_rows is out of range.
pub const DBAL_ERROR_SAMPLE_ROWS: dbal_result = -108;
/// The setting scan_rows is out of range.
pub const DBAL_ERROR_SCAN_ROWS: dbal_result = -109;
/// The setting bounces is out of range.
pub const DBAL_ERROR_BOUNCES: dbal_result = -110;
/// The setting gram_labels is out of range.
pub const DBAL_ERROR_GRAM_LABELS: dbal_result = -111;

/// A refused call, as its code.
pub(super) struct Refusal(pub dbal_result);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(match error {
            Error::MemoryOverflow => DBAL_ERROR_MEMORY_OVERFLOW,
            Error::MemoryTooSmall => DBAL_ERROR_MEMORY_TOO_SMALL,
            Error::RowLayout => DBAL_ERROR_ROW_LAYOUT,
            Error::TooManyRows => DBAL_ERROR_TOO_MANY_ROWS,
            Error::DimMismatch => DBAL_ERROR_DIM_MISMATCH,
            Error::NotFinite { .. } => DBAL_ERROR_NOT_FINITE,
            Error::NotBinary { .. } => DBAL_ERROR_NOT_BINARY,
            Error::EmptyPool => DBAL_ERROR_EMPTY_POOL,
            Error::NoPool => DBAL_ERROR_NO_POOL,
            Error::PoolChanged => DBAL_ERROR_POOL_CHANGED,
            Error::RowIndex => DBAL_ERROR_ROW_INDEX,
            Error::FeatureIndex => DBAL_ERROR_FEATURE_INDEX,
            Error::Label => DBAL_ERROR_LABEL,
            Error::OutputTooSmall => DBAL_ERROR_OUTPUT_TOO_SMALL,
            Error::WrongClass => DBAL_ERROR_WRONG_CLASS,
            Error::DamagedModel => DBAL_ERROR_DAMAGED_MODEL,
            Error::LogFull => DBAL_LOG_FULL,
            Error::Setting(Setting::Dim) => DBAL_ERROR_DIM,
            Error::Setting(Setting::Epsilon) => DBAL_ERROR_EPSILON,
            Error::Setting(Setting::MaxLiterals) => DBAL_ERROR_MAX_LITERALS,
            Error::Setting(Setting::Literals) => DBAL_ERROR_LITERALS,
            Error::Setting(Setting::MaxLabels) => DBAL_ERROR_MAX_LABELS,
            Error::Setting(Setting::Committee) => DBAL_ERROR_COMMITTEE,
            Error::Setting(Setting::Shortlist) => DBAL_ERROR_SHORTLIST,
            Error::Setting(Setting::SampleRows) => DBAL_ERROR_SAMPLE_ROWS,
            Error::Setting(Setting::ScanRows) => DBAL_ERROR_SCAN_ROWS,
            Error::Setting(Setting::Bounces) => DBAL_ERROR_BOUNCES,
            Error::Setting(Setting::GramLabels) => DBAL_ERROR_GRAM_LABELS,
        })
    }
}

pub(super) fn state_code(state: State) -> dbal_result {
    match state {
        State::Learning => DBAL_OK,
        State::Converged => DBAL_CONVERGED,
        State::OneClass => DBAL_ONE_CLASS,
        State::PoolUsedUp => DBAL_POOL_USED_UP,
        State::LogFull => DBAL_LOG_FULL,
        State::Contradiction => DBAL_CONTRADICTION,
    }
}

fn message(result: dbal_result) -> &'static CStr {
    let error = match result {
        DBAL_OK => return c"ok",
        DBAL_CONVERGED => return State::Converged.text(),
        DBAL_ONE_CLASS => return State::OneClass.text(),
        DBAL_POOL_USED_UP => return State::PoolUsedUp.text(),
        DBAL_LOG_FULL => return State::LogFull.text(),
        DBAL_CONTRADICTION => return State::Contradiction.text(),
        DBAL_MORE_WORK => return c"there is more work to do",
        DBAL_ERROR_NULL => return c"a pointer is NULL",
        DBAL_ERROR_MISALIGNED => return c"a pointer is misaligned: memory needs a multiple of 8",
        DBAL_ERROR_HANDLE => return c"the handle did not come from dbal_init",
        DBAL_ERROR_CONFIG_SIZE => return c"struct_size is wrong: start from dbal_config_default",
        DBAL_ERROR_NOISE => return c"noise must be DBAL_NOISE_AUTO or DBAL_NOISE_NONE",
        DBAL_ERROR_FORMAT => return c"the rows' format must be a DBAL_FORMAT_ constant",
        DBAL_ERROR_MEMORY_OVERFLOW => Error::MemoryOverflow,
        DBAL_ERROR_MEMORY_TOO_SMALL => Error::MemoryTooSmall,
        DBAL_ERROR_ROW_LAYOUT => Error::RowLayout,
        DBAL_ERROR_TOO_MANY_ROWS => Error::TooManyRows,
        DBAL_ERROR_DIM_MISMATCH => Error::DimMismatch,
        DBAL_ERROR_NOT_FINITE => Error::NotFinite { row: 0, column: 0 },
        DBAL_ERROR_NOT_BINARY => Error::NotBinary { row: 0, column: 0 },
        DBAL_ERROR_EMPTY_POOL => Error::EmptyPool,
        DBAL_ERROR_NO_POOL => Error::NoPool,
        DBAL_ERROR_POOL_CHANGED => Error::PoolChanged,
        DBAL_ERROR_ROW_INDEX => Error::RowIndex,
        DBAL_ERROR_FEATURE_INDEX => Error::FeatureIndex,
        DBAL_ERROR_LABEL => Error::Label,
        DBAL_ERROR_OUTPUT_TOO_SMALL => Error::OutputTooSmall,
        DBAL_ERROR_WRONG_CLASS => Error::WrongClass,
        DBAL_ERROR_DAMAGED_MODEL => Error::DamagedModel,
        DBAL_ERROR_DIM => Error::Setting(Setting::Dim),
        DBAL_ERROR_EPSILON => Error::Setting(Setting::Epsilon),
        DBAL_ERROR_MAX_LITERALS => Error::Setting(Setting::MaxLiterals),
        DBAL_ERROR_LITERALS => Error::Setting(Setting::Literals),
        DBAL_ERROR_MAX_LABELS => Error::Setting(Setting::MaxLabels),
        DBAL_ERROR_COMMITTEE => Error::Setting(Setting::Committee),
        DBAL_ERROR_SHORTLIST => Error::Setting(Setting::Shortlist),
        DBAL_ERROR_SAMPLE_ROWS => Error::Setting(Setting::SampleRows),
        DBAL_ERROR_SCAN_ROWS => Error::Setting(Setting::ScanRows),
        DBAL_ERROR_BOUNCES => Error::Setting(Setting::Bounces),
        DBAL_ERROR_GRAM_LABELS => Error::Setting(Setting::GramLabels),
        _ => return c"unknown result code",
    };
    error.text()
}

/// A constant sentence that describes a result.
#[unsafe(no_mangle)]
pub extern "C" fn dbal_result_message(result: dbal_result) -> *const c_char {
    message(result).as_ptr()
}
