//! A committee of disjunctions, kept as a sample of the posterior.

use super::committee::{Committee, word_of};
use super::gibbs::Strictness;
use super::seats::{VACANT, literals};
use super::summary::Summary;
use crate::base::label::Label;
use crate::base::random::Random;
use crate::base::slices::{at, bit, cast, cast_mut, copy, first, first_mut, put, run, run_mut};
use crate::base::tape::Tape;
use crate::class::block::Block;
use crate::class::posterior::{Belief, Design, Posterior, poll_singly};
use crate::class::probes::Probes;
use crate::committee::estimate::{distinct_share, sign};
use crate::committee::votes::{ayes, clear_spare_bits};
use crate::kernel::math::{Variates, max, min};
use crate::kernel::{VECTORS, dispatch};
use crate::log::{Examples, Log};
use crate::map::Map;
use crate::rows::print::fingerprint;
use crate::rows::{Row, Rows};

/// The odds of a mistake in each sweep of a fresh chain, from lenient to strict.
const COOLING: [f32; 4] = [0.4, 0.25, 0.12, 0.05];
/// One more literal that would put so many labels right is no coincidence.
const TELLING_LABELS: u32 = 3;
/// A fresh chain's set may be turned down if it is less likely than this beside the member's. To prefer
/// the likelier of any two would thin out the rivals, just before the stop rule counts them.
const TRAPPED_ODDS: f32 = 0.01;

impl Map for Committee<'_> {
    fn store(&mut self, _: &mut Log<'_>, slot: usize, rows: &Rows<'_>, row: usize) {
        self.read(Row::Given(rows, row));
        self.columns.bits.push(slot, self.row);
    }

    fn store_features(&mut self, _: &mut Log<'_>, slot: usize, features: &[u8]) {
        copy(features, cast_mut(self.row));
        self.columns.bits.push(slot, self.row);
    }

    fn features(&mut self, slot: usize) -> &mut [u32] {
        self.read(Row::Logged(&[], slot));
        first_mut(cast_mut(self.row), self.parameters.dim.div_ceil(32))
    }

    fn relabel(&mut self, slot: usize, label: Label) {
        self.columns.bits.set_label(slot, label == 1);
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.columns.bits.swap(a, b);
    }

    fn fingerprint(&mut self, rows: &Rows<'_>, row: usize) -> u32 {
        self.read(Row::Given(rows, row));
        fingerprint(cast(self.row))
    }
}

