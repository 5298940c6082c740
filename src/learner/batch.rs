//! Several questions at once, which split the committee jointly.

use super::round::Round;
use super::source::Kind;
use super::stage::Stage;
use super::stage::{Choose, Task};
use super::status::State;
use super::{Config, Learner};
use crate::base::error::Error;
use crate::base::limits::MAX_LABELS;
use crate::base::slices::{after, first, put, run_mut};
use crate::class::block::ROWS;
use crate::committee::select::worth_beside;
use crate::committee::votes::words_for;
use crate::log::mark::Mark;
use crate::rows::Row;

/// Each new row of a batch is set against only its latest so many, so the time for a batch grows with
/// its size and no faster.
pub(super) fn remembered_rows(config: &Config) -> usize {
    config.shortlist.min(64 / words_for(config.committee).max(1))
}

impl<M: AsRef<[u64]> + AsMut<[u64]> + ?Sized> Learner<'_, M> {
    /// Fills `rows` with rows to get labelled together, best first, and returns how many. None
    /// equals another, or a labelled row. There are fewer when the pool or the log runs out, and
    /// with none [`status`](Self::status) says why.
    ///
    /// Answers may come in any order, or never. Asking again before any has come gives the same
    /// rows. After that, unanswered rows are left to whoever has them, until no other is of use.
    pub fn ask_batch(&mut self, rows: &mut [usize]) -> Result<usize, Error> {
        self.expect(Kind::Pool)?;
        if rows.is_empty() {
            return Err(Error::OutputTooSmall);
        }
        self.reserve(rows.len().min(self.pool.count()).min(MAX_LABELS))?;
        self.in_round(|round| Ok(round.ask_batch(rows)))
    }
}

impl Round<'_, '_> {
    fn ask_batch(&mut self, rows: &mut [usize]) -> usize {
        let Some(question) = self.ask() else { return 0 };
        if self.progress.batch == 0 {
            let free = self.config.max_labels - self.progress.entries;
            self.release_pending(rows.len().min(self.pool.count()).saturating_sub(free));
            let print = self.print_of(question);
            // Only a forged snapshot could hold a question that the log has no room for.
            let has_room = self.progress.entries < self.config.max_labels;
            if has_room && self.may_ask(self.pool, question, print, true) {
                self.append_pool_row(question, Mark::PENDING);
                self.progress.batch = 1;
            } else if !self.extend_batch(0) {
                // Nothing else is left, so unanswered rows are needed again.
                self.release_pending(usize::MAX);
            }
        }

        let (width, remembered) = (self.config.vote_words(), remembered_rows(self.config).max(1));
        for count in 0..rows.len() {
            if count == self.progress.batch && !self.extend_batch(count.min(remembered)) {
                if count == 0 {
                    self.progress.state = State::PoolUsedUp;
                }
                return count;
            }
            let row = self.log.key(self.progress.entries - self.progress.batch + count);
            put(rows, count, row);
            let votes = run_mut(self.arrays.block, ROWS + count % remembered, width);
            self.posterior.vote(Row::Given(self.pool, row), votes);
        }
        rows.len()
    }

    /// Adds one more row to the batch, if there is one and room for it. The votes on so many
    /// `chosen` rows are in the scratch.
    fn extend_batch(&mut self, chosen: usize) -> bool {
        if self.progress.entries == self.config.max_labels {
            return false;
        }
        let check = self.further_check();
        let Some(row) = check.or_else(|| self.select_beside(chosen)) else { return false };
        self.append_pool_row(row, Mark::PENDING);
        self.progress.batch += 1;
        true
    }

    fn select_beside(&mut self, chosen: usize) -> Option<usize> {
        let mut choose = Choose { batched: true, ..Choose::default() };
        while !matches!(choose.task, Task::Select) {
            let Stage::Choose(next) = self.choose(choose) else { return None };
            choose = next;
        }
        let width = self.config.vote_words();
        let chosen =
            self.config.votes(first(after(self.arrays.block, ROWS * width), chosen * width));
        let place = self.select_from_shortlist(&|x, worth| worth_beside(x, worth, chosen));
        place.map(|place| self.arrays.shortlist.row(place))
    }
}
