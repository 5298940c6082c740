//! The estimators as calls of their own, for those who want to look inside the committee.

use super::round::Round;
use super::{Learner, State};
use crate::base::error::Error;
use crate::base::limits::MAX_COMMITTEE;
use crate::base::slices::{first, first_mut};
use crate::class::predictor::{check_pool, check_rows};
use crate::committee::estimate::{Interval, Split, Spread, psi_of_sides, split_pairs};
use crate::committee::votes::{RowVotes, Votes, ayes, words_for};
use crate::rows::{Row, Rows};

/// These calls need the learner's scratch memory, and first finish any update that is under way,
/// as [`work`](Learner::work) would. Beyond that they do not change what is asked next.
impl<M: AsRef<[u64]> + AsMut<[u64]> + ?Sized> Learner<'_, M> {
    /// The committee's votes on each row, in `committee.div_ceil(64)` words a row. Bit `m % 64` of
    /// word `m / 64` is set if member `m` predicts 1.
    pub fn votes(&mut self, rows: &Rows<'_>, votes: &mut [u64]) -> Result<(), Error> {
        let width = words_for(self.config.committee);
        let votes =
            votes.get_mut(..rows.count().saturating_mul(width)).ok_or(Error::OutputTooSmall)?;
        self.inspect(rows, &mut |round| {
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
        self.for_each_vote(rows, &mut |votes| spread.add(votes))?;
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
        // Check both before either can start any work.
        check_pool(self.config.model, self.config.dim, rows)?;
        let (members, mut x) = (self.config.committee, RowVotes::default());
        self.votes(point, &mut x)?;
        let (x, mut psi) = (first(&x, words_for(members)), [0; 3]);
        self.for_each_vote(rows, &mut |bits| {
            let [plus, minus] = psi_of_sides(x, Votes { bits, members });
            psi[0] += u64::from(split_pairs(ayes(bits), members as u32));
            (psi[1], psi[2]) = (psi[1] + plus, psi[2] + minus);
        })?;
        Ok(Split::new(ayes(x), psi, members, rows.count()))
    }

    fn for_each_vote(
        &mut self,
        rows: &Rows<'_>,
        visit: &mut dyn FnMut(&[u64]),
    ) -> Result<(), Error> {
        if rows.count() == 0 {
            return Err(Error::EmptyPool);
        }
        let mut votes = RowVotes::default();
        let votes = first_mut(&mut votes, words_for(self.config.committee));
        self.inspect(rows, &mut |round| {
            for row in 0..rows.count() {
                round.posterior.vote(Row::Given(rows, row), votes);
                visit(votes);
            }
        })
    }

    fn inspect(
        &mut self,
        rows: &Rows<'_>,
        look: &mut dyn FnMut(&mut Round<'_, '_>),
    ) -> Result<(), Error> {
        check_rows(self.config.model, self.config.dim, rows)?;
        self.in_round(|round| {
            round.finish_learning();
            look(round);
            Ok(())
        })
    }
}
