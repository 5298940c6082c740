//! The header's settings, and what makes a snapshot unreadable.

use super::*;
use crate::base::label::Noise;
use crate::class::separator::Separator;
use crate::learner::Source;
use crate::rows::Format;

/// Two sets of settings that differ in every field, each with its bytes 16 to 111 as words.
fn settings() -> [(Config, [u32; 24]); 2] {
    let stream = Config {
        model: &Separator,
        source: Source::STREAM,
        dim: 5,
        epsilon: 0.25,
        noise: Noise::Auto,
        bias: true,
        standardize: false,
        max_literals: 6,
        literals: None,
        max_labels: 9,
        committee: 16,
        seed: 7 << 32 | 8,
        shortlist: 10,
        sample_rows: 11,
        scan_rows: 12,
        bounces: 13,
        gram_labels: 3,
        reservoir: 14,
        reservoir_format: Format::U8,
        rows_per_question: 15,
        allowance: 17,
        drop_oldest: true,
        max_items: None,
    };
    let trials = Config {
        source: Source::TRIALS,
        noise: Noise::None,
        bias: false,
        literals: Some(3),
        max_items: Some(5),
        ..config()
    };
    let [quarter, hundredth] = [0.25, 0.01].map(f32::to_bits);
    #[rustfmt::skip]
    let words = [
        [8, 7, quarter, 9, 3,  1, 5, 1, 0,  2, 0, 6, 0,  16, 10, 11, 12, 13,  14, 4, 15, 17, 1, 0],
        [0, 0, hundredth, 8, 1024,  2, 6, 0, 1,  3, 1, 2, 3,  8, 4, 8, 8, 14,  256, 2, 1, 0, 0, 5],
    ];
    [(stream, words[0]), (trials, words[1])]
}

#[test]
fn each_setting_is_written_and_read_at_its_place() {
    for (config, words) in settings() {
        let snapshot = poolless(config).to_snapshot(Contents::Labels);
        assert_eq!(snapshot[..8], *b"DBAL\x01\0\0\0");
        assert_eq!(word(&snapshot, LENGTH) as usize, snapshot.len());
        assert_eq!(Vec::from_iter((16..112).step_by(4).map(|at| word(&snapshot, at))), words);
        let read = Config::from_snapshot(&snapshot).unwrap();
        assert_eq!(format!("{read:?}"), format!("{config:?}"));
    }
}

#[test]
fn settings_that_mean_nothing_are_refused() {
    let snapshot = saved(&mut poolless(config()));
    let (class, source, committee, format) = (36, 52, 68, 92);
    for (place, word, error) in [
        (class, 3, Error::WrongClass),
        (source, 4, Error::DamagedSnapshot),
        (committee, 9, Error::DamagedSnapshot),
        (format, 0, Error::DamagedSnapshot),
    ] {
        assert_eq!(Config::from_snapshot(&forged(&snapshot, place, word)).err(), Some(error));
    }
}

#[test]
fn a_right_checksum_is_not_enough() {
    let mut learner = taught(config());
    let snapshot = saved(&mut learner);
    let cut = |length| edited(&snapshot, |bytes| bytes.truncate(length));
    let (magic, version, epsilon) = (0, 4, 24);
    for damaged in [
        forged(&snapshot, magic, 0),
        forged(&snapshot, epsilon, f32::NAN.to_bits()),
        forged(&snapshot, ENTRIES, u32::MAX),
        cut(SUMMARY - 1),
        cut(entry(&snapshot, 0) - 1),
        cut(entry(&snapshot, 3) - 1),
    ] {
        assert_refused(&mut learner, &damaged, Error::DamagedSnapshot);
    }
    // A later version may have a shorter header.
    assert_refused(&mut learner, &forged(&cut(16), version, 2), Error::NewerSnapshot);
    for place in [36, 40, 44, 48, SUMMARY_WORDS, ROW_WORDS] {
        let other = forged(&snapshot, place, word(&snapshot, place) ^ 1);
        assert_refused(&mut learner, &other, Error::SnapshotMismatch);
    }
}

#[test]
fn a_wrong_checksum_is_refused_and_bytes_after_it_are_ignored() {
    let mut learner = poolless(config());
    let mut snapshot = saved(&mut learner);
    snapshot.push(0xff);
    assert_eq!(learner.restore(&snapshot), Ok(()));
    snapshot[16] ^= 1;
    assert_refused(&mut learner, &snapshot, Error::DamagedSnapshot);
}

#[test]
fn only_epsilon_and_the_seed_come_from_the_snapshot() {
    let snapshot = saved(&mut poolless(Config { epsilon: 0.5, seed: 9, ..config() }));
    let own = Config { max_labels: 5, committee: 16, ..config() };
    let found = *restored(own, &snapshot).config();
    assert_eq!((found.epsilon, found.seed, found.max_labels, found.committee), (0.5, 9, 5, 16));
}
