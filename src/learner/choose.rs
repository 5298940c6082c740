//! Finds the next question: tops up the shortlist, with the committee's votes on it, and selects.

use super::round::Round;
use super::stage::{Choose, Stage, Task};
use super::status::State;
use crate::base::slices::{after, first, run};
use crate::class::Block;
use crate::committee::select::select;
use crate::committee::votes::is_divided;
use crate::log::mark::Mark;
use crate::rows::{Row, Rows};

/// Equal rows are asked about at most this often. If the rule is outside the class, no number of
/// answers would unite the committee.
const MOST_COPIES: usize = 16;

impl Round<'_, '_> {
    #[inline(never)]
    pub(super) fn choose(&mut self, mut choose: Choose) -> Stage {
        let listed = self.progress.shortlisted;
        choose.task = match choose.task {
            Task::Start => {
                self.progress.shortlisted = 0;
                self.arrays.shortlist.reopen(listed > 0);
                Task::Carry { next: 0, end: listed }
            }
            Task::Carry { next, end } if next < end => {
                // The list is refilled from its front, so no place is written before it is read.
                Task::Carry { next: next + self.try_rows(end - next, Some(next), choose), end }
            }
            Task::Carry { .. } => Task::Scan { tried: 0 },
            Task::Scan { tried } => self.scan(tried, choose),
            Task::Select => {
                let place = self.select_from_shortlist(&|_, worth| worth);
                let useful = place.is_some_and(|place| self.divides(place));
                // The rows that matter may be those whose answers never came.
                if !useful && self.release_pending(usize::MAX) {
                    return Stage::Choose(Choose::default());
                }
                let Some(place) = place else { return self.progress.stop(State::PoolUsedUp) };
                return Stage::Waiting { question: Some(self.arrays.shortlist.row(place)) };
            }
        };
        Stage::Choose(choose)
    }

    /// Whether the row at this place in the shortlist divides the committee.
    #[cfg_attr(target_os = "none", inline(never))]
    fn divides(&self, place: usize) -> bool {
        let members = self.config.committee;
        is_divided(
            run(self.arrays.votes, self.progress.sampled + place, self.config.vote_words()),
            members,
        )
    }

    /// Tries a block of new rows, unless the search is over.
    fn scan(&mut self, tried: usize, choose: Choose) -> Task {
        let (shortlist, listed) = (&mut self.arrays.shortlist, self.progress.shortlisted);
        let left = self.config.scan_rows.min(self.pool.count()).saturating_sub(tried);
        if left == 0 && 4 * listed < self.config.shortlist && shortlist.welcome_any(listed) {
            return Task::Scan { tried: 0 };
        }
        // If every row tried was already labelled, the search covers the whole pool.
        let left =
            if listed == 0 { left.max(self.pool.count().saturating_sub(tried)) } else { left };
        if left == 0 || (tried >= listed && shortlist.is_good_enough(listed)) {
            self.list_witness(choose);
            return Task::Select;
        }
        Task::Scan { tried: tried + self.try_rows(left, None, choose) }
    }

    /// Of up to `most` rows, lets into the shortlist those that beat its bar and are worth asking
    /// about, and returns how many it tried. They are new rows, or those that it held last time, from
    /// place `carried` on.
    #[inline(never)]
    fn try_rows(&mut self, most: usize, carried: Option<usize>, choose: Choose) -> usize {
        let count = Block::rows_a_step(self.config.committee, most);
        let mut block = self.take_block(count);
        let mut bar = self.arrays.shortlist.bar();
        let first_bar = f32::from_bits(bar.min(f32::MAX.to_bits()));
        for start in Block::starts(count) {
            let carried = carried.map(|first| first + start);
            match carried {
                Some(first) => block.fill(|place| self.arrays.shortlist.row(first + place)),
                None => block.fill_from(&mut self.progress.scan_walk, self.pool),
            }
            self.posterior.poll(self.pool, &mut block, Some(first_bar));
            for (place, &row) in block.rows().iter().enumerate() {
                let score = block.score(place).to_bits();
                let print = carried.map(|first| self.arrays.shortlist.print(first + place));
                if score < bar && self.list(row, print, score, block.votes_on(place), choose) {
                    bar = self.arrays.shortlist.bar();
                }
            }
        }
        self.hand_back(block);
        count
    }

    /// Gives the witness the shortlist's last place. The scan may not meet so rare a row, and the
    /// score, which is only a guess, may not favour it.
    #[inline(never)]
    fn list_witness(&mut self, choose: Choose) {
        let is_taken =
            self.config.shortlist == 1 && self.progress.shortlisted == 1 && self.divides(0);
        if let Some(row) = self.progress.check.witness.filter(|_| !is_taken) {
            let mut block = self.take_block(1);
            self.posterior.vote(Row::Given(self.pool, row), block.votes(0));
            self.list(row, None, self.arrays.shortlist.bar(), block.votes_on(0), choose);
            self.hand_back(block);
        }
    }

    /// Adds a row to the shortlist, unless it is there already or may not be asked about. Its
    /// fingerprint is `known` if it is carried over. Returns whether the bar may have fallen.
    fn list(
        &mut self,
        row: usize,
        known: Option<u32>,
        score: u32,
        votes: &[u64],
        choose: Choose,
    ) -> bool {
        let print = known.unwrap_or_else(|| self.print_of(row));
        let listed = self.progress.shortlisted;
        if (known.is_some() || !self.arrays.shortlist.holds(listed, print))
            && self.may_ask(self.pool, row, print, choose.batched)
        {
            self.enlist(row, score, print, votes);
        }
        self.progress.shortlisted == self.config.shortlist
    }

    /// Gives a row a place in the shortlist.
    pub(super) fn enlist(&mut self, row: usize, score: u32, print: u32, votes: &[u64]) {
        let place = self.arrays.shortlist.insert(&mut self.progress.shortlisted, row, score, print);
        self.arrays.keep_votes(self.progress.sampled + place, votes);
    }

    /// Whether a row of the pool or of the stream is new to the log. A copy of a labelled
    /// row counts only outside a batch, and only if the committee is still divided on it, and so
    /// doubts the first answer.
    pub(super) fn may_ask(
        &mut self,
        rows: &Rows<'_>,
        row: usize,
        print: u32,
        batched: bool,
    ) -> bool {
        let (log, mut answers) = (&*self.log, 0);
        for slot in log.copies(self.progress.entries, print) {
            let mark = log.mark(slot);
            let barred =
                matches!(mark, Mark::PENDING | Mark::SKIPPED) || (batched && mark.is_labelled());
            if barred || log.key(slot) == row {
                return false;
            }
            answers += usize::from(mark.trains());
        }
        if answers == 0 || answers >= MOST_COPIES {
            return answers == 0;
        }
        let votes = self.arrays.spare_votes(self.config);
        self.posterior.vote(Row::Given(rows, row), votes);
        is_divided(votes, self.config.committee)
    }

    /// The best place in the shortlist, given a batch's `discount` on each row's worth.
    pub(super) fn select_from_shortlist(
        &self,
        discount: &dyn Fn(&[u64], f32) -> f32,
    ) -> Option<usize> {
        let listed = self.progress.shortlisted;
        // Late in a run few random rows divide the committee, so the shortlist's measure it too.
        let (sampled, width) = (self.progress.sampled, self.config.vote_words());
        let sample = first(self.arrays.votes, (sampled + listed) * width);
        let candidates = after(sample, sampled * width);
        let votes = |bits| self.config.votes(bits);
        select(votes(candidates), self.arrays.shortlist.scores(), votes(sample), discount)
    }
}
