//! Why a call was refused. A refused call changes nothing.

use core::ffi::CStr;
use core::fmt;

/// Why a call was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(i32)] // with the C codes as its tags, turning one into the other takes no flash
pub enum Error {
    /// A setting is outside its range.
    Setting(Setting) = -36,
    /// The settings need more memory than this machine can address.
    MemoryOverflow = -7,
    /// The memory is smaller than [`Config::memory_words`](crate::Config::memory_words).
    MemoryTooSmall = -8,
    /// The count, width and strides do not describe rows inside the data.
    RowLayout = -9,
    /// There are more than [`MAX_ROWS`](crate::MAX_ROWS) rows.
    TooManyRows = -10,
    /// The rows do not have `dim` features.
    DimMismatch = -11,
    /// A value is NaN, infinite, or beyond ±1e30.
    NotFinite {
        /// The first row with such a value, from 0.
        row: usize,
        /// Its column, from 0.
        column: usize,
    } = -12,
    /// A disjunction's feature is neither 0 nor 1.
    NotBinary {
        /// The first row with such a value, from 0.
        row: usize,
        /// Its column, from 0.
        column: usize,
    } = -13,
    /// There are no rows, where at least one is needed.
    EmptyPool = -14,
    /// The call needs a pool, and none has been set.
    NoPool = -15,
    /// A logged row is missing from the pool, or differs there.
    PoolChanged = -16,
    /// The row index is past the end of the pool.
    RowIndex = -17,
    /// The feature index is not below `dim`.
    FeatureIndex = -18,
    /// The label is not one of the classes, which are counted from 0.
    Label = -19,
    /// The label was not stored: the log already holds `max_labels`.
    LogFull = 4,
    /// The output has too little room.
    OutputTooSmall = -20,
    /// The call is for another hypothesis class, or for two classes only.
    WrongClass = -21,
    /// The words are not a whole, undamaged model exported by this version of dbal, or they have more
    /// classes than this class takes.
    DamagedModel = -22,
    /// The call is for a learner with another [`Source`](crate::Source).
    WrongSource = -23,
    /// No entry of the log has this id. It may have been forgotten or dropped.
    UnknownId = -24,
    /// There is not one label for each row.
    LabelCount = -25,
    /// A stream is offered exactly one row at a time.
    NotOneRow = -26,
    /// The row's format is not `reservoir_format`, and that is not `F64`.
    StreamFormat = -27,
    /// The votes are not whole rows of 2 to 1024 members with spare bits clear and one vote for
    /// each member, all of one committee.
    Votes = -28,
    /// The bytes do not start with a whole, undamaged snapshot.
    DamagedSnapshot = -29,
    /// A later version of dbal saved the snapshot, in a format that this one cannot read.
    NewerSnapshot = -30,
    /// The snapshot has another `model`, `dim`, `classes`, `bias`, `standardize` or number of literals.
    SnapshotMismatch = -31,
    /// The snapshot has more entries than `max_labels`.
    SnapshotTooLarge = -32,
    /// The function that writes a snapshot's parts gave up.
    WriteFailed = -33,
    /// The log must grow first. Only the C interface, where the caller finds the memory, says this.
    NeedsMemory = -35,
}

/// The field of [`Config`](crate::Config) that is out of range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant is the name of a documented field")]
#[repr(i8)] // likewise
pub enum Setting {
    Dim = -101,
    Epsilon = -102,
    MaxLiterals = -103,
    Literals = -104,
    MaxLabels = -105,
    Committee = -106,
    Shortlist = -107,
    SampleRows = -108,
    ScanRows = -109,
    Bounces = -110,
    GramLabels = -111,
    Source = -112,
    Reservoir = -113,
    RowsPerQuestion = -114,
    Allowance = -115,
    DropOldest = -116,
    MaxItems = -117,
    Classes = -118,
    Noise = -5,
    ReservoirFormat = -6,
}

