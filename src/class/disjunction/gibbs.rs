//! Redraws one literal of a disjunction, given the others.
//!
//! Each feature has a bit column over the labelled rows. The mistakes of "the other literals, or
//! this feature" are then an OR, an XOR and a popcount for every 64 labels.

use super::{VACANT, literals, seat_count};
use crate::class::{Arena, Random};
use crate::config::{Config, Noise};
use crate::kernel::dispatch;
use crate::learner::Kind;
use crate::store::{at, bit, put, run, run_mut};

/// The flip rate's prior is Beta(1, this).
const FLIP_PRIOR: f32 = 19.0;
/// Candidates with this many mistakes more than the best get no weight.
const DEPTH: usize = 16;
/// The best candidates' weight. Weights are integers, so their sum is the same in any order.
const FULL_WEIGHT: f32 = (1 << 24) as f32;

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
    config: &'a Config,
    /// Word `w` of feature `f` is at `w * dim + f`.
    bits: &'a mut [u64],
    labels: &'a mut [u64],
    /// Scratch: each feature's mistakes, and then its weight.
    tallies: &'a mut [u32],
}

impl<'a> Columns<'a> {
    pub(super) fn carve(config: &'a Config, arena: &mut Arena<'a>) -> Self {
        let words = config.max_labels.div_ceil(64);
        let (bits, labels) = (arena.take(words.saturating_mul(config.dim)), arena.take(words));
        Self { config, bits, labels, tallies: arena.take(config.dim) }
    }

    pub(super) fn push(&mut self, slot: usize, row: &[u64], label: bool) {
        // Bits above the slot are stale, and are cleared too.
        let append =
            |word: u64, bit: bool| (word & low_bits(slot % 64)) | u64::from(bit) << (slot % 64);
        for (feature, word) in run_mut(self.bits, slot / 64, self.config.dim).iter_mut().enumerate()
        {
            *word = append(*word, bit(row, feature));
        }
        put(self.labels, slot / 64, append(at(self.labels, slot / 64), label));
    }

    pub(super) fn flip(&mut self, slot: usize) {
        put(self.labels, slot / 64, at(self.labels, slot / 64) ^ 1 << (slot % 64));
    }

    /// Copies out one stored row.
    pub(super) fn get(&self, slot: usize, row: &mut [u64]) {
        let columns = run(self.bits, slot / 64, self.config.dim);
        for (word, columns) in row.iter_mut().zip(columns.chunks(64)) {
            *word = columns.iter().rfold(0, |word, column| word << 1 | column >> (slot % 64) & 1);
        }
    }

    pub(super) fn swap(&mut self, a: usize, b: usize) {
        // Flipping both bits where they differ exchanges them.
        let exchange = |words: &mut [u64], stride: usize| {
            let [word_a, word_b] = [a / 64 * stride, b / 64 * stride];
            let differ = (at(words, word_a) >> (a % 64) ^ at(words, word_b) >> (b % 64)) & 1;
            put(words, word_a, at(words, word_a) ^ differ << (a % 64));
            put(words, word_b, at(words, word_b) ^ differ << (b % 64));
        };
        for feature in 0..self.config.dim {
            exchange(self.bits.get_mut(feature..).unwrap_or_default(), self.config.dim);
        }
        exchange(self.labels, 1);
    }

    /// For one word of labels, where any of the literals is on.
    #[inline(always)]
    fn fired(&self, seats: &[u32], word: usize) -> u64 {
        let columns = run(self.bits, word, self.config.dim);
        literals(seats).fold(0, |fired, literal| fired | at(columns, literal))
    }

    /// How many of the first `count` labels a hypothesis gets wrong.
    #[inline(always)]
    pub(super) fn mistakes(&self, seats: &[u32], count: usize) -> u32 {
        let wrong =
            |word| (self.fired(seats, word) ^ at(self.labels, word)) & live_bits(count, word);
        (0..count.div_ceil(64)).map(|word| wrong(word).count_ones()).sum()
    }

