//! A committee of separators, kept as a sample of the posterior.

use super::committee::Committee;
use super::moves::LONGEST_FLIGHT;
use super::noise::{Level, likelihood};
use crate::base::random::Random;
use crate::base::slices::at;
use crate::base::tape::Tape;
use crate::class::block::Block;
use crate::class::posterior::{Belief, Posterior, REMOTE, SURE, poll_singly};
use crate::class::probes::Probes;
use crate::kernel::VECTORS;
use crate::log::Examples;
use crate::rows::{Row, Rows};

/// The weights have a length of about 1, so only a row that is far longer has such a margin.
const REMOTE_MARGIN: f32 = 4.0;

impl Committee<'_> {
    /// How sure the summary is, given a row's margin before and after its length is capped.
    #[inline(always)]
    pub(super) fn certainty(&self, margin: f32, capped: f32) -> f32 {
        let certainty = self.summary.certainty(capped);
        if margin > REMOTE_MARGIN && certainty > 0.5 * SURE { REMOTE } else { certainty }
    }
}

impl Posterior for Committee<'_> {
    fn start(&mut self) {
        self.motion.duration = LONGEST_FLIGHT;
        // Padding must hold harmless numbers.
        self.blurs.fill(1.0);
        self.variant.adopt_summary(self);
    }

    fn keep(&mut self, tape: &mut dyn Tape) {
        self.land();
        tape.array(self.members.values());
        tape.array(self.blurs);
        tape.array(self.flip_rates);
        tape.array(self.shrinks);
        tape.array(self.by_feature.0);
        tape.array(self.maps);
        tape.number(&mut self.motion.duration);
        tape.bounded(&mut self.motion.steps_done_early, 1 << 19);
    }

    fn draw(&mut self, member: usize, random: &mut Random) {
        if member == 0 {
            // Under another map, the spare lanes held members.
            self.members.values().fill(0.0);
        }
        self.draw_velocity(random);
        self.members.set(member, self.velocity, 1.0);
        self.set_level(
            member,
            if self.is_noisy() { Level::draw(random) } else { Level::default() },
        );
        self.motion.duration = LONGEST_FLIGHT;
    }

    fn copy(&mut self, from: usize, to: usize) {
        self.members.get(from, self.positions);
        self.members.set(to, self.positions, 1.0);
        self.set_level(to, self.level(from));
    }

    fn weigh(&mut self, examples: &Examples<'_>, weights: &mut [f32]) {
        let slot = examples.count().saturating_sub(1);
        let square = at(self.squares, slot);
        // A row of zeros is on every boundary, and its label says nothing.
        if square == 0.0 {
            return;
        }
        self.walls.rows.get(slot, self.positions);
        self.members.dots(self.positions, self.margins);
        for (member, (weight, &margin)) in weights.iter_mut().zip(&*self.margins).enumerate() {
            let Level { blur, flip_rate } = self.level(member);
            *weight *= if self.is_noisy() {
                likelihood(margin / blur, flip_rate)
            } else {
                f32::from(margin > 0.0)
            };
        }
    }

    fn step(&mut self, members: &[usize], examples: &Examples<'_>, random: &mut Random) -> usize {
        let count = self.launch(members, examples.count(), random);
        self.fly_on();
        count
    }

    fn resume(&mut self) -> bool {
        let Some(owed) = self.motion.steps_done_early.checked_sub(1) else { return self.fly_on() };
        self.motion.steps_done_early = owed;
        true
    }

    fn repair(&mut self, member: usize, examples: &Examples<'_>, random: &mut Random) -> f32 {
        self.move_towards_a_fit(member, examples.count(), random)
    }

    fn vote(&mut self, row: Row<'_>, votes: &mut [u64]) {
        self.map_row(row);
        self.vote_on_features(votes);
    }

    fn score(&mut self, row: Row<'_>, bar: f32, votes: &mut [u64]) -> f32 {
        self.map_row(row);
        self.score_features(bar, votes)
    }

    fn poll(&mut self, pool: &Rows<'_>, block: &mut Block, bar: Option<f32>) {
        match bar {
            _ if !VECTORS || self.is_curved() => poll_singly(self, pool, block, bar),
            Some(bar) => self.screen(pool, block, bar),
            None => self.vote_on_block(pool, block, None),
        }
    }

    fn belief(&mut self, row: Row<'_>) -> Belief {
        self.map_row(row);
        let margin = self.mean_margin();
        let capped = margin * self.variant.cap(self);
        let certainty = self.certainty(margin.abs(), capped.abs());
        Belief { label: (margin > 0.0).into(), certainty }
    }

    fn summarise(&mut self, examples: &Examples<'_>, probes: &mut Probes<'_>) -> f32 {
        self.write_summary(examples.count(), probes)
    }
}
