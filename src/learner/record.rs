//! Changes to the log, each of which also sets the work that will bring the committee in line.

use super::round::Round;
use super::source::Kind;
use super::stage::Stage;
use super::stage::Update;
use super::status::State;
use crate::base::error::Error;
use crate::base::label::Label;
use crate::base::limits::FIRST_ID;
use crate::log::mark::{Mark, Standing};
use crate::rows::Rows;

/// Ids start again after so many, short of the number that means "none" in C.
const IDS: u32 = (1 << 31) - 1;
/// Sweeps in which the committee spreads into the room that a withdrawn label leaves.
const SPREAD_SWEEPS: u32 = 4;
/// With more sweeps owed than this, so much has been withdrawn that starting again is safer.
const MOST_OWED: u32 = 16;

impl Round<'_, '_> {
    /// The entry for a pool index or an id. Only a pool row may have none yet.
    pub(super) fn find(&self, key: usize) -> Result<Option<usize>, Error> {
        let slot = self.log.slot_of(self.progress.entries, key);
        let was_given_out = key.wrapping_sub(FIRST_ID) < self.progress.ledger.ids.min(IDS) as usize;
        match slot {
            None if was_given_out || self.config.source.kind != Kind::Pool => Err(Error::UnknownId),
            None if key >= self.pool.count() => Err(Error::RowIndex),
            _ => Ok(slot),
        }
    }

    /// Logs the answer for a pool index or an id: a label, or else a skip.
    pub(super) fn answer(&mut self, key: usize, label: Option<Label>) -> Result<(), Error> {
        let found = self.find(key)?;
        let slot = match found {
            Some(slot) => slot,
            None if self.room() == 0 => return Err(Error::LogFull),
            None => {
                self.make_room();
                self.append_pool_row(key, Mark::PENDING)
            }
        };
        let old = self.log.mark(slot);
        let standing = match old.standing {
            _ if found.is_none() && key + 1 != self.progress.ledger.asked as usize => {
                Standing::VOLUNTEERED
            }
            Standing::PENDING => Standing::ANSWERED,
            Standing::PENDING_AUDIT => Standing::AUDITED,
            Standing::SKIPPED => Standing::VOLUNTEERED,
            labelled => labelled,
        };
        let new = label.map_or(Mark::SKIPPED, |label| Mark { label, standing });
        if new != old {
            self.set_mark(slot, new, SPREAD_SWEEPS);
            self.progress.listening.hear_back();
            self.reconsider();
        } else if new.trains() {
            self.try_again_to_fit();
        }
        Ok(())
    }

    pub(super) fn answer_all(&mut self, keys: &[usize], labels: &[i32]) -> Result<(), Error> {
        // A row that is named twice is counted twice, which can only err towards refusing.
        let mut needed = 0;
        for (&key, &label) in keys.iter().zip(labels) {
            self.config.label(label)?;
            needed += usize::from(self.find(key)?.is_none_or(|slot| self.is_releasable(slot)));
        }
        if needed > self.room() {
            return Err(Error::LogFull);
        }
        keys.iter()
            .zip(labels)
            .try_for_each(|(&key, &label)| self.answer(key, Some(self.config.label(label)?)))
    }

    /// Drops the question, which may no longer be open. A finding about the labels stands.
    pub(super) fn reconsider(&mut self) {
        self.progress.batch = 0;
        if !matches!(self.progress.state, State::Converged | State::OneClass) {
            self.progress.check_again();
        }
    }

    /// The search for a fit is bounded and can miss, so each new answer gives it more time.
    fn try_again_to_fit(&mut self) {
        if self.progress.state == State::Contradiction {
            self.progress.state = State::Learning;
            self.progress.stage = Stage::Update(Update::START_REPAIR);
        }
    }

    /// How many more entries the log can take, counting those that it may drop.
    pub(super) fn room(&self) -> usize {
        if self.config.drop_oldest {
            return usize::MAX;
        }
        let releasable = self.held().filter(|&slot| self.is_releasable(slot)).count();
        self.config.max_labels - self.progress.entries + releasable
    }

    /// Frees one slot, if there is [`room`](Self::room).
    pub(super) fn make_room(&mut self) {
        if self.progress.entries < self.config.max_labels || self.release_pending(1) {
            return;
        }
        // Questions that nobody answers must not push out the labels.
        let crowded = self.held().len() > self.config.max_labels / 8;
        let (log, now) = (&*self.log, self.progress.ledger.ids);
        let age = |&slot: &usize| now.wrapping_sub(log.key(slot) as u32) & IDS;
        // A label that old seldom bounds the committee, so one sweep is enough.
        self.remove(self.held().filter(|_| crowded).max_by_key(age).unwrap_or(0), 1);
    }

