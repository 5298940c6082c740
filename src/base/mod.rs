//! What every other layer builds on.

pub(crate) mod arena;
pub(crate) mod error;
pub(crate) mod label;
pub(crate) mod limits;
pub(crate) mod random;
pub(crate) mod slices;
pub(crate) mod tape;
