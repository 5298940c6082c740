//! Linear separators: the label is 1 where `weights . row + bias > 0`.
//!
//! Rows are scaled to a root-mean-square length of 1, and the bias is one more feature. The
//! prior on the weights is then a standard Gaussian, whose direction is uniform as in the paper.

mod billiard;
mod committee;
mod extras;
mod features;
mod mean;
mod moves;
mod noise;
mod posterior;
mod span;
pub(crate) mod summary;
mod votes;
mod walls;

use super::descriptor::{Class, POOR_NOISE, Run};
use super::parameters::Parameters;
use super::predictor::Predictor;
use crate::base::arena::{Arena, Layout};
use crate::map::linear::Linear;
use crate::rows::Rows;
use committee::Committee;
use summary::TAG;

const STEPS_BEFORE_A_STOP: usize = 8;

/// The class of linear separators.
#[derive(Clone, Copy, Debug)]
pub struct Separator;

/// [`Separator`] for a firmware. It has no Gram matrix, it scales each column by medians,
/// its model is the members' plain mean, and its log holds each row only as scaled. A program that
/// names only this holds none of the other code.
#[derive(Clone, Copy, Debug)]
pub struct SmallSeparator;

/// What the two have in common.
macro_rules! separator {
    ($class:ty, $extras:expr) => {
        impl Predictor for $class {
            fn tag(&self) -> u32 {
                TAG
            }

            fn is_whole(&self, summary: &[u32], dim: usize) -> bool {
                summary.len() == Linear::words(dim)
            }

            fn margins(&self, summary: &[u32], rows: &Rows<'_>, margins: &mut [f32]) -> bool {
                Linear::of(summary).margins::<false>(rows, |place| place, margins)
            }

            fn probability(&self, summary: &[u32], margin: f32) -> f32 {
                Linear::of(summary).probability(margin)
            }
        }

        impl Class for $class {
            fn summary_words(&self, parameters: &Parameters) -> usize {
                Linear::words(parameters.dim)
            }

            fn plan(&self, parameters: &Parameters, layout: &mut Layout) {
                Committee::plan(parameters, $extras, layout);
            }

            fn open(
                &self,
                parameters: &Parameters,
                summary: &mut [u32],
                arena: &mut Arena<'_>,
                run: Run<'_>,
            ) {
                Committee::open(parameters, $extras, summary, arena, run);
            }

            fn own_row_words(&self, parameters: &Parameters) -> Option<usize> {
                let extras: Option<&committee::Extras> = $extras;
                extras.is_none().then_some(parameters.dim)
            }

            fn explores(&self) -> bool {
                true
            }

            /// The blur changes slowly from step to step, and the diameter grows with it.
            fn leaps(&self) -> usize {
                STEPS_BEFORE_A_STOP
            }

            /// Fewer labels than dimensions always fit, so the blur is then mostly the prior's guess.
            fn poor_noise(&self, parameters: &Parameters, labels: usize) -> f32 {
                if labels < parameters.dim { 2.0 * POOR_NOISE } else { POOR_NOISE }
            }
        }
    };
}

separator!(Separator, Some(&extras::ALL));
separator!(SmallSeparator, None);
