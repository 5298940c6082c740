//! Moves members: draws the noise of each, and then flies them among the walls.

use super::billiard::{FAR, Flight, Table};
use super::committee::{Committee, Motion};
use crate::base::random::Random;
use crate::base::slices::{after_mut, first, first_mut, put, run_mut, up_to};
use crate::class::posterior::ABREAST;
use crate::kernel::math::{Variates, max, min, sqrt};
use crate::kernel::vector::dot;
use crate::kernel::{dispatch, each, padded};

/// The tangent of the longest average flight. A quarter turn, tangent infinity, forgets all.
pub(super) const LONGEST_FLIGHT: f32 = 4.0;
/// A flight is given up at so many times the average number of bounces. The path back has as many,
/// so refusing such a flight leaves the posterior as it is.
pub(super) const BOUNCE_ALLOWANCE: u32 = 6;
/// Beyond so many labels, a flight needs no more bounces.
const MOST_PINNING: u32 = 192;
/// Roughly the multiplications after which a flight pauses.
const WORK_A_STEP: usize = 12_000;
/// A repaired member must clear each wall by this angle, which rounding cannot fake.
pub(super) const CLEARANCE: f32 = 1e-6;

impl Motion {
    /// Flights last as long as `bounces` allows. Each one nudges the duration, by so little that about a
    /// sweep of the committee is needed to halve or double it.
    #[inline(always)]
    pub(super) fn tune_duration(&mut self, flight: &Flight, bounces: usize, members: usize) {
        let shortfall = 1.0 - flight.bounces as f32 / bounces as f32;
        let factor = 1.0 + 1.5 * shortfall / members as f32;
        self.duration = max(min(self.duration * factor, LONGEST_FLIGHT), 1e-7);
    }
}

