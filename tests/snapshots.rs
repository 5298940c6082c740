//! Saving and restoring.

mod common;

use std::collections::BTreeMap;

use common::*;
use dbal::{
    Answer, Config, Contents, Disjunction, Error, FIRST_ID, Format, Learner, Noise, Rows,
    Separator, Source, State,
};
use rand::RngExt;

/// A new learner from a snapshot, in memory that is full of junk.
fn reopened<'a>(snapshot: &[u8], pool: Option<Rows<'a>>) -> Owned<'a> {
    let config = Config::from_snapshot(snapshot).unwrap();
    let mut learner = Learner::new(config, vec![!0; config.memory_words().unwrap()]).unwrap();
    learner.restore(snapshot).unwrap();
    pool.into_iter().for_each(|pool| learner.set_pool(pool).unwrap());
    learner
}

/// Each answer that has been given and not withdrawn.
type Answers = BTreeMap<usize, Answer>;

/// Makes one random call, and notes what it should do to the log. Returns what the call showed.
fn random_call(
    learner: &mut Owned<'_>,
    trials: &Trials,
    seed: u64,
    answers: &mut Answers,
) -> Vec<usize> {
    let (rng, source) = (&mut rng(seed), learner.config().source);
    let row = rng.random_range(0..trials.items.len() / trials.dim);
    let one_row = trials.rows().only(row).unwrap();
    let label = i32::from(trials.culprits.iter().any(|&item| trials.row(row)[item] == 1));
    let label = label ^ i32::from(rng.random_bool(0.1));
    let logged: Vec<usize> = learner.entries().map(|entry| entry.row).collect();
    let logged = logged.get(rng.random_range(0..logged.len().max(1))).copied();
    let key = logged.filter(|_| source != Source::POOL || rng.random_bool(0.3)).unwrap_or(row);
    match rng.random_range(0..14) {
        0..=2 if learner.record(key, label).is_ok() => {
            _ = answers.insert(key, Answer::Label(label))
        }
        3 if learner.tell(key, label).is_ok() => _ = answers.insert(key, Answer::Label(label)),
        4 if learner.skip(key).is_ok() => _ = answers.insert(key, Answer::Skipped),
        5 if logged.is_some_and(|key| learner.forget(key).is_ok()) => {
            _ = answers.remove(&logged.unwrap())
        }
        6 | 7 => {
            answers.extend(learner.add(&one_row, &[label]).map(|id| (id, Answer::Label(label))))
        }
        8 | 9 => _ = learner.work(rng.random_range(0..60)).unwrap(),
        10 if source == Source::POOL => return batch(learner, rng.random_range(1..5)),
        11 if source == Source::POOL && rng.random_bool(0.3) => learner.end_audit().unwrap(),
        11 if source == Source::POOL => return audit_rows(learner, 2),
        _ if source == Source::POOL => return Vec::from_iter(learner.ask().unwrap()),
        _ if source == Source::STREAM => {
            let mut offer = |row| learner.offer(&trials.rows().only(row).unwrap()).unwrap();
            return (0..=row % 9).filter_map(|back| offer(row - back)).collect();
        }
        _ => {
            let mut items = vec![0; trials.dim];
            learner.ask_trial(&mut items).unwrap();
            return items.into_iter().map(usize::from).collect();
        }
    }
    Vec::new()
}

#[test]
fn a_learner_restored_after_every_call_does_as_one_that_never_stopped() {
    let trials = Trials::new(120, 19, 0.25, 2, 0);
    let classes = [Config::new(&Separator, 19), Config::new(&Disjunction, 19)];
    for (seed, source) in (0..20).zip([Source::POOL, Source::STREAM, Source::TRIALS].iter().cycle())
    {
        let mut config = classes[usize::from(*source == Source::TRIALS || seed % 2 == 1)];
        (config.source, config.seed, config.committee, config.max_labels) = (source, seed, 16, 70);
        (config.shortlist, config.sample_rows, config.scan_rows) = (40, 40, 50);
        (config.reservoir, config.reservoir_format, config.epsilon) = (8, Format::U8, 0.2);
        config.noise = if seed % 4 < 2 { Noise::Auto } else { Noise::None };
        let pool = (*source == Source::POOL).then(|| trials.rows());
        let (mut steady, mut answers) = (poolless(config), Answers::new());
        pool.into_iter().for_each(|pool| steady.set_pool(pool).unwrap());
        let mut snapshot = steady.to_snapshot(Contents::Everything);
        for call in 1000 * seed..1000 * seed + 400 {
            let mut restored = reopened(&snapshot, pool);
            let shown = random_call(&mut restored, &trials, call, &mut Answers::new());
            assert_eq!(random_call(&mut steady, &trials, call, &mut answers), shown, "call {call}");
            assert_eq!(
                (restored.status(), exported(&restored)),
                (steady.status(), exported(&steady))
            );
            snapshot = restored.to_snapshot(Contents::Everything);
            let logged = steady.entries().filter(|entry| entry.answer != Answer::Pending);
            assert_eq!(Answers::from_iter(logged.map(|entry| (entry.row, entry.answer))), answers);
        }
        assert!(snapshot == steady.to_snapshot(Contents::Everything));
    }
}

