//! One walk over a learner's state serves to measure, write and read a snapshot.

use bytemuck::Pod;

use super::slices::{cast_mut, certain, copy};

// Arrays go onto a tape as they lie in memory, and snapshots are little-endian.
#[cfg(target_endian = "big")]
compile_error!("dbal needs a little-endian target");

/// Where state goes to be saved, or comes from to be restored.
pub trait Tape {
    /// Copies these bytes to the snapshot, or overwrites them from it.
    fn bytes(&mut self, bytes: &mut [u8]);
}

impl dyn Tape + '_ {
    /// Saves or restores an array.
    pub fn array<T: Pod>(&mut self, items: &mut [T]) {
        self.bytes(cast_mut(items));
    }

    /// Saves or restores one number.
    pub fn number<T: Pod>(&mut self, number: &mut T) {
        self.array(core::slice::from_mut(number));
    }

    /// A count takes 32 bits on every target. A forged one cannot come back above `most`.
    #[inline(never)]
    pub(crate) fn count(&mut self, count: &mut usize, most: usize) {
        let mut word = *count as u32;
        self.bounded(&mut word, most as u32);
        *count = word as usize;
    }

    #[inline(never)]
    pub(crate) fn bounded(&mut self, word: &mut u32, most: u32) {
        self.number(word);
        *word = (*word).min(most);
    }

    #[inline(never)]
    pub(crate) fn key(&mut self, key: &mut Option<usize>) {
        let mut word = key.map_or(u32::MAX, |key| key as u32);
        self.number(&mut word);
        *key = (word != u32::MAX).then_some(word as usize);
    }

    #[inline(never)]
    pub(crate) fn flag(&mut self, flag: &mut bool) {
        let mut word = u32::from(*flag);
        self.number(&mut word);
        *flag = word != 0;
    }

    pub(crate) fn one_of<T: Copy + PartialEq>(&mut self, value: &mut T, values: &[T]) {
        let mut place = values.iter().position(|other| other == value).unwrap_or(0);
        self.count(&mut place, values.len());
        *value = values.get(place).copied().unwrap_or(*value);
    }
}

/// Counts the bytes.
impl Tape for u64 {
    fn bytes(&mut self, bytes: &mut [u8]) {
        *self += bytes.len() as u64;
    }
}

/// Reads from the front of a snapshot.
impl Tape for &[u8] {
    fn bytes(&mut self, bytes: &mut [u8]) {
        let (front, rest) = certain(self.split_at_checked(bytes.len()));
        copy(front, bytes);
        *self = rest;
    }
}
