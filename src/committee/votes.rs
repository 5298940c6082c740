//! Vote bits: what each member of the committee predicts for each of some rows.
//!
//! A row's votes are a mask of members for each label from 1 up. Whoever is in none votes 0.

use crate::base::limits::MAX_COMMITTEE;
use crate::kernel::VECTORS;
use crate::kernel::math::ones;

/// Words in one mask.
pub(crate) const fn words_for(members: usize) -> usize {
    (members + 64 - 1) >> 6
}

/// Words that hold one row's votes.
pub(crate) const fn row_words(members: usize, classes: usize) -> usize {
    words_for(members) * classes.wrapping_sub(1)
}

/// Room for one mask, whatever the committee.
pub(crate) type Mask = [u64; words_for(MAX_COMMITTEE)];

/// The bits of a mask's last word that belong to no member.
pub(crate) const fn spare_bits(members: usize) -> u64 {
    (u64::MAX << 1) << (members.wrapping_sub(1) % 64)
}

#[inline(always)]
pub(crate) fn clear_spare_bits(row: &mut [u64], members: usize) {
    if let Some(word) = row.last_mut() {
        *word &= !spare_bits(members);
    }
}

/// How many members are in a mask.
#[cfg_attr(not(target_os = "none"), inline(always))]
#[cfg_attr(target_os = "none", inline(never))]
pub(crate) fn ayes(row: &[u64]) -> u32 {
    common(row, row)
}

crate::kernel::small_functions! {
    /// How many bits are set in both.
    pub(crate) fn common(a: &[u64], b: &[u64]) -> u32 {
        match (a, b) {
            // The usual committee fits in one word.
            ([a], [b]) if VECTORS => (a & b).count_ones(),
            _ => a.iter().zip(b).map(|(&a, b)| ones(a & b)).sum(),
        }
    }
}

/// The masks of a row, from that of the label 1 on.
#[inline(always)]
pub(crate) fn masks(mut row: &[u64], members: usize) -> impl Iterator<Item = &[u64]> {
    // `chunks` would divide, which is slow on a Cortex-M0.
    core::iter::from_fn(move || row.split_off(..words_for(members).max(1)))
}

/// Hands `visit` each label, 0 last, and how many members vote for it.
#[inline(always)]
pub(crate) fn count_votes(row: &[u64], members: usize, mut visit: impl FnMut(usize, u32)) {
    let (mut masks, mut rest, mut label) = (masks(row, members), members as u32, 0);
    loop {
        let mask = masks.next();
        let count = mask.map_or(rest, |mask| ayes(mask).min(rest));
        (rest, label) = (rest - count, if mask.is_some() { label + 1 } else { 0 });
        visit(label, count);
        if label == 0 {
            break;
        }
    }
}

/// How the vote on one row came out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Outcome {
    /// The label with the most votes, the lowest of any that tie, and how many it has.
    pub label: usize,
    pub votes: u32,
    /// The pairs of members that disagree.
    pub split_pairs: u32,
}

crate::kernel::small_functions! {
    pub(crate) fn outcome(row: &[u64], members: usize) -> Outcome {
        let (mut outcome, mut earlier) = (Outcome::default(), 0);
        count_votes(row, members, |label, votes| {
            if votes + u32::from(label == 0) > outcome.votes {
                (outcome.label, outcome.votes) = (label, votes);
            }
            outcome.split_pairs += votes * earlier;
            earlier += votes;
        });
        outcome
    }
}

/// Whether any two members disagree.
#[inline(always)]
pub(crate) fn is_divided(row: &[u64], members: usize) -> bool {
    outcome(row, members).split_pairs > 0
}

/// What each member of a committee predicts for each of some rows. The committee can be your own,
/// such as the trees of a forest.
///
/// ```
/// // Four members and three rows. Only the last row splits them evenly.
/// let votes = dbal::Votes::new(&[0b1111, 0b0001, 0b0011], 4)?;
/// assert_eq!(votes.select(votes)?, 2);
/// # Ok::<(), dbal::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Votes<'a> {
    pub(crate) bits: &'a [u64],
    pub(crate) members: usize,
    pub(crate) classes: usize,
}

impl<'a> Votes<'a> {
    #[inline(always)]
    pub(crate) fn rows(self) -> core::slice::ChunksExact<'a, u64> {
        self.bits.chunks_exact(row_words(self.members, self.classes).max(1))
    }
}
