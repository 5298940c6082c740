//! The sets that are one literal away from the best, and how many of them a row would test.
//!
//! The last doubt before a stop is spread over hundreds of these, each too unlikely to have a
//! seat on the committee. A row that tests many at once saves trials.

use super::gibbs::Columns;
use super::seats::{Seats, VACANT, literals};
use crate::base::arena::{Arena, Layout};
use crate::base::slices::{at, cast_mut, put, run_mut};
use crate::base::tape::Tape;
use crate::class::parameters::Parameters;
use crate::kernel::dispatch;
use crate::kernel::math::ones;

/// Neighbours are sorted into so many tiers, by the mistakes that they make beyond the best set's.
const TIERS: usize = 4;
/// Roughly a mistake's cost in posterior, as a power of two.
const MISTAKE_BITS: usize = 5;
/// The weights start at the first tier that has a neighbour, which may be so far down.
const DEEPEST: u32 = 8;

pub(super) struct Neighbours<'a> {
    /// Words in a row.
    width: usize,
    /// For each seat and tier: the features that would put a neighbour there, as bits. Of the
    /// vacant seats, only the first is used.
    tiers: &'a mut [u64],
    /// For each seat: the sum of its neighbours' weights.
    totals: &'a mut [u32],
}

impl<'a> Neighbours<'a> {
    pub(super) fn plan(parameters: &Parameters, layout: &mut Layout) {
        let seats = parameters.disjunction.seats;
        layout.add::<u64>(seats * TIERS * parameters.dim.div_ceil(64));
        layout.add::<u32>(seats);
    }

    #[inline(always)]
    pub(super) fn take<'m: 'a>(parameters: &Parameters, arena: &mut Arena<'m>) -> Self {
        Self { width: parameters.dim.div_ceil(64), tiers: arena.take(), totals: arena.take() }
    }

    pub(super) fn start(&mut self) {
        self.tiers.fill(0);
        self.totals.fill(0);
    }

    pub(super) fn keep(&mut self, tape: &mut dyn Tape) {
        tape.array(self.tiers);
        tape.array(self.totals);
    }

    /// Surveys the neighbours of `best`, whose vacant seats come last.
    pub(super) fn survey(&mut self, best: &[u32], columns: &mut Columns<'_>, count: usize) {
        self.start();
        let (words, mistakes) = (self.width, columns.mistakes(best, count));
        let mut first_tier = DEEPEST;
        // The first pass finds the first tier.
        for sorting in [false, true] {
            for (seat, &literal) in best.iter().enumerate().take(literals(best).count() + 1) {
                let mut others = Seats::from_slice(best).unwrap_or_default();
                put(&mut others, seat, VACANT);
                // One literal more costs about as much prior as a mistake costs likelihood.
                let handicap =
                    |tally: u32| tally.saturating_sub(mistakes) + u32::from(literal == VACANT);
                let [least, _] = dispatch!(simd => columns.tally(simd, &others, best, count));
                first_tier = first_tier.min(handicap(least));
                let tiers = run_mut(self.tiers, seat, TIERS * words);
                let tiers: &mut [u32] = cast_mut(tiers);
                for (feature, &tally) in
                    columns.tallies().iter().enumerate().take_while(|_| sorting)
                {
                    let tier = handicap(tally).saturating_sub(first_tier) as usize;
                    if tier < TIERS {
                        let word = 2 * words * tier + feature / 32;
                        put(tiers, word, at(tiers, word) | 1 << (feature % 32));
                        put(self.totals, seat, at(self.totals, seat).saturating_add(weight(tier)));
                    }
                }
            }
        }
    }

    /// The share of the neighbours, by weight, that disagree with `best` on each of some rows.
    /// `words` gives one word of each row.
    #[inline(always)]
    pub(super) fn tested_by<const N: usize>(
        &self,
        best: &[u32],
        words: &impl Fn(usize) -> [u64; N],
    ) -> [f32; N] {
        // Where the best set says 0, so does each neighbour unless its new feature is on. Where it
        // says 1 through one literal, that one's stand-ins say 0 unless they are on too.
        let (mut fired, mut tested, mut all) = ([0_u32; N], [0_u32; N], 1_u32);
        for (seat, literal) in literals(best).enumerate() {
            for (fired, word) in fired.iter_mut().zip(words(literal / 64)) {
                *fired |= u32::from(word & 1 << (literal % 64) != 0) << (seat % 32);
            }
        }
        let width = self.width;
        for index in 0..width {
            let words = words(index);
            for (seat, &total) in self.totals.iter().enumerate().filter(|&(_, &total)| total > 0) {
                let mut present = [0_u32; N];
                for tier in 0..TIERS {
                    let features = at(self.tiers, (seat * TIERS + tier) * width + index);
                    for (present, word) in present.iter_mut().zip(words) {
                        *present += ones(features & word) * weight(tier);
                    }
                }
                let total = if index == 0 { total } else { 0 };
                all = all.saturating_add(total);
                for ((tested, fired), present) in tested.iter_mut().zip(fired).zip(present) {
                    let if_alone =
                        if fired == 1 << (seat % 32) { total.wrapping_sub(present) } else { 0 };
                    *tested = tested.wrapping_add(if fired == 0 { present } else { if_alone });
                }
            }
        }
        let mut shares = [0.0; N];
        shares
            .iter_mut()
            .zip(tested)
            .for_each(|(share, tested)| *share = tested as f32 / all as f32);
        shares
    }
}

#[inline(always)]
fn weight(tier: usize) -> u32 {
    1 << (MISTAKE_BITS * (TIERS - 1 - tier))
}
