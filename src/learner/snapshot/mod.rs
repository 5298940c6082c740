//! Saving a learner and restoring it. docs/snapshot-format.md gives the format.

mod cache;
mod format;
mod restore;
mod save;
#[cfg(test)]
mod tests;
mod version_1;

pub use save::Contents;
