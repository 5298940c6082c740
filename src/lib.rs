//! Active learning that fits anywhere: dbal says which row to get labelled next, learns from the
//! answer, and says when more labels would stop paying. It implements "Diameter-Based Active
//! Learning" (Tosh and Dasgupta, 2017) with no `std` and no heap.
//!
//! ```
//! use dbal::{Learner, Rows, Separator, State};
//!
//! // A 40 by 40 grid of points, and a rule that the learner does not know.
//! let points: Vec<f32> = (0..1600).flat_map(|i| [(i % 40) as f32, (i / 40) as f32]).collect();
//! let label_of = |row: usize| points[2 * row] + 2.0 * points[2 * row + 1] > 50.5;
//!
//! let mut learner = Learner::from_pool(&Separator, Rows::new(&points, 2)?)?;
//! while let Some(row) = learner.ask()? {
//!     learner.tell(row, label_of(row).into())?;
//! }
//! // "Converged" alone is not enough: the labels may still contradict the model.
//! let status = learner.status();
//! assert!(status.state == State::Converged && !status.poor_fit, "{status}");
//!
//! let mut labels = [0; 2];
//! learner.model().predict(&Rows::new(&[5.0, 5.0, 30.0, 30.0], 2)?, &mut labels)?;
//! assert_eq!(labels, [0, 1]);
//! # Ok::<(), dbal::Error>(())
//! ```
//!
//! With no heap, turn off the default feature `alloc`, and give [`Learner::new`] an array.
//!
//! A committee of hypotheses is kept as a sample of the posterior. Its predictions are vote bits,
//! and the paper's distances, select and stop rule are functions of those bits alone:
//!
//! ```text
//! rows -> class (committee) -> votes -> estimate -> stop, select -> the caller
//!             ^------------------- label log <------------------------'
//! ```

#![cfg_attr(not(test), no_std)]

#[cfg(all(feature = "alloc", not(feature = "standalone")))]
extern crate alloc;

#[forbid(unsafe_code)]
mod base;
#[forbid(unsafe_code)]
pub mod class;
#[forbid(unsafe_code)]
mod committee;
#[cfg(feature = "capi")]
#[doc(hidden)] // public for the fuzz targets
#[expect(unsafe_code)]
pub mod ffi;
mod kernel;
#[forbid(unsafe_code)]
mod learner;
#[forbid(unsafe_code)]
mod log;
#[forbid(unsafe_code)]
mod map;
#[forbid(unsafe_code)]
pub mod paper;
#[forbid(unsafe_code)]
mod rows;

pub use base::error::{Error, Setting};
pub use base::label::Noise;
pub use base::limits::{
    FIRST_ID, MAX_BOUNCES, MAX_CLASSES, MAX_COMMITTEE, MAX_DIM, MAX_GRAM_LABELS, MAX_LABELS,
    MAX_LITERALS, MAX_RESERVOIR, MAX_ROWS, MAX_ROWS_A_ROUND, MAX_SHORTLIST,
};
pub use class::disjunction::Disjunction;
pub use class::model::Model;
pub use class::separator::{
    Curve, Separator, SmallCurve, SmallMulticlassCurve, SmallMulticlassSeparator, SmallSeparator,
};
pub use committee::estimate::{Interval, Split};
pub use committee::votes::Votes;
pub use learner::{Audit, Config, Contents, Entry, Learner, Source, State, Status, Suspect};
pub use log::mark::Answer;
pub use rows::{Element, Format, Rows};
