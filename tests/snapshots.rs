//! Saving and restoring.

mod common;
#[path = "../src/learner/snapshot/tests/sections.rs"]
mod sections;

use std::collections::BTreeMap;

use common::*;
use dbal::class::Class;
use dbal::{
    Answer, Config, Contents, Disjunction, Error, FIRST_ID, Format, Learner, Noise, Rows,
    Separator, SmallSeparator, Source, State,
};
use rand::RngExt;

/// A new learner from a snapshot, in memory that is full of junk.
fn reopened<'a>(snapshot: &[u8], pool: Option<Rows<'a>>) -> Owned<'a> {
    reopened_as(Config::from_snapshot(snapshot).unwrap().model, snapshot, pool)
}

fn reopened_as<'a>(
    class: &'static dyn Class,
    snapshot: &[u8],
    pool: Option<Rows<'a>>,
) -> Owned<'a> {
    let mut config = Config::from_snapshot(snapshot).unwrap();
    config.model = class;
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
    for (seed, source) in (0..28).zip([Source::POOL, Source::STREAM, Source::TRIALS].iter().cycle())
    {
        let class: &dyn Class = match seed {
            _ if *source == Source::TRIALS => &Disjunction,
            20.. => &SmallSeparator,
            _ if seed % 2 == 1 => &Disjunction,
            _ => &Separator,
        };
        let mut config = Config::new(class, 19);
        (config.source, config.seed, config.committee, config.max_labels) = (source, seed, 16, 70);
        (config.shortlist, config.sample_rows, config.scan_rows) = (40, 40, 50);
        (config.reservoir, config.reservoir_format, config.epsilon) = (8, Format::U8, 0.2);
        config.noise = if seed % 4 < 2 { Noise::Auto } else { Noise::None };
        let pool = (*source == Source::POOL).then(|| trials.rows());
        let (mut steady, mut answers) = (poolless(config), Answers::new());
        pool.into_iter().for_each(|pool| steady.set_pool(pool).unwrap());
        let mut snapshot = steady.to_snapshot(Contents::Everything);
        for call in 1000 * seed..1000 * seed + 400 {
            let mut restored = reopened_as(class, &snapshot, pool);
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
        let words = sections::to_words(&snapshot);
        let start = |tag| words.iter().position(|word| word.to_le_bytes() == tag).unwrap();
        let starts = Vec::from_iter(sections::split(&snapshot).iter().map(|it| start(it.0)));
        let encoding = start(sections::ROWS) + 3;
        for (word, value) in
            (0..snapshot.len() / 4).flat_map(|word| [0, 5, !0_u32].map(|value| (word, value)))
        {
            let mut forged = snapshot.clone();
            forged[4 * word..][..4].copy_from_slice(&value.to_le_bytes());
            seal(&mut forged);
            let result = learner.restore(&forged);
            assert!(word != 1 || result == Err(Error::NewerSnapshot));
            // A tag, the rows' encoding, or a length that takes in the next section can look newer.
            let is_framing = |start: &usize| (*start..start + 3).contains(&word);
            let may_look_newer = word == 1 || word == encoding || starts.iter().any(is_framing);
            assert!(may_look_newer || result != Err(Error::NewerSnapshot), "word {word}");
            if let (Ok(()), Some(row)) = (result, learner.ask().unwrap()) {
                learner.tell(row, labels[row]).unwrap();
            }
        }
    });
}

#[test]
fn the_bytes_do_not_depend_on_the_pools_format_or_layout() {
    with_each_class(|config, trials| {
        let (count, dim) = (trials.rows().count(), trials.dim);
        let snapshot = |pool| {
            let mut learner = learner(config, pool);
            run_until(&mut learner, &trials.labels(), |learner| learner.status().labels == 12);
            learner.to_snapshot(Contents::Everything)
        };
        let items = || trials.items.iter().copied();
        let floats = Vec::from_iter(items().map(f32::from));
        let doubles = Vec::from_iter(items().map(f64::from));
        let shorts = Vec::from_iter(items().map(i16::from));
        let pack = |bits: &[u8]| bits.iter().rfold(0, |byte, bit| byte << 1 | bit);
        let bits = Vec::from_iter(trials.items.chunks(8).map(pack));
        let by_column = Vec::from_iter((0..dim).flat_map(|k| items().skip(k).step_by(dim)));
        let expected = snapshot(trials.rows());
        for pool in [
            Rows::new(&floats, dim),
            Rows::new(&doubles, dim),
            Rows::new(&shorts, dim),
            Rows::bits(&bits, dim),
            Rows::strided(&by_column, Format::U8, count, dim, [1, count as isize]),
        ] {
            assert!(snapshot(pool.unwrap()) == expected, "{pool:?}");
        }
    });
}

#[test]
fn a_snapshot_passes_between_a_separator_and_a_small_one() {
    let points = Points::tail(1500, 4, 0.5, 0);
    // Unix times, which floats would round to two minutes.
    let times = Vec::from_iter(points.values.iter().map(|&x| 1.7e9 + 10.0 * f64::from(x)));
    let pool = Rows::new(&times, 4).unwrap();
    let classes: [&dyn Class; 2] = [&Separator, &SmallSeparator];
    for (from, to) in [(classes[0], classes[1]), (classes[1], classes[0])] {
        let mut original = learner(Config::new(from, 4), pool);
        run_until(&mut original, &points.labels, |learner| learner.status().labels == 12);
        original.add(&pool.only(9).unwrap(), &[points.labels[9]]).unwrap();
        batch(&mut original, 2);
        for contents in [Contents::Everything, Contents::Labels] {
            let mut other = reopened_as(to, &original.to_snapshot(contents), Some(pool));
            assert!(other.entries().eq(original.entries()));
            assert_eq!(exported(&other), exported(&original));

            let mut back = reopened_as(&Separator, &other.to_snapshot(contents), None);
            let rows = sections::given_rows(&back.to_snapshot(contents));
            for (entry, row) in back.entries().zip(rows) {
                let given = &times[4 * if entry.row < FIRST_ID { entry.row } else { 9 }..];
                assert!(row.iter().zip(given).all(|(a, b)| (a - b).abs() < 1e-4), "{row:?}");
            }
            assert_eq!(run(&mut other, &points.labels), State::Converged);
            assert!(disagreement(&predictions(&other, pool), &points.labels) < 0.01);
        }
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

#[test]
fn growing_in_mid_flight_does_not_change_how_far_sliced_work_gets() {
    let sphere = Points::sphere(400, 30, 0);
    for gram_labels in [0, 200, 1024] {
        let [ample, grown] = [1024, 302].map(|max_labels| {
            let mut config = sphere.config(0);
            (config.committee, config.gram_labels, config.max_labels) =
                (16, gram_labels, max_labels);
            let mut learner = Learner::growing(config).unwrap();
            learner.set_pool(sphere.rows()).unwrap();
            learner.tell_many(&Vec::from_iter(0..300), &sphere.labels[..300]).unwrap();
            for row in 300..305 {
                learner.record(row, sphere.labels[row]).unwrap();
                learner.work(3).unwrap();
            }
            (learner.ask(), exported(&learner))
        });
        assert!(ample == grown, "{gram_labels}");
    }
}
