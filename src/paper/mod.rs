//! "Diameter-Based Active Learning" as published: Algorithms 1 and 2 with the lemmas' sample
//! sizes, the two samplers of section 6, and its three baselines.
//!
//! This is the reference, for reading and for research. It is hundreds of times slower than
//! [`crate::Learner`], and shares no estimator or sampler with it, so each can test the other.
//! docs/algorithm.md derives the constants and says what the guarantee assumes.
//!
//! ```
//! use dbal::Rows;
//! use dbal::paper::{Config, Learner, Outcome, Problem};
//!
//! // Points round a circle, positive on the right.
//! let angles = (0..1000).map(|i| i as f32 * std::f32::consts::TAU / 1000.0);
//! let points: Vec<f32> = angles.flat_map(|angle| [angle.cos(), angle.sin()]).collect();
//!
//! let mut config = Config::new(Problem::separators(2), 2);
//! config.epsilon = 0.2;
//! let mut learner = Learner::new(config, vec![0; config.memory_words()?])?;
//! learner.set_pool(Rows::new(&points, 2)?)?;
//! while let Outcome::Question(row) = learner.ask()? {
//!     learner.tell(row, (points[2 * row] > 0.0).into())?;
//! }
//! assert_eq!(learner.ask()?, Outcome::Converged);
//! # Ok::<(), dbal::paper::Error>(())
//! ```

mod algorithms;
mod baselines;
mod cone;
mod config;
mod hit_and_run;
mod learner;
mod rejection;
mod sizes;
mod space;

pub use config::{Config, Error, Method, Problem};
pub use learner::{Learner, Outcome};
