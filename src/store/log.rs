//! The label log: the truth from which the committee can always be rebuilt.
//!
//! An entry is a slot number. Here are its key, fingerprint and mark. Its own copy of the row is
//! kept, under the same number, by the hypothesis class, in the layout that its sampler reads
//! fastest. The labels to learn from come first, oldest first. The other entries follow them.

use super::arena::Arena;
use super::{at, first, put, run, swap};
use crate::kernel::dispatch;
use crate::kernel::search::{contains, find};

/// What is known of a logged row's label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// It is 0 or 1.
    Label(i32),
    /// It has been asked for.
    Pending,
    /// It cannot be given.
    Skipped,
}

/// An entry's answer, and whether it belongs to an audit. The number is the one in a snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mark(pub u8);

impl Mark {
    pub(crate) const PENDING: Self = Self(2);
    pub(crate) const SKIPPED: Self = Self(3);
    pub(crate) const PENDING_AUDIT: Self = Self::PENDING.in_audit(true);
    const AUDIT: u8 = 4;

    pub(crate) const fn label(label: bool) -> Self {
        Self(label as u8)
    }

    pub(crate) const fn in_audit(self, audit: bool) -> Self {
        Self(self.0 & !Self::AUDIT | if audit { Self::AUDIT } else { 0 })
    }

    pub(crate) fn is_audit(self) -> bool {
        self.0 & Self::AUDIT != 0
    }

    pub(crate) fn is_one(self) -> bool {
        self.answer() == Answer::Label(1)
    }

    /// Whether this is a label to learn from.
    pub(crate) fn trains(self) -> bool {
        self.0 <= 1
    }

    pub(crate) fn answer(self) -> Answer {
        match self.in_audit(false) {
            Self::PENDING => Answer::Pending,
            Self::SKIPPED => Answer::Skipped,
            Self(label) => Answer::Label(label.into()),
        }
    }
}

/// The log's arrays. How many `entries` are in use is the caller's to keep.
pub(crate) struct Log<'a> {
    /// Each entry's index in the pool, or its id if it came from elsewhere.
    keys: &'a mut [u32],
    /// A hash of each entry's row as the caller gave it, to know that row again.
    prints: &'a mut [u32],
    marks: &'a mut [u8],
}

impl<'a> Log<'a> {
    pub(crate) fn carve(arena: &mut Arena<'a>, capacity: usize) -> Self {
        Self {
            keys: arena.take(capacity),
            prints: arena.take(capacity),
            marks: arena.take(capacity),
        }
    }

    /// The keys and marks of a log that was carved from the front of `memory`.
    pub(crate) fn read(
        memory: &[u64],
        capacity: usize,
    ) -> impl Iterator<Item = (usize, Mark)> + Clone {
        let words = capacity.div_ceil(2);
        let keys: &[u32] = bytemuck::try_cast_slice(run(memory, 0, words)).unwrap_or_default();
        let marks = memory.get(2 * words..).unwrap_or_default();
        let marks: &[u8] = bytemuck::try_cast_slice(marks).unwrap_or_default();
        keys.iter().zip(marks).map(|(&key, &mark)| (key as usize, Mark(mark)))
    }

    pub(crate) fn key(&self, slot: usize) -> usize {
        at(self.keys, slot) as usize
    }

    pub(crate) fn print(&self, slot: usize) -> u32 {
        at(self.prints, slot)
    }

    pub(crate) fn mark(&self, slot: usize) -> Mark {
        Mark(at(self.marks, slot))
    }

    pub(crate) fn write(&mut self, slot: usize, key: usize, print: u32, mark: Mark) {
        put(self.keys, slot, key as u32);
        put(self.prints, slot, print);
        put(self.marks, slot, mark.0);
    }

    pub(crate) fn swap(&mut self, a: usize, b: usize) {
        swap(self.keys, a, b);
        swap(self.prints, a, b);
        swap(self.marks, a, b);
    }

    pub(crate) fn slot_of(&self, entries: usize, key: usize) -> Option<usize> {
        find(first(self.keys, entries), u32::try_from(key).ok()?)
    }

    /// Bit `i` is set if `rows[i]` has an entry.
    pub(crate) fn which_of(&self, entries: usize, rows: &[usize]) -> u32 {
        let keys = first(self.keys, entries);
        dispatch!(simd => {
            let mut found = 0;
            for (place, &row) in rows.iter().enumerate() {
                found |= u32::from(contains(simd, keys, row as u32)) << place;
            }
            found
        })
    }

    /// The slots whose rows have this fingerprint.
    pub(crate) fn copies(&self, entries: usize, print: u32) -> impl Iterator<Item = usize> {
        let start = find(first(self.prints, entries), print).unwrap_or(entries);
        (start..entries).filter(move |&slot| self.print(slot) == print)
    }

    /// How many keys are at most `key`.
    pub(crate) fn keys_up_to(&self, entries: usize, key: usize) -> usize {
        first(self.keys, entries).iter().filter(|&&other| other as usize <= key).count()
    }
}
