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
/// Every row that could still settle anything is labelled or skipped.
pub const DBAL_POOL_USED_UP: dbal_result = 3;
/// The log holds max_labels entries. From a call that gives an answer: it was not stored.
pub const DBAL_LOG_FULL: dbal_result = 4;
/// With DBAL_NOISE_NONE, no hypothesis was found that fits every label. Correct one to go on.
pub const DBAL_CONTRADICTION: dbal_result = 5;
/// dbal_work has more to do.
pub const DBAL_MORE_WORK: dbal_result = 6;
/// The offered row is not worth a label, or the budget allows none. The learner wants more labels.
pub const DBAL_PASS: dbal_result = 7;

/// A pointer is NULL.
pub const DBAL_ERROR_NULL: dbal_result = -1;
/// A pointer is not aligned: the memory to DBAL_ALIGNMENT, or an array to its type.
pub const DBAL_ERROR_MISALIGNED: dbal_result = -2;
/// The handle did not come from dbal_init.
pub const DBAL_ERROR_HANDLE: dbal_result = -3;
/// The config did not come from dbal_config_default, or dbal.h is later than this library.
pub const DBAL_ERROR_CONFIG_SIZE: dbal_result = -4;
/// The noise setting is not a DBAL_NOISE_ constant.
pub const DBAL_ERROR_NOISE: dbal_result = -5;
/// A format is not a DBAL_FORMAT_ constant.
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
/// There are no rows, where at least one is needed.
pub const DBAL_ERROR_EMPTY_POOL: dbal_result = -14;
/// The call needs a pool: dbal_set_pool comes first.
pub const DBAL_ERROR_NO_POOL: dbal_result = -15;
/// A logged row is missing from the pool, or differs there.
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
/// The call is for a learner with another source: a pool, a stream or designed trials.
pub const DBAL_ERROR_WRONG_SOURCE: dbal_result = -23;
/// No entry of the log has this id. It may have been forgotten or dropped.
pub const DBAL_ERROR_UNKNOWN_ID: dbal_result = -24;
/// There is not one label for each row.
pub const DBAL_ERROR_LABEL_COUNT: dbal_result = -25;
/// A stream is offered exactly one row at a time.
pub const DBAL_ERROR_NOT_ONE_ROW: dbal_result = -26;
/// The row's format is not reservoir_format, and that is not DBAL_FORMAT_F64.
pub const DBAL_ERROR_STREAM_FORMAT: dbal_result = -27;
/// The votes are not whole rows of 2 to DBAL_MAX_COMMITTEE members, with spare bits clear.
pub const DBAL_ERROR_VOTES: dbal_result = -28;
/// The bytes do not start with a whole, undamaged snapshot.
pub const DBAL_ERROR_DAMAGED_SNAPSHOT: dbal_result = -29;
/// A later version of dbal saved the snapshot, in a format that this one cannot read.
pub const DBAL_ERROR_NEWER_SNAPSHOT: dbal_result = -30;
/// The snapshot has another model, dim, bias, standardize or number of literals.
pub const DBAL_ERROR_SNAPSHOT_MISMATCH: dbal_result = -31;
/// The snapshot has more entries than max_labels.
pub const DBAL_ERROR_SNAPSHOT_TOO_LARGE: dbal_result = -32;
/// The function that writes a snapshot's parts gave up.
pub const DBAL_ERROR_WRITE_FAILED: dbal_result = -33;
/// The contents to save are not a DBAL_SAVE_ constant.
pub const DBAL_ERROR_CONTENTS: dbal_result = -34;
/// The log must grow first: see dbal_allow_growth.
pub const DBAL_ERROR_NEEDS_MEMORY: dbal_result = -35;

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
/// Designed trials need a disjunction.
pub const DBAL_ERROR_SOURCE: dbal_result = -112;
/// The setting reservoir is out of range.
pub const DBAL_ERROR_RESERVOIR: dbal_result = -113;
/// The setting rows_per_question is out of range.
pub const DBAL_ERROR_ROWS_PER_QUESTION: dbal_result = -114;
/// The setting allowance is out of range.
pub const DBAL_ERROR_ALLOWANCE: dbal_result = -115;
/// The setting drop_oldest is only for a stream.
pub const DBAL_ERROR_DROP_OLDEST: dbal_result = -116;
/// The setting max_items is out of range.
pub const DBAL_ERROR_MAX_ITEMS: dbal_result = -117;
/// The setting classes is out of range, or the model takes only two.
pub const DBAL_ERROR_CLASSES: dbal_result = -118;

/// A refused call, as its code.
pub(super) struct Refusal(pub dbal_result);

/// Maps errors to codes and back, from one list.
macro_rules! codes {
    (errors { $($code:ident = $error:ident,)* } settings { $($range:ident = $setting:ident,)* }) => {
        impl From<Error> for Refusal {
            fn from(error: Error) -> Self {
                Self(match error {
                    Error::NotFinite { .. } => DBAL_ERROR_NOT_FINITE,
                    Error::NotBinary { .. } => DBAL_ERROR_NOT_BINARY,
                    $(Error::$error => $code,)*
                    $(Error::Setting(Setting::$setting) => $range,)*
                })
            }
        }

        fn error_of(result: dbal_result) -> Option<Error> {
            Some(match result {
                DBAL_ERROR_NOT_FINITE => Error::NotFinite { row: 0, column: 0 },
                DBAL_ERROR_NOT_BINARY => Error::NotBinary { row: 0, column: 0 },
                $($code => Error::$error,)*
                $($range => Error::Setting(Setting::$setting),)*
                _ => return None,
            })
        }
    };
}

