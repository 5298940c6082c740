//! Redraws one literal of a disjunction, given the others.
//!
//! Each feature has a bit column over the labelled rows. The mistakes of "the other literals, or
//! this feature" are then an OR, an XOR and a popcount for each word of labels.

use core::hint::select_unpredictable;

use fearless_simd::Simd;

use super::seats::{VACANT, literals};
use crate::base::arena::{Arena, Layout};
use crate::base::label::Noise;
use crate::base::random::Random;
use crate::base::slices::{at, put};
use crate::class::parameters::Parameters;
use crate::kernel::search::{count_of, find_at, least};
use crate::kernel::{dispatch, padded, small_functions};
use crate::map::bits::{BitColumns, SLOTS, Word, live_bits};

/// The flip rate's prior is Beta(1, this).
const FLIP_PRIOR: u32 = 19;
/// Candidates with this many mistakes more than the best are never drawn, nor are those that
/// together have less than this share of the chance.
const DEPTH: u32 = 12;
const NEGLIGIBLE: f32 = 1e-4;
/// The tally of a feature that may not be drawn.
const BARRED: u32 = 1 << 30;

/// How much a mistake counts against a hypothesis.
#[derive(Clone, Copy)]
pub(super) enum Strictness {
    /// As much as the posterior says.
    Posterior,
    /// Each multiplies its weight by this, which lets a chain climb out of a trap.
    Loose(f32),
}

/// The labelled rows, by feature.
pub(super) struct Columns<'a> {
    parameters: &'a Parameters,
    pub bits: BitColumns<'a>,
    /// Scratch: each feature's mistakes, padded to whole vectors.
    tallies: &'a mut [u32],
}

impl<'a> Columns<'a> {
    pub(super) fn plan(parameters: &Parameters, layout: &mut Layout) {
        BitColumns::plan(layout, parameters.capacity, parameters.dim);
        layout.add_unwritten::<u32>(padded(parameters.dim));
    }

    #[inline(always)]
    pub(super) fn take<'m: 'a>(parameters: &'a Parameters, arena: &mut Arena<'m>) -> Self {
        Self { parameters, bits: BitColumns::take(arena, parameters.dim), tallies: arena.take() }
    }

    /// The tallies' padding is never drawn.
    pub(super) fn start(&mut self) {
        self.tallies.fill(BARRED);
    }

    /// How many of the first `count` labels a hypothesis gets wrong.
    pub(super) fn mistakes(&self, seats: &[u32], count: usize) -> u32 {
        let wrong = |word| {
            let (features, labels) = self.bits.word(word);
            (fired(features, seats) ^ labels) & live_bits(count, word)
        };
        dispatch!(_ => (0..count.div_ceil(SLOTS)).fold(0, |sum, word| sum + ones(wrong(word))))
    }

    small_functions! {
        /// Tallies, for each feature but the `barred`, the mistakes of `others` together with it.
        /// Returns the least, and the mistakes of `others` alone.
        pub(super) fn tally(&mut self, simd: impl Simd, others: &[u32], barred: &[u32], count: usize) -> [u32; 2] {
            let mut alone = 0;
            for word in 0..count.div_ceil(SLOTS).max(1) {
                let (features, labels) = self.bits.word(word);
                let (fired, live) = (fired(features, others), live_bits(count, word));
                let earlier = if word == 0 { 0 } else { u32::MAX };
                for (tally, column) in self.tallies.iter_mut().zip(features) {
                    *tally = (*tally & earlier) + ones(((fired | column) ^ labels) & live);
                }
                alone += ones((fired ^ labels) & live);
            }
            literals(barred).for_each(|literal| put(self.tallies, literal, BARRED));
            [least(simd, self.tallies), alone]
        }
    }

    pub(super) fn is_on_in_a_pass(&self, feature: usize, count: usize) -> bool {
        (0..count.div_ceil(SLOTS)).any(|word| {
            let (features, labels) = self.bits.word(word);
            at(features, feature) & !labels & live_bits(count, word) != 0
        })
    }

    pub(super) fn tallies(&self) -> &[u32] {
        self.tallies
    }

    /// The chance that the next label is flipped, for a hypothesis with this record.
    pub(super) fn flip_chance(&self, mistakes: u32, count: usize) -> f32 {
        let [flips, others] = self.flip_odds(mistakes, count);
        flips / (flips + others)
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn flip_odds(&self, mistakes: u32, count: usize) -> [f32; 2] {
        if self.parameters.noise == Noise::None {
            return [0.0, 1.0];
        }
        // A flaky trial mostly errs by passing. Small designed trials seldom hold a culprit, and
        // their many passes say nothing of how often that happens. So little more than the trials
        // that failed, or should have, count as chances for a mistake.
        let mut chances = count as u32;
        if self.parameters.disjunction.designed {
            chances = mistakes + self.mistakes(&[], count) * 5 / 4;
        }
        // More than half flipped would be the opposite hypothesis, not noise.
        let others = (FLIP_PRIOR + chances).saturating_sub(mistakes).max(1 + mistakes);
        [(1 + mistakes) as f32, others as f32]
    }

    /// The likelihood of `mistakes + 1` over that of `mistakes`, the flip rate integrated out.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn next_mistake_odds(&self, mistakes: u32, count: usize) -> f32 {
        let [flips, others] = self.flip_odds(mistakes, count.saturating_sub(1));
        flips / others
    }