impl Committee<'_> {
    pub(super) fn draw_velocity(&mut self, random: &mut Random) {
        let variates = Variates::new(random);
        dispatch!(_ => each(first_mut(self.velocity, padded(self.dim)), [], |place, _, []| variates.normal(place)));
    }

    /// Sets off the first few of these members, and returns how many.
    ///
    /// With the Gram matrix, a bounce is mostly spent waiting for the one before. So several members
    /// fly at once and take turns, which lets the CPU overlap them.
    pub(super) fn launch(
        &mut self,
        members: &[usize],
        labels: usize,
        random: &mut Random,
    ) -> usize {
        let has_gram = (1..=self.walls.gram_labels).contains(&labels);
        let members = up_to(members, if has_gram { ABREAST } else { 1 });
        if has_gram {
            self.variant.extend_gram(self, labels);
        }
        (self.motion.flyers, self.motion.labels) = (members.len() as u32, labels as u32);
        for (lane, &member) in members.iter().enumerate() {
            self.take_off(lane, member, labels, random);
        }
        members.len()
    }

    #[cfg_attr(not(target_os = "none"), inline(never))]
    fn take_off(&mut self, lane: usize, member: usize, labels: usize, random: &mut Random) {
        self.draw_velocity(random);
        self.find_gaps(lane, member, labels);
        if self.is_noisy() {
            self.draw_noise(lane, member, labels, random);
        }
        self.set_off(lane, member, random);
    }

    /// Works out how far a member is from each of so many walls, and how fast that changes.
    #[cfg_attr(target_os = "none", inline(never))]
    fn find_gaps(&mut self, lane: usize, member: usize, walls: usize) {
        let position = run_mut(self.positions, lane, padded(self.dim));
        self.members.get(member, position);
        let [gaps, speeds, ..] = self.by_label.runs(lane, padded(walls));
        self.walls.rows.dots_of([position, self.velocity], [gaps, speeds]);
        after_mut(gaps, walls).fill(FAR);
    }

    /// Moves a member's level of noise, and draws each label's own.
    #[cfg_attr(target_os = "none", inline(never))]
    fn draw_noise(&mut self, lane: usize, member: usize, labels: usize, random: &mut Random) {
        let mut level = self.level(member);
        let [gaps, speeds, pushes, spare] = self.by_label.runs(lane, padded(labels));
        dispatch!(simd => {
            let variates = Variates::new(random);
            let chances = level.step(simd, &*gaps, [spare, pushes], random);
            level.place_walls(gaps, chances, random);
            each(speeds, [], |place, speed, []| speed + variates.normal(place) * level.blur);
        });
        self.set_level(member, level);
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn set_off(&mut self, lane: usize, member: usize, random: &mut Random) {
        let (level, labels) = (self.level(member), self.motion.labels);
        let position = run_mut(self.positions, lane, padded(self.dim));
        // Flights of one length can resonate with the walls.
        let duration = self.motion.duration * (0.5 + random.uniform());
        // The motion is linear, so the end is that of a free flight plus the walls' pushes.
        for (w, v) in first_mut(position, self.dim).iter_mut().zip(&*self.velocity) {
            *w += v * duration;
        }
        self.motion.walls = labels;
        if labels as usize > self.walls.gram_labels {
            self.variant.drop_far_walls(self, level.blur, duration);
        }
        let [gaps, speeds, pushes, _] =
            self.by_label.runs(lane, padded(self.motion.walls as usize));
        let table = Table { gaps, speeds, pushes };
        let flight = dispatch!(simd => Flight::take_off(simd, member, table, level.blur, duration));
        put(self.flights, lane, flight);
    }

    /// Extra features overlap, so labels pin some directions hard and leave the others wide. The more
    /// labels, the more bounces it takes to cross those.
    fn bounces(&self) -> usize {
        let more = self.motion.extras * self.motion.labels.min(MOST_PINNING) / 128;
        self.parameters.separator.bounces + more as usize
    }

    /// Flies for one more step, if any member is in flight.
    pub(super) fn fly_on(&mut self) -> bool {
        let any = self.motion.flyers > 0;
        if any && !self.bounce_on() {
            self.touch_down();
        }
        any
    }

    /// Returns whether any flight had to pause.
    #[cfg_attr(target_os = "none", inline(never))]
    fn bounce_on(&mut self) -> bool {
        let Motion { flyers, labels, walls, .. } = *self.motion;
        let (bounces, length) = (self.bounces(), padded(walls as usize));
        let has_gram = labels as usize <= self.walls.gram_labels;
        let course = self.walls.course(labels <= self.motion.covered, walls < labels);
        let flights = first_mut(self.flights, flyers as usize);
        let [gaps, speeds, pushes, spare] = self.by_label.all();
        let spare = first_mut(spare, length);
        let most_bounces = BOUNCE_ALLOWANCE * bounces as u32;
        let is_flying = |flight: &Flight| !flight.has_landed() && flight.bounces < most_bounces;
        // Where it pauses must not depend on how much of the Gram matrix is built just now.
        let each = if has_gram { 1 } else { self.dim + 6 };
        let turns = WORK_A_STEP / each.saturating_mul(walls as usize).max(1) + 1;

        dispatch!(simd => 'turns: {
            for _ in 0..turns {
                let mut any = false;
                for (lane, flight) in flights.iter_mut().enumerate() {
                    if is_flying(flight) {
                        let table = Table {
                            gaps: run_mut(gaps, lane, length),
                            speeds: run_mut(speeds, lane, length),
                            pushes: run_mut(pushes, lane, length),
                        };
                        flight.bounce(simd, &course, table, [self.velocity, spare]);
                        any = true;
                    }
                }
                if !any {
                    break 'turns false;
                }
            }
            flights.iter().any(is_flying)
        })
    }

    /// Puts each member where its flight ended.
    #[cfg_attr(target_os = "none", inline(never))]
    fn touch_down(&mut self) {
        let Motion { flyers, labels, walls, .. } = *self.motion;
        let (bounces, length) = (self.bounces(), padded(walls as usize));
        let course = self.walls.course(false, walls < labels);
        let [_, _, pushes, _] = self.by_label.all();
        for (lane, flight) in first(self.flights, flyers as usize).iter().enumerate() {
            if flight.has_landed() {
                let position = first_mut(run_mut(self.positions, lane, padded(self.dim)), self.dim);
                course.rows.add_combination(run_mut(pushes, lane, length), position);
                self.members.set(flight.member as usize, position, flight.cosine);
            }
            self.motion.tune_duration(flight, bounces, self.parameters.members);
        }
        self.motion.flyers = 0;
    }

    /// Finishes paused flights, before a change to what they rely on.
    pub(super) fn land(&mut self) {
        while self.fly_on() {
            self.motion.steps_done_early += 1;
        }
    }

    /// Returns how far the member still is from fitting every label.
    pub(super) fn move_towards_a_fit(
        &mut self,
        member: usize,
        labels: usize,
        random: &mut Random,
    ) -> f32 {
        // A step never goes deeper behind a wall that the member has crossed.
        self.launch(&[member], labels, random);
        while self.fly_on() {}
        let position = first_mut(self.positions, padded(self.dim));
        self.members.get(member, position);
        let [gaps, ..] = self.by_label.fronts(padded(labels));
        self.walls.rows.dots(position, gaps);
        let length = dispatch!(simd => sqrt(dot(simd, position, position)));
        // Shrinking towards zero would also shrink the gaps, so restore the usual length.
        self.members.set(member, position, sqrt(self.dim as f32) / length);
        let walls =
            self.squares.iter().zip(first(gaps, labels)).filter(|&(&square, _)| square != 0.0);
        walls.map(|(square, gap)| max(CLEARANCE - gap / (length * sqrt(square.abs())), 0.0)).sum()
    }
}
