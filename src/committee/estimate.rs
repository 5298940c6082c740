//! Distances, psi and the average diameter (the paper's section 3).
//!
//! The distance between two members is the share of rows on which they vote differently, and psi
//! is the sum of the distances over a set of pairs. Here the pairs are all those within a group
//! of members. A row on which `a` of the group vote 1 and `b` vote 0 adds to the distance of
//! exactly `a * b` pairs, so psi is a sum over rows and no pair is ever visited.

use super::votes::{Votes, ayes};
use crate::store::{bit, first};

/// How many pairs among `members` disagree on a row where `ayes` of them vote 1.
#[inline(always)]
pub(crate) fn split_pairs(ayes: u32, members: u32) -> u32 {
    ayes * (members - ayes)
}

fn all_pairs(members: usize) -> f32 {
    (members * (members - 1) / 2) as f32
}

/// psi(E+(x)) and psi(E-(x)): the distances summed within the members that vote 1 on `x`, and
/// within those that vote 0. Distances are counted in rows of `sample`.
#[inline(always)]
pub(crate) fn psi_of_sides(x: &[u64], sample: Votes<'_>) -> [u64; 2] {
    let plus = ayes(x);
    let minus = sample.members as u32 - plus;
    let mut psi = [0, 0];
    let mut add = |all_ayes: u32, plus_ayes: u32| {
        psi[0] += u64::from(split_pairs(plus_ayes, plus));
        psi[1] += u64::from(split_pairs(all_ayes - plus_ayes, minus));
    };
    if let &[x] = x {
        // With one word a row the compiler takes several rows at once.
        for row in sample.bits {
            add(row.count_ones(), (row & x).count_ones());
        }
    } else {
        for row in sample.rows() {
            add(ayes(row), row.iter().zip(x).map(|(row, x)| (row & x).count_ones()).sum());
        }
    }
    psi
}

/// The average diameter, as psi(E)/n over all pairs, gathered one random row at a time.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Diameter {
    pub rows: u32,
    psi: u64,
}

impl Diameter {
    pub(crate) fn add(&mut self, ayes: u32, members: usize) {
        self.rows += 1;
        self.psi += u64::from(split_pairs(ayes, members as u32));
    }

    pub(crate) fn mean(&self, members: usize) -> f32 {
        self.psi as f32 / (all_pairs(members) * self.rows.max(1) as f32)
    }
}

/// Folds one row into each member's signature. Two members end with the same signature when
/// their distance over the rows folded in is zero.
pub(crate) fn sign(signatures: &mut [u32], row: &[u64], key: u32) {
    for (member, signature) in signatures.iter_mut().enumerate() {
        *signature ^= if bit(row, member) { key } else { 0 };
    }
}

/// The share of pairs whose signatures differ.
pub(crate) fn distinct_share(signatures: &[u32]) -> f32 {
    let mut distinct = 0;
    for (member, signature) in signatures.iter().enumerate() {
        distinct += first(signatures, member).iter().filter(|&other| other != signature).count();
    }
    distinct as f32 / all_pairs(signatures.len())
}
