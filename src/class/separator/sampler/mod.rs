//! A committee of separators, kept as a sample of the posterior.

mod mean;
mod moves;
mod scale;
mod votes;

use core::ops::Range;

use super::billiard::{FAR, Flight};
use super::noise::{Level, likelihood, sign_of, trusted_sign};
use super::rescale::wake_columns;
use super::summary::{Parts, Summary};
use super::survey::Survey;
use super::walls::Walls;
use crate::class::{ABREAST, Arena, Block, Labels, Probes, Random, Sampler, Tape};
use crate::config::{Config, Noise};
use crate::kernel::math::{max, min};
use crate::kernel::panel::Panel;
use crate::kernel::vector::dot;
use crate::kernel::{VECTORS, dispatch, padded, small_functions};
use crate::store::rows::Rows;
use crate::store::{at, first, first_mut, put, run_mut, swap};
use moves::{LONGEST_FLIGHT, Motion};

/// The constant feature that the bias multiplies, beside rows of length about 1.
const BIAS_FEATURE: f32 = 0.3;
const STEPS_BEFORE_A_STOP: usize = 8;

/// Arrays of one length, side by side. One slice for them all keeps the stack small.
struct Arrays<'a, const COUNT: usize>(&'a mut [f32]);

impl<'a, const COUNT: usize> Arrays<'a, COUNT> {
    fn carve(arena: &mut Arena<'a>, length: usize) -> Self {
        Self(arena.take(COUNT * length))
    }

    /// The first `length` of each.
    #[inline(always)]
    fn fronts(&mut self, length: usize) -> [&mut [f32]; COUNT] {
        self.runs(0, length.min(self.0.len() / COUNT))
    }

    small_functions! {
        /// Run number `index` of each.
        fn runs(&mut self, index: usize, length: usize) -> [&mut [f32]; COUNT] {
            let (whole, mut rest) = (self.0.len() / COUNT, &mut *self.0);
            let mut runs: [&mut [f32]; COUNT] = core::array::from_fn(|_| Default::default());
            for run in &mut runs {
                *run = run_mut(rest.split_off_mut(..whole).unwrap_or_default(), index, length);
            }
            runs
        }
    }
}

pub(super) struct Committee<'a> {
    config: &'a Config,
    summary: &'a mut [u32],
    /// Coordinates of a member: the features, and the bias if there is one.
    dim: usize,
    members: Panel<'a>,
    blurs: &'a mut [f32],
    flip_rates: &'a mut [f32],
    /// One over each member's length.
    shrinks: &'a mut [f32],
    motion: &'a mut Motion,
    flights: &'a mut [Flight],
    walls: Walls<'a>,
    /// Each stored row's squared length, with the sign of its label.
    squares: &'a mut [f32],
    // The rest is scratch: by coordinate, by member, by label, and by feature.
    row: &'a mut [f32],
    /// One run for each flight.
    positions: &'a mut [f32],
    velocity: &'a mut [f32],
    margins: &'a mut [f32],
    by_label: Arrays<'a, 4>,
    by_feature: Arrays<'a, 5>,
}

