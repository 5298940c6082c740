//! What section 6 compares DBAL with. Each looks at random points, one at a time, until it wants
//! a label. None has a stop rule.

use super::space::{Effort, Spent, VersionSpace};
use crate::rows::Rows;

/// Passive learning asks about every point.
pub(super) fn passive(pool: &Rows<'_>, effort: &mut Effort) -> usize {
    effort.random_row(pool)
}

/// CAL asks about a point unless its label can be inferred from the labels so far.
pub(super) fn cal(
    pool: &Rows<'_>,
    space: &mut dyn VersionSpace,
    effort: &mut Effort,
) -> Result<usize, Spent> {
    loop {
        let row = next_point(pool, space, effort)?;
        if !space.is_inferred(effort)? {
            return Ok(row);
        }
    }
}

/// Query by committee asks about a point if two fresh draws disagree on it.
pub(super) fn query_by_committee(
    pool: &Rows<'_>,
    space: &mut dyn VersionSpace,
    effort: &mut Effort,
) -> Result<usize, Spent> {
    loop {
        let row = next_point(pool, space, effort)?;
        let mut votes = [[0]; 2];
        for votes in &mut votes {
            space.draw(effort)?;
            space.vote(1, votes);
        }
        if (votes[0][0] ^ votes[1][0]) & 1 == 1 {
            return Ok(row);
        }
    }
}

fn next_point(
    pool: &Rows<'_>,
    space: &mut dyn VersionSpace,
    effort: &mut Effort,
) -> Result<usize, Spent> {
    effort.spend()?;
    let row = effort.random_row(pool);
    space.load(0, pool, row);
    Ok(row)
}
