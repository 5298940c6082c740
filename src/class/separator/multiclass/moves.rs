//! Moves one member among the walls, which lie by class and then by label.

use fearless_simd::prelude::*;

use super::super::billiard::{FAR, Flight};
use super::super::committee::{Arrays, Committee};
use super::super::moves::{BOUNCE_ALLOWANCE, CLEARANCE};
use super::noise::{Rivals, place_walls};
use crate::base::random::Random;
use crate::base::slices::{after_mut, at, first, first_mut, put, run, run_mut};
use crate::kernel::math::{choose, max, sqrt};
use crate::kernel::vector::{blend, lanes, lanes_mut, load, splat, square};
use crate::kernel::{dispatch, each, padded};
use crate::log::Examples;

/// Beyond so many directions, a flight needs no more bounces.
const MOST_PINNED: usize = 256;
/// In place of a label, for the padding after the last.
const NO_LABEL: f32 = -1.0;

impl Committee<'_> {
    /// The whole of one member's flight.
    pub(super) fn fly(&mut self, member: usize, examples: &Examples<'_>, random: &mut Random) {
        let labels = examples.count();
        if labels <= self.walls.gram_labels {
            self.variant.extend_gram(self, labels);
        }
        // Flights of one length can resonate with the walls.
        let duration = self.motion.duration * (0.5 + random.uniform());
        self.find_leads(member, examples, duration, random);
        if self.is_noisy() && labels > 0 {
            self.draw_class_noise(member, examples, random);
        }
        let (mut flight, bounces) =
            (Flight::new(member, 0.0, duration), self.class_bounces(labels));
        self.bounce_among_classes(&mut flight, examples, bounces);
        for class in 0..if flight.has_landed() { self.parameters.classes } else { 0 } {
            let position = run(self.positions, class, padded(self.dim));
            self.members.set(class * self.stride() + member, position, flight.cosine);
        }
        self.motion.tune_duration(&flight, bounces, self.parameters.members);
    }

    /// Each label pins one more direction, until they all are, and each takes bounces to cross.
    fn class_bounces(&self, labels: usize) -> usize {
        let pinned = labels.min((self.parameters.classes - 1) * self.dim).min(MOST_PINNED);
        self.parameters.separator.bounces + pinned / 2
    }

    /// Works out by how much each label leads each class, and how fast that changes at a new velocity.
    /// It leaves each class's position where a free flight of this duration would end.
    #[inline(never)]
    fn find_leads(
        &mut self,
        member: usize,
        examples: &Examples<'_>,
        duration: f32,
        random: &mut Random,
    ) {
        let (classes, length) = (self.parameters.classes, padded(examples.count()));
        for class in 0..classes {
            self.draw_velocity(random);
            let (stride, position) =
                (self.stride(), run_mut(self.positions, class, padded(self.dim)));
            self.members.get(class * stride + member, position);
            let tables = &mut Arrays::<2>(first_mut(self.spare, 2 * classes * length));
            self.walls.rows.dots_of([position, self.velocity], tables.runs(class, length));
            blend(position, 1.0, self.velocity, duration);
            after_mut(position, self.dim).fill(0.0);
        }
        let [labels, own, ..] = self.by_label.fronts(length);
        list_labels(examples, labels);
        let tables = &mut Arrays::<2>(first_mut(self.spare, 2 * classes * length));
        dispatch!(_ => for (table, none) in tables.all().into_iter().zip([FAR, 0.0]) {
            for (class, products) in table.chunks_exact(length.max(1)).enumerate() {
                each(own, [products, labels], |_, own, [product, label]| choose(label == class as f32, product, own));
            }
            // The logged rows are negated.
            for (class, products) in table.chunks_exact_mut(length.max(1)).enumerate() {
                each(products, [own, labels], |_, product, [own, label]| {
                    choose((label == class as f32) | (label == NO_LABEL), none, product - own)
                });
            }
        });
    }

    #[inline(never)]
    fn draw_class_noise(&mut self, member: usize, examples: &Examples<'_>, random: &mut Random) {
        let (mut level, length) = (self.level(member), padded(examples.count()));
        let tables = &mut Arrays::<2>(first_mut(self.spare, 2 * self.parameters.classes * length));
        let ([gaps, speeds], [own, nearest, chances, spare]) =
            (tables.all(), self.by_label.fronts(length));
        dispatch!(simd => {
            let chances = level.step(simd, &Rivals::new(gaps, nearest), [chances, spare], random);
            place_walls(level, [gaps, speeds], chances, [own, nearest], examples, random);
        });
        self.set_level(member, level);
    }

    #[inline(never)]
    fn bounce_among_classes(
        &mut self,
        flight: &mut Flight,
        examples: &Examples<'_>,
        bounces: usize,
    ) {
        let (blur, length, width) =
            (self.level(flight.member as usize).blur, padded(examples.count()), padded(self.dim));
        let tables = &mut Arrays::<2>(first_mut(self.spare, 2 * self.parameters.classes * length));
        let ([gaps, speeds], [labels, others, winners, losers]) =
            (tables.all(), self.by_label.fronts(length));
        list_labels(examples, labels);
        others.fill(0.0);
        let is_covered =
            examples.count() <= self.walls.gram_labels.min(self.motion.covered as usize);
        let course = self.walls.course(is_covered, false);
        let (mut winner, mut loser, mut bounce) = (usize::MAX, usize::MAX, [0.0; 2]);
        dispatch!(simd => loop {
            let mut next = (0, 0);
            let runs = gaps.chunks_exact_mut(length.max(1)).zip(speeds.chunks_exact_mut(length.max(1)));
            for (class, (gaps, speeds)) in runs.enumerate() {
                let (products, hit) = match class {
                    _ if class == loser => (&*losers, flight.wall),
                    _ if class == winner => (&*winners, u32::MAX),
                    _ => (&*others, u32::MAX),
                };
                next = next.max((flight.sweep(simd, gaps, speeds, products, hit, bounce), class));
            }
            flight.aim(next.0, length);
            if flight.has_landed() || flight.bounces >= BOUNCE_ALLOWANCE * bounces as u32 {
                break;
            }
            flight.bounces += 1;

            // The wall pushes the label's class along its row, and the class that it met the other way.
            let slot = flight.wall as usize;
            (winner, loser) = (at(labels, slot) as usize, next.1);
            let rows = course.products(slot, self.velocity, winners);
            let pieces = lanes_mut(simd, others).zip(lanes(simd, rows)).zip(lanes(simd, labels));
            for ((others, rows), labels) in pieces {
                let (rows, labels) = (load(simd, rows), load(simd, labels));
                let against = labels.simd_eq(loser as f32).select(-rows, splat(simd, 0.0));
                labels.simd_eq(winner as f32).select(rows, against).store_slice(others);
            }
            each(losers, [others, rows], |_, _, [other, product]| other + product);
            each(winners, [others, losers], |_, _, [other, loser]| other - (loser - other));
            // The label's walls share its class's noise.
            let (own, speed) = (at(others, slot) + blur * blur, at(speeds, loser * length + slot));
            put(others, slot, own);
            bounce = [-speed / max(own, f32::MIN_POSITIVE), -speed];
            course.rows.get(slot, self.velocity);
            for (class, push) in [(winner, -bounce[0]), (loser, bounce[0])] {
                let push = push * flight.remaining;
                each(run_mut(self.positions, class, width), [self.velocity], |_, it, [row]| it + push * row);
            }
        });
    }

    /// How far a member is from fitting every label, once it has moved towards that.
    pub(super) fn fly_towards_a_fit(
        &mut self,
        member: usize,
        examples: &Examples<'_>,
        random: &mut Random,
    ) -> f32 {
        self.fly(member, examples, random);
        self.find_leads(member, examples, 0.0, random);
        let (classes, width, stride) = (self.parameters.classes, padded(self.dim), self.stride());
        let length = sqrt(square(first(self.positions, classes * width)) / classes as f32);
        // Shrinking towards zero would also shrink the gaps, so restore the usual length.
        for class in 0..classes {
            let factor = sqrt(self.dim as f32) / length;
            self.members.set(class * stride + member, run(self.positions, class, width), factor);
        }
        let (squares, labels) = (first(self.squares, examples.count()), padded(examples.count()));
        let walls =
            (0..classes).flat_map(|class| squares.iter().zip(run(self.spare, class, labels)));
        let walls = walls.filter(|&(&square, _)| square != 0.0);
        walls.map(|(square, gap)| max(CLEARANCE - gap / (length * sqrt(square.abs())), 0.0)).sum()
    }
}

fn list_labels(examples: &Examples<'_>, labels: &mut [f32]) {
    for (slot, out) in labels.iter_mut().enumerate() {
        *out = if slot < examples.count() { examples.label(slot).into() } else { NO_LABEL };
    }
}
