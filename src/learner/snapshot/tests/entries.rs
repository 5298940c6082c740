//! The log's entries, in learners with other pools and capacities.

use super::*;
use crate::base::limits::FIRST_ID;
use crate::learner::{Source, State};
use crate::log::mark::Answer;

#[test]
fn entries_are_laid_out_as_documented() {
    let mut learner = taught(config());
    let snapshot = learner.to_snapshot(Contents::Labels);
    let counts = [SUMMARY_WORDS, ENTRIES, ROW_WORDS, LAYOUT].map(|at| word(&snapshot, at));
    assert_eq!((counts, snapshot.len()), ([2 + 2, 3, 1, 0], entry(&snapshot, 3) + 4));
    for (slot, expected) in (0..).zip([[0, 0, 1], [1, 0, 2], [2, 1, 4]]) {
        assert_eq!([0, 8, 12].map(|at| word(&snapshot, entry(&snapshot, slot) + at)), expected);
    }
    assert!(restored(config(), &snapshot).to_snapshot(Contents::Labels) == snapshot);
}

#[test]
fn each_mark_has_its_meaning_and_no_other_is_taken() {
    let mut learner = taught(config());
    let snapshot = learner.to_snapshot(Contents::Labels);
    let marked = |mark| forged(&snapshot, entry(&snapshot, 2) + 8, mark);
    let answers = [Answer::Label(0), Answer::Label(1), Answer::Pending, Answer::Skipped];
    for mark in 0..7 {
        learner.restore(&marked(mark)).unwrap();
        let last = learner.entries().last().unwrap();
        assert_eq!((last.row, last.answer, last.audit), (2, answers[mark as usize % 4], mark >= 4));
    }
    // A skipped row leaves its audit, so there is no mark 7.
    for mark in [7, 8, 256] {
        assert_refused(&mut learner, &marked(mark), Error::DamagedSnapshot);
    }
}

#[test]
fn only_a_row_of_the_pool_can_be_in_an_audit() {
    let snapshot = saved(&mut taught(config()));
    let (key, mark) = (entry(&snapshot, 2), entry(&snapshot, 2) + 8);
    let with = |row: usize, word| forged(&forged(&snapshot, key, row as u32), mark, word);
    let mut learner = poolless(config());
    assert_eq!(learner.restore(&with(FIRST_ID - 1, 4)), Ok(()));
    assert_eq!(learner.restore(&with(FIRST_ID, 3)), Ok(()));
    assert_refused(&mut learner, &with(FIRST_ID, 4), Error::DamagedSnapshot);
}

#[test]
fn each_row_is_checked_against_the_pool_if_there_is_one() {
    let mut learner = taught(config());
    let snapshot = saved(&mut learner);
    for slot in 0..3 {
        let (key, print) = (entry(&snapshot, slot), entry(&snapshot, slot) + 4);
        for moved in [forged(&snapshot, key, 16), forged(&snapshot, print, 0)] {
            assert_refused(&mut learner, &moved, Error::PoolChanged);
            assert_eq!(poolless(config()).restore(&moved), Ok(()));
        }
    }
}

#[test]
fn a_pool_that_has_grown_is_taken_on() {
    let mut small = with_pool(config(), &POOL[..3]);
    small.tell_many(&[0, 1, 2], &[0, 0, 1]).unwrap();
    assert_eq!(small.ask(), Ok(None));
    assert!(restored(config(), &saved(&mut small)).ask().unwrap() >= Some(3));
}

#[test]
fn a_stream_gives_ids_to_a_pools_labels() {
    let mut stream = poolless(Config { source: Source::STREAM, ..config() });
    stream.restore(&saved(&mut taught(config()))).unwrap();
    assert!(stream.entries().map(|entry| entry.row).eq(FIRST_ID..FIRST_ID + 3));
}

#[test]
fn the_log_must_hold_the_entries_or_grow_to() {
    let snapshot = saved(&mut taught(config()));
    let small = Config { max_labels: 2, ..config() };
    assert_refused(&mut poolless(small), &snapshot, Error::SnapshotTooLarge);
    let mut growing = Learner::growing(small).unwrap();
    assert_eq!((growing.restore(&snapshot), growing.status().labels), (Ok(()), 3));
}

#[test]
fn another_capacity_matters_only_if_one_of_the_logs_is_full() {
    let holding = |max_labels| Config { max_labels, ..config() };
    let (mut roomy, mut full) = (taught(holding(8)), taught(holding(3)));
    assert_eq!((roomy.status().state, full.status().state), (State::Learning, State::LogFull));
    assert_eq!(progress(&restored(holding(4), &saved(&mut roomy))), progress(&roomy));
    assert_eq!(progress(&restored(holding(3), &saved(&mut full))), progress(&full));
    assert_eq!(restored(holding(3), &saved(&mut roomy)).ask(), Ok(None));
    assert!(restored(holding(4), &saved(&mut full)).ask().unwrap().is_some());
}

#[test]
fn a_refused_snapshot_does_not_grow_the_log() {
    let snapshot = saved(&mut taught(config()));
    let mut growing = Learner::growing(Config { max_labels: 2, ..config() }).unwrap();
    let damaged = forged(&snapshot, entry(&snapshot, 2) + 8, 7);
    assert_refused(&mut growing, &damaged, Error::DamagedSnapshot);
}
