//! Drives the C ABI from bytes, and panics where it breaks a promise of the manual.
//!
//! The fuzz targets and the seeded tests share two drivers: [`calls`] and [`snapshot`]. Both work
//! through a [`Session`], which holds a learner beside a simple model of its log.

/// Calls a function of the C ABI.
macro_rules! c {
    ($function:ident($($argument:expr),* $(,)?)) => {
        // SAFETY: each pointer given here is to a live variable, or to a vector of the stated
        // length. A session keeps its learner's pool alive.
        unsafe { $function($($argument),*) }
    };
}

mod answers;
pub mod calls;
mod classes;
mod growth;
mod input;
mod log;
mod questions;
mod reads;
mod saving;
#[path = "../../src/learner/snapshot/tests/sections.rs"]
pub mod sections;
mod session;
pub mod settings;
pub mod snapshot;
mod table;

pub use session::Session;
pub use table::Table;
