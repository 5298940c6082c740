//! Moves one member: draws its noise, and then flies it among the walls.

use super::Committee;
use crate::class::separator::billiard::{FAR, Flight, Outcome, Table};
use crate::class::separator::noise::{Seen, trusted_sign};
use crate::class::{Labels, Random};
use crate::config::Noise;
use crate::kernel::math::{Variates, max, min};
use crate::kernel::vector::dot;
use crate::kernel::{dispatch, each, padded};
use crate::store::{first, first_mut};

/// The tangent of the longest average flight. A quarter turn, tangent infinity, forgets all.
pub(super) const LONGEST_FLIGHT: f32 = 4.0;
/// A repaired member must clear each wall by this angle, which rounding cannot fake.
const CLEARANCE: f32 = 1e-6;

/// The few numbers that last from call to call.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Motion {
    /// The tangent of an average flight's duration, tuned to the bounces that it may cost.
    pub duration: f32,
    /// The member whose flight has paused, counted from 1; or zero.
    flyer: u32,
    /// Steps of a flight that had to be finished at once. They still pass, idly, so that a save
    /// does not change how far a given number of steps gets.
    pub steps_done_early: u32,
    flight: Flight,
}

impl Committee<'_> {
    pub(super) fn draw_velocity(&mut self, random: &mut Random) {
        let variates = Variates::new(random);
        dispatch!(_ => each(self.velocity, [], |place, _, []| variates.normal(place)));
    }

    /// Sets off a member's flight.
    #[inline(never)]
    pub(super) fn take_off(&mut self, member: usize, labels: Labels, random: &mut Random) {
        self.walls.catch_up(labels.count, self.position);
        self.members.get(member, self.position);
        self.draw_velocity(random);
        let mut level = self.level(member);
        let [gaps, speeds, pushes, spare] = self.by_label.fronts(padded(labels.count));
        self.walls.rows.dots_of([self.position, self.velocity], [gaps, speeds]);
        gaps.get_mut(labels.count..).unwrap_or_default().fill(FAR);
        if self.config.noise == Noise::Auto {
            let seen =
                Seen { signs: self.squares, trusted_sign: trusted_sign(labels), margins: gaps };
            level.step(&seen, spare, pushes, random);
            level.place_walls(seen, spare, random);
            let variates = Variates::new(random);
            dispatch!(_ => each(speeds, [], |place, speed, []| speed + variates.normal(place) * level.blur));
        }
        // Flights of one length can resonate with the walls.
        let duration = self.motion.duration * (0.5 + random.uniform());
        let position = first_mut(self.position, self.dim);
        let table = &mut Table { position, velocity: self.velocity, gaps, speeds, pushes, spare };
        self.motion.flight = Flight::take_off(table, labels.count, level.blur, duration);
        self.motion.flyer = member as u32 + 1;
        self.set_level(member, level);
    }

    /// Flies for one more step, if a member is in flight.
    pub(super) fn fly_on(&mut self) -> bool {
        let Some(member) = self.motion.flyer.checked_sub(1) else { return false };
        let Motion { duration, flyer, flight, .. } = &mut *self.motion;
        let [gaps, speeds, pushes, spare] = self.by_label.fronts(padded(flight.labels as usize));
        let position = first_mut(self.position, self.dim);
        let table = Table { position, velocity: self.velocity, gaps, speeds, pushes, spare };
        match flight.fly(&self.walls, table, self.config) {
            Outcome::Paused => return true,
            Outcome::Landed => self.members.set(member as usize, self.position, 1.0),
            Outcome::Refused => {}
        }
        // Flights last as long as `bounces` allows. Each one nudges the duration, by so little that
        // about a sweep of the committee is needed to halve or double it.
        let shortfall = 1.0 - flight.bounces as f32 / self.config.bounces as f32;
        let factor = 1.0 + 1.5 * shortfall / self.config.committee as f32;
        (*duration, *flyer) = (max(min(*duration * factor, LONGEST_FLIGHT), 1e-7), 0);
        true
    }

    /// Finishes a paused flight, before a change to what it relies on.
    pub(super) fn land(&mut self) {
        while self.fly_on() {
            self.motion.steps_done_early += 1;
        }
    }

    /// Notes that the stored rows from `slot` on are about to change.
    pub(super) fn disturb(&mut self, slot: usize) {
        if slot < self.motion.flight.labels as usize {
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
        self.take_off(member, labels, random);
        while self.fly_on() {}
        self.members.get(member, self.position);
        let [gaps, ..] = self.by_label.fronts(padded(labels.count));
        self.walls.rows.dots(self.position, gaps);
        let length = dispatch!(simd => libm::sqrtf(dot(simd, self.position, self.position)));
        // Shrinking towards zero would also shrink the gaps, so restore the usual length.
        self.members.set(member, self.position, libm::sqrtf(self.dim as f32) / length);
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
