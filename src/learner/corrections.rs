//! Putting the log right: skipping, forgetting, adding examples, and finding likely mistakes.

use super::Learner;
use super::round::Round;
use super::source::Kind;
use crate::base::error::Error;
use crate::base::slices::{first, up_to_mut};
use crate::class::predictor::check_rows;
use crate::committee::votes::{count_votes, outcome};
use crate::log::mark::{Answer, Mark, Standing};
use crate::rows::Rows;

/// One entry of the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The row's index in the pool, or from [`FIRST_ID`](crate::FIRST_ID) up, its id.
    pub row: usize,
    /// What is known of its label.
    pub answer: Answer,
    /// Whether it is held out for an audit.
    pub audit: bool,
}

/// A label that may be wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Suspect {
    /// The row's index in the pool, or its id.
    pub row: usize,
    /// Roughly the chance that the best hypothesis gives this row another label.
    pub chance: f32,
    /// The label that most of the committee would give it, which may be the one that it has.
    pub label: i32,
}

impl<M: AsRef<[u64]> + AsMut<[u64]> + ?Sized> Learner<'_, M> {
    /// Says that a row cannot be labelled, so that neither it nor a copy is asked about again. Any
    /// label that it had is withdrawn.
    pub fn skip(&mut self, row: usize) -> Result<(), Error> {
        self.reserve(1)?;
        self.learn_from(|round| round.answer(row, None))
    }

    /// Removes a row's label, or its skip, as if it had never been given.
    pub fn forget(&mut self, row: usize) -> Result<(), Error> {
        self.learn_from(|round| {
            if let Some(slot) = round.find(row)? {
                round.forget(slot);
            }
            Ok(())
        })
    }

    /// Learns labelled examples from outside the pool, all of them or none. Equal rows each count.
    /// Returns the first one's id; the others' follow it. An id serves wherever a row's index does.
    pub fn add(&mut self, rows: &Rows<'_>, labels: &[i32]) -> Result<usize, Error> {
        let id = self.record_examples(rows, labels)?;
        self.finish_learning().map(|_| id)
    }

    /// Like [`add`](Self::add), but leaves the learning to [`work`](Self::work).
    pub fn record_examples(&mut self, rows: &Rows<'_>, labels: &[i32]) -> Result<usize, Error> {
        check_rows(self.config.model, self.config.dim, rows)?;
        if labels.len() != rows.count() {
            return Err(Error::LabelCount);
        }
        labels.iter().try_for_each(|&label| self.config.label(label).map(drop))?;
        self.reserve(rows.count())?;
        self.in_round(|round| round.record_examples(rows, labels))
    }

    /// The log: the labels that are learned from, oldest first, and then the other entries.
    pub fn entries(&self) -> impl Iterator<Item = Entry> + Clone {
        let entries = self.plan.entries(self.memory.as_ref()).take(self.progress.entries);
        entries.map(|(row, mark)| Entry { row, answer: mark.answer(), audit: mark.is_audit() })
    }

    /// Fills `suspects` with the labels most likely to be wrong, likeliest first, and returns how
    /// many. It first finishes any update, and beyond that does not change what is asked next.
    pub fn suspects(&mut self, suspects: &mut [Suspect]) -> Result<usize, Error> {
        let mut count = 0;
        self.for_each_suspect(&mut |suspect| count = rank(suspects, count, suspect, |s| s.chance))?;
        Ok(count)
    }

    pub(crate) fn for_each_suspect(&mut self, visit: &mut dyn FnMut(Suspect)) -> Result<(), Error> {
        self.in_round(|round| {
            round.finish_learning();
            (0..round.progress.logged).for_each(|slot| visit(round.suspect(slot)));
            Ok(())
        })
    }
}

/// Inserts an item among the first `count`, which fall in `key`, if it makes the list. Returns the
/// new count.
pub(crate) fn rank<T: Copy>(
    list: &mut [T],
    count: usize,
    mut item: T,
    key: fn(&T) -> f32,
) -> usize {
    let place = first(list, count).partition_point(|other| key(other) >= key(&item));
    let list = up_to_mut(list, count + 1);
    list.iter_mut().skip(place).for_each(|other| core::mem::swap(other, &mut item));
    list.len()
}

impl Round<'_, '_> {
    fn record_examples(&mut self, rows: &Rows<'_>, labels: &[i32]) -> Result<usize, Error> {
        if rows.count() > self.room() {
            return Err(Error::LogFull);
        }
        let unscaled =
            self.progress.entries == 0 && !self.progress.listening.is_warm(self.config.reservoir);
        if self.config.source.kind == Kind::Stream && unscaled && rows.count() > 0 {
            // Too few rows have arrived to give a scale, so these give the first.
            self.posterior.survey(rows, 0..self.config.dim);
            self.posterior.fit(rows, self.log, 0, 0);
            self.progress.rebuild();
        }
        let first_id = self.new_ids(rows.count());
        for (row, &label) in labels.iter().enumerate() {
            self.make_room();
            let slot = self.append(rows, row, first_id + row, Mark::PENDING);
            self.set_mark(
                slot,
                Mark { label: self.config.label(label)?, standing: Standing::VOLUNTEERED },
                0,
            );
        }
        Ok(first_id)
    }

    fn suspect(&mut self, slot: usize) -> Suspect {
        let members = self.config.committee;
        let votes = self.arrays.spare_votes(self.config);
        let score = self.posterior.score(self.log.row(slot), f32::INFINITY, votes);
        let (given, mut against) = (usize::from(self.log.mark(slot).label), members);
        count_votes(votes, members, |label, count| {
            against -= usize::from(label == given) * count as usize
        });
        let label = outcome(votes, members).label as i32;
        // One more member is imagined, who is the likelier to dissent the closer the call. That
        // ranks the many rows on which the vote is unanimous.
        let dissent = 1.0 / (2.0 + score);
        let imagined = if 2 * against > members { 1.0 - dissent } else { dissent };
        let chance = (against as f32 + imagined) / (members + 1) as f32;
        Suspect { row: self.log.key(slot), chance, label }
    }
}
