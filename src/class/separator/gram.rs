//! Keeps the Gram matrix up to date, and once the labels outgrow it, uses its room for the near walls.

use super::billiard::FAR;
use super::committee::Committee;
use crate::base::slices::{at, first, put};
use crate::kernel::{dispatch, padded};

/// Walls that one step may add to the Gram matrix.
const WALLS_A_STEP: usize = 64;
/// A wall is out of reach if it would take this many standard deviations of speed to get there.
/// That misses about one bounce in 50,000.
const REACH: f32 = 4.0;

impl Committee<'_> {
    /// Flights give the same bits with the matrix and without, so it need not get there in one step.
    pub(super) fn extend_gram(&mut self, count: usize) {
        if self.motion.gram_labels as usize != self.walls.gram_labels {
            // The log has grown, and the matrix's lines lie elsewhere.
            (self.motion.gram_labels, self.motion.covered) = (self.walls.gram_labels as u32, 0);
        }
        for slot in (self.motion.covered as usize..count).take(WALLS_A_STEP) {
            self.walls.extend_gram(slot, self.velocity);
            self.motion.covered = slot as u32 + 1;
        }
    }

    /// Keeps for the only flight just the walls that it could reach, if those are few.
    pub(super) fn drop_far_walls(&mut self, blur: f32, duration: f32) {
        let count = self.motion.labels as usize;
        let [gaps, speeds, ..] = self.by_label.fronts(padded(count));
        let reach = (REACH * duration) * (REACH * duration);
        let is_near =
            |gap: f32, square: f32| gap * gap.abs() < reach * (square.abs() + blur * blur);
        let walls = first(gaps, count).iter().zip(&*self.squares);
        let near = dispatch!(_ => walls.filter(|&(&gap, &square)| is_near(gap, square)).count());
        if !self.walls.can_copy(near, count) {
            return;
        }
        let mut place = 0;
        for slot in 0..count {
            let (gap, speed) = (at(gaps, slot), at(speeds, slot));
            put(gaps, slot, FAR);
            if is_near(gap, at(self.squares, slot)) {
                self.walls.copy_near(slot, place, self.velocity);
                put(gaps, place, gap);
                put(speeds, place, speed);
                place += 1;
            }
        }
        // The copies overwrite the Gram matrix.
        (self.motion.walls, self.motion.covered) = (near as u32, 0);
    }
}
