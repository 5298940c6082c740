//! Monotone disjunctions: the label is 1 where any of a few features, the literals, is on.
//!
//! The prior is uniform over the number of literals, and then over the sets of that size. Under
//! `noise = auto` each label is flipped with an unknown probability.

mod committee;
mod gibbs;
mod neighbours;
mod posterior;
mod seats;
pub(crate) mod summary;
mod votes;

use super::descriptor::{Class, Run};
use super::parameters::Parameters;
use super::predictor::Predictor;
use crate::base::arena::{Arena, Layout};
use crate::base::error::Error;
use crate::rows::Rows;
use committee::Committee;
use summary::{Summary, TAG};

/// The class of monotone disjunctions.
#[derive(Clone, Copy, Debug)]
pub struct Disjunction;

impl Predictor for Disjunction {
    fn tag(&self) -> u32 {
        TAG
    }

    fn check(&self, rows: &Rows<'_>) -> Result<(), Error> {
        let invalid = rows.find_non_binary();
        invalid.map_or(Ok(()), |(row, column)| Err(Error::NotBinary { row, column }))
    }

    fn is_whole(&self, summary: &[u32], dim: usize) -> bool {
        seats::literals(Summary::view(summary).seats).all(|literal| literal < dim)
    }

    fn margins(&self, summary: &[u32], rows: &Rows<'_>, margins: &mut [f32]) -> bool {
        for (row, margin) in margins.iter_mut().enumerate() {
            *margin = if Summary::view(summary).fires(rows, row) { 1.0 } else { -1.0 };
        }
        false
    }

    fn probability(&self, summary: &[u32], margin: f32) -> f32 {
        Summary::view(summary).chances[usize::from(margin > 0.0)]
    }
}

impl Class for Disjunction {
    fn summary_words(&self, parameters: &Parameters) -> usize {
        summary::words(parameters.disjunction.seats)
    }

    fn plan(&self, parameters: &Parameters, layout: &mut Layout) {
        Committee::plan(parameters, layout);
    }

    fn open(
        &self,
        parameters: &Parameters,
        summary: &mut [u32],
        arena: &mut Arena<'_>,
        run: Run<'_>,
    ) {
        run(&mut Committee::take(parameters, summary, arena));
    }

    fn own_row_words(&self, parameters: &Parameters) -> Option<usize> {
        Some(parameters.dim.div_ceil(32))
    }
}
