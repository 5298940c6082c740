//! The sets that are one literal away from the best, and how many of them a row would test.
//!
//! The last doubt before a stop is spread over hundreds of these, each too unlikely to have a
//! seat on the committee. A row that tests many at once saves trials.

use super::gibbs::Columns;
use super::{Seats, VACANT, literals, seat_count};
use crate::class::{Arena, Tape};
use crate::config::Config;
use crate::store::{at, bit, put, run, run_mut, set_bits};

pub(super) struct Neighbours<'a> {
    config: &'a Config,
    /// For each seat and feature: how many more mistakes the best set makes with that feature in
    /// that seat. Of the vacant seats, only the first is used.
    handicaps: &'a mut [u8],
    /// For each seat: the sum of its neighbours' weights.
    totals: &'a mut [f32],
}

/// Roughly a neighbour's posterior: a mistake costs a factor of about 32.
fn weight(handicap: u8) -> u64 {
    (1_u64 << 40).unbounded_shr(5 * u32::from(handicap))
}

impl<'a> Neighbours<'a> {
    pub(super) fn carve(config: &'a Config, arena: &mut Arena<'a>) -> Self {
        let seats = seat_count(config);
        Self { config, handicaps: arena.take(seats * config.dim), totals: arena.take(seats) }
    }

    pub(super) fn start(&mut self) {
        self.handicaps.fill(u8::MAX);
        self.totals.fill(0.0);
    }

    pub(super) fn keep(&mut self, tape: &mut dyn Tape) {
        tape.array(self.handicaps);
        tape.array(self.totals);
    }

    /// Surveys the neighbours of `best`, whose vacant seats come last.
    pub(super) fn survey(&mut self, best: &[u32], columns: &mut Columns<'_>, count: usize) {
        self.totals.fill(0.0);
        let mistakes = columns.mistakes(best, count);
        for (seat, &literal) in best.iter().enumerate().take(literals(best).count() + 1) {
            let mut others = Seats::from_slice(best).unwrap_or_default();
            put(&mut others, seat, VACANT);
            // One literal more costs about as much prior as a mistake costs likelihood.
            let prior = u32::from(literal == VACANT);
            let handicaps = run_mut(self.handicaps, seat, self.config.dim);
            for (handicap, tally) in handicaps.iter_mut().zip(columns.tally(&others, count)) {
                *handicap = (tally.saturating_sub(mistakes).min(100) + prior) as u8;
            }
            literals(best).for_each(|feature| put(handicaps, feature, u8::MAX));
            put(
                self.totals,
                seat,
                handicaps.iter().map(|&handicap| weight(handicap)).sum::<u64>() as f32,
            );
        }
    }

    /// The share of the neighbours, by weight, that disagree with `best` on this row.
    pub(super) fn tested_by(&self, best: &[u32], row: &[u64]) -> f32 {
        let present = |seat: usize| {
            let handicaps = run(self.handicaps, seat, self.config.dim);
            set_bits(row.iter().copied()).map(|feature| weight(at(handicaps, feature))).sum::<u64>()
                as f32
        };
        let mut fired = literals(best).enumerate().filter(|&(_, literal)| bit(row, literal));
        let tested = match (fired.next(), fired.next()) {
            // The best set says 0, and so does each neighbour unless its new feature is on.
            (None, _) => {
                (0..best.len()).filter(|&seat| at(self.totals, seat) > 0.0).map(present).sum()
            }
            // It says 1 through one literal. Its stand-ins say 0 unless they are on too.
            (Some((seat, _)), None) => at(self.totals, seat) - present(seat),
            _ => 0.0,
        };
        tested / self.totals.iter().sum::<f32>().max(1.0)
    }
}
