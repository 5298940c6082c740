//! Finds the next question: tops up the shortlist, with the committee's votes on it, and selects.

use super::round::{BLOCK, Round, Stage};
use super::status::State;
use crate::committee::select::select;
use crate::committee::votes::{Votes, is_divided, words_for};
use crate::kernel::math::max;
use crate::store::log::{Answer, Mark};
use crate::store::{at, first, first_mut, put, run, set_bits};

/// The search for a hidden class goes on until the rarer label has been given this often.
const FOUND_LABELS: usize = 4;
/// Equal rows are asked about at most this often. If the rule is outside the class, no number of
/// answers would unite the committee.
const MOST_COPIES: usize = 16;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Choose {
    pub task: Task,
    /// Whether this question is the row farthest from the labelled ones, and not select's.
    pub exploring: bool,
    /// Whether it is for a batch.
    pub batched: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Task {
    #[default]
    Start,
    /// Score last round's shortlist again: its places from `next` to `end`.
    Carry {
        next: usize,
        end: usize,
    },
    /// Try new rows, of which `tried` have been.
    Scan {
        tried: usize,
    },
    Select,
}

impl Round<'_, '_> {
    pub(super) fn choose(&mut self, mut choose: Choose) -> Stage {
        let listed = self.progress.shortlisted;
        choose.task = match choose.task {
            Task::Start => {
                // Select alone never finds a class that the committee gives no chance, so while
                // one class is predicted every other question goes far afield.
                let asked = self.progress.logged.count + self.progress.batch;
                choose.exploring = asked % 2 == 1 && self.wants_far_rows();
                self.progress.shortlisted = 0;
                Task::Carry { next: 0, end: listed }
            }
            Task::Carry { next, end } if next < end => {
                // The list is refilled from its front, so no place is written before it is read.
                let stop = end.min(next + BLOCK);
                for place in next..stop {
                    let (row, print) =
                        (self.arrays.shortlist.row(place), self.arrays.shortlist.print(place));
                    self.try_row(row, Some(print), choose, &mut None);
                }
                Task::Carry { next: stop, end }
            }
            Task::Carry { .. } => Task::Scan { tried: 0 },
            Task::Scan { tried } => {
                // If every row tried was already labelled, the search covers the whole pool.
                let wanted = if listed == 0 { usize::MAX } else { self.config.scan_rows };
                let count = wanted.min(self.pool.count()).saturating_sub(tried).min(BLOCK);
                self.scan(count, choose);
                if count > 0 {
                    Task::Scan { tried: tried + count }
                } else {
                    self.list_witness(choose);
                    Task::Select
                }
            }
            Task::Select => {
                let place = self.select_from_shortlist(choose, &[]);
                let members = self.config.committee;
                let votes = |place| {
                    run(self.arrays.votes, self.progress.sampled + place, words_for(members))
                };
                let useful =
                    place.is_some_and(|at| choose.exploring || is_divided(votes(at), members));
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

    pub(super) fn wants_far_rows(&self) -> bool {
        self.progress.check.minority() == 0.0
            && self.progress.logged.minority() < FOUND_LABELS
            && self.sampler.explores()
    }

    fn scan(&mut self, count: usize, choose: Choose) {
        let mut bar = self.arrays.shortlist.bar(self.progress.shortlisted);
        let (mut rows, mut hopeful) = ([0; BLOCK], u32::MAX);
        let rows = first_mut(&mut rows, count);
        rows.fill_with(|| self.progress.scan_walk.next());
        if let (Some(bar), false) = (bar, choose.exploring) {
            hopeful = self.sampler.screen(self.pool, rows, f32::from_bits(bar));
        }
        for place in set_bits([hopeful.into()].into_iter()).take_while(|&place| place < count) {
            if hopeful == u32::MAX {
                self.pool.prefetch(at(rows, place + 2));
            }
            self.try_row(at(rows, place), None, choose, &mut bar);
        }
    }

    /// Lets a row into the shortlist if it scores below the `bar`, which is kept up to date, and is
    /// worth asking about. `print` is its fingerprint, if that is known.
    fn try_row(&mut self, row: usize, print: Option<u32>, choose: Choose, bar: &mut Option<u32>) {
        self.sampler.load(self.pool, row);
        // Floats that are not negative have the same order as their bits.
        let score = if choose.exploring {
            !max(self.sampler.novelty(self.progress.entries), 0.0).to_bits()
        } else {
            self.score(bar.map_or(f32::INFINITY, f32::from_bits))
        };
        if bar.is_none_or(|bar| score < bar) {
            self.list(row, print, score, choose);
            *bar = self.arrays.shortlist.bar(self.progress.shortlisted);
        }
    }

    /// Gives the witness the shortlist's last place. The scan may not meet so rare a row, and the
    /// score, which is only a guess, may not favour it.
    fn list_witness(&mut self, choose: Choose) {
        if let Some(row) = self.progress.check.witness.filter(|_| !choose.exploring) {
            self.sampler.load(self.pool, row);
            self.score(f32::INFINITY);
            self.list(row, None, u32::MAX, choose);
        }
    }

    /// Adds the loaded row to the shortlist, unless it is there already or may not be asked about.
    fn list(&mut self, row: usize, print: Option<u32>, score: u32, choose: Choose) {
        let print = print.unwrap_or_else(|| self.sampler.fingerprint(self.pool, row));
        if !self.arrays.shortlist.holds(self.progress.shortlisted, print)
            && self.may_ask(Some(row), print, choose.batched)
        {
            self.enlist(row, score, print);
        }
    }

    /// The loaded row's score, as bits. If it is below `bar`, its votes wait in the last place.
    pub(super) fn score(&mut self, bar: f32) -> u32 {
        self.sampler.score(bar, self.arrays.spare_votes(self.config)).to_bits()
    }

    /// Gives the row that was last scored a place in the shortlist.
    pub(super) fn enlist(&mut self, row: usize, score: u32, print: u32) {
        let place = self.arrays.shortlist.insert(&mut self.progress.shortlisted, row, score, print);
        let (votes, width) = (&mut *self.arrays.votes, words_for(self.config.committee));
        let (from, to) = (votes.len() - width, (self.progress.sampled + place) * width);
        (0..width).for_each(|word| put(votes, to + word, at(votes, from + word)));
    }

    /// Whether the loaded row is new to the log. A copy of a labelled row counts only outside a
    /// batch, and only if the committee is still divided on it, and so doubts the first answer.
    pub(super) fn may_ask(&mut self, row: Option<usize>, print: u32, batched: bool) -> bool {
        let (log, mut answers) = (&self.arrays.log, 0);
        for slot in log.copies(self.progress.entries, print) {
            let mark = log.mark(slot);
            let labelled = matches!(mark.answer(), Answer::Label(_));
            let barred = matches!(mark, Mark::PENDING | Mark::SKIPPED) || (batched && labelled);
            if barred || Some(log.key(slot)) == row {
                return false;
            }
            answers += usize::from(mark.trains());
        }
        if answers == 0 || answers >= MOST_COPIES {
            return answers == 0;
        }
        let votes = self.arrays.spare_votes(self.config);
        self.sampler.vote(votes);
        is_divided(votes, self.config.committee)
    }

    /// The best place in the shortlist, given the votes on the rows already `chosen` for a batch.
    pub(super) fn select_from_shortlist(&self, choose: Choose, chosen: &[u64]) -> Option<usize> {
        let (members, listed) = (self.config.committee, self.progress.shortlisted);
        if choose.exploring {
            return self.arrays.shortlist.best(listed);
        }
        // Late in a run few random rows divide the committee, so the shortlist's measure it too.
        let (sampled, width) = (self.progress.sampled, words_for(members));
        let sample = first(self.arrays.votes, (sampled + listed) * width);
        let candidates = sample.get(sampled * width..).unwrap_or_default();
        let votes = |bits| Votes { bits, members };
        select(votes(candidates), self.arrays.shortlist.scores(), votes(sample), votes(chosen))
    }
}