impl Posterior for Committee<'_> {
    fn start(&mut self) {
        Summary::BLANK.write(self.summary);
        self.members.fill(VACANT);
        self.columns.start();
    }

    fn keep(&mut self, tape: &mut dyn Tape) {
        tape.array(self.members);
        tape.array(self.backers);
        tape.array(self.named);
        tape.array(self.signatures);
        self.neighbours.keep(tape);
        // A forged snapshot could name any feature.
        let dim = self.parameters.dim;
        self.members.iter_mut().filter(|seat| **seat >= dim as u32).for_each(|seat| *seat = VACANT);
        clear_spare_bits(self.named, dim);
    }

    fn draw(&mut self, member: usize, random: &mut Random) {
        let seats = self.draw_from_prior(random);
        self.replace(member, &seats);
    }

    fn copy(&mut self, from: usize, to: usize) {
        self.replace(to, &self.copy_of(from));
    }

    fn weigh(&mut self, examples: &Examples<'_>, weights: &mut [f32]) {
        let earlier = examples.count().saturating_sub(1);
        for (member, weight) in weights.iter_mut().enumerate() {
            let seats = self.seats(member);
            let mistakes = self.columns.mistakes(seats, earlier);
            let flip = self.columns.flip_chance(mistakes, earlier);
            let agrees = self.columns.mistakes(seats, examples.count()) == mistakes;
            *weight *= if agrees { 1.0 - flip } else { flip };
        }
    }

    fn step(&mut self, members: &[usize], examples: &Examples<'_>, random: &mut Random) -> usize {
        let member = at(members, 0);
        let mut seats = self.copy_of(member);
        self.columns.sweep(&mut seats, examples.count(), Strictness::Posterior, random);
        self.replace(member, &seats);
        1
    }

    /// Single swaps can be trapped on the wrong literals, however many are made. So this anneals a
    /// fresh chain, whose end is nearly a draw from the posterior unless it is trapped in its turn.
    /// It is a heuristic, and exact steps follow it.
    fn leap(&mut self, members: &[usize], examples: &Examples<'_>, random: &mut Random) -> usize {
        let (member, count) = (at(members, 0), examples.count());
        let mut fresh = self.draw_from_prior(random);
        for sweep in 0..COOLING.len() + 2 {
            let strictness =
                COOLING.get(sweep).copied().map_or(Strictness::Posterior, Strictness::Loose);
            self.columns.sweep(&mut fresh, count, strictness, random);
        }
        if random.uniform() * TRAPPED_ODDS < self.columns.odds(&fresh, self.seats(member), count) {
            self.replace(member, &fresh);
        }
        1
    }

    fn repair(&mut self, member: usize, examples: &Examples<'_>, random: &mut Random) -> f32 {
        self.leap(&[member], examples, random);
        self.step(&[member], examples, random);
        self.columns.mistakes(self.seats(member), examples.count()) as f32
    }

    fn vote(&mut self, row: Row<'_>, votes: &mut [u64]) {
        self.read(row);
        self.vote_on_bits(votes);
    }

    fn score(&mut self, row: Row<'_>, bar: f32, votes: &mut [u64]) -> f32 {
        self.read(row);
        self.score_bits(bar, votes)
    }

    fn poll(&mut self, pool: &Rows<'_>, block: &mut Block, bar: Option<f32>) {
        if VECTORS && block.rows().len() > 4 {
            self.score_block(pool, block, bar.unwrap_or(0.0))
        } else {
            poll_singly(self, pool, block, bar)
        }
    }

    /// Any one literal may be in question, so only a row with two on is beyond all doubt, unless
    /// there is no other.
    fn belief(&mut self, row: Row<'_>) -> Belief {
        self.read(row);
        let (mut all, mut on) = (0, 0);
        for literal in literals(Summary::view(self.summary).seats) {
            (all, on) = (all + 1, on + u32::from(bit(self.row, literal)));
        }
        let is_sure = on > 1 || (on == 1 && all == 1);
        Belief { label: (on > 0).into(), certainty: if is_sure { 8.0 } else { 1.0 } }
    }

    fn summarise(&mut self, examples: &Examples<'_>, probes: &mut Probes<'_>) -> f32 {
        let count = examples.count();
        if count == 0 {
            Summary::BLANK.write(self.summary);
            self.neighbours.start();
            return 0.0;
        }
        let seats = self.most_probable(count);
        let flip = self.columns.flip_chance(self.columns.mistakes(&seats, count), count);

        // How far the committee backs this set where it fires, and where it does not. Each side
        // starts with one imagined row, so that a side with no probes has an answer.
        let (mut support, mut rows) = ([0.0, 1.0], [1.0, 1.0]);
        let votes = core::mem::take(&mut self.votes);
        for row in probes {
            self.vote(row, votes);
            let side = usize::from(literals(&seats).any(|literal| bit(self.row, literal)));
            support[side] += ayes(votes) as f32 / self.parameters.members as f32;
            rows[side] += 1.0;
        }
        self.votes = votes;
        let chance = |side: usize| flip + (1.0 - 2.0 * flip) * support[side] / rows[side];
        let chances = [min(chance(0), 0.5), max(chance(1), 0.5_f32.next_up())];
        Summary { chances, seats: &seats }.write(self.summary);
        self.neighbours.survey(Summary::view(self.summary).seats, &mut self.columns, count);
        flip
    }

    fn design(&mut self) -> Option<&mut dyn Design> {
        Some(self)
    }
}

impl Design for Committee<'_> {
    fn rivalry(&mut self) -> f32 {
        let (members, hash) = (self.parameters.members, |literal| Variates::FIXED.bits(literal));
        for member in 0..members {
            let identity = literals(self.seats(member)).fold(0, |sum, literal| sum ^ hash(literal));
            put(self.signatures, member, identity);
        }
        let rivalry = distinct_share(first(self.signatures, members));
        self.signatures.fill(0);
        rivalry
    }

    fn note(&mut self, votes: &[u64], is_open: bool, random: &mut Random) {
        let key = random.bits();
        for part in 0..1 + usize::from(is_open) {
            sign(run_mut(self.signatures, part, self.parameters.members), votes, key);
        }
    }

    fn told_apart(&self) -> [f32; 2] {
        let share = |part| distinct_share(run(self.signatures, part, self.parameters.members));
        [share(0), share(1)]
    }

    fn backers(&self, feature: usize, votes: &mut [u64]) {
        let backers = run(self.backers, feature, self.parameters.members.div_ceil(32));
        votes.iter_mut().enumerate().for_each(|(part, votes)| *votes = word_of(backers, part));
        clear_spare_bits(votes, self.parameters.members);
    }

    fn is_cleared(&self, feature: usize, labels: usize) -> bool {
        self.columns.is_on_in_a_pass(feature, labels)
    }

    fn is_outgrown(&mut self, labels: usize) -> bool {
        let seats = Summary::view(self.summary).seats;
        if seats.contains(&VACANT) {
            return false;
        }
        let [with_one_more, mistakes] =
            dispatch!(simd => self.columns.tally(simd, seats, seats, labels));
        with_one_more + TELLING_LABELS <= mistakes
    }
}
