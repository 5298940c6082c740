//! Ranks a few numbers, with no sorting code.

use crate::base::slices::at;

/// The most values whose median can be found.
pub(crate) const MOST_FOR_MEDIAN: usize = 31;

/// The largest of the values added so far, in falling order.
pub(crate) struct Largest {
    values: [f32; MOST_FOR_MEDIAN / 2 + 1],
    count: usize,
}

impl Largest {
    pub(crate) const NONE: Self = Self { values: [0.0; _], count: 0 };

    #[inline(never)]
    pub(crate) fn add(&mut self, value: f32) {
        // Insert from the small end, where most values stop.
        let mut place = self.count.min(self.values.len());
        while place > 0 && self.rank(place - 1) < value {
            let below = self.rank(place - 1);
            self.set(place, below);
            place -= 1;
        }
        self.set(place, value);
        self.count += 1;
    }

    /// A value that falls off the end is forgotten.
    fn set(&mut self, place: usize, value: f32) {
        if let Some(kept) = self.values.get_mut(place) {
            *kept = value;
        }
    }

    /// The value that has `above` others above it, or zero if there is none.
    pub(crate) fn rank(&self, above: usize) -> f32 {
        at(&self.values, above)
    }

    /// Of two in the middle, the lower.
    pub(crate) fn median(&self) -> f32 {
        self.rank(self.count / 2)
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }
}