impl<'a> Committee<'a> {
    #[inline(always)]
    pub(super) fn carve(
        config: &'a Config,
        summary: &'a mut [u32],
        arena: &mut Arena<'a>,
    ) -> Option<Self> {
        let dim = config.dim + usize::from(config.bias);
        let (members, labels) = (padded(config.committee), padded(config.max_labels));
        let with_gram = padded(config.max_labels.min(config.gram_labels));
        let lanes = if with_gram > 0 { ABREAST } else { 1 };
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
            row: arena.take(padded(dim)),
            positions: arena.take(lanes * padded(dim)),
            velocity: arena.take(padded(dim)),
            squares: arena.take(labels),
            by_label: Arrays::carve(arena, labels.max(members).max(lanes * with_gram)),
            walls: Walls::carve(arena, config.max_labels, config.gram_labels, dim),
            by_feature: Arrays::carve(arena, config.dim),
            flights: arena.take(lanes),
            motion: arena.take(1).first_mut()?,
        })
    }

    fn append_bias(&mut self) {
        if self.config.bias {
            put(self.row, self.config.dim, BIAS_FEATURE);
        }
    }

    /// Notes the loaded row's squared length, and this sign, as those of a stored one.
    fn note_length(&mut self, slot: usize, sign: f32) {
        put(self.squares, slot, dispatch!(simd => dot(simd, self.row, self.row)).copysign(sign));
    }

    fn level(&self, member: usize) -> Level {
        Level { blur: at(self.blurs, member), flip_rate: at(self.flip_rates, member) }
    }

    fn set_level(&mut self, member: usize, level: Level) {
        put(self.blurs, member, level.blur);
        put(self.flip_rates, member, level.flip_rate);
    }
}

