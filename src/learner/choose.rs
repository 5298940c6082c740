//! Finds the next question: tops up the shortlist, has the committee vote on it, and selects.

use super::round::{BLOCK, Round, Stage};
use super::status::State;
use crate::committee::select::select;
use crate::committee::votes::{Votes, is_divided, words_for};
use crate::store::log::fingerprint;
use crate::store::{first, run_mut};

/// The search for a hidden class goes on until the rarer label has been given this often.
const FOUND_LABELS: usize = 4;
/// Equal rows are asked about at most this often. If the rule is outside the class, no number of
/// answers would unite the committee.
const MOST_COPIES: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(super) struct Choose {
    task: Task,
    /// Whether this question is the row farthest from the labelled ones, and not select's.
    exploring: bool,
    /// An unlabelled row that is known to divide the committee.
    witness: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
enum Task {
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
    Vote {
        next: usize,
    },
    Select,
}

impl Choose {
    pub(super) fn new(witness: Option<usize>, one_class_predicted: bool) -> Self {
        Self { task: Task::Start, exploring: one_class_predicted, witness }
    }
}

impl Round<'_, '_> {
    pub(super) fn choose(&mut self, Choose { task, mut exploring, witness }: Choose) -> Stage {
        let (logged, listed) = (self.progress.logged, self.progress.shortlisted);
        let task = match task {
            Task::Start => {
                // Select alone never finds a class that the committee gives no chance, so while
                // one class is predicted every other question goes far afield.
                exploring &= logged.count % 2 == 1 && logged.minority() < FOUND_LABELS;
                exploring &= self.sampler.explores();
                self.progress.shortlisted = 0;
                Task::Carry { next: 0, end: listed }
            }
            Task::Carry { next, end } if next < end => {
                // The list is refilled from its front, so no place is written before it is read.
                let stop = end.min(next + BLOCK);
                self.offer(next..stop, exploring, |round, place| round.arrays.shortlist.row(place));
                Task::Carry { next: stop, end }
            }
            Task::Carry { .. } => Task::Scan { tried: 0 },
            Task::Scan { tried } => {
                // If every row tried was already labelled, the search covers the whole pool.
                let wanted = if listed == 0 { usize::MAX } else { self.config.scan_rows };
                let count = wanted.min(self.pool.count()).saturating_sub(tried).min(BLOCK);
                self.offer(0..count, exploring, |round, _| {
                    round.progress.scan_walk.next_in(&round.pool)
                });
                if count > 0 {
                    Task::Scan { tried: tried + count }
                } else {
                    self.admit(witness.filter(|_| !exploring));
                    Task::Vote { next: 0 }
                }
            }
            Task::Vote { next } if next < listed && !exploring => {
                for place in next..listed.min(next + BLOCK) {
                    let votes =
                        run_mut(self.arrays.candidates, place, words_for(self.config.committee));
                    self.sampler.load(&self.pool, self.arrays.shortlist.row(place));
                    self.sampler.vote(votes);
                }
                Task::Vote { next: next + BLOCK }
            }
            Task::Vote { .. } => Task::Select,
            Task::Select => {
                let farthest = || self.arrays.shortlist.best(listed);
                return match if exploring { farthest() } else { self.select_from_shortlist() } {
                    Some(place) => {
                        Stage::Waiting { question: Some(self.arrays.shortlist.row(place)) }
                    }
                    None => self.progress.stop(State::PoolUsedUp),
                };
            }
        };
        Stage::Choose(Choose { task, exploring, witness })
    }

    /// Lets rows into the shortlist if they score well enough and are worth asking about.
    fn offer(
        &mut self,
        items: core::ops::Range<usize>,
        exploring: bool,
        row_of: impl Fn(&mut Self, usize) -> usize,
    ) {
        let logged = self.progress.logged;
        let mut bar = self.arrays.shortlist.bar(self.progress.shortlisted);
        for item in items {
            let row = row_of(self, item);
            self.sampler.load(&self.pool, row);
            // Floats that are not negative have the same order as their bits.
            let score = if exploring {
                !self.sampler.novelty(logged).max(0.0).to_bits()
            } else {
                self.sampler.score(bar.map_or(f32::INFINITY, f32::from_bits)).to_bits()
            };
            if bar.is_some_and(|bar| score >= bar) {
                continue;
            }
            let print = fingerprint(self.sampler.loaded());
            if self.is_new_candidate(row, print) {
                self.arrays.shortlist.insert(&mut self.progress.shortlisted, row, score, print);
                bar = self.arrays.shortlist.bar(self.progress.shortlisted);
            }
        }
    }

    /// Gives the witness the shortlist's last place. The scan may not meet so rare a row, and the
    /// score, which is only a guess, may not favour it.
    fn admit(&mut self, witness: Option<usize>) {
        let Some(row) = witness else { return };
        self.sampler.load(&self.pool, row);
        let print = fingerprint(self.sampler.loaded());
        if self.is_new_candidate(row, print) {
            self.arrays.shortlist.insert(&mut self.progress.shortlisted, row, u32::MAX, print);
        }
    }

    /// Whether the loaded row is unlabelled and not yet listed. A copy of a labelled row counts
    /// only if the committee is still divided on it, and so doubts the first answer.
    fn is_new_candidate(&mut self, row: usize, print: u32) -> bool {
        if self.arrays.shortlist.holds(self.progress.shortlisted, print) {
            return false;
        }
        let (log, logged, members) =
            (&self.arrays.log, self.progress.logged, self.config.committee);
        let copies = log.copies(logged, self.sampler, print);
        if copies == 0 || copies >= MOST_COPIES {
            return copies == 0;
        }
        // No votes on the shortlist are kept yet, so their room is free.
        let votes = run_mut(self.arrays.candidates, 0, words_for(members));
        log.slot_of(logged, row).is_none() && {
            self.sampler.vote(votes);
            is_divided(votes, members)
        }
    }

    fn select_from_shortlist(&self) -> Option<usize> {
        let members = self.config.committee;
        let votes = |bits, rows| Votes { bits: first(bits, rows * words_for(members)), members };
        let candidates = votes(self.arrays.candidates, self.progress.shortlisted);
        let sample = votes(self.arrays.sample, self.progress.sampled);
        select(candidates, self.arrays.shortlist.scores(), sample)
    }
}
