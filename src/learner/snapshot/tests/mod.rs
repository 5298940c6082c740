//! Small snapshots, forged field by field from docs/snapshot-format.md.

mod cache;
mod entries;
mod framing;
mod rows;
mod sections;
mod settings;

use crate::base::error::Error;
use crate::class::disjunction::Disjunction;
use crate::learner::progress::Progress;
use crate::learner::{Config, Contents, Learner};
use crate::rows::Rows;
use sections::*;

type Owned = Learner<'static, Vec<u64>>;

/// Places in the settings, in words.
const CLASS: usize = 0;
const SOURCE: usize = 1;
const DIM: usize = 2;
const EPSILON: usize = 5;
const BIAS: usize = 7;
const STANDARDIZE: usize = 8;
const MAX_LABELS: usize = 11;
const COMMITTEE: usize = 12;
const GRAM_LABELS: usize = 17;
const RESERVOIR_FORMAT: usize = 19;
/// Places in an entry.
const KEY: usize = 0;
const PRINT: usize = 1;
const MARK: usize = 2;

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
