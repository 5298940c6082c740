//! A committee of separators, kept as a sample of the posterior.

use core::ops::Range;

use super::billiard::{FAR, Flight, Walls, fly};
use super::noise::{Level, Seen, likelihood, trusted_sign};
use super::rescale::{Stored, rescale, wake_columns};
use super::summary::{FLIP_RATE, INTERCEPT, Parts, SPREAD, Summary};
use super::survey::Survey;
use crate::class::{Arena, Labels, Probes, Random, Sampler, Tape};
use crate::committee::votes::spare_bits;
use crate::config::{Config, Noise};
use crate::kernel::math::{Variates, max, min};
use crate::kernel::panel::Panel;
use crate::kernel::vector::{dot, positive_bits};
use crate::kernel::{VECTORS, dispatch, each, padded};
use crate::store::rows::Rows;
use crate::store::{at, first, first_mut, put, swap};

/// The constant feature that the bias multiplies, beside rows of length about 1.
const BIAS_FEATURE: f32 = 0.4;
/// The tangent of the longest average flight. A quarter turn, tangent infinity, forgets all.
const LONGEST_FLIGHT: f32 = 4.0;
/// A flight is given up at so many times the average number of bounces.
const BOUNCE_ALLOWANCE: usize = 6;
/// For the shortlist, a row's spread counts as at most so many times the typical one.
const WIDEST_SPREAD: f32 = 2.0;
const STEPS_IN_A_LEAP: usize = 8;
/// A repaired member must clear each wall by this angle, which rounding cannot fake.
const CLEARANCE: f32 = 1e-6;

pub(super) struct Committee<'a> {
    config: &'a Config,
    summary: &'a mut [u32],
    /// Coordinates of a member: the features, and the bias if there is one.
    dim: usize,
    members: Panel<'a>,
    blurs: &'a mut [f32],
    flip_rates: &'a mut [f32],
    /// The tangent of an average flight's duration, tuned to the bounces that it may cost.
    duration: &'a mut f32,
    walls: Walls<'a>,
    /// Each label as 1 or -1, and its row's squared length.
    signs: &'a mut [f32],
    squares: &'a mut [f32],
    // The rest is scratch: by coordinate, by member, by label, and by feature.
    row: &'a mut [f32],
    position: &'a mut [f32],
    velocity: &'a mut [f32],
    margins: &'a mut [f32],
    shrinks: &'a mut [f32],
    deviations: &'a mut [f32],
    errors: &'a mut [f32],
    gaps: &'a mut [f32],
    speeds: &'a mut [f32],
    pushes: &'a mut [f32],
    spare: &'a mut [f32],
    moments: &'a mut [f32],
    survey: Survey<'a>,
}

impl<'a> Committee<'a> {
    pub(super) fn carve(
        config: &'a Config,
        summary: &'a mut [u32],
        arena: &mut Arena<'a>,
    ) -> Option<Self> {
        let dim = config.dim + usize::from(config.bias);
        let (members, labels) = (padded(config.committee), padded(config.max_labels));
        // Whole vectors come first, so that they keep the arena's alignment.
        Some(Self {
            config,
            summary,
            dim,
            members: Panel::carve(arena, members, dim),
            blurs: arena.take(members),
            flip_rates: arena.take(members),
            margins: arena.take(members),
            shrinks: arena.take(members),
            deviations: arena.take(members),
            errors: arena.take(members),
            row: arena.take(padded(dim)),
            position: arena.take(padded(dim)),
            velocity: arena.take(padded(dim)),
            signs: arena.take(labels),
            squares: arena.take(labels),
            gaps: arena.take(labels),
            speeds: arena.take(labels),
            pushes: arena.take(labels),
            spare: arena.take(labels),
            walls: Walls::carve(arena, config.max_labels, config.gram_labels, dim),
            moments: arena.take(config.dim),
            survey: Survey {
                middle: arena.take(config.dim),
                middle_rest: arena.take(config.dim),
                shift: arena.take(config.dim),
                spread: arena.take(config.dim),
            },
            duration: arena.take(1).first_mut()?,
        })
    }

    fn append_bias(&mut self) {
        if self.config.bias {
            put(self.row, self.config.dim, BIAS_FEATURE);
        }
    }

    /// Notes the loaded row's squared length as that of a stored one.
    fn note_length(&mut self, slot: usize) {
        put(self.squares, slot, dispatch!(simd => dot(simd, self.row, self.row)));
    }

    fn draw_velocity(&mut self, random: &mut Random) {
        let variates = Variates::new(random);
        dispatch!(_ => each(self.velocity, [], |place, _, []| variates.normal(place)));
    }

