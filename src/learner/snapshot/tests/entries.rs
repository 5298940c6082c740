//! The log's entries, in learners with other pools and capacities.

use super::*;
use crate::base::limits::FIRST_ID;
use crate::learner::{Source, State};
use crate::log::mark::Answer;

#[test]
fn entries_are_laid_out_as_documented() {
    let mut learner = taught(config());
    let snapshot = learner.to_snapshot(Contents::Labels);
    assert_eq!((&words(&snapshot, ROWS)[..2], words(&snapshot, MODL).len()), (&[0, 1][..], 2 + 2));
    let found = entries(&snapshot).into_iter().map(|entry| [entry[KEY], entry[MARK], entry[3]]);
    assert!(found.eq([[0, 0, 1], [1, 0, 2], [2, 1, 4]]));
    assert!(restored(config(), &snapshot).to_snapshot(Contents::Labels) == snapshot);
}

#[test]
fn each_mark_has_its_meaning_and_no_other_is_taken() {
    let mut learner = taught(config());
    let snapshot = learner.to_snapshot(Contents::Labels);
    let marks = [
        (0x000, Answer::Label(0), false),
        (0x001, Answer::Label(1), false),
        (0x100, Answer::Label(0), false),
        (0x101, Answer::Label(1), false),
        (0x7_0101, Answer::Label(1), false),
        (0x200, Answer::Pending, false),
        (0x300, Answer::Skipped, false),
        (0x400, Answer::Label(0), true),
        (0x401, Answer::Label(1), true),
        (0x500, Answer::Pending, true),
    ];
    for (mark, answer, audit) in marks {
        learner.restore(&forged_entry(&snapshot, 2, MARK, mark)).unwrap();
        let last = learner.entries().last().unwrap();
        assert_eq!((last.row, last.answer, last.audit), (2, answer, audit));
        let answers: u32 = learner.plan.tallies(&learner.memory).iter().map(|it| it.answers).sum();
        assert_eq!(answers, u32::from(mark >> 8 & 0xFF == 1));
        assert_eq!(entries(&saved(&mut learner))[2][MARK], mark);
    }
    for mark in [0x002, 0x201, 0x301, 0x402, 0x501, 0x600, 8 << 16, 1 << 24] {
        let damaged = forged_entry(&snapshot, 2, MARK, mark);
        assert_refused(&mut learner, &damaged, Error::DamagedSnapshot);
    }
}

#[test]
fn each_mark_of_version_1_has_its_meaning_and_no_other_is_taken() {
    let mut learner = taught(config());
    let old = to_words(body(&as_version_1(&saved(&mut learner))));
    // The last entry ends with its mark, and a row of one word.
    let marked = |mark| sealed(1, &to_bytes(&[&old[..old.len() - 2], &[mark, 4]].concat()));
    let answers = [Answer::Label(0), Answer::Label(1), Answer::Pending, Answer::Skipped];
    for mark in 0..7 {
        learner.restore(&marked(mark)).unwrap();
        let last = learner.entries().last().unwrap();
        assert_eq!((last.row, last.answer, last.audit), (2, answers[mark as usize % 4], mark >= 4));
    }
    // A skipped row leaves its audit, so there is no mark 7.
    for mark in [7, 8, 256, 1 << 16] {
        assert_refused(&mut learner, &marked(mark), Error::DamagedSnapshot);
    }
}

#[test]
fn the_question_that_is_out_still_counts_as_one_when_it_is_answered() {
    let mut learner = taught(config());
    let row = learner.ask().unwrap().unwrap();
    let mut copy = restored(config(), &learner.to_snapshot(Contents::Labels));
    copy.tell(row, 0).unwrap();
    assert_eq!(entries(&saved(&mut copy))[3][MARK], 0x100);
}

#[test]
fn part_of_an_entry_is_refused() {
    let snapshot = saved(&mut taught(config()));
    for length in 1..16 {
        let longer = edited(&snapshot, ROWS, |bytes| bytes.extend(vec![0; length]));
        assert_refused(&mut poolless(config()), &longer, Error::DamagedSnapshot);
    }
}

#[test]
fn only_a_row_of_the_pool_can_be_in_an_audit() {
    let snapshot = saved(&mut taught(config()));
    let keyed = |row: usize| forged_entry(&snapshot, 2, KEY, row as u32);
    let with = |row, standing: u32| forged_entry(&keyed(row), 2, MARK, standing << 8);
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
        for (place, word) in [(KEY, 16), (PRINT, 0)] {
            let moved = forged_entry(&snapshot, slot, place, word);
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
    let damaged = forged_entry(&snapshot, 2, MARK, 7);
    assert_refused(&mut growing, &damaged, Error::DamagedSnapshot);
}
