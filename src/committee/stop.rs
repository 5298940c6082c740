//! When to stop.
//!
//! The paper stops as soon as an estimate of the average diameter is below a threshold. Looked at
//! every round, a cheap estimate dips there by chance. So this rule is sequential: it ends the
//! round at the first sign that the diameter is too large, which is nearly always the first look,
//! and otherwise asks for more rows and fresh draws of the committee until it is sure.
//! Before a stop, `learner/spot_check.rs` also tests the model against new labels.

use super::census::Census;
use crate::kernel::math::{max, min};

/// The fewest and the most rows that a stop rests on, where the pool has so many.
const FEWEST_ROWS: u32 = 4096;
const MOST_ROWS: u32 = 65_536;
/// With the diameter at its target, rows are gathered until so many divide a typical pair.
const DIVIDING_ROWS: f32 = 64.0;

/// What has been measured since the last label. "Open" rows are those that could be asked about.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Evidence {
    pub census: Census,
    pub members: usize,
    pub pool_rows: u32,
    /// Draws of the committee so far, the current one included.
    pub draws: u32,
    /// Rows voted on over all draws, and by the current one.
    pub rows: u32,
    pub rows_this_draw: u32,
    pub open_rows: u32,
    /// The average diameter over open rows, and over those together with skipped ones.
    pub open_diameter: f32,
    pub unlabelled_diameter: f32,
    /// Whether some members name different hypotheses that no open row has yet told apart, in a
    /// class whose user wants the hypothesis itself.
    pub rivals: bool,
    /// The chance that two members are rivals that some row tells apart; and some open row.
    pub ambiguity: f32,
    pub open_ambiguity: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// Ask for another label.
    Continue,
    /// Undecided: vote on more rows.
    MoreRows,
    /// Undecided: move the committee, then vote on more rows.
    FreshDraw,
    Converged,
    OneClass,
    /// Doubt remains, and only rows that are labelled or skipped could settle it.
    NothingLeftToAsk,
}

/// The diameter to get below. With 1% positives, "all negative" is already within 0.01 of
/// everything plausible.
#[cfg_attr(target_os = "none", inline(never))]
pub(crate) fn target(epsilon: f32, minority: f32) -> f32 {
    epsilon * min(10.0 * minority, 1.0)
}

/// A committee that has collapsed reads zero, and a small one cannot show a chance as small as
/// epsilon. Both take several draws: 1.4 / epsilon members give even odds of meeting a rival.
fn draws_to_stop(epsilon: f32, members: usize) -> u32 {
    ((1.4 / (epsilon * members as f32)) as u32).saturating_add(1).clamp(4, 32)
}

pub(crate) fn judge(seen: &Evidence, epsilon: f32) -> Verdict {
    if epsilon == 0.0 || seen.open_rows == 0 {
        return Verdict::Continue;
    }
    let (census, searched) = (seen.census, seen.census.counted < 2);
    if census.awaits_a_label {
        return Verdict::Continue;
    }
    if searched && census.unexplained == 0 {
        return Verdict::OneClass;
    }

    let target = target(epsilon, census.minority);
    if seen.open_diameter > target || seen.open_ambiguity >= epsilon {
        return Verdict::Continue;
    }
    // The committee takes some class's labels for noise, or else that class is very rare.
    if census.minority == 0.0 {
        let (rows, verdict) = if searched {
            (MOST_ROWS, Verdict::OneClass)
        } else {
            (FEWEST_ROWS, Verdict::Continue)
        };
        return if seen.rows < rows.min(seen.pool_rows) { Verdict::MoreRows } else { verdict };
    }

    let draws = draws_to_stop(epsilon, seen.members);
    // An estimate near the target needs more rows than one far below it.
    let nearness = max(seen.open_diameter / target, 1.0 / 16.0);
    let rows = ((DIVIDING_ROWS * nearness / target) as u32).clamp(FEWEST_ROWS, MOST_ROWS);
    // One row in the whole pool may be all that tells two rivals apart.
    let rows_a_draw = if seen.rivals { MOST_ROWS } else { rows / draws };
    if seen.rows_this_draw < rows_a_draw.min(seen.pool_rows) {
        return Verdict::MoreRows;
    }
    if seen.draws < draws {
        return Verdict::FreshDraw;
    }

    // The estimate must end a standard error below the target. One row divides at most about half
    // of the pairs, which bounds the variance.
    let unseen = 1.0 - min(seen.rows as f32 / seen.pool_rows as f32, 1.0);
    let variance = 0.5 * seen.open_diameter * unseen / seen.open_rows as f32;
    let gap = target - seen.open_diameter;
    if gap * gap <= variance {
        Verdict::Continue
    } else if seen.ambiguity >= epsilon || seen.unlabelled_diameter >= target {
        Verdict::NothingLeftToAsk
    } else {
        Verdict::Converged
    }
}

/// The rule for designed trials, where any two sets of literals can be told apart. `ambiguity` is
/// the chance, over `draws` of the committee, that two members name different sets.
pub(crate) fn judge_trials(
    [labels, failures]: [usize; 2],
    members: usize,
    draws: u32,
    ambiguity: f32,
    epsilon: f32,
) -> Verdict {
    if ambiguity >= epsilon || labels == 0 {
        Verdict::Continue
    } else if draws < draws_to_stop(epsilon, members) {
        Verdict::FreshDraw
    } else if failures == 0 {
        Verdict::OneClass
    } else {
        Verdict::Converged
    }
}