impl Setting {
    const fn rule(self) -> &'static CStr {
        match self {
            Self::Dim => c"dim must be from 1 to 1048576",
            Self::Epsilon => c"epsilon must be at least 0 and below 1",
            Self::MaxLiterals => c"max_literals must be from 1 to 32",
            Self::Literals => c"literals must be unset, or from 1 to 32 and at most dim",
            Self::MaxLabels => c"max_labels must be from 1 to 131072",
            Self::Committee => c"committee must be a multiple of 8, from 8 to 1024",
            Self::Shortlist => c"shortlist must be from 1 to 4096",
            Self::SampleRows => c"sample_rows must be from 1 to 1048576",
            Self::ScanRows => c"scan_rows must be from 1 to 1048576",
            Self::Bounces => c"bounces must be from 1 to 65536",
            Self::GramLabels => c"gram_labels must be at most 16384",
            Self::Source => c"designed trials need a disjunction",
            Self::Reservoir => c"reservoir must be from 2 to 65536",
            Self::RowsPerQuestion => c"rows_per_question must be from 1 to 2147483647",
            Self::Allowance => c"allowance must be at most 2147483647",
            Self::DropOldest => c"drop_oldest is only for a stream",
            Self::MaxItems => c"max_items must be unset, or from 1 to 1048576",
            Self::Classes => c"classes must be from 2 to 64, and 2 for a model that takes no more",
            Self::Noise => c"noise must be auto or none",
            Self::ReservoirFormat => c"reservoir_format must be a format of rows",
        }
    }
}

impl Error {
    /// The fixed part of the message, which the C interface shares.
    pub(crate) const fn text(self) -> &'static CStr {
        match self {
            Self::Setting(setting) => setting.rule(),
            Self::MemoryOverflow => c"these settings need more memory than can be addressed",
            Self::MemoryTooSmall => c"the memory is too small for these settings",
            Self::RowLayout => c"the count, width and strides do not describe valid rows",
            Self::TooManyRows => c"there are more than 2147483647 rows",
            Self::DimMismatch => c"the rows do not have dim features",
            Self::NotFinite { .. } => c"a value is NaN, infinite or beyond 1e30",
            Self::NotBinary { .. } => c"a disjunction's features must be 0 or 1",
            Self::EmptyPool => c"there are no rows",
            Self::NoPool => c"no pool has been set",
            Self::PoolChanged => c"a logged row is missing from the pool, or differs there",
            Self::RowIndex => c"the row index is past the end of the pool",
            Self::FeatureIndex => c"the feature index is not below dim",
            Self::Label => c"a label must be a class: 0 or 1, or with more classes, up to one less than their number",
            Self::LogFull => c"the label log is full: it holds max_labels entries",
            Self::OutputTooSmall => c"the output has too little room",
            Self::WrongClass => c"this call is for another hypothesis class, or for two classes only",
            Self::DamagedModel => c"this is not a whole model exported by this version of dbal",
            Self::WrongSource => c"this call is for another source: pool, stream or trials",
            Self::UnknownId => c"no entry of the log has this id",
            Self::LabelCount => c"there must be one label for each row",
            Self::NotOneRow => c"a stream is offered exactly one row at a time",
            Self::StreamFormat => c"the row's format is not the stream's reservoir_format",
            Self::Votes => c"votes must be whole rows of 2 to 1024 members, each voting once, with spare bits clear",
            Self::DamagedSnapshot => c"this is not a whole, undamaged snapshot",
            Self::NewerSnapshot => c"a later version of dbal saved this snapshot",
            Self::SnapshotMismatch => {
                c"the snapshot has another model, dim, classes, bias, standardize or number of literals"
            }
            Self::SnapshotTooLarge => c"the snapshot has more entries than max_labels",
            Self::WriteFailed => c"a part of the snapshot could not be written",
            Self::NeedsMemory => c"the log must grow first: see dbal_grow",
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::NotFinite { row, column } | Self::NotBinary { row, column } = self {
            write!(f, "row {row}, column {column}: ")?;
        }
        f.write_str(self.text().to_str().map_err(|_| fmt::Error)?)
    }
}

impl core::error::Error for Error {}