    fn level(&self, member: usize) -> Level {
        Level { blur: at(self.blurs, member), flip_rate: at(self.flip_rates, member) }
    }

    fn set_level(&mut self, member: usize, level: Level) {
        put(self.blurs, member, level.blur);
        put(self.flip_rates, member, level.flip_rate);
    }

    /// Copies a member to `position`, and its margin on each label's side to `gaps`.
    fn measure_gaps(&mut self, member: usize, labels: usize) {
        self.members.get(member, self.position);
        let gaps = first_mut(self.gaps, padded(labels));
        self.walls.rows.dots(self.position, gaps);
        gaps.get_mut(labels..).unwrap_or_default().fill(FAR);
    }

    /// Flights last as long as `bounces` allows. Each one nudges the duration, by so little that
    /// a whole sweep of the committee is needed to halve or double it.
    fn tune_duration(&mut self, bounces: usize) {
        let shortfall = 1.0 - bounces as f32 / self.config.bounces as f32;
        let factor = 1.0 + 1.5 * shortfall / self.config.committee as f32;
        *self.duration = max(min(*self.duration * factor, LONGEST_FLIGHT), 1e-7);
    }

    /// Sets the summary to the mean of the members, each shrunk to length 1.
    fn average(&mut self) {
        self.members.squares(self.shrinks);
        for shrink in first_mut(self.shrinks, self.config.committee) {
            *shrink = 1.0 / libm::sqrtf(*shrink);
        }
        self.row.fill(0.0);
        self.members.add_combination(self.shrinks, first_mut(self.row, self.dim));
        let members = self.config.committee as f32;
        let parts = Parts::of(self.summary, self.config.dim);
        for (weight, total) in parts.weights.iter_mut().zip(&*self.row) {
            *weight = total / members;
        }
        put(parts.scalars, INTERCEPT, at(self.row, self.config.dim) / members * BIAS_FEATURE);
    }

    /// For the loaded row, adds to each member's totals its squared distance from the mean
    /// margin, and its chance that the row's label would be wrong.
    fn probe(&mut self) {
        self.members.dots(self.row, self.margins);
        let summary = Summary::view(self.summary, self.config.dim);
        dispatch!(simd => {
            let mean = summary.scaled_margin(simd, self.row);
            // A far outlier counts as a row of ordinary length.
            let weight = 1.0 / max(0.25 * dot(simd, self.row, self.row), 1.0);
            each(self.deviations, [self.margins, self.shrinks], |_, total, [margin, shrink]| {
                total + weight * (margin * shrink - mean) * (margin * shrink - mean)
            });
            if self.config.noise == Noise::Auto {
                each(self.errors, [self.margins, self.blurs, self.flip_rates], |_, total, [margin, blur, flips]| {
                    total + likelihood(-margin.abs() / blur, flips)
                });
            }
        });
    }
}

/// With a row's spread capped, its mean margin alone rules out most rows.
#[inline(always)]
fn least_score(mean: f32, summary: &Summary<'_>) -> f32 {
    mean.abs() / max(WIDEST_SPREAD * summary.spread, f32::MIN_POSITIVE)
}