    /// The prior of one set of `size + 1` literals over that of one set of `size`.
    #[cfg_attr(target_os = "none", inline(never))]
    fn next_literal_odds(&self, size: usize) -> f32 {
        (size + 1) as f32 / (self.parameters.dim - size) as f32
    }

    /// The posterior of hypothesis `a` over that of `b`. Where labels are all right and neither
    /// fits them, the one with fewer mistakes wins outright.
    pub(super) fn odds(&self, a: &[u32], b: &[u32], count: usize) -> f32 {
        let [size_a, size_b] = [a, b].map(|seats| literals(seats).count());
        let [wrong_a, wrong_b] = [a, b].map(|seats| self.mistakes(seats, count));
        let product =
            |factor: &dyn Fn(usize) -> f32, from, to| (from..to).map(factor).product::<f32>();
        let by_size = |size| self.next_literal_odds(size);
        let by_mistakes = |wrong| self.next_mistake_odds(wrong as u32, count);
        let [wrong_a, wrong_b] = [wrong_a as usize, wrong_b as usize];
        let against_a = product(&by_size, size_b, size_a) * product(&by_mistakes, wrong_b, wrong_a);
        let against_b = product(&by_size, size_a, size_b) * product(&by_mistakes, wrong_a, wrong_b);
        if against_a == against_b { 1.0 } else { against_a / against_b }
    }

    /// One Gibbs sweep: redraws each seat in turn, given the first `count` labels.
    pub(super) fn sweep(
        &mut self,
        seats: &mut [u32],
        count: usize,
        strictness: Strictness,
        random: &mut Random,
    ) {
        // Until the set changes, all its vacant seats have the same chance of staying so.
        let mut stays_vacant = None;
        dispatch!(simd => for seat in 0..seats.len() {
            let (old, point) = (at(seats, seat), random.uniform());
            if old == VACANT && stays_vacant.is_some_and(|chance| point < chance) {
                continue;
            }
            put(seats, seat, VACANT);
            let (new, chance) = self.draw_seat(simd, seats, count, strictness, point, random);
            put(seats, seat, new);
            if new == VACANT || new != old {
                stays_vacant = (new == VACANT).then_some(chance);
            }
        });
    }

    /// Draws what joins `others`: a feature, or nothing if the number of literals is free and the
    /// uniform `point` is below the chance of that. Returns that chance too.
    #[inline(always)]
    fn draw_seat(
        &mut self,
        simd: impl Simd,
        others: &[u32],
        count: usize,
        strictness: Strictness,
        point: f32,
        random: &mut Random,
    ) -> (u32, f32) {
        let may_stay_vacant = !self.parameters.disjunction.exact;
        let [least, alone] = self.tally(simd, others, others, count);
        let if_vacant = if may_stay_vacant { alone } else { BARRED };
        let least = least.min(if_vacant);
        // A larger set can be reached through any vacant seat, so each gets a share of its prior.
        let size = literals(others).count();
        let prior =
            self.next_literal_odds(size) / (self.parameters.disjunction.seats - size) as f32;

        // Features with as many mistakes are as likely, so one of those tiers is drawn first.
        let (mut weight, mut filled, mut vacant, mut unseen) =
            (1.0, 0.0, 0.0, self.parameters.dim as u32);
        let (mut tier, mut tied) = (least, 0);
        for mistakes in least..least + DEPTH {
            // The tier may yet hold every feature that is left, or the empty seat.
            let room = prior * unseen as f32 + f32::from(mistakes <= if_vacant && may_stay_vacant);
            if weight * room < NEGLIGIBLE * (filled + vacant) {
                break;
            }
            let features = count_of(simd, self.tallies, mistakes);
            let share = weight * prior * features as f32;
            (filled, unseen) = (filled + share, unseen - features);
            // Each tier takes over with its share of the chance so far.
            let takes_over = random.uniform() * filled < share;
            (tier, tied) = select_unpredictable(takes_over, (mistakes, features), (tier, tied));
            vacant = if mistakes == if_vacant { weight } else { vacant };
            weight *= match strictness {
                Strictness::Posterior => self.next_mistake_odds(mistakes, count),
                Strictness::Loose(odds) => odds,
            };
        }
        let chance = vacant / (vacant + filled);
        if point < chance {
            return (VACANT, chance);
        }
        let feature = find_at(simd, self.tallies, tier, random.below(tied));
        (feature.map_or(VACANT, |feature| feature as u32), chance)
    }
}

small_functions! {
    /// Where any of the literals is on, given one word of each feature's column.
    fn fired(features: &[Word], seats: &[u32]) -> Word {
        let (last, mut fired) = (features.len().saturating_sub(1), 0);
        for &seat in seats {
            // No branch here depends on which seats are vacant, since none could be predicted.
            fired |= select_unpredictable(seat == VACANT, 0, at(features, last.min(seat as usize)));
        }
        fired
    }

    fn ones(word: Word) -> u32 {
        word.count_ones()
    }
}
