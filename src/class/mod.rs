//! Hypothesis classes. A [`Class`] is a constant descriptor, and a [`Posterior`] is its view of one
//! learner's memory. The learner reaches both through `dyn`, so a program holds the code of only
//! those classes that it names.

pub(crate) mod block;
mod descriptor;
pub(crate) mod disjunction;
pub(crate) mod model;
pub(crate) mod parameters;
pub(crate) mod posterior;
pub(crate) mod predictor;
mod probes;
pub(crate) mod separator;
#[cfg(test)]
mod tests;

pub use crate::base::arena::{Arena, Layout};
pub use crate::base::label::Label;
pub use crate::base::random::Random;
pub use crate::base::tape::Tape;
pub use crate::log::{Examples, Log};
pub use crate::map::{Choice, Doubt, Map, Pool, Trouble};
pub use crate::rows::Row;
pub use block::Block;
pub use descriptor::{Class, Run};
pub use parameters::Parameters;
pub use posterior::{Belief, Design, Posterior};
pub use predictor::{Predictor, Scorer};
pub use probes::Probes;
