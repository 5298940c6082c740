//! How common each class is, among the labels and in the committee's votes. The stop rule looks after
//! the rarest.

use crate::kernel::math::min;

/// Answers of other classes after which the search for one ends. That many random rows meet a class
/// of 1% with a chance of 99%. Labels that were not asked for may have been picked for their class.
pub(crate) const SEARCH_ANSWERS: u32 = 459;

/// One class's counts.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Tally {
    pub labels: u32,
    /// Those of them that dbal asked for.
    pub answers: u32,
    /// Since the last label: the rows on which it had the most votes, and the pairs of members of
    /// which just one voted for it.
    pub rows: u32,
    pub psi: u32,
}

/// What the tallies come to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Census {
    /// The classes that have had the most votes on some row.
    pub predicted: usize,
    /// Those that are still counted on: all but any that a long search has not found, or has found only
    /// in what looks like noise.
    pub counted: usize,
    /// Whether one of these has no label yet.
    pub awaits_a_label: bool,
    /// The most labels of any that is no longer counted on.
    pub unexplained: u32,
    /// The rarest one's share of the rows, over its part in the diameter. With two classes, that
    /// part is all of it.
    pub minority: f32,
}

impl Census {
    /// A search takes so many answers.
    #[inline(never)]
    pub(crate) fn of(tallies: &[Tally], search: u32) -> Self {
        let (mut answers, mut rows, mut psi) = (0, 0_u32, 0.0);
        for tally in tallies {
            (answers, rows) = (answers + tally.answers, rows.saturating_add(tally.rows));
            psi += 0.5 * (tally.psi as f32 + 1.0);
        }
        let mut census = Self { minority: 1.0, ..Self::default() };
        for tally in tallies {
            census.predicted += usize::from(tally.rows > 0);
            let is_searched = answers - tally.answers >= search.max(3 * tally.labels);
            if is_searched && tally.labels.min(tally.rows) == 0 {
                census.unexplained = census.unexplained.max(tally.labels);
            } else {
                let (share, part) =
                    (tally.rows as f32 / rows.max(1) as f32, (tally.psi as f32 + 1.0) / psi);
                census.counted += 1;
                census.awaits_a_label |= tally.labels == 0;
                census.minority = min(census.minority, share / part);
            }
        }
        if census.counted < 2 { Self { minority: 0.0, ..census } } else { census }
    }
}
