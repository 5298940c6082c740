//! The C ABI. It only checks and converts arguments; include/dbal.h is generated from it.
//!
//! # Safety
//!
//! Every function here has one contract, which the top of the header states for C: a pointer is
//! NULL, or points to as many live items as the call says; nothing else writes to them during the
//! call, nor to a pool while a learner uses it; and no output overlaps another argument. NULL and
//! misalignment are checked. Each `unsafe` block below relies on the rest.

#![expect(non_camel_case_types, reason = "these are the names in the header")]

mod audit;
mod committee;
mod config;
mod corrections;
mod growth;
mod handle;
mod inspect;
mod learner;
mod model;
mod paper;
mod pointer;
mod questions;
mod result;
mod rows;
mod snapshot;

use core::ffi::c_char;

pub use self::{
    audit::*, config::*, corrections::*, growth::*, inspect::*, learner::*, model::*, questions::*,
    result::*, rows::*, snapshot::*,
};

/// The library's version, such as "1.2.3".
#[unsafe(no_mangle)]
pub extern "C" fn dbal_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The optimiser removes every path to here, which `make test` confirms: `abort` must not be among
/// the library's undefined symbols.
#[cfg(all(feature = "standalone", not(test)))]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        safe fn abort() -> !;
    }
    abort()
}
