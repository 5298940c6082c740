//! What sets the classes that share this committee apart. A program holds the code of only those
//! variants that it names.

use core::ops::Range;

use super::committee::Committee;
use crate::class::parameters::Parameters;
use crate::log::{Examples, Log};
use crate::map::linear::Linear;
use crate::map::{Doubt, Pool, Trouble};
use crate::rows::{Row, Rows};

/// Each default is what a small separator does.
pub(super) trait Variant: Sync {
    /// The most features beside a row's own, the words of its maps, and the floats of spare scratch.
    fn sizes(&self, _parameters: &Parameters) -> [usize; 3] {
        [0; 3]
    }

    /// The most labels for which there is a Gram matrix.
    fn gram_labels(&self, _parameters: &Parameters) -> usize {
        0
    }

    /// Extends the Gram matrix towards so many walls.
    fn extend_gram(&self, _committee: &mut Committee<'_>, _walls: usize) {}

    /// Given the blur and the duration of a flight, keeps just the walls that it could reach.
    fn drop_far_walls(&self, _committee: &mut Committee<'_>, _blur: f32, _duration: f32) {}

    /// Takes on what the summary holds of a map: nothing in fresh memory, and more after a restore.
    fn adopt_summary(&self, _committee: &mut Committee<'_>) {}

    /// The scaling of the map in use.
    fn scaling<'a>(&self, _: &Parameters, _maps: &'a mut [f32], summary: &'a Linear) -> &'a Linear {
        summary
    }

    /// Turns a scaled row into its features under the map in use.
    fn extend(&self, _parameters: &Parameters, _maps: &mut [f32], _features: &mut [f32]) {}

    /// Caps the length of the features in the scratch `row`, and returns by what factor.
    fn cap(&self, _committee: &mut Committee<'_>) -> f32 {
        1.0
    }

    /// Writes the map to the summary, and makes of the mean in the scratch `row` the weights for it.
    fn publish(&self, _committee: &mut Committee<'_>, _labels: usize) {}

    /// Keeps a row as it was given, if the log has room for that.
    fn keep_row(&self, _log: &mut Log<'_>, _slot: usize, _rows: &Rows<'_>, _row: usize) {}

    /// The same for a row that is known only as scaled, in the scratch `row`.
    fn unscale(&self, _committee: &mut Committee<'_>, _log: &mut Log<'_>, _slot: usize) {}

    // The rest are as in `Map` and `Choice`.

    fn survey(&self, committee: &mut Committee<'_>, rows: &Rows<'_>, columns: Range<usize>) {
        committee.survey_medians(rows, columns, usize::MAX);
    }

    fn fit(&self, committee: &mut Committee<'_>, rows: &Rows<'_>, logged: Logged<'_>) -> bool;

    fn admit(&self, committee: &mut Committee<'_>, _: Logged<'_>, rows: &Rows<'_>, row: usize) {
        committee.wake_summary(rows, row);
    }

    fn forget_pool(&self, _committee: &mut Committee<'_>) {}

    fn resume_map(&self, _committee: &mut Committee<'_>, _logged: Logged<'_>) {}

    fn choose(&self, _: &mut Committee<'_>, _: &Examples<'_>, _entries: usize, _: Trouble) -> bool {
        false
    }

    fn doubt(
        &self,
        committee: &mut Committee<'_>,
        examples: &Examples<'_>,
        entries: usize,
        _: Pool<'_>,
        _tolerable: f32,
    ) -> Doubt {
        if self.choose(committee, examples, entries, Trouble::None) {
            Doubt::NewMap
        } else {
            Doubt::None
        }
    }

    fn novelty(&self, _committee: &mut Committee<'_>, _row: Row<'_>, _entries: usize) -> f32 {
        0.0
    }
}

/// The log, with its number of entries, and of those that are labelled.
#[derive(Clone, Copy)]
pub(super) struct Logged<'a> {
    pub log: &'a Log<'a>,
    pub entries: usize,
    pub labels: usize,
}
