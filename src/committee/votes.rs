//! Vote bits: what each member of the committee predicts for each of some rows.

use crate::base::limits::MAX_COMMITTEE;
use crate::kernel::VECTORS;
use crate::kernel::math::ones;

/// Words that hold one row's votes.
pub(crate) const fn words_for(members: usize) -> usize {
    (members + 64 - 1) >> 6
}

/// Room for one row's votes, whatever the committee.
pub(crate) type RowVotes = [u64; words_for(MAX_COMMITTEE)];

/// The bits of a row's last word that belong to no member.
pub(crate) const fn spare_bits(members: usize) -> u64 {
    (u64::MAX << 1) << (members.wrapping_sub(1) % 64)
}

#[inline(always)]
pub(crate) fn clear_spare_bits(row: &mut [u64], members: usize) {
    if let Some(word) = row.last_mut() {
        *word &= !spare_bits(members);
    }
}

/// How many members vote 1.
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

/// Whether any two members disagree.
pub(crate) fn is_divided(row: &[u64], members: usize) -> bool {
    (1..members as u32).contains(&ayes(row))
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
    /// In each row's words, bit `m` is set if member `m` predicts 1. Spare bits are clear.
    pub(crate) bits: &'a [u64],
    pub(crate) members: usize,
}

impl<'a> Votes<'a> {
    #[inline(always)]
    pub(crate) fn rows(self) -> core::slice::ChunksExact<'a, u64> {
        self.bits.chunks_exact(words_for(self.members).max(1))
    }
}
