//! Moves members: draws the noise of each, and then flies them among the walls.

use super::Committee;
use crate::class::separator::billiard::{FAR, Flight, Table};
use crate::class::separator::noise::{Seen, trusted_sign};
use crate::class::{ABREAST, Labels, Random};
use crate::config::Noise;
use crate::kernel::math::{Variates, max, min};
use crate::kernel::vector::dot;
use crate::kernel::{dispatch, each, padded};
use crate::store::{at, first, first_mut, put, run_mut};

/// The tangent of the longest average flight. A quarter turn, tangent infinity, forgets all.
pub(super) const LONGEST_FLIGHT: f32 = 4.0;
/// A flight is given up at so many times the average number of bounces. The path back has as many,
/// so refusing such a flight leaves the posterior as it is.
const BOUNCE_ALLOWANCE: u32 = 6;
/// Roughly the multiplications after which a flight pauses.
const WORK_A_STEP: usize = 12_000;
/// A wall is out of reach if it would take this many standard deviations of speed to get there.
/// That misses about one bounce in 50,000.
const REACH: f32 = 4.0;
/// A repaired member must clear each wall by this angle, which rounding cannot fake.
const CLEARANCE: f32 = 1e-6;

/// The few numbers that last from call to call.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Motion {
    /// The tangent of an average flight's duration, tuned to the bounces that it may cost.
    pub duration: f32,
    /// Steps of a flight that had to be finished at once. They still pass, idly, so that a save
    /// does not change how far a given number of steps gets.
    pub steps_done_early: u32,
    /// The members in flight, the labels that they are moving among, and the walls within reach.
    flyers: u32,
    labels: u32,
    walls: u32,
}

