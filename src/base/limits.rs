//! The largest sizes that dbal takes, and the defaults that the C header needs as constants.

/// The most features in a row.
pub const MAX_DIM: usize = 1_048_576;
/// The most rows in a pool, or in one call to predict.
pub const MAX_ROWS: usize = 2_147_483_647;
/// The largest `max_labels`.
pub const MAX_LABELS: usize = 131_072;
/// The largest `classes`.
pub const MAX_CLASSES: usize = 64;
/// The largest `committee`.
pub const MAX_COMMITTEE: usize = 1024;
/// The largest `max_literals` or `literals`.
pub const MAX_LITERALS: usize = 32;
/// The largest `shortlist`.
pub const MAX_SHORTLIST: usize = 4096;
/// The largest `sample_rows` or `scan_rows`.
pub const MAX_ROWS_A_ROUND: usize = 1_048_576;
/// The largest `bounces`.
pub const MAX_BOUNCES: usize = 65_536;
/// The largest `gram_labels`.
pub const MAX_GRAM_LABELS: usize = 16_384;
/// The largest `reservoir`.
pub const MAX_RESERVOIR: usize = 65_536;
/// Rows from outside a pool have ids from here up. No pool has so high an index.
pub const FIRST_ID: usize = 0x8000_0000;

/// The default `max_literals`.
pub const DEFAULT_MAX_LITERALS: usize = 8;
/// The default `committee`.
pub const DEFAULT_COMMITTEE: usize = 64;
/// The default `shortlist`.
pub const DEFAULT_SHORTLIST: usize = 64;
/// The default `sample_rows`.
pub const DEFAULT_SAMPLE_ROWS: usize = 256;
/// The default `gram_labels`.
pub const DEFAULT_GRAM_LABELS: usize = 1024;
/// The default `reservoir`.
pub const DEFAULT_RESERVOIR: usize = 256;