codes! {
    errors {
        DBAL_ERROR_MEMORY_OVERFLOW = MemoryOverflow,
        DBAL_ERROR_MEMORY_TOO_SMALL = MemoryTooSmall,
        DBAL_ERROR_ROW_LAYOUT = RowLayout,
        DBAL_ERROR_TOO_MANY_ROWS = TooManyRows,
        DBAL_ERROR_DIM_MISMATCH = DimMismatch,
        DBAL_ERROR_EMPTY_POOL = EmptyPool,
        DBAL_ERROR_NO_POOL = NoPool,
        DBAL_ERROR_POOL_CHANGED = PoolChanged,
        DBAL_ERROR_ROW_INDEX = RowIndex,
        DBAL_ERROR_FEATURE_INDEX = FeatureIndex,
        DBAL_ERROR_LABEL = Label,
        DBAL_ERROR_OUTPUT_TOO_SMALL = OutputTooSmall,
        DBAL_ERROR_WRONG_CLASS = WrongClass,
        DBAL_ERROR_DAMAGED_MODEL = DamagedModel,
        DBAL_ERROR_WRONG_SOURCE = WrongSource,
        DBAL_ERROR_UNKNOWN_ID = UnknownId,
        DBAL_ERROR_LABEL_COUNT = LabelCount,
        DBAL_ERROR_NOT_ONE_ROW = NotOneRow,
        DBAL_ERROR_STREAM_FORMAT = StreamFormat,
        DBAL_ERROR_VOTES = Votes,
        DBAL_ERROR_DAMAGED_SNAPSHOT = DamagedSnapshot,
        DBAL_ERROR_NEWER_SNAPSHOT = NewerSnapshot,
        DBAL_ERROR_SNAPSHOT_MISMATCH = SnapshotMismatch,
        DBAL_ERROR_SNAPSHOT_TOO_LARGE = SnapshotTooLarge,
        DBAL_ERROR_WRITE_FAILED = WriteFailed,
        DBAL_ERROR_NEEDS_MEMORY = NeedsMemory,
        DBAL_LOG_FULL = LogFull,
    }
    settings {
        DBAL_ERROR_DIM = Dim,
        DBAL_ERROR_EPSILON = Epsilon,
        DBAL_ERROR_MAX_LITERALS = MaxLiterals,
        DBAL_ERROR_LITERALS = Literals,
        DBAL_ERROR_MAX_LABELS = MaxLabels,
        DBAL_ERROR_COMMITTEE = Committee,
        DBAL_ERROR_SHORTLIST = Shortlist,
        DBAL_ERROR_SAMPLE_ROWS = SampleRows,
        DBAL_ERROR_SCAN_ROWS = ScanRows,
        DBAL_ERROR_BOUNCES = Bounces,
        DBAL_ERROR_GRAM_LABELS = GramLabels,
        DBAL_ERROR_SOURCE = Source,
        DBAL_ERROR_RESERVOIR = Reservoir,
        DBAL_ERROR_ROWS_PER_QUESTION = RowsPerQuestion,
        DBAL_ERROR_ALLOWANCE = Allowance,
        DBAL_ERROR_DROP_OLDEST = DropOldest,
        DBAL_ERROR_MAX_ITEMS = MaxItems,
        DBAL_ERROR_CLASSES = Classes,
        DBAL_ERROR_NOISE = Noise,
        DBAL_ERROR_FORMAT = ReservoirFormat,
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
    match result {
        DBAL_OK => c"ok",
        DBAL_CONVERGED => State::Converged.text(),
        DBAL_ONE_CLASS => State::OneClass.text(),
        DBAL_POOL_USED_UP => State::PoolUsedUp.text(),
        DBAL_CONTRADICTION => State::Contradiction.text(),
        DBAL_MORE_WORK => c"there is more work to do",
        DBAL_PASS => c"no label is wanted for this row",
        DBAL_ERROR_NULL => c"a pointer is NULL",
        DBAL_ERROR_MISALIGNED => c"a pointer is misaligned: memory needs a multiple of 8",
        DBAL_ERROR_HANDLE => c"the handle did not come from dbal_init",
        DBAL_ERROR_CONFIG_SIZE => {
            c"struct_size is wrong: use dbal_config_default, and a dbal.h no later than the library"
        }
        DBAL_ERROR_NOISE => c"noise must be DBAL_NOISE_AUTO or DBAL_NOISE_NONE",
        DBAL_ERROR_CONTENTS => c"contents must be DBAL_SAVE_EVERYTHING or DBAL_SAVE_LABELS",
        DBAL_ERROR_FORMAT => c"a format must be a DBAL_FORMAT_ constant",
        _ => error_of(result).map_or(c"unknown result code", Error::text),
    }
}

/// A constant sentence that describes a result.
#[unsafe(no_mangle)]
pub extern "C" fn dbal_result_message(result: dbal_result) -> *const c_char {
    message(result).as_ptr()
}