    /// An unanswered pool row needs no entry: its answer would still find it.
    pub(super) fn is_releasable(&self, slot: usize) -> bool {
        self.log.mark(slot) == Mark::PENDING && self.log.key(slot) < FIRST_ID
    }

    /// Lets up to `most` unanswered pool rows be asked about again. Returns whether any was.
    pub(super) fn release_pending(&mut self, most: usize) -> bool {
        let before = self.progress.entries;
        for slot in self.held().rev() {
            if self.is_releasable(slot) && before - self.progress.entries < most {
                self.remove(slot, 0);
            }
        }
        self.progress.entries < before
    }

    /// The first of `count` new ids in a row.
    pub(super) fn new_ids(&mut self, count: usize) -> usize {
        let ids = &mut self.progress.ledger.ids;
        let start = if ids.saturating_add(count as u32) > IDS { 0 } else { *ids };
        *ids = start + count as u32;
        FIRST_ID + start as usize
    }

    pub(super) fn append_pool_row(&mut self, row: usize, mark: Mark) -> usize {
        self.append(self.pool, row, row, mark)
    }

    /// Logs a row in a free slot, which it returns, with a mark that is not a label.
    pub(super) fn append(&mut self, rows: &Rows<'_>, row: usize, key: usize, mark: Mark) -> usize {
        if key >= FIRST_ID {
            self.posterior.admit(self.log, self.progress.entries, rows, row);
        }
        let (slot, print) = (self.progress.entries, self.posterior.fingerprint(rows, row));
        let forecast = (self.config.source.forecast)(self, rows, row);
        self.posterior.store(self.log, slot, rows, row);
        self.log.write(slot, key, print, mark, forecast);
        self.progress.entries += 1;
        slot
    }

    /// Changes an entry's mark, and returns the slot that it has then. If a label is withdrawn,
    /// the committee gets `sweeps` to spread out.
    pub(super) fn set_mark(&mut self, mut slot: usize, mark: Mark, sweeps: u32) -> usize {
        let log = &mut *self.log;
        let (key, old) = (log.key(slot), log.mark(slot));
        log.set_mark(slot, mark);
        if old.label != mark.label {
            self.posterior.relabel(slot, mark.label);
        }
        for (mark, change) in [(old, -1), (mark, 1)] {
            if let Some(tally) = self.arrays.tallies.get_mut(usize::from(mark.label)) {
                tally.labels = tally.labels.wrapping_add_signed(change * i32::from(mark.trains()));
                tally.answers = tally
                    .answers
                    .wrapping_add_signed(change * i32::from(mark.is(Standing::ANSWERED)));
            }
        }
        if old.trains() {
            if slot < self.progress.learned {
                self.unlearn(sweeps);
            }
            self.progress.logged -= 1;
            // The labels after it keep their order.
            while slot < self.progress.logged {
                slot = self.swap(slot, slot + 1);
            }
            self.progress.check_again();
        }
        if mark.trains() {
            slot = self.swap(slot, self.progress.logged);
            self.progress.logged += 1;
            self.try_again_to_fit();
            self.progress.check_again();
        }
        if old.trains() != mark.trains() && key < FIRST_ID {
            self.progress.ledger.audit_drift = self.progress.ledger.audit_drift.saturating_add(1);
        }
        self.progress.batch = 0;
        slot
    }

    pub(super) fn forget(&mut self, slot: usize) {
        self.progress.listening.hear_back();
        self.remove(slot, SPREAD_SWEEPS);
        self.reconsider();
    }

    fn remove(&mut self, slot: usize, sweeps: u32) {
        let slot = self.set_mark(slot, Mark::PENDING, sweeps);
        self.progress.entries -= 1;
        self.swap(slot, self.progress.entries);
    }

    /// Members that fitted the labels still fit fewer of them. They only need time to spread.
    fn unlearn(&mut self, sweeps: u32) {
        let progress = &mut *self.progress;
        progress.learned -= 1;
        progress.fit.reviewed = 0;
        // A correction may change which map is best. The loss of an old label only brings that nearer.
        let next = progress.fit.next_weighing.saturating_sub(1);
        progress.fit.next_weighing = if sweeps > 1 { 0 } else { next };
        let owed = match progress.stage {
            Stage::Update(Update::Move { sweeps, .. }) => sweeps,
            Stage::Update(Update::Weigh { in_hand: 0 }) => 0,
            Stage::Update(_) => MOST_OWED,
            _ if progress.state == State::Contradiction => MOST_OWED,
            _ => 0,
        };
        if owed + sweeps > MOST_OWED || progress.learned == 0 {
            progress.rebuild();
        } else {
            progress.state = State::Learning;
            progress.stage = Stage::Update(Update::Move { member: 0, sweeps: owed + sweeps });
        }
    }

    fn swap(&mut self, from: usize, to: usize) -> usize {
        if from != to {
            self.log.swap(from, to);
            self.posterior.swap(from, to);
        }
        to
    }
}
