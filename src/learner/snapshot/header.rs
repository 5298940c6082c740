//! The start of a snapshot, and the checks that need no learner.

use crc::{CRC_32_ISO_HDLC, Crc};

use crate::base::error::Error;
use crate::base::label::Noise;
use crate::class::disjunction::Disjunction;
use crate::class::separator::Separator;
use crate::class::{Class, disjunction, separator};
use crate::learner::Config;
use crate::learner::progress::Ledger;
use crate::learner::source::Source;
use crate::rows::Format;

pub(super) const MAGIC: [u8; 4] = *b"DBAL";
pub(super) const VERSION: u32 = 1;
/// The checksum of zlib and PNG, so that any language can check it.
pub(super) static CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Header {
    pub magic: [u8; 4],
    pub version: u32,
    /// Bytes in the whole snapshot.
    pub length: u64,
    pub seed: u64,
    pub epsilon: f32,
    pub max_labels: u32,
    pub gram_labels: u32,
    pub meaning: Meaning,
    pub tuning: Tuning,
    pub ledger: Ledger,
    pub summary_words: u32,
    pub entries: u32,
    pub row_words: u32,
    /// Which layout the cache has, or zero if there is none.
    pub cache: u16,
    /// The warning must outlast the cache, as the model does.
    pub poor_fit: u16,
}

/// The settings that give the saved rows their meaning. A learner must share them.
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Meaning {
    class: u32,
    dim: u32,
    bias: u32,
    standardize: u32,
}

/// The settings that the cache depends on. A learner with others builds its committee anew.
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Tuning {
    source: u32,
    noise: u32,
    max_literals: u32,
    literals: u32,
    committee: u32,
    shortlist: u32,
    sample_rows: u32,
    scan_rows: u32,
    bounces: u32,
    reservoir: u32,
    reservoir_format: u32,
    rows_per_question: u32,
    allowance: u32,
    drop_oldest: u32,
    max_items: u32,
}

impl Header {
    /// The header's settings. The rest is zero.
    pub(super) fn of(config: &Config) -> Self {
        Self {
            magic: MAGIC,
            version: VERSION,
            seed: config.seed,
            epsilon: config.epsilon,
            max_labels: config.max_labels as u32,
            gram_labels: config.gram_labels as u32,
            meaning: Meaning {
                class: config.model.tag(),
                dim: config.dim as u32,
                bias: config.bias.into(),
                standardize: config.standardize.into(),
            },
            tuning: Tuning {
                source: config.source.kind as u32,
                noise: (config.noise == Noise::None).into(),
                max_literals: config.max_literals as u32,
                literals: config.literals.unwrap_or(0) as u32,
                committee: config.committee as u32,
                shortlist: config.shortlist as u32,
                sample_rows: config.sample_rows as u32,
                scan_rows: config.scan_rows as u32,
                bounces: config.bounces as u32,
                reservoir: config.reservoir as u32,
                reservoir_format: config.reservoir_format.code(),
                rows_per_question: config.rows_per_question as u32,
                allowance: config.allowance as u32,
                drop_oldest: config.drop_oldest.into(),
                max_items: config.max_items.unwrap_or(0) as u32,
            },
            ..bytemuck::Zeroable::zeroed()
        }
    }

    /// Checks that `bytes` start with a whole snapshot. Returns its header and what follows that,
    /// up to the checksum.
    pub(super) fn read(bytes: &[u8]) -> Result<(Self, &[u8]), Error> {
        // Every version starts with the magic, the version and the length, and ends with the sum.
        let whole = || {
            let (magic, rest) = bytes.split_first_chunk::<4>()?;
            let (version, rest) = rest.split_first_chunk()?;
            let length = usize::try_from(u64::from_le_bytes(*rest.first_chunk()?)).ok()?;
            let (summed, sum) =
                bytes.get(..length).filter(|_| *magic == MAGIC)?.split_last_chunk()?;
            (CRC.checksum(summed).to_le_bytes() == *sum).then_some((*version, summed))
        };
        let (version, summed) = whole().ok_or(Error::DamagedSnapshot)?;
        if u32::from_le_bytes(version) != VERSION {
            return Err(Error::NewerSnapshot);
        }
        let (header, body) =
            summed.split_at_checked(size_of::<Self>()).ok_or(Error::DamagedSnapshot)?;
        Ok((bytemuck::try_pod_read_unaligned(header).map_err(|_| Error::DamagedSnapshot)?, body))
    }
}

impl Config {
    /// The settings that a snapshot was saved with, if its class is one of dbal's own.
    pub fn from_snapshot(snapshot: &[u8]) -> Result<Self, Error> {
        let (Header { meaning, tuning, seed, epsilon, max_labels, gram_labels, .. }, _) =
            Header::read(snapshot)?;
        let model: &dyn Class = match meaning.class {
            separator::summary::TAG => &Separator,
            disjunction::summary::TAG => &Disjunction,
            _ => return Err(Error::WrongClass),
        };
        let sources = [Source::POOL, Source::STREAM, Source::TRIALS];
        let source = sources.into_iter().find(|source| source.kind as u32 == tuning.source);
        let if_set = |value: u32| (value != 0).then_some(value as usize);
        let config = Self {
            model,
            source: source.ok_or(Error::DamagedSnapshot)?,
            dim: meaning.dim as usize,
            epsilon,
            noise: if tuning.noise == 0 { Noise::Auto } else { Noise::None },
            bias: meaning.bias != 0,
            standardize: meaning.standardize != 0,
            max_literals: tuning.max_literals as usize,
            literals: if_set(tuning.literals),
            max_labels: max_labels as usize,
            committee: tuning.committee as usize,
            seed,
            shortlist: tuning.shortlist as usize,
            sample_rows: tuning.sample_rows as usize,
            scan_rows: tuning.scan_rows as usize,
            bounces: tuning.bounces as usize,
            gram_labels: gram_labels as usize,
            reservoir: tuning.reservoir as usize,
            reservoir_format: Format::from_code(tuning.reservoir_format)
                .ok_or(Error::DamagedSnapshot)?,
            rows_per_question: tuning.rows_per_question as usize,
            allowance: tuning.allowance as usize,
            drop_oldest: tuning.drop_oldest != 0,
            max_items: if_set(tuning.max_items),
        };
        config.validate().map(|()| config).map_err(|_| Error::DamagedSnapshot)
    }
}
