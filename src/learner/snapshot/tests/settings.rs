//! The section of the settings.

use super::*;
use crate::base::label::Noise;
use crate::class::separator::Separator;
use crate::learner::Source;
use crate::rows::Format;

/// Two sets of settings that differ in every field, each with its words.
#[allow(clippy::needless_update, reason = "later settings keep their defaults")]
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
        ..config()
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
        [1, 2, 5, 8, 7,  quarter, 0, 1, 0, 6, 0,  9, 16, 10, 11, 12, 13, 3,  14, 4, 15, 17, 1, 0],
        [2, 3, 6, 0, 0,  hundredth, 1, 0, 1, 2, 3,  8, 8, 4, 8, 8, 14, 1024,  256, 2, 1, 0, 0, 5],
    ];
    [(stream, words[0]), (trials, words[1])]
}

#[test]
fn each_setting_is_written_and_read_at_its_place() {
    for (config, expected) in settings() {
        let snapshot = poolless(config).to_snapshot(Contents::Labels);
        assert_eq!(words(&snapshot, CONF)[..expected.len()], expected);
        for snapshot in [as_version_1(&snapshot), snapshot] {
            let read = Config::from_snapshot(&snapshot).unwrap();
            assert_eq!(format!("{read:?}"), format!("{config:?}"));
        }
    }
}

#[test]
fn settings_that_a_snapshot_lacks_have_their_defaults() {
    let (stream, _) = settings()[0];
    let Config { model, source, dim, seed, epsilon, .. } = stream;
    let expected = Config { source, seed, epsilon, ..Config::new(model, dim) };
    let shortened = |learner: &mut Owned| {
        edited(&saved(learner), CONF, |bytes| bytes.truncate(4 * (EPSILON + 1)))
    };
    let short = shortened(&mut poolless(stream));
    let read = Config::from_snapshot(&short).unwrap();
    assert_eq!(format!("{read:?}"), format!("{expected:?}"));

    // They are the defaults, and not the learner's own.
    assert_refused(&mut poolless(stream), &short, Error::SnapshotMismatch);
    let mut learner = poolless(expected);
    learner.progress.steps = 9;
    let short = shortened(&mut learner);
    learner.restore(&short).unwrap();
    assert_eq!(learner.progress.steps, 9, "the cache was dropped");
}

#[test]
fn settings_that_mean_nothing_are_refused() {
    let snapshot = saved(&mut poolless(config()));
    for (place, word, error) in [
        (CLASS, 0, Error::WrongClass),
        (SOURCE, 4, Error::DamagedSnapshot),
        (COMMITTEE, 9, Error::DamagedSnapshot),
        (RESERVOIR_FORMAT, 0, Error::DamagedSnapshot),
    ] {
        let forged = forged(&snapshot, CONF, place, word);
        assert_eq!(Config::from_snapshot(&forged).err(), Some(error));
    }
    for (place, word) in [(EPSILON, f32::NAN.to_bits()), (RESERVOIR_FORMAT, 0)] {
        let damaged = forged(&snapshot, CONF, place, word);
        assert_refused(&mut taught(config()), &damaged, Error::DamagedSnapshot);
    }
}

#[test]
fn a_model_or_rows_of_another_meaning_are_refused() {
    let mut learner = taught(config());
    let snapshot = saved(&mut learner);
    let places = [(CONF, CLASS), (CONF, DIM), (CONF, BIAS), (CONF, STANDARDIZE), (ROWS, 1)];
    for (tag, place) in places {
        let other = forged(&snapshot, tag, place, words(&snapshot, tag)[place] ^ 1);
        assert_refused(&mut learner, &other, Error::SnapshotMismatch);
    }
    let longer = edited(&snapshot, MODL, |bytes| bytes.extend([0xff; 4]));
    assert_refused(&mut learner, &longer, Error::SnapshotMismatch);
}

#[test]
fn only_epsilon_and_the_seed_come_from_the_snapshot() {
    let snapshot = saved(&mut poolless(Config { epsilon: 0.5, seed: 9, ..config() }));
    let own = Config { max_labels: 5, committee: 16, ..config() };
    let found = *restored(own, &snapshot).config();
    assert_eq!((found.epsilon, found.seed, found.max_labels, found.committee), (0.5, 9, 5, 16));
}
