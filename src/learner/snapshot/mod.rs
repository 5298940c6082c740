//! Saving a learner and restoring it. docs/snapshot-format.md gives the format.

mod cache;
mod header;
#[cfg(test)]
mod tests;

use super::Config;
use super::Learner;
use super::progress::Finding;
use super::round::Round;
use super::source::Kind;
use super::stage::Stage;
use super::status::State;
use crate::base::error::Error;
use crate::base::limits::FIRST_ID;
use crate::class::Tape;
use crate::log::mark::{Mark, Standing};
use crate::rows::Rows;
use header::{CRC, Header};

/// An entry's key, fingerprint and mark come before its row.
const ENTRY_HEAD: usize = 3;

/// What a snapshot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    /// All that it takes to go on exactly as if nothing had happened.
    Everything,
    /// The settings, the model and every label, without the committee. It is smaller, and the
    /// restored learner draws a new committee, so it asks other questions.
    Labels,
}

/// Saving needs the learner's scratch memory, but changes no later result.
impl<M: AsRef<[u64]> + AsMut<[u64]> + ?Sized> Learner<'_, M> {
    /// The bytes in a snapshot, until the log next changes.
    pub fn snapshot_size(&mut self, contents: Contents) -> usize {
        self.header(contents).length as usize
    }

    /// Writes a snapshot to the front of `out`, and returns its size.
    pub fn save(&mut self, contents: Contents, out: &mut [u8]) -> Result<usize, Error> {
        let out = out.get_mut(..self.snapshot_size(contents)).ok_or(Error::OutputTooSmall)?;
        self.save_in_parts(contents, out, &mut |_| true).map(|()| out.len())
    }

    /// Saves through a small buffer, such as one page of flash. `write` gets `part` each time that
    /// it is full, and the remainder at the end. It returns false to give up.
    pub fn save_in_parts(
        &mut self,
        contents: Contents,
        part: &mut [u8],
        write: &mut dyn FnMut(&[u8]) -> bool,
    ) -> Result<(), Error> {
        if part.is_empty() {
            return Err(Error::OutputTooSmall);
        }
        let mut header = self.header(contents);
        let mut parts = Parts { part, filled: 0, write, failed: false, sum: CRC.digest() };
        let tape: &mut dyn Tape = &mut parts;
        tape.number(&mut header);
        tape.array(self.plan.summary_mut(self.memory.as_mut()));
        self.open(None, &mut |round| round.write_entries(tape));
        if contents == Contents::Everything {
            self.keep_cache(tape);
        }
        parts.finish()
    }

    /// Becomes the learner that was saved. Bytes after the snapshot are ignored, and none is needed
    /// once this returns. A snapshot that is refused leaves this learner as it was.
    ///
    /// `epsilon` and `seed` come from the snapshot, and the other settings stay: see
    /// [`Config::from_snapshot`]. With the saved ones, or just another `max_labels`, the questions
    /// go on as they would have. Set the pool before or after: either way it is checked.
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<(), Error> {
        let (saved, body) = Header::read(snapshot)?;
        let own = self.header(Contents::Everything);
        let shape = |header: &Header| (header.meaning, header.summary_words, header.row_words);
        if shape(&saved) != shape(&own) {
            return Err(Error::SnapshotMismatch);
        }
        let entry_bytes = 4 * (ENTRY_HEAD + saved.row_words as usize);
        let sections = || {
            let (summary, rest) = body.split_at_checked(4 * saved.summary_words as usize)?;
            let (entries, cache) =
                rest.split_at_checked(entry_bytes.checked_mul(saved.entries as usize)?)?;
            Some((summary, entries, cache))
        };
        let (mut summary, entries, mut cache) = sections().ok_or(Error::DamagedSnapshot)?;
        let config = Config { epsilon: saved.epsilon, seed: saved.seed, ..self.config };
        config.validate().map_err(|_| Error::DamagedSnapshot)?;
        let (has_pool, mut checked) = (self.pool().is_ok(), Ok(()));
        self.open(None, &mut |round| checked = round.check_entries(entries, entry_bytes, has_pool));
        checked?;
        self.reserve((saved.entries as usize).saturating_sub(self.progress.entries));
        let config = Config { max_labels: self.config.max_labels, ..config };
        if saved.entries as usize > config.max_labels {
            return Err(Error::SnapshotTooLarge);
        }

        // Nothing can fail from here on.
        self.config = config;
        self.start();
        <dyn Tape>::array(&mut summary, self.plan.summary_mut(self.memory.as_mut()));
        if !config.model.is_whole(self.plan.summary(self.memory.as_ref()), config.dim) {
            self.start(); // only a forgery, whose model is dropped
        }
        self.open(None, &mut |round| round.read_entries(entries, entry_bytes));
        self.progress.ledger = saved.ledger;
        if saved.poor_fit != 0 {
            self.progress.fit.finding = Finding::PoorWhenSaved;
        }
        let usable = (saved.cache, saved.tuning) == (own.cache, own.tuning);
        if usable && cache.len() as u64 == self.cache_size() {
            self.keep_cache(&mut cache);
            self.open(None, &mut |round| round.confine_rows());
        }
        self.open(None, &mut |round| round.settle_in(saved.max_labels as usize));
        Ok(())
    }

    fn header(&mut self, contents: Contents) -> Header {
        let mut header = Header::of(&self.config);
        header.ledger = self.progress.ledger;
        header.poor_fit =
            self.progress.is_poor_fit(self.config.model, &self.plan.parameters).into();
        header.summary_words = self.config.model.summary_words(&self.plan.parameters) as u32;
        header.entries = self.progress.entries as u32;
        self.open(None, &mut |round| {
            header.row_words =
                round.config.model.own_row_words(round.parameters).unwrap_or(round.config.dim)
                    as u32
        });
        let entry_words = u64::from(header.row_words) + ENTRY_HEAD as u64;
        let words = u64::from(header.summary_words) + u64::from(header.entries) * entry_words + 1;
        header.length = size_of::<Header>() as u64 + 4 * words;
        if contents == Contents::Everything {
            header.cache = cache::LAYOUT;
            header.length += self.cache_size();
        }
        header
    }

    fn cache_size(&mut self) -> u64 {
        let mut bytes = 0_u64;
        self.keep_cache(&mut bytes);
        bytes
    }

    fn keep_cache(&mut self, tape: &mut dyn Tape) {
        self.open(None, &mut |round| round.keep_cache(tape));
        tape.array(self.plan.reservoir(self.memory.as_mut()));
    }
}