    /// For each feature, the mistakes of `others` together with it.
    #[inline(always)]
    pub(super) fn tally(&mut self, others: &[u32], count: usize) -> &[u32] {
        self.tallies.fill(0);
        for word in 0..count.div_ceil(64) {
            let (fired, labels, live) =
                (self.fired(others, word), at(self.labels, word), live_bits(count, word));
            for (tally, column) in
                self.tallies.iter_mut().zip(run(self.bits, word, self.config.dim))
            {
                *tally += (((fired | column) ^ labels) & live).count_ones();
            }
        }
        self.tallies
    }

    /// The chance that the next label is flipped, for a hypothesis with this record.
    pub(super) fn flip_chance(&self, mistakes: u32, count: usize) -> f32 {
        if self.config.noise == Noise::None {
            return 0.0;
        }
        // A flaky trial mostly errs by passing. Small designed trials seldom hold a culprit, and
        // their many passes say nothing of how often that happens.
        let mut chances = count as u32;
        if self.config.source.kind == Kind::Trials {
            chances = mistakes + self.mistakes(&[], count);
        }
        // More than half flipped would be the opposite hypothesis, not noise.
        ((1 + mistakes) as f32 / (1.0 + FLIP_PRIOR + chances as f32)).min(0.5)
    }

    /// The likelihood of `mistakes + 1` over that of `mistakes`, the flip rate integrated out.
    fn next_mistake_odds(&self, mistakes: u32, count: usize) -> f32 {
        let chance = self.flip_chance(mistakes, count.saturating_sub(1));
        chance / (1.0 - chance)
    }

    /// The prior of one set of `size + 1` literals over that of one set of `size`.
    fn next_literal_odds(&self, size: usize) -> f32 {
        (size + 1) as f32 / (self.config.dim - size) as f32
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
        dispatch!(_ => for seat in 0..seats.len() {
            put(seats, seat, VACANT);
            let choice = self.draw_seat(seats, count, strictness, random);
            put(seats, seat, choice);
        });
    }

    /// Draws what joins `others`: a feature, or nothing if the number of literals is free.
    #[inline(always)]
    fn draw_seat(
        &mut self,
        others: &[u32],
        count: usize,
        strictness: Strictness,
        random: &mut Random,
    ) -> u32 {
        self.tally(others, count);
        for literal in literals(others) {
            put(self.tallies, literal, u32::MAX);
        }
        let may_stay_vacant = self.config.literals.is_none();
        let if_vacant = if may_stay_vacant { self.mistakes(others, count) } else { u32::MAX };
        let least = self.tallies.iter().fold(if_vacant, |least, &tally| least.min(tally));

        let mut table = [0_u32; DEPTH + 1];
        let mut weight = FULL_WEIGHT;
        for (extra, entry) in (0..DEPTH as u32).zip(&mut table) {
            *entry = weight as u32;
            if *entry == 0 {
                break;
            }
            weight *= match strictness {
                Strictness::Posterior => self.next_mistake_odds(least + extra, count),
                Strictness::Loose(odds) => odds,
            };
        }
        let weight_of = |mistakes: u32| table[((mistakes - least) as usize).min(DEPTH)];
        let mut total = 0;
        for tally in self.tallies.iter_mut() {
            *tally = weight_of(*tally);
            total += u64::from(*tally);
        }

        // A larger set can be reached through any vacant seat, so each gets a share of its prior.
        let size = literals(others).count();
        let filled =
            total as f32 * self.next_literal_odds(size) / (seat_count(self.config) - size) as f32;
        if random.uniform() * (filled + weight_of(if_vacant) as f32) > filled {
            return VACANT;
        }
        let mut point = ((u128::from(total) * u128::from(random.bits())) >> 32) as u64;
        for (feature, &weight) in (0..).zip(&*self.tallies) {
            match point.checked_sub(weight.into()) {
                Some(rest) => point = rest,
                None => return feature,
            }
        }
        VACANT
    }
}

#[inline(always)]
fn low_bits(count: usize) -> u64 {
    !u64::MAX.unbounded_shl(count.min(64) as u32)
}

/// Which bits of one word belong to the first `count` labels.
#[inline(always)]
fn live_bits(count: usize, word: usize) -> u64 {
    low_bits(count.saturating_sub(64 * word))
}
