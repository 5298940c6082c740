//! A committee of disjunctions, kept as a sample of the posterior.

use super::gibbs::{Columns, Strictness};
use super::neighbours::Neighbours;
use super::summary::Summary;
use super::{Seats, VACANT, literals, seat_count};
use crate::class::{Arena, Block, Labels, Probes, Random, Sampler, Tape};
use crate::committee::votes::{ayes, clear_spare_bits, words_for};
use crate::config::Config;
use crate::kernel::math::{Variates, max, min};
use crate::kernel::{VECTORS, dispatch};
use crate::store::print::fingerprint;
use crate::store::rows::Rows;
use crate::store::{at, bit, first_mut, put, run, run_mut, set_bit, swap};

/// The odds of a mistake in each sweep of a fresh chain, from lenient to strict.
const COOLING: [f32; 4] = [0.4, 0.25, 0.12, 0.05];
/// One more literal that would put so many labels right is no coincidence.
const TELLING_LABELS: u32 = 3;
/// A fresh chain's set may be turned down if it is less likely than this beside the member's. To prefer
/// the likelier of any two would thin out the rivals, just before the stop rule counts them.
const TRAPPED_ODDS: f32 = 0.01;

pub(super) struct Committee<'a> {
    pub(super) config: &'a Config,
    pub(super) summary: &'a mut [u32],
    /// Each member's seats, one run after another.
    members: &'a mut [u32],
    /// For each feature, the vote bits of the members that name it. Half words spare a small committee
    /// half of this.
    pub(super) backers: &'a mut [u32],
    /// Which features any member names.
    pub(super) named: &'a mut [u64],
    columns: Columns<'a>,
    pub(super) neighbours: Neighbours<'a>,
    // Scratch: the loaded row, and one row's votes.
    pub(super) row: &'a mut [u64],
    votes: &'a mut [u64],
}

impl<'a> Committee<'a> {
    #[inline(always)]
    pub(super) fn carve(config: &'a Config, summary: &'a mut [u32], arena: &mut Arena<'a>) -> Self {
        let vote_words = words_for(config.committee);
        Self {
            config,
            summary,
            columns: Columns::carve(config, arena),
            neighbours: Neighbours::carve(config, arena),
            members: arena.take(config.committee * seat_count(config)),
            backers: arena.take(config.dim * config.committee.div_ceil(32)),
            named: arena.take(config.dim.div_ceil(64)),
            row: arena.take(config.dim.div_ceil(64)),
            votes: arena.take(vote_words),
        }
    }

    fn seats(&self, member: usize) -> &[u32] {
        run(self.members, member, seat_count(self.config))
    }

    fn copy_of(&self, member: usize) -> Seats {
        Seats::from_slice(self.seats(member)).unwrap_or_default()
    }

    /// Replaces a member, and keeps `backers` and `named` in step.
    fn replace(&mut self, member: usize, seats: &[u32]) {
        let old = self.copy_of(member);
        let changed = old.iter().zip(seats).filter(|(old, new)| old != new);
        for literal in changed.flat_map(|(&old, &new)| [old, new]).filter(|&seat| seat != VACANT) {
            let literal = literal as usize;
            let backers = run_mut(self.backers, literal, self.config.committee.div_ceil(32));
            let named = u32::from(seats.contains(&(literal as u32))) << (member % 32);
            put(backers, member / 32, at(backers, member / 32) & !(1 << (member % 32)) | named);
            set_bit(self.named, literal, backers.iter().any(|&word| word != 0));
        }
        for (seat, &literal) in run_mut(self.members, member, seats.len()).iter_mut().zip(seats) {
            *seat = literal;
        }
    }

    fn draw_from_prior(&self, random: &mut Random) -> Seats {
        let count = seat_count(self.config);
        let size = self.config.literals.unwrap_or_else(|| random.below(count as u32 + 1) as usize);
        let mut seats = Seats::new();
        seats.resize(count, VACANT).ok();
        // Floyd's method draws distinct features with no retries.
        for (seat, top) in (self.config.dim - size..self.config.dim).enumerate() {
            let pick = random.below(top as u32 + 1);
            let pick = if seats.contains(&pick) { top as u32 } else { pick };
            put(&mut seats, seat, pick);
        }
        // A sweep is exact only if literals and vacancies come in a random order.
        for seat in 1..count {
            swap(&mut seats, seat, random.below(seat as u32 + 1) as usize);
        }
        seats
    }

