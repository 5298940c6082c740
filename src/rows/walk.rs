//! A scattered order through the pool that needs no memory and visits each row once a lap.

use super::Rows;
use crate::base::limits::MAX_ROWS;
use crate::base::random::Random;
use crate::base::tape::Tape;

/// Steps round the pool by about the golden section of its length. Any stretch of such a walk is
/// spread evenly, so a sorted or periodic pool looks like a shuffled one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Walk {
    position: u32,
    stride: u32,
    count: u32,
}

impl Walk {
    /// A walk over `count` rows, from a random one.
    pub(crate) fn new(count: usize, random: &mut Random) -> Self {
        Self::by_share(0x9e37_79b9, count, random)
    }

    /// A walk with a random stride too, so that no two have the same neighbours.
    pub(crate) fn random(count: usize, random: &mut Random) -> Self {
        Self::by_share(random.bits(), count, random)
    }

    /// The stride is about `share / 2^32` of the count.
    fn by_share(share: u32, count: usize, random: &mut Random) -> Self {
        let count = count as u32;
        let least = ((u64::from(count) * u64::from(share)) >> 32) as u32;
        // Only a stride with no factor in common with the count reaches every row.
        let stride = (least..count).find(|&stride| gcd(stride, count) == 1).unwrap_or(0);
        Self { position: random.below(count), stride, count }
    }

    pub(crate) fn count(&self) -> usize {
        self.count as usize
    }

    pub(crate) fn keep(&mut self, tape: &mut dyn Tape) {
        tape.bounded(&mut self.count, MAX_ROWS as u32);
        tape.bounded(&mut self.position, self.count.saturating_sub(1));
        tape.bounded(&mut self.stride, self.count.saturating_sub(1));
    }

    /// Keeps a forged walk among so many rows.
    pub(crate) fn confine(&mut self, rows: usize) {
        if self.count() > rows {
            *self = Self::default();
        }
    }

    /// Like [`next`](Self::next), and starts fetching a later row. Scattered rows are seldom in
    /// the cache, and waiting for one takes longer than using it.
    pub(crate) fn next_in(&mut self, pool: &Rows<'_>) -> usize {
        let row = self.next();
        let mut ahead = *self;
        ahead.next();
        pool.prefetch(ahead.next());
        row
    }

    pub(crate) fn next(&mut self) -> usize {
        self.position += self.stride;
        if self.position >= self.count {
            self.position -= self.count;
        }
        self.position as usize
    }
}

/// Up to `most` rows from all over a pool, the same ones each time.
#[inline(always)]
pub(crate) fn scattered(pool: &Rows<'_>, most: usize) -> impl Iterator<Item = usize> {
    let mut walk = Walk::new(pool.count(), &mut Random::new(0, 0));
    (0..most.min(pool.count()))
        .map(move |_| if pool.is_large() { walk.next_in(pool) } else { walk.next() })
}

fn gcd(mut a: u32, mut b: u32) -> u32 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lap_visits_every_row_once() {
        for count in (1..200).chain([1024, 30_030]) {
            let mut walk = Walk::new(count, &mut Random::new(1, count as u64));
            let mut visited: Vec<usize> = (0..count).map(|_| walk.next()).collect();
            visited.sort_unstable();
            assert!(visited.into_iter().eq(0..count), "{count} rows");
        }
    }
}
