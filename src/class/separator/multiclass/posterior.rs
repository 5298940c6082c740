//! A committee over more than two classes, kept as a sample of the posterior.

use super::super::committee::Committee;
use super::super::votes::{score, widest_spread};
use super::Multiclass;
use crate::base::label::Label;
use crate::base::random::Random;
use crate::base::slices::{at, copy, first, run, run_mut};
use crate::base::tape::Tape;
use crate::class::posterior::{Belief, Posterior};
use crate::class::probes::Probes;
use crate::committee::votes::{Mask, clear_spare_bits, words_for};
use crate::kernel::math::max;
use crate::kernel::vector::positive_bits;
use crate::kernel::{dispatch, each, padded};
use crate::log::Examples;
use crate::map::linear::Scalar;
use crate::rows::Row;

impl Posterior for Multiclass<'_, '_> {
    fn start(&mut self) {
        self.0.start();
    }

    fn keep(&mut self, tape: &mut dyn Tape) {
        self.0.keep(tape);
    }

    fn draw(&mut self, member: usize, random: &mut Random) {
        self.0.draw(member, random);
        for class in 1..self.0.parameters.classes {
            self.0.draw_velocity(random);
            self.0.members.set(class * self.0.stride() + member, self.0.velocity, 1.0);
        }
    }

    fn copy(&mut self, from: usize, to: usize) {
        self.0.copy(from, to);
        for start in
            (1..self.0.parameters.classes).map(|class| class * padded(self.0.parameters.members))
        {
            self.0.members.get(start + from, self.0.positions);
            self.0.members.set(start + to, self.0.positions, 1.0);
        }
    }

    fn weigh(&mut self, examples: &Examples<'_>, weights: &mut [f32]) {
        let (committee, slot) = (&mut *self.0, examples.count().saturating_sub(1));
        // A row of zeros is on every boundary, and its label says nothing.
        if at(committee.squares, slot) != 0.0 {
            committee.read_wall(slot);
            committee.members.dots(committee.row, committee.margins);
            let chances = committee.likelihoods(Some(examples.label(slot).into()));
            weights.iter_mut().zip(chances).for_each(|(weight, chance)| *weight *= chance);
        }
    }

    fn step(&mut self, members: &[usize], examples: &Examples<'_>, random: &mut Random) -> usize {
        self.0.fly(at(members, 0), examples, random);
        1
    }

    fn repair(&mut self, member: usize, examples: &Examples<'_>, random: &mut Random) -> f32 {
        self.0.fly_towards_a_fit(member, examples, random)
    }

    fn vote(&mut self, row: Row<'_>, votes: &mut [u64]) {
        self.0.map_row(row);
        self.0.vote_among_classes(votes);
    }

    fn score(&mut self, row: Row<'_>, bar: f32, votes: &mut [u64]) -> f32 {
        self.0.map_row(row);
        let (contest, typical) = (self.0.contest(), self.0.summary.scalar(Scalar::Spread));
        if contest.margin > bar * widest_spread(typical) {
            return f32::INFINITY;
        }
        self.0.vote_among_classes(votes);
        score(contest.margin, self.0.spread_in(contest), typical)
    }

    fn belief(&mut self, row: Row<'_>) -> Belief {
        self.0.map_row(row);
        let contest = self.0.contest();
        let capped = contest.margin * self.0.variant.cap(self.0);
        Belief {
            label: contest.labels[0] as Label,
            certainty: self.0.certainty(contest.margin, capped),
        }
    }

    fn summarise(&mut self, examples: &Examples<'_>, probes: &mut Probes<'_>) -> f32 {
        self.0.write_class_summary(examples.count(), probes)
    }
}

impl Committee<'_> {
    /// Votes on the features in the scratch `row`, and leaves the members' scores in `margins`.
    fn vote_among_classes(&mut self, votes: &mut [u64]) {
        let (members, stride) = (self.parameters.members, self.stride());
        self.members.dots(self.row, self.margins);
        let [best, leads, ..] = self.by_label.fronts(stride);
        copy(first(self.margins, stride), best);
        dispatch!(simd => for label in 1..self.parameters.classes {
            let scores = run(self.margins, label, stride);
            each(leads, [scores, best], |_, _, [score, best]| score - best);
            each(best, [scores], |_, best, [score]| max(best, score));
            positive_bits(simd, leads, run_mut(votes, label - 1, words_for(members)));
        });
        // Each member keeps only the last label that took the lead.
        let mut taken: Mask = [0; _];
        for mask in votes.chunks_exact_mut(words_for(members).max(1)).rev() {
            for (word, taken) in mask.iter_mut().zip(&mut taken) {
                (*word, *taken) = (*word & !*taken, *word | *taken);
            }
            clear_spare_bits(mask, members);
        }
    }
}
