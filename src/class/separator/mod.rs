//! Linear separators: the label is 1 where `weights . row + bias > 0`.
//!
//! A map turns each row into features of length about 1, and the bias is one more feature. The
//! prior on the weights is then a standard Gaussian, whose direction is uniform as in the paper.
//! A curve is the same committee, under maps that need not be linear. `multiclass` has what differs
//! with more than two classes.

mod billiard;
mod committee;
mod curve;
mod doubt;
mod features;
mod full;
mod gram;
mod mean;
mod moves;
mod multiclass;
mod noise;
mod posterior;
mod small;
mod span;
pub(crate) mod summary;
mod variant;
mod votes;
mod walls;

use super::descriptor::{Class, POOR_NOISE, Run};
use super::parameters::Parameters;
use super::predictor::{Predictor, Scorer};
use crate::base::arena::{Arena, Layout};
use crate::base::label::scores_for;
use crate::map::landmarks::{self, MOST_LANDMARKS};
use crate::map::linear::Linear;
use crate::rows::Rows;
use committee::Committee;
use full::Full;
use multiclass::{Argmax, Scores};
use small::FEW_LANDMARKS;

const STEPS_BEFORE_A_STOP: usize = 8;

/// The class of linear separators.
#[derive(Clone, Copy, Debug)]
pub struct Separator;

/// [`Separator`] for a firmware. It has no Gram matrix, it scales each column by medians,
/// its model is the members' plain mean, and its log holds each row only as scaled. A program that
/// names only this holds none of the other code.
#[derive(Clone, Copy, Debug)]
pub struct SmallSeparator;

/// The class of boundaries that may bend. It has no weights.
#[derive(Clone, Copy, Debug)]
pub struct Curve;

/// [`Curve`] for a firmware: a [`SmallSeparator`] over one fixed map, of 16 landmarks.
#[derive(Clone, Copy, Debug)]
pub struct SmallCurve;

/// [`SmallSeparator`] for any number of classes. A firmware that has only two is spared its code.
#[derive(Clone, Copy, Debug)]
pub struct SmallMulticlassSeparator;

/// The same for [`SmallCurve`].
#[derive(Clone, Copy, Debug)]
pub struct SmallMulticlassCurve;

macro_rules! class {
    ($class:ty, $predictor:ident, $variant:expr, landmarks: $landmarks:expr, small: $small:expr, many: $many:expr) => {
        impl Predictor for $class {
            fn tag(&self) -> u32 {
                $predictor::TAG
            }

            fn is_whole(&self, summary: &[u32], dim: usize) -> bool {
                $predictor::is_whole(summary, dim)
            }

            #[inline(never)]
            fn margins(&self, summary: &[u32], rows: &Rows<'_>, margins: &mut [f32]) -> bool {
                $predictor::margins(summary, rows, margins)
            }

            fn probability(&self, summary: &[u32], margin: f32) -> f32 {
                Linear::of(summary).probability(margin)
            }

            fn scorer(&self) -> Option<&'static dyn Scorer> {
                if $many { Some(&const { Argmax { curved: $landmarks > 0 } }) } else { None }
            }
        }

        impl Class for $class {
            fn summary_words(&self, &Parameters { dim, classes, .. }: &Parameters) -> usize {
                let landmarks = if $landmarks > 0 { landmarks::words(dim, $landmarks) } else { 0 };
                let scores =
                    if $many && classes > 2 { Scores::words(dim, classes, $landmarks) } else { 0 };
                Linear::words(dim) + landmarks + scores
            }

            fn plan(&self, parameters: &Parameters, layout: &mut Layout) {
                let scores = if $many { scores_for(parameters.classes) } else { 1 };
                Committee::plan(parameters, &$variant, scores, layout);
            }

            fn open(
                &self,
                parameters: &Parameters,
                summary: &mut [u32],
                arena: &mut Arena<'_>,
                run: Run<'_>,
            ) {
                Committee::open(parameters, &$variant, summary, arena, |committee| {
                    if $many {
                        committee.split_summary($landmarks);
                        committee.as_posterior(run);
                    } else {
                        run(committee);
                    }
                });
            }

            fn own_row_words(&self, parameters: &Parameters) -> Option<usize> {
                $small.then_some(parameters.dim)
            }

            /// The blur changes slowly from step to step, and the diameter grows with it.
            fn leaps(&self) -> usize {
                STEPS_BEFORE_A_STOP
            }

            /// Fewer labels than dimensions always fit, so the blur is then mostly the prior's guess.
            fn poor_noise(&self, parameters: &Parameters, labels: usize) -> f32 {
                let dim = (parameters.dim + $landmarks) * (parameters.classes - 1);
                if labels < dim { 2.0 * POOR_NOISE } else { POOR_NOISE }
            }
        }
    };
}

class!(Separator, summary, Full { curved: false }, landmarks: 0, small: false, many: true);
class!(Curve, curve, Full { curved: true }, landmarks: MOST_LANDMARKS, small: false, many: true);
class!(SmallSeparator, summary, small::Flat, landmarks: 0, small: true, many: false);
class!(SmallCurve, curve, small::Curved, landmarks: FEW_LANDMARKS, small: true, many: false);
class!(SmallMulticlassSeparator, summary, small::FlatMulticlass, landmarks: 0, small: true, many: true);
class!(SmallMulticlassCurve, curve, small::Curved, landmarks: FEW_LANDMARKS, small: true, many: true);
