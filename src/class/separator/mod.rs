//! Linear separators: the label is 1 where `weights . row + bias > 0`.
//!
//! Rows are scaled to a root-mean-square length of 1, and the bias is one more feature. The
//! prior on the weights is then a standard Gaussian, whose direction is uniform as in the paper.

mod billiard;
mod noise;
mod rescale;
mod sampler;
mod span;
mod summary;
mod survey;
mod walls;
mod zoom;

use super::{Arena, Class, POOR_NOISE, Sampler};
use crate::config::Config;
use crate::error::Error;
use crate::kernel::dispatch;
use crate::store::rows::Rows;
use sampler::Committee;
use summary::Summary;

pub(crate) const TAG: u32 = 1;
/// The largest value in a row. It leaves room to centre a column without overflow.
const LARGEST: f32 = 1e30;

/// The class of linear separators.
#[derive(Clone, Copy, Debug)]
pub struct Separator;

impl Class for Separator {
    fn tag(&self) -> u32 {
        TAG
    }

    fn summary_words(&self, config: &Config) -> usize {
        summary::words(config.dim)
    }

    fn open<'a>(
        &self,
        config: &'a Config,
        summary: &'a mut [u32],
        arena: &mut Arena<'a>,
        run: &mut dyn FnMut(&mut dyn Sampler),
    ) {
        if let Some(mut committee) = Committee::carve(config, summary, arena) {
            run(&mut committee);
        }
    }

    /// Fewer labels than dimensions always fit, so the blur is then mostly the prior's guess.
    fn poor_noise(&self, config: &Config, labels: usize) -> f32 {
        if labels < config.dim { 2.0 * POOR_NOISE } else { POOR_NOISE }
    }

    fn check(&self, rows: &Rows<'_>) -> Result<(), Error> {
        let invalid = dispatch!(_ => rows.find_invalid(|value| value.abs() <= LARGEST));
        invalid.map_or(Ok(()), |(row, column)| Err(Error::NotFinite { row, column }))
    }

    fn margins(&self, summary: &[u32], rows: &Rows<'_>, margins: &mut [f32]) -> bool {
        Summary::view(summary, rows.dim()).margins::<false>(rows, |place| place, margins)
    }

    fn probability(&self, summary: &[u32], margin: f32) -> f32 {
        Summary::view(summary, 0).probability(margin)
    }
}
