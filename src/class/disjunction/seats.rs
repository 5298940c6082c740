//! A disjunction as a fixed number of seats for literals.

use crate::base::limits::MAX_LITERALS;

/// This marks an empty seat.
pub(super) const VACANT: u32 = u32::MAX;

/// A copy of one member's seats.
pub(super) type Seats = heapless::Vec<u32, MAX_LITERALS>;

pub(super) fn literals(seats: &[u32]) -> impl Iterator<Item = usize> + Clone {
    seats.iter().filter(|&&seat| seat != VACANT).map(|&seat| seat as usize)
}