impl Committee<'_> {
    pub(super) fn draw_velocity(&mut self, random: &mut Random) {
        let variates = Variates::new(random);
        dispatch!(_ => each(self.velocity, [], |place, _, []| variates.normal(place)));
    }

    /// Sets off the first few of these members, and returns how many.
    ///
    /// With the Gram matrix, a bounce is mostly spent waiting for the one before. So several members
    /// fly at once and take turns, which lets the CPU overlap them.
    pub(super) fn launch(
        &mut self,
        members: &[usize],
        labels: Labels,
        random: &mut Random,
    ) -> usize {
        let has_gram = (1..=self.config.gram_labels).contains(&labels.count);
        let members = first(members, if has_gram { ABREAST } else { 1 });
        self.walls.catch_up(labels.count, self.velocity);
        (self.motion.flyers, self.motion.labels) = (members.len() as u32, labels.count as u32);
        for (lane, &member) in members.iter().enumerate() {
            self.take_off(lane, member, labels, random);
        }
        members.len()
    }

    #[inline(never)]
    fn take_off(&mut self, lane: usize, member: usize, labels: Labels, random: &mut Random) {
        self.draw_velocity(random);
        let mut level = self.level(member);
        let position = run_mut(self.positions, lane, self.velocity.len());
        self.members.get(member, position);
        let [gaps, speeds, pushes, spare] = self.by_label.runs(lane, padded(labels.count));
        self.walls.rows.dots_of([position, self.velocity], [gaps, speeds]);
        gaps.get_mut(labels.count..).unwrap_or_default().fill(FAR);
        if self.config.noise == Noise::Auto {
            let seen =
                Seen { signs: self.squares, trusted_sign: trusted_sign(labels), margins: gaps };
            dispatch!(simd => {
                let variates = Variates::new(random);
                let chances = level.step(simd, &seen, [spare, pushes], random);
                level.place_walls(seen, chances, random);
                each(speeds, [], |place, speed, []| speed + variates.normal(place) * level.blur);
            });
        }
        // Flights of one length can resonate with the walls.
        let duration = self.motion.duration * (0.5 + random.uniform());
        // The motion is linear, so the end is that of a free flight plus the walls' pushes.
        for (w, v) in first_mut(position, self.dim).iter_mut().zip(&*self.velocity) {
            *w += v * duration;
        }
        self.set_level(member, level);
        self.motion.walls = labels.count as u32;
        if labels.count > self.config.gram_labels {
            self.drop_far_walls(level.blur, duration);
        }
        let [gaps, speeds, pushes, _] =
            self.by_label.runs(lane, padded(self.motion.walls as usize));
        let table = Table { gaps, speeds, pushes };
        let flight = dispatch!(simd => Flight::take_off(simd, member, table, level.blur, duration));
        put(self.flights, lane, flight);
    }

    /// Keeps for the only flight just the walls that it could reach, if those are few.
    fn drop_far_walls(&mut self, blur: f32, duration: f32) {
        let count = self.motion.labels as usize;
        let [gaps, speeds, ..] = self.by_label.fronts(padded(count));
        let reach = (REACH * duration) * (REACH * duration);
        let is_near =
            |gap: f32, square: f32| gap * gap.abs() < reach * (square.abs() + blur * blur);
        let walls = first(gaps, count).iter().zip(&*self.squares);
        let near = dispatch!(_ => walls.filter(|&(&gap, &square)| is_near(gap, square)).count());
        if !self.walls.can_copy(near, count) {
            return;
        }
        let mut place = 0;
        for slot in 0..count {
            let (gap, speed) = (at(gaps, slot), at(speeds, slot));
            put(gaps, slot, FAR);
            if is_near(gap, at(self.squares, slot)) {
                self.walls.copy_near(slot, place, self.velocity);
                put(gaps, place, gap);
                put(speeds, place, speed);
                place += 1;
            }
        }
        self.motion.walls = near as u32;
    }

    /// Flies for one more step, if any member is in flight.
    pub(super) fn fly_on(&mut self) -> bool {
        let Motion { flyers: flyers @ 1.., labels, walls, .. } = *self.motion else { return false };
        let (config, length) = (self.config, padded(walls as usize));
        let course = self.walls.course(labels as usize, walls < labels);
        let flights = first_mut(self.flights, flyers as usize);
        let [gaps, speeds, pushes, spare] = self.by_label.fronts(usize::MAX);
        let spare = first_mut(spare, length);
        let most_bounces = BOUNCE_ALLOWANCE * config.bounces as u32;
        let is_flying = |flight: &Flight| !flight.has_landed() && flight.bounces < most_bounces;
        // Where it pauses must not depend on how much of the Gram matrix is built just now.
        let each = if labels as usize <= config.gram_labels { 1 } else { self.dim + 6 };
        let turns = WORK_A_STEP / each.saturating_mul(walls as usize).max(1) + 1;

        let paused = dispatch!(simd => 'turns: {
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
        });
        if paused {
            return true;
        }
        for (lane, flight) in flights.iter().enumerate() {
            if flight.has_landed() {
                let position = first_mut(run_mut(self.positions, lane, padded(self.dim)), self.dim);
                course.rows.add_combination(run_mut(pushes, lane, length), position);
                self.members.set(flight.member as usize, position, flight.cosine);
            }
            // Flights last as long as `bounces` allows. Each one nudges the duration, by so little
            // that about a sweep of the committee is needed to halve or double it.
            let shortfall = 1.0 - flight.bounces as f32 / config.bounces as f32;
            let factor = 1.0 + 1.5 * shortfall / config.committee as f32;
            self.motion.duration = max(min(self.motion.duration * factor, LONGEST_FLIGHT), 1e-7);
        }
        self.motion.flyers = 0;
        true
    }

    /// Finishes paused flights, before a change to what they rely on.
    pub(super) fn land(&mut self) {
        while self.fly_on() {
            self.motion.steps_done_early += 1;
        }
    }

    /// Notes that the stored rows from `slot` on are about to change.
    pub(super) fn disturb(&mut self, slot: usize) {
        if slot < self.motion.labels as usize {
            self.land();
        }
        self.walls.changed_from(slot);
    }

    /// Returns how far the member still is from fitting every label.
    pub(super) fn move_towards_a_fit(
        &mut self,
        member: usize,
        labels: Labels,
        random: &mut Random,
    ) -> f32 {
        // A step never goes deeper behind a wall that the member has crossed.
        self.launch(&[member], labels, random);
        while self.fly_on() {}
        let position = first_mut(self.positions, padded(self.dim));
        self.members.get(member, position);
        let [gaps, ..] = self.by_label.fronts(padded(labels.count));
        self.walls.rows.dots(position, gaps);
        let length = dispatch!(simd => libm::sqrtf(dot(simd, position, position)));
        // Shrinking towards zero would also shrink the gaps, so restore the usual length.
        self.members.set(member, position, libm::sqrtf(self.dim as f32) / length);
        let walls = self
            .squares
            .iter()
            .zip(first(gaps, labels.count))
            .filter(|&(&square, _)| square != 0.0);
        walls
            .map(|(square, gap)| max(CLEARANCE - gap / (length * libm::sqrtf(square.abs())), 0.0))
            .sum()
    }
}
