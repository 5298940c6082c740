//! Distances, psi and the average diameter (the paper's section 3).
//!
//! The distance between two members is the share of rows on which they vote differently, and psi
//! is the sum of the distances over a set of pairs. Here the pairs are all those within a group
//! of members. A row on which `a` of the group vote 1 and `b` vote 0 adds to the distance of
//! exactly `a * b` pairs, and likewise for each two of more labels. So psi is a sum over rows, and no
//! pair is ever visited.

use super::votes::{Mask, Votes, ayes, clear_spare_bits, common, masks, outcome, words_for};
use crate::base::slices::{at, first_mut, put, set_bits};
use crate::kernel::math::{sqrt, to_float};
use crate::kernel::search::count_of;
use crate::kernel::{VECTORS, dispatch, small_functions};

/// How many pairs of members disagree on a row.
#[inline(always)]
pub(crate) fn split_pairs(row: &[u64], members: usize) -> u32 {
    outcome(row, members).split_pairs
}

fn all_pairs(members: usize) -> f32 {
    (members * (members - 1) / 2) as f32
}

/// The share of all pairs that disagree on a row.
#[inline(always)]
pub(crate) fn split_share(row: &[u64], members: usize) -> f32 {
    split_pairs(row, members) as f32 / all_pairs(members)
}

/// psi(E): the distances summed over all pairs, and counted in rows of `sample`.
#[inline(always)]
pub(crate) fn psi(sample: Votes<'_>) -> u64 {
    sample.rows().map(|row| u64::from(split_pairs(row, sample.members))).sum()
}

small_functions! {
    /// The same over the pairs within one mask of members.
    fn psi_within(side: &[u64], sample: Votes<'_>) -> u64 {
        let (size, mut psi) = (ayes(side), 0);
        match side {
            _ if size < 2 => {}
            // With one word a row the compiler takes several rows at once.
            &[side] if VECTORS && sample.classes == 2 => for row in sample.bits {
                let count = (row & side).count_ones();
                psi += u64::from(count * (size - count));
            },
            _ => for row in sample.rows() {
                let mut rest = size;
                for mask in masks(row, 64 * side.len()) {
                    let count = common(mask, side);
                    rest = rest.saturating_sub(count);
                    psi += u64::from(count * rest);
                }
            },
        }
        psi
    }
}

/// Hands `visit` each label, and psi within the members that give it to `x`. With two labels, those
/// are psi(E+(x)) and psi(E-(x)). Distances are counted in rows of `sample`.
#[inline(always)]
pub(crate) fn psi_by_side(x: &[u64], sample: Votes<'_>, mut visit: impl FnMut(usize, u64)) {
    let mut zeros: Mask = [u64::MAX; _];
    let zeros = first_mut(&mut zeros, words_for(sample.members));
    clear_spare_bits(zeros, sample.members);
    for (label, side) in (1..).zip(masks(x, sample.members)) {
        zeros.iter_mut().zip(side).for_each(|(zeros, side)| *zeros &= !side);
        visit(label, psi_within(side, sample));
    }
    visit(0, psi_within(zeros, sample));
}

/// The part of psi, which is `total`, that lies in the pairs that `x` splits.
#[inline(always)]
pub(crate) fn psi_split_by(x: &[u64], sample: Votes<'_>, mut total: u64) -> u64 {
    psi_by_side(x, sample, |_, psi| total = total.saturating_sub(psi));
    total
}

/// The average diameter, as psi(E)/n over all pairs, gathered one random row at a time.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Diameter {
    pub rows: u32,
    pub psi: u64,
}

impl Diameter {
    /// Adds a row that splits so many pairs.
    pub(crate) fn add(&mut self, pairs: u32) {
        self.rows += 1;
        self.psi += u64::from(pairs);
    }

    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn mean(&self, members: usize) -> f32 {
        to_float(self.psi) / (all_pairs(members) * self.rows.max(1) as f32)
    }
}

/// Folds one row into each member's signature. Two members end with the same signature when
/// their distance over the rows folded in is zero.
pub(crate) fn sign(signatures: &mut [u32], row: &[u64], key: u32) {
    // Only differences count, so it may as well go to the smaller side.
    let count = signatures.len();
    let flip = if 2 * ayes(row) as usize > count { u64::MAX } else { 0 };
    for member in set_bits(row.iter().map(|word| word ^ flip)).take_while(|&member| member < count)
    {
        put(signatures, member, at(signatures, member) ^ key);
    }
}

