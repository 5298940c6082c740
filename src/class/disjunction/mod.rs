//! Monotone disjunctions: the label is 1 where any of a few features, the literals, is on.
//!
//! The prior is uniform over the number of literals, and then over the sets of that size. Under
//! `noise = auto` each label is flipped with an unknown probability.

mod gibbs;
mod neighbours;
mod sampler;
mod summary;
mod votes;

use super::{Arena, Class, Sampler};
use crate::config::{Config, MAX_LITERALS};
use crate::error::Error;
use crate::store::rows::Rows;
use sampler::Committee;
use summary::Summary;

pub(crate) const TAG: u32 = 2;
/// A member has a fixed number of seats for literals. This marks an empty one.
const VACANT: u32 = u32::MAX;

/// A copy of one member's seats.
type Seats = heapless::Vec<u32, MAX_LITERALS>;

fn seat_count(config: &Config) -> usize {
    config.literals.unwrap_or(config.max_literals.min(config.dim))
}

fn literals(seats: &[u32]) -> impl Iterator<Item = usize> + Clone {
    seats.iter().filter(|&&seat| seat != VACANT).map(|&seat| seat as usize)
}

/// The class of monotone disjunctions.
#[derive(Clone, Copy, Debug)]
pub struct Disjunction;

impl Class for Disjunction {
    fn tag(&self) -> u32 {
        TAG
    }

    fn summary_words(&self, config: &Config) -> usize {
        summary::words(seat_count(config))
    }

    fn open<'a>(
        &self,
        config: &'a Config,
        summary: &'a mut [u32],
        arena: &mut Arena<'a>,
        run: &mut dyn FnMut(&mut dyn Sampler),
    ) {
        run(&mut Committee::carve(config, summary, arena));
    }

    fn check(&self, rows: &Rows<'_>) -> Result<(), Error> {
        let invalid = rows.find_non_binary();
        invalid.map_or(Ok(()), |(row, column)| Err(Error::NotBinary { row, column }))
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