impl Round<'_, '_> {
    fn write_entries(&mut self, tape: &mut dyn Tape) {
        let log = &*self.log;
        for slot in 0..self.progress.entries {
            tape.array(&mut [
                log.key(slot) as u32,
                log.print(slot),
                (log.mark(slot).label + [0, 0, 2, 3, 4, 6][log.mark(slot).standing.0 as usize % 6])
                    .into(),
            ]);
            match self.posterior.features(slot) {
                [] => (0..self.config.dim)
                    .for_each(|k| tape.number(&mut (log.row(slot).value(k) as f32))),
                features => tape.array(features),
            }
        }
    }

    fn check_entries(&mut self, entries: &[u8], size: usize, has_pool: bool) -> Result<(), Error> {
        for mut entry in entries.chunks(size.max(1)) {
            let [key, print, mark] = read_head(&mut entry);
            // Only rows of a pool are audited.
            let last_mark = if (key as usize) < FIRST_ID { 6 } else { 3 };
            if mark > last_mark {
                return Err(Error::DamagedSnapshot);
            }
            if has_pool && self.is_elsewhere(key as usize, print) {
                return Err(Error::PoolChanged);
            }
        }
        Ok(())
    }

    fn read_entries(&mut self, entries: &[u8], size: usize) {
        for (slot, mut entry) in entries.chunks(size.max(1)).enumerate() {
            let [key, print, mark] = read_head(&mut entry);
            self.posterior.store_features(self.log, slot, entry);
            self.log.write(slot, key as usize, print);
            self.progress.entries += 1;
            let standing = Standing([0, 0, 2, 3, 4, 4, 5][mark as usize % 7]);
            self.set_mark(slot, Mark { label: u8::from(mark % 4 == 1), standing }, 0);
        }
    }

    /// Allows for the ways in which this learner differs from the saved one.
    fn settle_in(&mut self, saved_max_labels: usize) {
        if self.config.source.kind != Kind::Pool {
            self.pool = &Rows::EMPTY;
            self.detach_moved_rows();
        } else if self.pool.count() > 0 {
            self.adopt_pool(true);
        }
        let unanswered = self.held().rev().take_while(|&slot| self.is_releasable(slot)).count();
        self.progress.batch = self.progress.batch.min(unanswered);
        let full = self.progress.state == State::LogFull || self.room() == 0;
        // Only a stream waits with neither a question nor an outcome, unless the cache is forged.
        let mute = matches!(self.progress.stage, Stage::Waiting { question: None })
            && self.progress.state == State::Learning
            && self.config.source.kind != Kind::Stream;
        if mute || (full && self.config.max_labels != saved_max_labels) {
            self.reconsider();
        }
    }
}

fn read_head(tape: &mut dyn Tape) -> [u32; ENTRY_HEAD] {
    let mut head = [0; ENTRY_HEAD];
    tape.array(&mut head);
    head
}

/// A tape that hands on its bytes a part at a time, and sums them.
struct Parts<'a> {
    part: &'a mut [u8],
    filled: usize,
    write: &'a mut dyn FnMut(&[u8]) -> bool,
    failed: bool,
    sum: crc::Digest<'static, u32>,
}

impl Parts<'_> {
    fn flush(&mut self) {
        let part = crate::base::slices::first(self.part, core::mem::take(&mut self.filled));
        self.failed = self.failed || !(self.write)(part);
    }

    fn finish(mut self) -> Result<(), Error> {
        self.bytes(&mut self.sum.clone().finalize().to_le_bytes());
        self.flush();
        if self.failed { Err(Error::WriteFailed) } else { Ok(()) }
    }
}

impl Tape for Parts<'_> {
    fn bytes(&mut self, bytes: &mut [u8]) {
        self.sum.update(bytes);
        let mut bytes = &*bytes;
        while !bytes.is_empty() {
            if self.filled == self.part.len() {
                self.flush();
            }
            let free = self.part.get_mut(self.filled..).unwrap_or_default();
            let free = crate::base::slices::up_to_mut(free, bytes.len());
            bytes.bytes(free);
            self.filled += free.len();
        }
    }
}
