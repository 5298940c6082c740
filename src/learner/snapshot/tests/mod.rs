//! Small snapshots, forged field by field from docs/snapshot-format.md.

mod cache;
mod entries;
mod header;

use super::format::CRC;
use crate::base::error::Error;
use crate::class::disjunction::Disjunction;
use crate::learner::progress::Progress;
use crate::learner::{Config, Contents, Learner};
use crate::rows::Rows;

type Owned = Learner<'static, Vec<u64>>;

/// Places of the format, in bytes.
const LENGTH: usize = 8;
const SUMMARY_WORDS: usize = 136;
const ENTRIES: usize = 140;
const ROW_WORDS: usize = 144;
const LAYOUT: usize = 148;
const SUMMARY: usize = 152;

/// Rows of six bits, one a byte. The label is bit 2.
const POOL: &[u8] = &[1, 2, 4, 8, 16, 32, 3, 12, 48, 21, 42, 0, 7, 56, 9, 18];

fn config() -> Config {
    let config = Config { committee: 8, max_labels: 8, ..Config::new(&Disjunction, 6) };
    Config { max_literals: 2, shortlist: 4, sample_rows: 8, scan_rows: 8, ..config }
}

fn poolless(config: Config) -> Owned {
    Learner::new(config, vec![0; config.memory_words().unwrap()]).unwrap()
}

fn with_pool(config: Config, pool: &'static [u8]) -> Owned {
    let mut learner = poolless(config);
    learner.set_pool(Rows::bits(pool, 6).unwrap()).unwrap();
    learner
}

/// A learner that knows the labels of the first three rows, and has its next question ready.
fn taught(config: Config) -> Owned {
    let mut learner = with_pool(config, POOL);
    learner.tell_many(&[0, 1, 2], &[0, 0, 1]).unwrap();
    learner.ask().unwrap();
    learner
}

fn saved(learner: &mut Owned) -> Vec<u8> {
    learner.to_snapshot(Contents::Everything)
}

fn restored(config: Config, snapshot: &[u8]) -> Owned {
    let mut learner = with_pool(config, POOL);
    learner.restore(snapshot).unwrap();
    learner
}

fn progress(learner: &Owned) -> String {
    format!("{:?}", learner.progress)
}

fn word(snapshot: &[u8], place: usize) -> u32 {
    u32::from_le_bytes(*snapshot[place..].first_chunk().unwrap())
}

/// Where an entry starts. The cache starts where one more would.
fn entry(snapshot: &[u8], slot: u32) -> usize {
    SUMMARY + 4 * (word(snapshot, SUMMARY_WORDS) + slot * (3 + word(snapshot, ROW_WORDS))) as usize
}

/// The snapshot after an edit, with the right length and checksum.
fn edited(snapshot: &[u8], edit: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = snapshot[..snapshot.len() - 4].to_vec();
    edit(&mut bytes);
    let length = bytes.len() as u64 + 4;
    bytes[LENGTH..][..8].copy_from_slice(&length.to_le_bytes());
    bytes.extend(CRC.checksum(&bytes).to_le_bytes());
    bytes
}

fn forged(snapshot: &[u8], place: usize, word: u32) -> Vec<u8> {
    edited(snapshot, |bytes| bytes[place..][..4].copy_from_slice(&word.to_le_bytes()))
}

#[track_caller]
fn assert_refused(learner: &mut Owned, snapshot: &[u8], error: Error) {
    let before = saved(learner);
    assert_eq!(learner.restore(snapshot), Err(error));
    assert!(saved(learner) == before, "the learner changed");
}

#[test]
fn saving_reports_its_size_and_stops_at_the_first_failed_write() {
    let mut learner = taught(config());
    let (whole, mut out) = (saved(&mut learner), [0; 4096]);
    assert_eq!(learner.save(Contents::Everything, &mut out), Ok(whole.len()));
    let short = &mut out[..whole.len() - 1];
    assert_eq!(learner.save(Contents::Everything, short), Err(Error::OutputTooSmall));

    let mut written = Vec::new();
    let write = &mut |part: &[u8]| {
        written.extend_from_slice(part);
        written.len() < 21
    };
    let mut save = |part| learner.save_in_parts(Contents::Everything, part, write);
    assert_eq!(save(&mut []), Err(Error::OutputTooSmall));
    assert_eq!(save(&mut out[..7]), Err(Error::WriteFailed));
    assert_eq!(written, whole[..21]);
}