/// The share of pairs whose signatures differ.
pub(crate) fn distinct_share(signatures: &[u32]) -> f32 {
    let mut distinct = 0;
    dispatch!(simd => for &signature in signatures {
        distinct += signatures.len() as u32 - count_of(simd, signatures, signature);
    });
    0.5 * distinct as f32 / all_pairs(signatures.len())
}

/// An estimate, and an interval that holds the true value about 95% of the time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The estimate.
    pub value: f32,
    /// The interval's lower end.
    pub low: f32,
    /// Its upper end.
    pub high: f32,
}

/// The average diameter together with how much it varies from row to row and member to member.
pub(crate) struct Spread<'a> {
    diameter: Diameter,
    /// The sum over rows of the squared share of pairs that each divides.
    squares: f64,
    /// For each member, its distances to the others, summed and counted in rows.
    distances: &'a mut [u64],
}

impl<'a> Spread<'a> {
    /// Takes one zero for each member.
    pub(crate) fn new(distances: &'a mut [u64]) -> Self {
        Self { diameter: Diameter::default(), squares: 0.0, distances }
    }

    pub(crate) fn add(&mut self, row: &[u64]) {
        let members = self.distances.len();
        self.diameter.add(split_pairs(row, members));
        let share = split_share(row, members);
        self.squares += f64::from(share * share);
        // A member differs from all but those on its own side.
        let others = u64::from(ayes(row));
        self.distances.iter_mut().for_each(|distance| *distance += others);
        for side in masks(row, members) {
            let outside = members as u64 - u64::from(ayes(side));
            for member in set_bits(side.iter().copied()) {
                put(self.distances, member, at(self.distances, member) - others + outside);
            }
        }
    }

    pub(crate) fn interval(&self) -> Interval {
        let (members, rows) = (self.distances.len() as f32, self.diameter.rows as f32);
        let value = self.diameter.mean(self.distances.len());
        if members < 3.0 {
            return Interval { value, low: 0.0, high: 1.0 }; // one pair shows no spread
        }
        let from_rows = (self.squares as f32 / rows - value * value).max(0.0) / rows;
        // The jackknife: leaving a member out moves the mean by 2 / (members - 2) of the gap
        // between that member's mean distance and everyone's.
        let gap = |&distance: &u64| distance as f32 / ((members - 1.0) * rows) - value;
        let shifts = self.distances.iter().map(|distance| 2.0 * gap(distance) / (members - 2.0));
        let from_members =
            shifts.map(|shift| shift * shift).sum::<f32>() * (members - 1.0) / members;
        let error = 2.0 * sqrt(from_rows + from_members);
        // Even if no row divided the committee, 3 in `rows` might, each about half of its pairs.
        Interval {
            value,
            low: (value - error).max(0.0),
            high: (value + error + 1.5 / rows).min(1.0),
        }
    }
}

/// How a point x divides the committee, in the terms of the paper's section 3.3.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Split {
    /// The share of members that vote 1 on x. With more than two classes, the label with the most
    /// votes stands for 1 here, and whichever other keeps the most of psi stands for 0.
    pub support: f32,
    /// psi(E+(x))/n: what the pairs that both vote 1 add to the average diameter.
    pub plus: f32,
    /// psi(E-(x))/n: the same for 0.
    pub minus: f32,
    /// x rho-average-splits the committee: either label removes at least this share of psi. It is
    /// 0 where the members agree, and about 0.75 or more for an even split.
    pub rho: f32,
}

impl Split {
    /// From psi over all pairs, over the plus side and over the minus side, counted in `rows`.
    pub(crate) fn new(ayes: u32, psi: [u64; 3], members: usize, rows: usize) -> Self {
        let [all, plus, minus] = psi.map(|psi| psi as f32 / (all_pairs(members) * rows as f32));
        let rho = if all > 0.0 { 1.0 - plus.max(minus) / all } else { 0.0 };
        Self { support: ayes as f32 / members as f32, plus, minus, rho }
    }
}
