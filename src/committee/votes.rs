//! Vote bits: what each member of the committee predicts for each of some rows.

/// Words that hold one row's votes.
pub(crate) const fn words_for(members: usize) -> usize {
    members.div_ceil(64)
}

/// How many members vote 1.
#[inline(always)]
pub(crate) fn ayes(row: &[u64]) -> u32 {
    row.iter().map(|word| word.count_ones()).sum()
}

/// Whether any two members disagree.
pub(crate) fn is_divided(row: &[u64], members: usize) -> bool {
    (1..members as u32).contains(&ayes(row))
}

/// The votes on some rows. In each row's words, bit `m` is set if member `m` predicts 1. Bits
/// past the last member are clear.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Votes<'a> {
    pub bits: &'a [u64],
    pub members: usize,
}

impl<'a> Votes<'a> {
    #[inline(always)]
    pub(crate) fn rows(self) -> core::slice::ChunksExact<'a, u64> {
        self.bits.chunks_exact(words_for(self.members).max(1))
    }
}
