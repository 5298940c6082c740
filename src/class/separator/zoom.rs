//! Lets the answers show that a column's scale is too coarse.
//!
//! Far values, such as codes for "missing" or a long tail, set a scale on which the other values look
//! equal. No survey can tell whether those matter: a sensor's idle readings do not. If they do, the
//! model's close calls crowd together in that column, and their labels still follow it.

use super::noise::sign_of;
use super::rescale::{Scale, Stored, move_column};
use super::summary::{Parts, SPREAD};
use super::survey::FLAT;
use crate::config::{Config, Noise};
use crate::kernel::math::{max, min};
use crate::kernel::rank::{Largest, MOST_FOR_MEDIAN};
use crate::store::{as_many_as_fit, at, first};

/// A crowd's spread is this many times less than its column's.
pub(super) const CROWDING: f32 = 10.0;
/// Rows within so many of its spreads belong to a crowd, and those beyond so many are far from it.
const REACH: f32 = 4.0;
const FAR: f32 = 32.0;
/// The rows off its middle that it takes to show a crowd; and to show one beside a known code.
const FEWEST_ROWS: usize = 6;
const FEWEST_BESIDE_A_CODE: usize = 3;
/// With fewer, a model of noisy labels has missed nothing.
const FEWEST_MISTAKES: usize = 2;
/// A label is a close call if the model gives the other one this chance.
const CLOSE_CALL: f32 = 0.2;
/// Close calls also crowd a column that decides the label by itself. So the crowd must be too narrow
/// for the model to see: across it, a margin changes by less than this many standard deviations.
const UNSEEN: f32 = 0.07;
/// The standard errors by which noisy labels must follow the column.
const TELLING: f32 = 3.0;

/// Where some rows lie in one column, as scaled values.
#[derive(Clone, Copy)]
struct Crowd {
    column: usize,
    middle: f32,
    spread: f32,
    /// The rows that are not at the middle itself, as most may be in a discrete column.
    rows: usize,
}

impl Crowd {
    fn place_of(self, stored: &Stored<'_, '_>, slot: usize) -> f32 {
        (stored.value(slot, self.column) - self.middle) / self.spread
    }
}

pub(super) struct Zoom<'a, 'm> {
    pub config: &'a Config,
    pub parts: Parts<'a>,
    pub stored: Stored<'a, 'm>,
}

impl Zoom<'_, '_> {
    /// Gives a finer scale to each column whose labels call for it, and says whether any did. A
    /// label's surprise is the chance that the model gives to the other one.
    pub(super) fn by_labels(&mut self, surprises: &[f32]) -> bool {
        let noisy = self.config.noise == Noise::Auto;
        if noisy && surprises.iter().filter(|&&surprise| surprise > 0.5).count() < FEWEST_MISTAKES {
            return false;
        }
        let close_calls =
            &latest(surprises.len(), &|slot| !noisy || at(surprises, slot) >= CLOSE_CALL);
        let (near, mut changed) = (1.5 * self.usual_spread() / CROWDING, false);
        for column in 0..self.config.dim {
            if self.are_often_near(close_calls, column, near) {
                let crowd = self.crowd(close_calls, column);
                let effect = at(self.parts.weights, column).abs() * crowd.spread;
                changed |= crowd.rows >= FEWEST_ROWS
                    && effect < UNSEEN * at(self.parts.scalars, SPREAD)
                    && if noisy {
                        self.follow(surprises, crowd)
                    } else {
                        self.allow(surprises.len(), crowd)
                    }
                    && self.scale_to(crowd);
            }
        }
        changed
    }

    /// The same for a column in which the `skipped` rows all hold one far value. A model that is never
    /// told about those rows would go on asking about them.
    pub(super) fn past_skips(&mut self, labels: usize, skipped: &[usize]) -> bool {
        let (labelled, mut changed) = (&latest(labels, &|_| true), false);
        for column in 0..self.config.dim {
            let code = self.stored.value(at(skipped, 0), column);
            let has_code = |&slot: &usize| self.stored.value(slot, column) == code;
            if skipped.iter().all(has_code) && !labelled.iter().any(has_code) {
                let crowd = self.crowd(labelled, column);
                changed |= crowd.rows >= FEWEST_BESIDE_A_CODE
                    && (code - crowd.middle).abs() > FAR * crowd.spread
                    && self.scale_to(crowd);
            }
        }
        changed
    }