/// A learner with one of each kind of entry.
fn busy(config: Config, trials: &Trials) -> Owned<'_> {
    let (labels, mut learner) = (trials.labels(), learner(config, trials.rows()));
    run_until(&mut learner, &labels, |learner| learner.status().labels == 12);
    learner.add(&trials.rows().only(9).unwrap(), &[labels[9]]).unwrap();
    let audited = audit_rows(&mut learner, 3)[0];
    learner.tell(audited, labels[audited]).unwrap();
    let skipped = batch(&mut learner, 3)[1];
    learner.skip(skipped).unwrap();
    learner
}

#[test]
fn without_its_cache_a_snapshot_still_has_every_label_and_the_model() {
    with_each_class(|config, trials| {
        let mut original = busy(config, trials);
        let snapshot = original.to_snapshot(Contents::Labels);
        assert!(snapshot.len() < original.snapshot_size(Contents::Everything) / 3);
        assert_eq!(exported(&reopened(&snapshot, None)), exported(&original));
        let mut restored = reopened(&snapshot, Some(trials.rows()));
        assert!(restored.entries().eq(original.entries()));
        assert_eq!(restored.audit(), original.audit());
        assert_eq!(run(&mut restored, &trials.labels()), State::Converged);
        assert!(disagreement(&predictions(&restored, trials.rows()), &trials.labels()) < 0.01);
    });
}

#[test]
fn every_truncation_and_every_flipped_bit_is_refused_and_changes_nothing() {
    with_each_class(|mut config, trials| {
        (config.committee, config.shortlist, config.sample_rows) = (8, 4, 8);
        let mut snapshot = busy(config, trials).to_snapshot(Contents::Everything);
        let mut other = learner(config, trials.rows());
        other.tell(3, 1).unwrap();
        let before = other.to_snapshot(Contents::Everything);
        for place in 0..snapshot.len() {
            assert_eq!(other.restore(&snapshot[..place]), Err(Error::DamagedSnapshot));
            for bit in 0..8 {
                snapshot[place] ^= 1 << bit;
                assert_eq!(other.restore(&snapshot), Err(Error::DamagedSnapshot));
                snapshot[place] ^= 1 << bit;
            }
        }
        assert!(other.to_snapshot(Contents::Everything) == before);
        snapshot.extend([0xff; 100]);
        assert_eq!((other.restore(&snapshot), other.status().labels), (Ok(()), 13));
    });
}

#[test]
fn parts_of_any_size_make_the_same_snapshot() {
    with_each_class(|config, trials| {
        let mut learner = busy(config, trials);
        let whole = learner.to_snapshot(Contents::Everything);
        for size in [1, 7, 256, whole.len(), 100_000] {
            let mut parts = Vec::new();
            let write = &mut |part: &[u8]| (parts.push(part.to_vec()), true).1;
            learner.save_in_parts(Contents::Everything, &mut vec![0; size], write).unwrap();
            assert!(parts.iter().eq(whole.chunks(size)));
        }
    });
}

