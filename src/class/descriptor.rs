//! What a learner needs to know of a class, before it has any memory.

use super::parameters::Parameters;
use super::posterior::Posterior;
use super::predictor::Predictor;
use crate::base::arena::{Arena, Layout};

pub(super) const POOR_NOISE: f32 = 0.15;

/// What one call of a learner does with its committee.
pub type Run<'a> = &'a mut dyn FnMut(&mut dyn Posterior);

/// A hypothesis class that can be learned: what memory it needs, and how to view that as a
/// [`Posterior`].
pub trait Class: Predictor {
    /// Words in the summary.
    fn summary_words(&self, parameters: &Parameters) -> usize;

    /// Adds the class's arrays, up to 16 of them, to a learner's layout.
    ///
    /// When the log grows, each array is copied to the front of its larger successor. So one whose
    /// length depends on the capacity must be in the order of the slots, or be scratch.
    fn plan(&self, parameters: &Parameters, layout: &mut Layout);

    /// Takes those arrays from `arena`, in the same order, and hands `run` a posterior over them.
    fn open(
        &self,
        parameters: &Parameters,
        summary: &mut [u32],
        arena: &mut Arena<'_>,
        run: Run<'_>,
    );

    /// The words in a row's features, if the map keeps those and the log keeps no row beside them.
    fn own_row_words(&self, _parameters: &Parameters) -> Option<usize> {
        None
    }

    /// How many times each member [leaps](Posterior::leap) before a stop.
    fn leaps(&self) -> usize {
        1
    }

    /// An inferred noise above this is a poor fit, once there are so many labels.
    fn poor_noise(&self, _parameters: &Parameters, _labels: usize) -> f32 {
        POOR_NOISE
    }
}