    /// The spread to which each column that varies is scaled.
    fn usual_spread(&self) -> f32 {
        1.0 / libm::sqrtf(self.parts.scale.iter().filter(|&&scale| scale > 0.0).count() as f32)
    }

    /// Gives the crowd the usual spread, if that is much finer. So this cannot go on for ever.
    fn scale_to(&mut self, crowd: Crowd) -> bool {
        let old = self.parts.column(crowd.column);
        let scale = old.scale * self.usual_spread() / crowd.spread;
        let is_finer = old.scale > 0.0 && (CROWDING * old.scale..1.0 / FLAT).contains(&scale);
        if is_finer {
            let new =
                Scale { centre_rest: old.centre_rest + crowd.middle / old.scale, scale, ..old };
            move_column(&mut self.parts, &mut self.stored, crowd.column, new);
        }
        is_finer
    }

    /// A quick sign of a crowd, which spares most columns their medians.
    fn are_often_near(&self, slots: &[usize], column: usize, near: f32) -> bool {
        let (mut last, mut short_steps, mut steps) = (f32::NAN, 0, 0);
        for &slot in slots {
            let value = self.stored.value(slot, column);
            let step = (value - last).abs();
            if step > 0.0 {
                (short_steps, steps) = (short_steps + u32::from(step < near), steps + 1);
            }
            last = value;
        }
        5 * short_steps > steps
    }

    fn crowd(&self, slots: &[usize], column: usize) -> Crowd {
        let values = slots.iter().map(|&slot| self.stored.value(slot, column));
        let (mut all, mut others) = (Largest::NONE, Largest::NONE);
        values.clone().for_each(|value| all.add(value));
        let middle = if self.config.bias { all.median() } else { 0.0 };
        values
            .filter(|&value| value != middle)
            .for_each(|value| others.add((value - middle).abs()));
        Crowd { column, middle, spread: 1.5 * others.median(), rows: others.count() }
    }

    /// Whether the model's errors go with a row's place in the crowd: Rao's score test.
    fn follow(&self, surprises: &[f32], crowd: Crowd) -> bool {
        let [mut errors, mut score, mut weight, mut places, mut squares] = [0.0; 5];
        for (slot, surprise) in surprises.iter().enumerate() {
            let place = crowd.place_of(&self.stored, slot);
            if place.abs() < REACH {
                let error = surprise * sign_of(at(self.stored.signs, slot));
                let pull = error * max(min(place, 1.0), -1.0);
                (errors, score) = (errors + error, score + pull);
                (weight, places) = (weight + error * error, places + error * pull);
                squares += pull * pull;
            }
        }
        // Errors that merely lean to one label must not count, so places are taken from their mean.
        let mean = places / weight;
        let (score, variance) = (score - mean * errors, squares - mean * places);
        score * score > TELLING * TELLING * variance
    }

    /// Labels that are all right leave no errors to go by. They allow the crowd to matter if the far
    /// rows' labels all rise with the column, or all fall.
    fn allow(&self, labels: usize, crowd: Crowd) -> bool {
        let (mut rising, mut falling) = (false, false);
        for (slot, &sign) in first(self.stored.signs, labels).iter().enumerate() {
            let trend = sign_of(sign) * crowd.place_of(&self.stored, slot);
            (rising, falling) = (rising || trend > FAR, falling || trend < -FAR);
        }
        !(rising && falling)
    }
}

/// The last of the first `count` slots that are `wanted`.
fn latest(count: usize, wanted: &dyn Fn(usize) -> bool) -> heapless::Vec<usize, MOST_FOR_MEDIAN> {
    as_many_as_fit((0..count).rev().filter(|&slot| wanted(slot)))
}