#[test]
fn a_larger_log_goes_on_from_a_full_one() {
    with_each_class(|mut config, trials| {
        let all = run_until(&mut learner(config, trials.rows()), &trials.labels(), |_| false);
        let mut large = learner(config, trials.rows());
        config.max_labels = 10;
        let mut small = learner(config, trials.rows());
        run_until(&mut small, &trials.labels(), |learner| learner.status().labels == 9);
        large.restore(&small.to_snapshot(Contents::Everything)).unwrap();
        assert_eq!(run_until(&mut large, &trials.labels(), |_| false), all[9..]);
        let too_many = large.to_snapshot(Contents::Everything);
        assert_eq!(small.restore(&too_many), Err(Error::SnapshotTooLarge));

        assert_eq!(run(&mut small, &trials.labels()), State::LogFull);
        large.restore(&small.to_snapshot(Contents::Everything)).unwrap();
        assert_eq!(run(&mut large, &trials.labels()), State::Converged);
    });
}

#[test]
fn a_pool_that_differs_in_any_logged_row_is_refused() {
    with_each_class(|config, trials| {
        let mut original = busy(config, trials);
        let snapshot = original.to_snapshot(Contents::Everything);
        for entry in original.entries().filter(|entry| entry.row < FIRST_ID) {
            let mut items = trials.items.clone();
            items[entry.row * 24 + entry.row % 24] ^= 1;
            let changed = Rows::new(&items, 24).unwrap();
            assert_eq!(reopened(&snapshot, None).set_pool(changed), Err(Error::PoolChanged));
            assert_eq!(learner(config, changed).restore(&snapshot), Err(Error::PoolChanged));
        }
    });
}

#[test]
fn other_settings_keep_the_labels_unless_they_change_what_a_row_means() {
    with_each_class(|config, trials| {
        let snapshot = busy(config, trials).to_snapshot(Contents::Everything);
        let mut other = as_stream(config);
        other.committee = 24;
        let mut device = poolless(other);
        device.restore(&snapshot).unwrap();
        assert!(device.entries().all(|entry| entry.row >= FIRST_ID));
        assert_eq!((device.status().labels, device.status().entries), (14, 14));
        other.dim = 25;
        assert_eq!(poolless(other).restore(&snapshot), Err(Error::SnapshotMismatch));
    });
}

/// The checksum, bit by bit from its definition.
fn seal(snapshot: &mut [u8]) {
    let (summed, sum) = snapshot.split_last_chunk_mut().unwrap();
    let shift = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * 0xedb8_8320);
    let crc = summed.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift));
    *sum = (!crc).to_le_bytes();
}

#[test]
fn a_forged_snapshot_is_refused_or_harmless() {
    with_each_class(|mut config, trials| {
        (config.committee, config.shortlist, config.sample_rows, config.max_labels) = (8, 4, 8, 24);
        let snapshot = busy(config, trials).to_snapshot(Contents::Everything);
        let (labels, mut learner) = (trials.labels(), learner(config, trials.rows()));
        for (word, value) in
            (0..snapshot.len() / 4).flat_map(|word| [0, 5, !0_u32].map(|value| (word, value)))
        {
            let mut forged = snapshot.clone();
            forged[4 * word..][..4].copy_from_slice(&value.to_le_bytes());
            seal(&mut forged);
            let result = learner.restore(&forged);
            assert_eq!(result == Err(Error::NewerSnapshot), word == 1);
            if let (Ok(()), Some(row)) = (result, learner.ask().unwrap()) {
                learner.tell(row, labels[row]).unwrap();
            }
        }
    });
}

/// These two files are never made again: each later version must open them.
#[test]
fn version_1_opens_whole() {
    let files: [&[u8]; 2] = [
        include_bytes!("version-1/separator.snapshot"),
        include_bytes!("version-1/disjunction.snapshot"),
    ];
    // The 256 rows of eight bits. The label is 1 where bit 2 or bit 5 is on.
    let bytes: Vec<u8> = (0..=255).collect();
    let pool = Rows::bits(&bytes, 8).unwrap();
    let labels: Vec<i32> = (0..256).map(|row| (row & 0b10_0100 != 0).into()).collect();
    for file in files {
        let mut learner = reopened(file, None);
        assert_eq!((learner.config().seed, learner.config().epsilon), (11, 0.02));
        assert_eq!(predictions(&learner, pool), labels);
        let mut entries: Vec<_> = learner.entries().map(|e| (e.row, e.answer, e.audit)).collect();
        let held = entries.split_off(53);
        let told = (0..256).step_by(5).map(|row| (row, Answer::Label(labels[row]), false));
        assert!(entries.into_iter().eq(told.chain([(FIRST_ID, Answer::Label(1), false)])));
        assert_eq!((held.len(), held[0]), (3, (1, Answer::Skipped, false)));
        assert_eq!((held[1].1, held[1].2), (Answer::Label(labels[held[1].0]), true));
        assert_eq!((held[2].1, held[2].2), (Answer::Pending, true));

        learner.set_pool(pool).unwrap();
        assert_eq!(learner.audit().unwrap().rows, 1);
        // The saved rows alone must teach the rule again.
        let mut relearned = reopened(&learner.to_snapshot(Contents::Labels), Some(pool));
        relearned.ask().unwrap();
        assert_eq!(predictions(&relearned, pool), labels);
    }
}