impl Sampler for Committee<'_> {
    fn start(&mut self) {
        self.summary.fill(0);
        *self.motion = bytemuck::Zeroable::zeroed();
        self.motion.duration = LONGEST_FLIGHT;
        self.walls.start();
        // Padding must hold harmless numbers.
        self.blurs.fill(1.0);
        self.members.values().fill(0.0);
        self.flip_rates.fill(0.0);
        self.shrinks.fill(0.0);
        self.squares.fill(0.0);
        self.by_feature.0.fill(0.0);
        self.row.fill(0.0);
        self.positions.fill(0.0);
    }

    fn keep(&mut self, tape: &mut dyn Tape) {
        self.land();
        tape.array(self.members.values());
        tape.array(self.blurs);
        tape.array(self.flip_rates);
        tape.array(self.shrinks);
        tape.array(self.by_feature.0);
        tape.number(&mut self.motion.duration);
        tape.bounded(&mut self.motion.steps_done_early, 1 << 19);
    }

    fn survey(&mut self, rows: &Rows<'_>, columns: Range<usize>) {
        self.land();
        let [middle, middle_rest, shift, spread, spare] = self.by_feature.fronts(usize::MAX);
        let scratch = [&mut *self.row, self.positions, self.velocity, spare];
        Survey { middle, middle_rest, shift, spread }.take(self.config, rows, columns, scratch);
    }

    fn rescale(&mut self, stored: usize, labels: usize) -> bool {
        self.scale_by_survey(stored, labels)
    }

    fn zoom_in(&mut self, stored: usize, labels: usize) -> bool {
        self.config.standardize && self.scale_finer(stored, labels)
    }

    fn zoom_out(&mut self, stored: usize, labels: usize) -> bool {
        self.config.standardize && self.scale_coarser(stored, labels)
    }

    fn admit(&mut self, rows: &Rows<'_>, row: usize) {
        wake_columns(self.config, rows, row, &mut Parts::of(self.summary, self.config.dim));
    }

    fn load(&mut self, rows: &Rows<'_>, row: usize) {
        let scaling = Summary::view(self.summary, self.config.dim).scaling;
        dispatch!(_ => votes::read(rows, row, scaling, self.config.bias, self.row));
    }

    fn loaded(&mut self) -> &mut [u32] {
        bytemuck::try_cast_slice_mut(first_mut(self.row, self.config.dim)).unwrap_or_default()
    }

    fn store(&mut self, slot: usize, label: bool) {
        let sign = if label { 1.0 } else { -1.0 };
        self.append_bias();
        self.walls.rows.push(slot, self.row, sign);
        self.walls.changed_from(slot);
        self.note_length(slot, sign);
    }

    fn recall(&mut self, slot: usize) {
        let sign = sign_of(at(self.squares, slot));
        for (out, value) in self.row.iter_mut().zip(self.walls.rows.vector(slot)) {
            *out = value * sign;
        }
    }

    fn flip(&mut self, slot: usize) {
        self.disturb(slot);
        self.walls.rows.get(slot, self.row);
        self.walls.rows.set(slot, self.row, -1.0);
        put(self.squares, slot, -at(self.squares, slot));
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.disturb(a.min(b));
        self.walls.rows.get(a, self.row);
        self.walls.rows.get(b, self.velocity);
        self.walls.rows.set(a, self.velocity, 1.0);
        self.walls.rows.set(b, self.row, 1.0);
        swap(self.squares, a, b);
    }

    fn vote(&mut self, votes: &mut [u64]) {
        self.vote_on_loaded(votes);
    }

    fn score(&mut self, bar: f32, votes: &mut [u64]) -> f32 {
        self.score_loaded(bar, votes)
    }

    fn vote_on(&mut self, pool: &Rows<'_>, block: &mut Block) {
        if VECTORS { self.poll(pool, block, None) } else { block.vote_singly(self, pool) }
    }

    fn score_each(&mut self, pool: &Rows<'_>, block: &mut Block, bar: f32) {
        if VECTORS { self.screen(pool, block, bar) } else { block.score_singly(self, pool, bar) }
    }

    fn explores(&self) -> bool {
        true
    }

    fn novelty(&mut self, stored: usize) -> f32 {
        let [products, ..] = self.by_label.fronts(padded(stored));
        self.walls.rows.dots(self.row, products);
        let nearest = first(self.squares, stored)
            .iter()
            .zip(&*products)
            .fold(FAR, |least, (&square, product)| {
                min(least, square.abs() - 2.0 * sign_of(square) * product)
            });
        nearest + dispatch!(simd => dot(simd, self.row, self.row))
    }

    fn draw(&mut self, member: usize, random: &mut Random) {
        self.draw_velocity(random);
        self.members.set(member, self.velocity, 1.0);
        let noisy = self.config.noise == Noise::Auto;
        self.set_level(member, if noisy { Level::draw(random) } else { Level::default() });
        self.motion.duration = LONGEST_FLIGHT;
    }

    fn copy(&mut self, from: usize, to: usize) {
        self.members.get(from, self.positions);
        self.members.set(to, self.positions, 1.0);
        self.set_level(to, self.level(from));
    }

    fn weigh(&mut self, labels: Labels, weights: &mut [f32]) {
        let slot = labels.count.saturating_sub(1);
        self.walls.rows.get(slot, self.positions);
        // A row of zeros is on every boundary, and its label says nothing.
        if at(self.squares, slot) == 0.0 {
            return;
        }
        self.members.dots(self.positions, self.margins);
        let doubt = if sign_of(at(self.squares, slot)) == trusted_sign(labels) { 0.0 } else { 1.0 };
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
        self.step_several(&[member], labels, random);
    }

    fn step_several(&mut self, members: &[usize], labels: Labels, random: &mut Random) -> usize {
        let count = self.launch(members, labels, random);
        self.fly_on();
        count
    }

    fn resume(&mut self) -> bool {
        let Some(owed) = self.motion.steps_done_early.checked_sub(1) else { return self.fly_on() };
        self.motion.steps_done_early = owed;
        true
    }

    /// The blur changes slowly from step to step, and the diameter grows with it.
    fn leaps(&self) -> usize {
        STEPS_BEFORE_A_STOP
    }

    fn repair(&mut self, member: usize, labels: Labels, random: &mut Random) -> f32 {
        self.move_towards_a_fit(member, labels, random)
    }

    fn certainty(&mut self) -> f32 {
        let summary = Summary::view(self.summary, self.config.dim);
        dispatch!(simd => summary.scaled_margin(simd, self.row))
            / max(summary.spread, f32::MIN_POSITIVE)
    }

    fn summarise(&mut self, labels: Labels, probes: &mut Probes<'_>) -> f32 {
        self.write_summary(labels, probes)
    }
}
