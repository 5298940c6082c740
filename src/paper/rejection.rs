//! Monotone disjunctions of exactly k literals, with a uniform prior, sampled by rejection.
//!
//! A negative label rules out every feature that is on in its row. Proposals are drawn from the
//! features that remain, which gives the same exact draws as proposing from all, with less waste.

use super::config::Config;
use super::space::{Effort, Spent, VersionSpace};
use crate::base::arena::{Arena, Layout};
use crate::base::limits::MAX_LITERALS;
use crate::base::slices::{at, bit, first, first_mut, put, run, run_mut, set_bit};
use crate::kernel::dispatch;
use crate::rows::Rows;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Counts {
    allowed: usize,
    positives: usize,
}

pub(super) struct Rejection<'a> {
    /// Words in a row, and in one feature's column over the points.
    row_words: usize,
    point_words: usize,
    /// The chance that a feature is on.
    density: f32,
    counts: &'a mut Counts,
    /// The features that no negative label has ruled out, in any order.
    allowed: &'a mut [u32],
    /// The rows labelled 1. Each must hold a literal.
    positives: &'a mut [u64],
    /// For each feature, the candidate points that have it on.
    points: &'a mut [u64],
    /// The literals of the last draw, and of the one before.
    current: &'a mut [u32],
    previous: &'a mut [u32],
    /// The row last read.
    row: &'a mut [u64],
}

impl<'a> Rejection<'a> {
    pub(super) fn plan(config: &Config, literals: usize, layout: &mut Layout) {
        let (row_words, point_words) = (config.dim.div_ceil(64), config.points.div_ceil(64));
        layout.add_unwritten::<u32>(config.dim);
        layout.add_unwritten::<u64>(config.max_labels.saturating_mul(row_words));
        layout.add_unwritten::<u64>(config.dim.saturating_mul(point_words));
        layout.add_unwritten::<u32>(literals);
        layout.add_unwritten::<u32>(literals);
        layout.add_unwritten::<u64>(row_words);
        layout.add_unwritten::<Counts>(1);
    }

    pub(super) fn take(config: &Config, density: f32, arena: &mut Arena<'a>) -> Option<Self> {
        Some(Self {
            row_words: config.dim.div_ceil(64),
            point_words: config.points.div_ceil(64),
            density,
            allowed: arena.take(),
            positives: arena.take(),
            points: arena.take(),
            current: arena.take(),
            previous: arena.take(),
            row: arena.take(),
            counts: arena.take().first_mut()?,
        })
    }

    fn read(&mut self, pool: &Rows<'_>, row: usize) {
        dispatch!(simd => pool.read_bits(simd, row, self.row));
    }

    /// The first positive row that holds none of these literals.
    fn unexplained(&self, literals: &[u32]) -> Option<&[u64]> {
        let mut rows =
            (0..self.counts.positives).map(|index| run(self.positives, index, self.row_words));
        rows.find(|row| !fires(literals, row))
    }

    /// Whether some hypothesis in the version space gives the row last read this label.
    ///
    /// Some literal must be on in a row that is still unexplained. So this tries each such feature
    /// in turn, depth first, to a depth of k.
    fn allows(&self, label: bool, effort: &mut Effort) -> Result<bool, Spent> {
        let allowed = first(self.allowed, self.counts.allowed);
        let usable = |feature: u32| label || !bit(self.row, feature as usize);
        // A smaller set that explains every row can be filled up with any usable features.
        if allowed.iter().filter(|&&feature| usable(feature)).count() < self.current.len() {
            return Ok(false);
        }
        let mut chosen = heapless::Vec::<u32, MAX_LITERALS>::new();
        let mut places = heapless::Vec::<usize, MAX_LITERALS>::new();
        let mut from = 0;
        loop {
            effort.spend()?;
            let own_row = (label && !fires(&chosen, self.row)).then_some(&*self.row);
            let Some(row) = own_row.or_else(|| self.unexplained(&chosen)) else { return Ok(true) };
            let explains = |&place: &usize| {
                usable(at(allowed, place)) && bit(row, at(allowed, place) as usize)
            };
            let end = if chosen.len() < self.current.len() { allowed.len() } else { 0 };
            if let Some(place) = (from..end).find(explains) {
                chosen.push(at(allowed, place)).ok();
                places.push(place).ok();
                from = 0;
            } else if let Some(place) = places.pop() {
                chosen.pop();
                from = place + 1;
            } else {
                return Ok(false);
            }
        }
    }
}

fn fires(literals: &[u32], row: &[u64]) -> bool {
    literals.iter().any(|&literal| bit(row, literal as usize))
}

impl VersionSpace for Rejection<'_> {
    fn start(&mut self) {
        *self.counts = Counts { allowed: self.allowed.len(), positives: 0 };
        self.allowed.iter_mut().zip(0..).for_each(|(allowed, feature)| *allowed = feature);
        self.current.fill(0);
    }

    fn restrict(&mut self, pool: &Rows<'_>, row: usize, label: bool) {
        self.read(pool, row);
        if label {
            let stored = run_mut(self.positives, self.counts.positives, self.row_words);
            stored.iter_mut().zip(&*self.row).for_each(|(stored, word)| *stored = *word);
            self.counts.positives += 1;
            return;
        }
        for place in 0..core::mem::take(&mut self.counts.allowed) {
            let feature = at(self.allowed, place);
            put(self.allowed, self.counts.allowed, feature);
            self.counts.allowed += usize::from(!bit(self.row, feature as usize));
        }
    }

    fn draw(&mut self, effort: &mut Effort) -> Result<(), Spent> {
        self.previous.iter_mut().zip(&*self.current).for_each(|(old, literal)| *old = *literal);
        if self.counts.allowed < self.current.len() {
            return Err(Spent); // no hypothesis is left, so no budget would be enough
        }
        loop {
            effort.spend()?;
            // The start of a shuffle is a uniform set.
            let allowed = first_mut(self.allowed, self.counts.allowed);
            for (place, literal) in self.current.iter_mut().enumerate() {
                let pick = place + effort.random.below((allowed.len() - place) as u32) as usize;
                *literal = at(allowed, pick);
                put(allowed, pick, at(allowed, place));
                put(allowed, place, *literal);
            }
            if self.unexplained(self.current).is_none() {
                return Ok(());
            }
        }
    }

    /// With c literals in common and q = 1 - p, it is 2 (q^k - q^(2k - c)).
    fn distance(&self) -> f32 {
        let all_off = |count: usize| (0..count).map(|_| 1.0 - self.density).product::<f32>();
        let own = self.current.iter().filter(|literal| !self.previous.contains(literal)).count();
        2.0 * all_off(self.current.len()) * (1.0 - all_off(own))
    }

    fn write_draw(&self, out: &mut [f32]) {
        out.fill(0.0);
        self.current.iter().for_each(|&literal| put(out, literal as usize, 1.0));
    }

    fn load(&mut self, place: usize, pool: &Rows<'_>, row: usize) {
        self.read(pool, row);
        for feature in 0..self.allowed.len() {
            set_bit(run_mut(self.points, feature, self.point_words), place, bit(self.row, feature));
        }
    }

    fn vote(&mut self, _count: usize, votes: &mut [u64]) {
        for (word, votes) in votes.iter_mut().enumerate() {
            let column = |literal: u32| at(self.points, literal as usize * self.point_words + word);
            *votes = self.current.iter().fold(0, |votes, &literal| votes | column(literal));
        }
    }

    fn is_inferred(&mut self, effort: &mut Effort) -> Result<bool, Spent> {
        Ok(!(self.allows(false, effort)? && self.allows(true, effort)?))
    }
}
