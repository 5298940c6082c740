//! The parts of a snapshot, and the checks that need no learner.

use crc::{CRC_32_ISO_HDLC, Crc};

use crate::base::error::Error;
use crate::base::slices::{cast_mut, copy, up_to};
use crate::learner::progress::Ledger;
use crate::learner::settings::{Config, WORDS};
use crate::log::mark::{Forecast, Mark};

pub(super) const MAGIC: [u8; 4] = *b"DBAL";
pub(super) const VERSION: u32 = 2;
/// The checksum of zlib and PNG, so that any language can check it.
pub(super) static CRC: Crc<u32, Method> = Crc::<u32, Method>::new(&CRC_32_ISO_HDLC);
#[cfg(not(target_os = "none"))]
pub(super) type Method = crc::Table<1>;
/// A table would take a kilobyte of flash.
#[cfg(target_os = "none")]
pub(super) type Method = crc::NoTable;

/// Each section starts with its tag and its length. A reader may skip one whose tag starts in lower
/// case.
pub(super) const SETUP: [u8; 4] = *b"CONF";
pub(super) const LEDGER: [u8; 4] = *b"LEDG";
pub(super) const MODEL: [u8; 4] = *b"MODL";
pub(super) const ENTRIES: [u8; 4] = *b"ROWS";
pub(super) const CACHE: [u8; 4] = *b"work";

/// How the entries' rows are written: as a map's features, or as the values that were given.
pub(super) const FEATURES: u32 = 0;
pub(super) const FLOATS: u32 = 1;
pub(super) const DOUBLES: u32 = 2;

/// The settings.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Setup {
    pub class: u32,
    pub source: u32,
    pub dim: u32,
    pub seed: [u32; 2],
    pub words: [u32; WORDS],
}

impl Setup {
    pub(super) fn of(config: &Config) -> Self {
        Self {
            class: config.model.tag(),
            source: config.source.kind as u32,
            dim: config.dim as u32,
            seed: bytemuck::cast(config.seed),
            words: config.words(),
        }
    }
}

/// What comes before each entry's row.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct EntryHead {
    pub key: u32,
    pub print: u32,
    pub mark: Mark,
    pub forecast: Forecast,
    pub unused: u8,
}

/// A snapshot of any version, taken apart.
#[derive(Default)]
pub(super) struct Saved<'a> {
    pub setup: Setup,
    pub ledger: Ledger,
    pub summary: &'a [u8],
    /// How the rows are written, and in how many words each.
    pub encoding: u32,
    pub row_words: u32,
    pub entries: &'a [u8],
    /// Gives an entry's head the meaning that it has today.
    pub migrate: Option<fn(&mut EntryHead)>,
    pub cache: &'a [u8],
}

/// Takes a number, or any plain struct, off the front of some bytes.
pub(super) fn take<T: bytemuck::Pod>(bytes: &mut &[u8]) -> Option<T> {
    bytemuck::try_pod_read_unaligned(bytes.split_off(..size_of::<T>())?).ok()
}

/// Overwrites as much of a struct as a section holds. The rest is of a later version, and stays.
fn overlay<T: bytemuck::Pod>(section: &[u8], value: &mut T) -> Result<(), Error> {
    let bytes: &mut [u8] = cast_mut(core::slice::from_mut(value));
    copy(up_to(section, bytes.len()), bytes);
    if section.len() <= bytes.len() { Ok(()) } else { Err(Error::NewerSnapshot) }
}

/// Checks that `bytes` start with a whole snapshot. Returns its version, and what lies between its
/// length and its checksum.
pub(super) fn unwrap(bytes: &[u8]) -> Option<(u32, &[u8])> {
    let rest = &mut { bytes };
    let (magic, version, length): ([u8; 4], u32, u64) = (take(rest)?, take(rest)?, take(rest)?);
    let (summed, sum) = bytes.get(..usize::try_from(length).ok()?)?.split_last_chunk()?;
    let is_whole = magic == MAGIC && CRC.checksum(summed) == u32::from_le_bytes(*sum);
    Some((version, summed.get(bytes.len() - rest.len()..).filter(|_| is_whole)?))
}

impl<'a> Saved<'a> {
    /// Takes in the sections. A setting that they lack keeps the value that it has.
    pub(super) fn read_sections(&mut self, mut body: &'a [u8]) -> Result<(), Error> {
        let mut required = 0;
        while !body.is_empty() {
            let mut next = || {
                let (tag, length): ([u8; 4], u64) = (take(&mut body)?, take(&mut body)?);
                Some((tag, body.split_off(..usize::try_from(length).ok()?)?))
            };
            let (tag, mut section) = next().ok_or(Error::DamagedSnapshot)?;
            match tag {
                SETUP => overlay(section, &mut self.setup)?,
                LEDGER => overlay(section, &mut self.ledger)?,
                MODEL => self.summary = section,
                ENTRIES => {
                    [self.encoding, self.row_words] =
                        take(&mut section).ok_or(Error::DamagedSnapshot)?;
                    self.entries = section;
                }
                CACHE => self.cache = section,
                [b'a'..=b'z', ..] => {}
                _ => return Err(Error::NewerSnapshot),
            }
            required |= [SETUP, LEDGER, MODEL, ENTRIES]
                .iter()
                .position(|&it| it == tag)
                .map_or(0, |place| 1 << place);
        }
        if required == 0b1111 { Ok(()) } else { Err(Error::DamagedSnapshot) }
    }

    /// Bytes in one entry.
    pub(super) fn entry_size(&self) -> usize {
        (self.row_words as usize).saturating_mul(4).saturating_add(size_of::<EntryHead>())
    }

    /// Each entry's head and row.
    pub(super) fn entries(&self) -> impl Iterator<Item = (EntryHead, &'a [u8])> {
        self.entries.chunks(self.entry_size()).map(|mut entry| {
            let mut head = take(&mut entry).unwrap_or_default();
            self.migrate.inspect(|migrate| migrate(&mut head));
            (head, entry)
        })
    }
}
