//! Writing a snapshot.

use super::format::*;
use crate::base::error::Error;
use crate::base::slices::{after_mut, first, up_to_mut};
use crate::base::tape::Tape;
use crate::kernel::double::difference;
use crate::learner::Learner;
use crate::learner::progress::Ledger;
use crate::learner::round::Round;
use crate::rows::read::PIECE;

/// What a snapshot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    /// All that it takes to go on exactly as if nothing had happened.
    Everything,
    /// The settings, the model and every label, without the committee. It is smaller, and the
    /// restored learner draws a new committee, so it asks other questions.
    Labels,
}

impl Contents {
    fn sections(self) -> &'static [[u8; 4]] {
        first(&[SETUP, LEDGER, MODEL, ENTRIES, CACHE], if self == Self::Labels { 4 } else { 5 })
    }
}

/// Saving needs the learner's scratch memory, but changes no later result.
impl<M: AsRef<[u64]> + AsMut<[u64]> + ?Sized> Learner<'_, M> {
    /// The bytes in a snapshot, until the log next changes.
    pub fn snapshot_size(&mut self, contents: Contents) -> usize {
        // The magic, the version, the length and the checksum; and each section's tag and length.
        let sizes = contents.sections().iter().map(|&tag| 12 + self.section_size(tag));
        usize::try_from(20 + sizes.sum::<u64>()).unwrap_or(usize::MAX)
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
        let mut parts = Parts { part, filled: 0, write, failed: false, sum: CRC.digest() };
        let tape: &mut dyn Tape = &mut parts;
        tape.array(&mut [MAGIC, VERSION.to_le_bytes()]);
        tape.number(&mut (self.snapshot_size(contents) as u64));
        for mut tag in contents.sections().iter().copied() {
            tape.number(&mut tag);
            tape.number(&mut self.section_size(tag));
            self.write_section(tag, tape);
        }
        parts.finish()
    }

    pub(super) fn section_size(&mut self, tag: [u8; 4]) -> u64 {
        let mut bytes = 0_u64;
        self.write_section(tag, &mut bytes);
        bytes
    }

    fn write_section(&mut self, tag: [u8; 4], tape: &mut dyn Tape) {
        match tag {
            SETUP => tape.number(&mut Setup::of(&self.config)),
            LEDGER => {
                let poor_fit = self.status().poor_fit.into();
                tape.number(&mut Ledger { poor_fit, ..self.progress.ledger });
            }
            MODEL => tape.array(self.plan.summary_mut(self.memory.as_mut())),
            ENTRIES => self.open(None, &mut |round| round.write_entries(tape)),
            _ => self.keep_cache(tape),
        }
    }
}

impl Round<'_, '_> {
    fn write_entries(&mut self, tape: &mut dyn Tape) {
        let (dim, entries) = (self.config.dim, self.progress.entries);
        let [encoding, row_words] = match self.config.model.own_row_words(self.parameters) {
            Some(words) => [FEATURES, words as u32],
            None if self.log.fits_floats(entries) => [FLOATS, dim as u32],
            None => [DOUBLES, 2 * dim as u32],
        };
        tape.array(&mut [encoding, row_words]);
        for slot in 0..entries {
            let (key, print) = (self.log.key(slot) as u32, self.log.print(slot));
            tape.number(&mut EntryHead {
                key,
                print,
                mark: self.log.mark(slot),
                forecast: self.log.forecast(slot),
                unused: 0,
            });
            match encoding {
                FEATURES => tape.array(self.posterior.features(slot)),
                DOUBLES => tape.array(self.log.values_mut(slot)),
                _ => self.log.values_mut(slot).chunks(PIECE).for_each(|values| {
                    let mut floats = [0.0; PIECE];
                    floats
                        .iter_mut()
                        .zip(values)
                        .for_each(|(float, &value)| *float = difference(value, 0.0));
                    tape.array(up_to_mut(&mut floats, values.len()));
                }),
            }
        }
    }
}

/// A tape that hands on its bytes a part at a time, and sums them.
struct Parts<'a> {
    part: &'a mut [u8],
    filled: usize,
    write: &'a mut dyn FnMut(&[u8]) -> bool,
    failed: bool,
    sum: crc::Digest<'static, u32, Method>,
}

impl Parts<'_> {
    fn flush(&mut self) {
        let part = first(self.part, core::mem::take(&mut self.filled));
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
            let free = up_to_mut(after_mut(self.part, self.filled), bytes.len());
            bytes.bytes(free);
            self.filled += free.len();
        }
    }
}