    /// The most probable member, without any literal that explains no label.
    fn most_probable(&self, count: usize) -> Seats {
        let mut best = 0;
        for member in 1..self.config.committee {
            if self.columns.odds(self.seats(member), self.seats(best), count) > 1.0 {
                best = member;
            }
        }
        let mut seats = self.copy_of(best);
        if self.config.literals.is_none() {
            for seat in 0..seats.len() {
                let (literal, mistakes) = (at(&seats, seat), self.columns.mistakes(&seats, count));
                put(&mut seats, seat, VACANT);
                if self.columns.mistakes(&seats, count) > mistakes {
                    put(&mut seats, seat, literal);
                }
            }
        }
        seats
    }

    /// The share of members that vote 1 on the loaded row.
    fn support(&mut self) -> f32 {
        let votes = core::mem::take(&mut self.votes);
        self.vote(votes);
        self.votes = votes;
        ayes(self.votes) as f32 / self.config.committee as f32
    }
}

#[inline(always)]
pub(super) fn word_of(halves: &[u32], word: usize) -> u64 {
    u64::from(at(halves, 2 * word)) | u64::from(at(halves, 2 * word + 1)) << 32
}

impl Sampler for Committee<'_> {
    fn start(&mut self) {
        Summary::BLANK.write(self.summary);
        self.members.fill(VACANT);
        self.backers.fill(0);
        self.named.fill(0);
        self.row.fill(0);
        self.columns.start();
        self.neighbours.start();
    }

    fn keep(&mut self, tape: &mut dyn Tape) {
        tape.array(self.members);
        tape.array(self.backers);
        tape.array(self.named);
        self.neighbours.keep(tape);
    }

    fn load(&mut self, rows: &Rows<'_>, row: usize) {
        dispatch!(simd => rows.read_bits(simd, row, self.row));
    }

    fn loaded(&mut self) -> &mut [u32] {
        let words = bytemuck::try_cast_slice_mut(self.row).unwrap_or_default();
        first_mut(words, self.config.dim.div_ceil(32))
    }

    fn fingerprint(&mut self, rows: &Rows<'_>, row: usize) -> u32 {
        self.load(rows, row);
        fingerprint(bytemuck::try_cast_slice(self.row).unwrap_or_default())
    }

    fn store(&mut self, slot: usize, label: bool) {
        self.columns.push(slot, self.row, label);
    }

    fn flip(&mut self, slot: usize) {
        self.columns.flip(slot);
    }

    fn recall(&mut self, slot: usize) {
        self.columns.get(slot, self.row);
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.columns.swap(a, b);
    }

    fn vote(&mut self, votes: &mut [u64]) {
        self.vote_on_loaded(votes);
    }

    fn score(&mut self, bar: f32, votes: &mut [u64]) -> f32 {
        self.score_loaded(bar, votes)
    }

    fn vote_on(&mut self, pool: &Rows<'_>, block: &mut Block) {
        self.score_each(pool, block, 0.0);
    }

    fn score_each(&mut self, pool: &Rows<'_>, block: &mut Block, bar: f32) {
        if VECTORS && block.rows().len() > 4 {
            self.poll(pool, block, bar)
        } else {
            block.score_singly(self, pool, bar)
        }
    }

    fn draw(&mut self, member: usize, random: &mut Random) {
        let seats = self.draw_from_prior(random);
        self.replace(member, &seats);
    }

    fn copy(&mut self, from: usize, to: usize) {
        self.replace(to, &self.copy_of(from));
    }

    fn weigh(&mut self, labels: Labels, weights: &mut [f32]) {
        let earlier = labels.count.saturating_sub(1);
        for (member, weight) in weights.iter_mut().enumerate() {
            let seats = self.seats(member);
            let mistakes = self.columns.mistakes(seats, earlier);
            let flip = self.columns.flip_chance(mistakes, earlier);
            let agrees = self.columns.mistakes(seats, labels.count) == mistakes;
            *weight *= if agrees { 1.0 - flip } else { flip };
        }
    }

    fn step(&mut self, member: usize, labels: Labels, random: &mut Random) {
        let mut seats = self.copy_of(member);
        self.columns.sweep(&mut seats, labels.count, Strictness::Posterior, random);
        self.replace(member, &seats);
    }

    /// Single swaps can be trapped on the wrong literals, however many are made. So this anneals a
    /// fresh chain, whose end is nearly a draw from the posterior unless it is trapped in its turn.
    /// It is a heuristic, and exact steps follow it.
    fn leap(&mut self, members: &[usize], labels: Labels, random: &mut Random) -> usize {
        let member = at(members, 0);
        let mut fresh = self.draw_from_prior(random);
        for strictness in
            COOLING.map(Strictness::Loose).into_iter().chain([Strictness::Posterior; 2])
        {
            self.columns.sweep(&mut fresh, labels.count, strictness, random);
        }
        if random.uniform() * TRAPPED_ODDS
            < self.columns.odds(&fresh, self.seats(member), labels.count)
        {
            self.replace(member, &fresh);
        }
        1
    }

    fn repair(&mut self, member: usize, labels: Labels, random: &mut Random) -> f32 {
        self.leap(&[member], labels, random);
        self.step(member, labels, random);
        self.columns.mistakes(self.seats(member), labels.count) as f32
    }

    fn identify(&self, identities: &mut [u32]) {
        let hash = |literal: usize| Variates::FIXED.bits(literal);
        for (member, identity) in identities.iter_mut().enumerate() {
            *identity = literals(self.seats(member)).fold(0, |sum, literal| sum ^ hash(literal));
        }
    }

    fn is_cleared(&self, feature: usize, labels: Labels) -> bool {
        self.columns.is_on_in_a_pass(feature, labels.count)
    }

    fn backers(&self, feature: usize, votes: &mut [u64]) {
        let backers = run(self.backers, feature, self.config.committee.div_ceil(32));
        votes.iter_mut().enumerate().for_each(|(part, votes)| *votes = word_of(backers, part));
        clear_spare_bits(votes, self.config.committee);
    }

    /// Any one literal may be in question, so only a row with two on is beyond all doubt. A row
    /// with one is the better test of it the fewer other features could share the blame.
    fn certainty(&mut self) -> f32 {
        let seats = Summary::view(self.summary).seats;
        match literals(seats).filter(|&literal| bit(self.row, literal)).count() {
            0 => -1.0,
            1 => 1.0 + 1.0 / ayes(self.row) as f32,
            _ => 8.0,
        }
    }

    fn is_outgrown(&mut self, labels: Labels) -> bool {
        let seats = Summary::view(self.summary).seats;
        if seats.contains(&VACANT) {
            return false;
        }
        let [with_one_more, mistakes] =
            dispatch!(simd => self.columns.tally(simd, seats, seats, labels.count));
        with_one_more + TELLING_LABELS <= mistakes
    }

    fn summarise(&mut self, labels: Labels, probes: &mut Probes<'_>) -> f32 {
        if labels.count == 0 {
            Summary::BLANK.write(self.summary);
            self.neighbours.start();
            return 0.0;
        }
        let seats = self.most_probable(labels.count);
        let flip =
            self.columns.flip_chance(self.columns.mistakes(&seats, labels.count), labels.count);

        // How far the committee backs this set where it fires, and where it does not. Each side
        // starts with one imagined row, so that a side with no probes has an answer.
        let (mut support, mut rows) = ([0.0, 1.0], [1.0, 1.0]);
        while probes.load_next(self) {
            let side = usize::from(literals(&seats).any(|literal| bit(self.row, literal)));
            support[side] += self.support();
            rows[side] += 1.0;
        }
        let chance = |side: usize| flip + (1.0 - 2.0 * flip) * support[side] / rows[side];
        let chances = [min(chance(0), 0.5), max(chance(1), 0.5_f32.next_up())];
        Summary { chances, seats: &seats }.write(self.summary);
        self.neighbours.survey(Summary::view(self.summary).seats, &mut self.columns, labels.count);
        flip
    }
}
