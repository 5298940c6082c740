//! The estimators as calls of their own, for those who want to look inside the committee.

use super::round::Round;
use super::{Learner, State};
use crate::base::error::Error;
use crate::base::limits::{MAX_CLASSES, MAX_COMMITTEE};
use crate::base::slices::{at, certain, first_mut, put};
use crate::class::predictor::{check_pool, check_rows};
use crate::committee::estimate::{Interval, Split, Spread, psi_by_side, split_pairs};
use crate::committee::votes::{count_votes, outcome};
use crate::rows::{Row, Rows};

/// These calls need the learner's scratch memory, and first finish any update that is under way,
/// as [`work`](Learner::work) would. Beyond that they do not change what is asked next.
impl<M: AsRef<[u64]> + AsMut<[u64]> + ?Sized> Learner<'_, M> {
    /// The committee's votes on each row, in `committee.div_ceil(64)` words a row. Bit `m % 64` of
    /// word `m / 64` is set if member `m` predicts 1. With more than two classes, as many words again
    /// follow for each further label.
    pub fn votes(&mut self, rows: &Rows<'_>, votes: &mut [u64]) -> Result<(), Error> {
        let width = self.config.vote_words();
        let votes =
            votes.get_mut(..rows.count().saturating_mul(width)).ok_or(Error::OutputTooSmall)?;
        self.inspect(rows, false, &mut |round| {
            for (row, votes) in votes.chunks_exact_mut(width.max(1)).enumerate() {
                round.posterior.vote(Row::Given(rows, row), votes);
            }
        })
    }

    /// The average diameter, with a 95% interval, taking `rows` as a random sample of the data.
    ///
    /// The interval allows for having only so many members and rows. It cannot allow for a
    /// plausible hypothesis that is unlike every member. In a contradiction it is 0 to 1.
    pub fn estimate_diameter(&mut self, rows: &Rows<'_>) -> Result<Interval, Error> {
        let members = self.config.committee;
        let mut distances = [0; MAX_COMMITTEE];
        let mut spread = Spread::new(first_mut(&mut distances, members));
        self.inspect(rows, true, &mut |round| {
            let votes = round.arrays.spare_votes(round.config);
            for row in 0..rows.count() {
                round.posterior.vote(Row::Given(rows, row), votes);
                spread.add(votes);
            }
        })?;
        let interval = spread.interval();
        let no_sample = self.status().state == State::Contradiction;
        Ok(if no_sample { Interval { low: 0.0, high: 1.0, ..interval } } else { interval })
    }

    /// How well row `point` of `points` splits the committee, with distances measured on `rows`.
    pub fn estimate_split(
        &mut self,
        points: &Rows<'_>,
        point: usize,
        rows: &Rows<'_>,
    ) -> Result<Split, Error> {
        let point = &points.only(point)?;
        check_rows(self.config.model, self.config.dim, point)?;
        let (config, members) = (self.config, self.config.committee);
        let (mut all, mut sides, mut lead) = (0, [0; MAX_CLASSES], (1, 0));
        self.inspect(rows, true, &mut |round| {
            let (x, rest) = certain(round.arrays.block.split_at_mut_checked(config.vote_words()));
            let votes = first_mut(rest, x.len());
            round.posterior.vote(Row::Given(point, 0), x);
            lead.0 = if config.classes == 2 { 1 } else { outcome(x, members).label };
            count_votes(x, members, |label, count| lead.1 += u32::from(label == lead.0) * count);
            for row in 0..rows.count() {
                round.posterior.vote(Row::Given(rows, row), votes);
                all += u64::from(split_pairs(votes, members));
                psi_by_side(x, config.votes(votes), |label, psi| {
                    let sum = at(&sides, label) + psi;
                    put(&mut sides, label, sum);
                });
            }
        })?;
        let others = (0..).zip(sides).filter(|side| side.0 != lead.0).map(|side| side.1);
        Ok(Split::new(
            lead.1,
            [all, at(&sides, lead.0), others.max().unwrap_or(0)],
            members,
            rows.count(),
        ))
    }

    /// A `sample` needs at least one row.
    fn inspect(
        &mut self,
        rows: &Rows<'_>,
        sample: bool,
        look: &mut dyn FnMut(&mut Round<'_, '_>),
    ) -> Result<(), Error> {
        let check = if sample { check_pool } else { check_rows };
        check(self.config.model, self.config.dim, rows)?;
        self.in_round(|round| {
            round.finish_learning();
            look(round);
            Ok(())
        })
    }
}
