//! Lets the labels correct a column's scale.
//!
//! Far values, such as bursts or a long tail, set a scale on which the other values look equal. No
//! survey can tell whether those matter: a sensor's idle readings do not. If they do, the model's
//! close calls crowd together in that column, and their labels still follow it.
//!
//! The survey leaves out a code for "missing", which has the opposite danger. The least weight on its
//! column gives all its rows one label, and the committee cannot find a weight small enough.

use super::linear::{Array, LIMIT, Linear, Scalar};
use super::rescale::{Options, Scale, Stored, move_column};
use super::survey::FLAT;
use crate::base::label::Noise;
use crate::base::slices::{at, first};
use crate::kernel::math::{max, min, sign_of, sqrt};
use crate::kernel::rank::{Largest, MOST_FOR_MEDIAN};

/// A crowd's spread is this many times less than its column's.
const CROWDING: f32 = 10.0;
/// A value is far from others if it lies so many of their spreads away.
pub(crate) const FAR: f32 = 32.0;
/// Rows within so many of its spreads belong to a crowd.
const REACH: f32 = 4.0;
/// The rows off its middle that it takes to show a crowd.
const FEWEST_ROWS: usize = 6;
/// So many labels come before the model knows much.
const EARLY_LABELS: usize = 12;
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

impl Linear {
    /// Whether a column of this spread moves margins by more than the model's own uncertainty.
    pub(crate) fn matters(&self, k: usize, spread: f32) -> bool {
        self.get(Array::Weight, k).abs() * spread > self.scalar(Scalar::Spread)
    }
}

impl Stored<'_, '_> {
    /// Whether the rows with this code in a column have both labels, more than flips would explain.
    pub(crate) fn has_both_labels(&self, config: &Options, k: usize, code: f32) -> bool {
        let (mut rows, mut ones) = (0, 0);
        // Rows stored under different scales are rounded differently.
        for slot in (0..self.labels).filter(|&slot| (self.value(slot, k) / code - 1.0).abs() < 1e-4)
        {
            (rows, ones) = (rows + 1, ones + usize::from(sign_of(at(self.signs, slot)) > 0.0));
        }
        let fewest = if config.noise == Noise::None { 1 } else { (rows / 6).max(2) };
        ones.min(rows - ones) >= fewest
    }
}

/// Whether a column must keep its scale against a very different one, lest a zoom be undone.
pub(crate) fn uphold(
    config: &Options,
    summary: &Linear,
    stored: &Stored<'_, '_>,
    k: usize,
    scale: f32,
    spread: f32,
) -> bool {
    let old = summary.get(Array::Scale, k);
    if !config.standardize {
        false
    } else if old > CROWDING * scale {
        // What the model makes of a clamped value says nothing of the new scale.
        let is_clamped = |slot| stored.value(slot, k).abs() >= LIMIT;
        config.drift.is_none()
            && ((stored.labels > 0 && summary.matters(k, spread))
                || (0..stored.count).any(is_clamped))
    } else {
        let values = (0..stored.labels).map(|slot| stored.value(slot, k));
        let farthest = |most: f32, value: f32| if value.abs() > most.abs() { value } else { most };
        scale > CROWDING * old && stored.has_both_labels(config, k, values.fold(0.0, farthest))
    }
}

pub(crate) struct Zoom<'a, 'm> {
    pub config: &'a Options,
    pub summary: &'a mut Linear,
    pub stored: Stored<'a, 'm>,
}

impl Zoom<'_, '_> {
    /// Gives a finer scale to each column whose labels call for it, and says whether any did. A
    /// label's surprise is the chance that the model gives to the other one.
    pub(crate) fn closer(&mut self, surprises: &[f32]) -> bool {
        let noisy = self.config.noise == Noise::Auto;
        if noisy && surprises.iter().filter(|&&surprise| surprise > 0.5).count() < FEWEST_MISTAKES {
            return false;
        }
        let mut close_calls = heapless::Vec::<usize, MOST_FOR_MEDIAN>::new();
        let is_close = |&slot: &usize| !noisy || at(surprises, slot) >= CLOSE_CALL;
        (0..surprises.len())
            .rev()
            .filter(is_close)
            .try_for_each(|slot| close_calls.push(slot))
            .ok();
        let (near, mut changed) = (1.5 * self.usual_spread() / CROWDING, false);
        for column in 0..self.config.dim {
            if self.are_often_near(&close_calls, column, near) {
                let crowd = self.crowd(&close_calls, column);
                let effect = self.summary.get(Array::Weight, column).abs() * crowd.spread;
                changed |= crowd.rows >= FEWEST_ROWS
                    && effect < UNSEEN * self.summary.scalar(Scalar::Spread)
                    && self.was_there_at_first(crowd)
                    && if noisy { self.follow(surprises, crowd) } else { self.allow(crowd) }
                    && self.scale_to(crowd);
            }
        }
        changed
    }

    /// Gives a coarser scale to each column of no account in which the last label's row has a code, if
    /// that code's rows have both labels. Says whether it did.
    pub(crate) fn farther(&mut self) -> bool {
        // A model that has learned nothing cannot say which columns matter.
        if self.summary.scalar(Scalar::Spread) == 0.0 {
            return false;
        }
        let (usual, last, mut changed) =
            (self.usual_spread(), self.stored.labels.saturating_sub(1), false);
        for column in 0..self.config.dim {
            let (old, code) = (self.summary.column(column), self.stored.value(last, column));
            // A value that was clamped cannot be scaled back.
            if (FAR * usual..LIMIT).contains(&code.abs())
                && !self.summary.matters(column, usual)
                && self.stored.has_both_labels(self.config, column, code)
            {
                let scale = old.scale * 2.0 * usual / code.abs();
                move_column(self.summary, &mut self.stored, column, Scale { scale, ..old });
                changed = true;
            }
        }
        changed
    }

    /// The spread to which each column that varies is scaled.
    fn usual_spread(&self) -> f32 {
        1.0 / sqrt(
            self.summary.array(Array::Scale).iter().filter(|&&scale| scale > 0.0).count() as f32
        )
    }

    /// Gives the crowd the usual spread, if that is much finer. So this cannot go on for ever.
    fn scale_to(&mut self, crowd: Crowd) -> bool {
        let old = self.summary.column(crowd.column);
        let scale = old.scale * self.usual_spread() / crowd.spread;
        let is_finer = old.scale > 0.0 && (CROWDING * old.scale..1.0 / FLAT).contains(&scale);
        if is_finer {
            let new =
                Scale { centre_rest: old.centre_rest + crowd.middle / old.scale, scale, ..old };
            move_column(self.summary, &mut self.stored, crowd.column, new);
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

    /// Questions also make a crowd of their own as they close in on a boundary, but only in time.
    fn was_there_at_first(&self, crowd: Crowd) -> bool {
        let early = 0..self.stored.labels.min(EARLY_LABELS);
        early.filter(|&slot| crowd.place_of(&self.stored, slot).abs() < REACH).count()
            >= EARLY_LABELS / 4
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
    fn allow(&self, crowd: Crowd) -> bool {
        let (mut rising, mut falling) = (false, false);
        for (slot, &sign) in first(self.stored.signs, self.stored.labels).iter().enumerate() {
            let trend = sign_of(sign) * crowd.place_of(&self.stored, slot);
            (rising, falling) = (rising || trend > FAR, falling || trend < -FAR);
        }
        !(rising && falling)
    }
}
