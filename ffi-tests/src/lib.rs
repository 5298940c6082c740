//! The pages of the manual, as doctests. `build.rs` lists them.

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/pages.rs"));