impl Sampler for Committee<'_> {
    fn start(&mut self) {
        self.summary.fill(0);
        *self.duration = LONGEST_FLIGHT;
        self.walls.start();
        self.members.values().fill(0.0);
        // Padding must hold harmless numbers.
        self.blurs.fill(1.0);
        for scratch in [
            &mut self.flip_rates,
            &mut self.row,
            &mut self.position,
            &mut self.signs,
            &mut self.shrinks,
        ] {
            scratch.fill(0.0);
        }
    }

    fn keep(&mut self, tape: &mut dyn Tape) {
        for array in [self.members.values(), self.blurs, self.flip_rates, self.shrinks] {
            tape.array(array);
        }
        tape.number(self.duration);
    }

    fn survey(&mut self, rows: &Rows<'_>, columns: Range<usize>) {
        let scratch = [&mut *self.row, self.position, self.velocity, self.moments];
        self.survey.take(self.config, rows, columns, scratch);
    }

    fn rescale(&mut self, stored: usize, witnesses: usize) -> bool {
        let parts = &mut Parts::of(self.summary, self.config.dim);
        let rows =
            Stored { rows: &mut self.walls.rows, signs: self.signs, count: stored, witnesses };
        let changed = rescale(self.config, &mut self.survey, parts, rows);
        if changed {
            self.walls.changed_from(0);
            for slot in 0..stored {
                self.recall(slot);
                self.note_length(slot);
            }
        }
        changed
    }

    fn admit(&mut self, rows: &Rows<'_>, row: usize) {
        wake_columns(self.config, rows, row, &mut Parts::of(self.summary, self.config.dim));
    }

    fn load(&mut self, rows: &Rows<'_>, row: usize) {
        let dim = self.config.dim;
        let scaling = Summary::view(self.summary, dim).scaling;
        // Whole vectors are quicker, even if they run into the next row. Its values are scaled by 0.
        let whole = VECTORS
            && rows.is_dense()
            && (rows.count() - row.min(rows.count())) * dim >= padded(dim);
        rows.read(row, 0, scaling, first_mut(self.row, if whole { padded(dim) } else { dim }));
        self.append_bias();
    }

    fn loaded(&mut self) -> &mut [u32] {
        bytemuck::try_cast_slice_mut(first_mut(self.row, self.config.dim)).unwrap_or_default()
    }

    fn store(&mut self, slot: usize, label: bool) {
        let sign = if label { 1.0 } else { -1.0 };
        self.append_bias();
        self.walls.rows.push(slot, self.row, sign);
        self.walls.changed_from(slot);
        put(self.signs, slot, sign);
        self.note_length(slot);
    }

    fn recall(&mut self, slot: usize) {
        self.walls.rows.get(slot, self.row);
        let sign = at(self.signs, slot);
        first_mut(self.row, self.dim).iter_mut().for_each(|value| *value *= sign);
    }

    fn flip(&mut self, slot: usize) {
        self.walls.rows.get(slot, self.row);
        self.walls.rows.set(slot, self.row, -1.0);
        self.walls.changed_from(slot);
        put(self.signs, slot, -at(self.signs, slot));
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.walls.rows.get(a, self.row);
        self.walls.rows.get(b, self.position);
        self.walls.rows.set(a, self.position, 1.0);
        self.walls.rows.set(b, self.row, 1.0);
        self.walls.changed_from(a.min(b));
        swap(self.signs, a, b);
        swap(self.squares, a, b);
    }

    fn vote(&mut self, votes: &mut [u64]) {
        self.members.dots(self.row, self.margins);
        dispatch!(simd => positive_bits(simd, self.margins, votes));
        votes.last_mut().into_iter().for_each(|word| *word &= !spare_bits(self.config.committee));
    }

    /// The mean margin over the members' spread on this row. Where the classes lie well apart,
    /// the rows in doubt are those of large spread, not of small margin.
    fn score(&mut self, bar: f32, votes: &mut [u64]) -> f32 {
        let summary = Summary::view(self.summary, self.config.dim);
        let mean = dispatch!(simd => summary.scaled_margin(simd, self.row));
        let at_widest = least_score(mean, &summary);
        if at_widest > bar {
            return at_widest;
        }
        self.vote(votes);
        let squares = dispatch!(simd => {
            each(self.margins, [self.shrinks], |_, margin, [shrink]| {
                if shrink > 0.0 { margin * shrink - mean } else { 0.0 }
            });
            dot(simd, self.margins, self.margins)
        });
        max(mean.abs() / libm::sqrtf(squares / self.config.committee as f32), at_widest)
    }

    fn screen(&mut self, rows: &Rows<'_>, indices: &[usize], bar: f32) -> u32 {
        if !(VECTORS && rows.is_dense()) {
            return u32::MAX;
        }
        let (summary, mut means) = (Summary::view(self.summary, self.config.dim), [0.0; 32]);
        summary.margins(rows, |place| at(indices, place), first_mut(&mut means, indices.len()));
        let mut ruled_out = [0];
        dispatch!(simd => {
            each(&mut means, [], |_, mean, []| least_score(mean, &summary) - bar);
            positive_bits(simd, &means, &mut ruled_out);
        });
        !ruled_out[0] as u32
    }

    fn explores(&self) -> bool {
        true
    }

    fn novelty(&mut self, stored: usize) -> f32 {
        let products = first_mut(self.spare, padded(stored));
        self.walls.rows.dots(self.row, products);
        let labelled = first(self.squares, stored).iter().zip(&*self.signs).zip(&*products);
        let nearest = labelled.fold(FAR, |least, ((square, sign), product)| {
            min(least, square - 2.0 * sign * product)
        });
        nearest + dispatch!(simd => dot(simd, self.row, self.row))
    }

    fn draw(&mut self, member: usize, random: &mut Random) {
        self.draw_velocity(random);
        self.members.set(member, self.velocity, 1.0);
        let noisy = self.config.noise == Noise::Auto;
        self.set_level(member, if noisy { Level::draw(random) } else { Level::default() });
        *self.duration = LONGEST_FLIGHT;
    }

    fn copy(&mut self, from: usize, to: usize) {
        self.members.get(from, self.position);
        self.members.set(to, self.position, 1.0);
        self.set_level(to, self.level(from));
    }

    fn weigh(&mut self, labels: Labels, weights: &mut [f32]) {
        let slot = labels.count.saturating_sub(1);
        self.walls.rows.get(slot, self.position);
        // A row of zeros is on every boundary, and its label says nothing.
        if at(self.squares, slot) == 0.0 {
            return;
        }
        self.members.dots(self.position, self.margins);
        let doubt = if at(self.signs, slot) == trusted_sign(labels) { 0.0 } else { 1.0 };
        let noisy = self.config.noise == Noise::Auto;
        for (member, (weight, &margin)) in weights.iter_mut().zip(&*self.margins).enumerate() {
            let Level { blur, flip_rate } = self.level(member);
            *weight *= if noisy {
                likelihood(margin / blur, flip_rate * doubt)
            } else {
                f32::from(margin > 0.0)
            };
        }
    }

    fn step(&mut self, member: usize, labels: Labels, random: &mut Random) {
        self.walls.catch_up(labels.count, self.position);
        self.measure_gaps(member, labels.count);
        self.draw_velocity(random);
        let mut level = self.level(member);
        let width = padded(labels.count);
        let (gaps, speeds) = (first_mut(self.gaps, width), first_mut(self.speeds, width));
        let (pushes, spare) = (first_mut(self.pushes, width), first_mut(self.spare, width));

        let noisy = self.config.noise == Noise::Auto;
        if noisy {
            let seen =
                Seen { signs: self.signs, trusted_sign: trusted_sign(labels), margins: gaps };
            level.step(&seen, spare, [pushes, speeds], random);
            level.place_walls(seen, spare, random);
        }
        self.walls.rows.dots(self.velocity, speeds);
        if noisy {
            let variates = Variates::new(random);
            dispatch!(_ => each(speeds, [], |place, speed, []| speed + variates.normal(place) * level.blur));
        }

        let flight = Flight {
            labels: labels.count,
            position: first_mut(self.position, self.dim),
            velocity: self.velocity,
            gaps,
            speeds,
            pushes,
            spare,
            blur: level.blur,
            // Flights of one length can resonate with the walls.
            duration: *self.duration * (0.5 + random.uniform()),
        };
        let most_bounces = BOUNCE_ALLOWANCE * self.config.bounces;
        let bounces = fly(&self.walls, flight, most_bounces);
        if bounces.is_some() {
            self.members.set(member, self.position, 1.0);
        }
        self.set_level(member, level);
        self.tune_duration(bounces.unwrap_or(most_bounces));
    }

    /// The blur changes slowly from step to step, and the diameter grows with it.
    fn leap(&mut self, member: usize, labels: Labels, random: &mut Random) {
        for _ in 0..STEPS_IN_A_LEAP {
            self.step(member, labels, random);
        }
    }

    fn repair(&mut self, member: usize, labels: Labels, random: &mut Random) -> f32 {
        // A step never goes deeper behind a wall that the member has crossed.
        self.step(member, labels, random);
        self.measure_gaps(member, labels.count);
        let length = dispatch!(simd => libm::sqrtf(dot(simd, self.position, self.position)));
        // Shrinking towards zero would also shrink the gaps, so restore the usual length.
        self.members.set(member, self.position, libm::sqrtf(self.dim as f32) / length);
        let walls = first(self.squares, labels.count).iter().zip(&*self.gaps);
        let angles = walls.filter(|&(&square, _)| square > 0.0);
        angles
            .map(|(&square, gap)| max(CLEARANCE - gap / (length * libm::sqrtf(square)), 0.0))
            .sum()
    }

    fn summarise(&mut self, labels: Labels, probes: &mut Probes<'_>) -> f32 {
        if labels.count == 0 {
            let parts = Parts::of(self.summary, self.config.dim);
            [parts.scalars, parts.weights, self.shrinks]
                .into_iter()
                .for_each(|part| part.fill(0.0));
            return 0.0;
        }
        self.average();
        self.deviations.fill(0.0);
        self.errors.fill(0.0);
        let mut count = 0.0;
        while probes.load_next(self) {
            self.probe();
            count += 1.0;
        }
        let members = self.config.committee;
        let mean =
            |value: &dyn Fn(usize) -> f32| (0..members).map(value).sum::<f32>() / members as f32;
        let variance = mean(&|member| {
            let blur = at(self.blurs, member) * at(self.shrinks, member);
            at(self.deviations, member) / count + blur * blur
        });
        let scalars = Parts::of(self.summary, self.config.dim).scalars;
        put(scalars, SPREAD, libm::sqrtf(variance));
        put(scalars, FLIP_RATE, mean(&|member| at(self.flip_rates, member)));
        mean(&|member| at(self.errors, member) / count)
    }
}