#[test]
fn version_1_is_as_its_page_says() {
    let file = include_bytes!("version-1/separator.snapshot");
    let words: Vec<u32> = file.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect();
    assert_eq!((&file[..4], words[1], words[2] as usize), (&b"DBAL"[..], 1, file.len()));
    assert_eq!(words[4..15], [11, 0, 0.02_f32.to_bits(), 1024, 1024, 1, 8, 1, 1, 1, 0]);
    assert_eq!((words[28], words[31], &words[34..37]), (1, 256, &[67, 56, 8][..]));

    // The second entry is row 5, whose values are 1, 0, 1 and then zeros.
    let (summary, entry) = (&words[38..], &words[38 + 67 + 11..]);
    let values = [1.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0_f32];
    let term = |(k, value): (u32, f32)| {
        let word = value.to_bits();
        let a = (word ^ (word >> 15))
            .wrapping_add(k.wrapping_mul(0x9e37_79b1))
            .wrapping_mul(0x85eb_ca6b);
        (a ^ (a >> 13)).wrapping_mul(0xc2b2_ae35)
    };
    assert_eq!(entry[..3], [5, (0..).zip(values).map(term).fold(0, u32::wrapping_add), 1]);
    for (k, value) in values.into_iter().enumerate() {
        let [centre, rest, scale] =
            [1, 2, 3].map(|array| f32::from_bits(summary[3 + 16 * array + k]));
        assert_eq!(f32::from_bits(entry[3 + k]), (value - centre - rest) * scale);
    }
}

#[test]
fn a_log_that_grows_asks_what_a_large_one_does() {
    with_each_class(|mut config, trials| {
        let (labels, mut large) = (trials.labels(), learner(config, trials.rows()));
        config.max_labels = 1;
        let mut growing = Learner::growing(config).unwrap();
        growing.set_pool(trials.rows()).unwrap();
        let [a, b] = [&mut large, &mut growing].map(|learner| {
            let mut rows = run_until(learner, &labels, |learner| learner.status().labels == 3);
            rows.extend(batch(learner, 9));
            rows.extend(audit_rows(learner, 40));
            rows.extend(run_until(learner, &labels, |_| false));
            (rows, learner.status())
        });
        assert_eq!(a, b);

        config.max_labels = 5;
        let mut full = learner(config, trials.rows());
        assert_eq!(run(&mut full, &labels), State::LogFull);
        let mut loaded = Learner::load(&full.to_snapshot(Contents::Everything)).unwrap();
        loaded.set_pool(trials.rows()).unwrap();
        assert_eq!(run(&mut loaded, &labels), State::Converged);
    });
}

#[test]
fn a_save_in_mid_flight_does_not_change_how_far_sliced_work_gets() {
    let sphere = Points::sphere(400, 30, 0);
    for gram_labels in [0, 1024] {
        let mut config = sphere.config(0);
        (config.committee, config.gram_labels) = (16, gram_labels);
        let [steady, restored] = [false, true].map(|restores| {
            let mut learner = learner(config, sphere.rows());
            learner.tell_many(&Vec::from_iter(0..300), &sphere.labels[..300]).unwrap();
            for row in 300..330 {
                learner.record(row, sphere.labels[row]).unwrap();
                learner.work(row % 23).unwrap();
                if restores {
                    learner =
                        reopened(&learner.to_snapshot(Contents::Everything), Some(sphere.rows()));
                }
            }
            (learner.ask(), exported(&learner))
        });
        assert!(steady == restored);
    }
}
