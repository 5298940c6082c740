//! Snapshots and exported models that dbal 0.1.0 wrote. Each later version must open them.

#[path = "version-1/cases.rs"]
mod cases;
mod common;
#[path = "../src/learner/snapshot/tests/sections.rs"]
mod sections;
#[expect(dead_code, reason = "its main is not called")]
#[path = "../examples/threshold.rs"]
mod threshold;

use cases::Case;
use common::*;
use dbal::{
    Answer, Config, Contents, FIRST_ID, Learner, Model, Rows, SmallSeparator, Source, State,
};
use sections::{given_rows, to_words};

fn file(name: &str, extension: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/version-1/{name}.{extension}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

/// What the learner that was saved showed of itself.
fn recorded(name: &str) -> String {
    String::from_utf8(file(name, "txt")).unwrap()
}

/// Opens a snapshot, with its pool set before and after, and again once it is saved as version 2.
fn open_whole<'a>(name: &str, case: &'a Case) -> Owned<'a> {
    let open = |snapshot: &[u8], pool_first: bool| {
        let (mut learner, has_pool) = (poolless(case.config), case.config.source == Source::POOL);
        if has_pool && pool_first {
            learner.set_pool(case.rows()).unwrap();
        }
        learner.restore(snapshot).unwrap();
        assert_eq!(case.describe(&learner), recorded(name));
        if has_pool && !pool_first {
            learner.set_pool(case.rows()).unwrap();
        }
        assert_eq!(case.describe(&learner), recorded(name));
        learner
    };
    let old = file(name, "snapshot");
    let [new, same] =
        [false, true].map(|first| open(&old, first).to_snapshot(Contents::Everything));
    assert!((old[4], new[4]) == (1, 2) && new == same);
    open(&new, false)
}

fn assert_converges(case: &Case, learner: &mut Owned<'_>) {
    let before = Vec::from_iter(learner.entries().take(learner.status().labels));
    case.teach(learner, usize::MAX);
    let status = learner.status();
    assert!(status.state == State::Converged && !status.poor_fit, "{status}");
    assert!(learner.entries().take(before.len()).eq(before));
    let labels = Vec::from_iter((0..cases::ROWS).map(|row| case.label(row)));
    let error = disagreement(&predictions(learner, case.rows()), &labels);
    assert!(error <= case.config.epsilon.into(), "{error}");
}

fn learnable() -> [(&'static str, Case); 5] {
    [
        ("times", cases::times()),
        ("unscaled", cases::unscaled()),
        ("stream", cases::stream()),
        ("trials", cases::trials()),
        ("degrees", cases::degrees(&threshold::Threshold)),
    ]
}

#[test]
fn each_snapshot_opens_whole_and_goes_on_to_converge() {
    for (name, case) in learnable() {
        println!("{name}");
        assert_converges(&case, &mut open_whole(name, &case));
    }
}

#[test]
fn the_settings_come_from_the_snapshot() {
    for (name, case) in learnable().into_iter().filter(|(name, _)| *name != "degrees") {
        assert_eq!(case.describe(&Learner::load(&file(name, "snapshot")).unwrap()), recorded(name));
    }
}

#[test]
fn a_small_separator_opens_a_snapshot_too() {
    let mut case = cases::times();
    case.config = Config::from_snapshot(&file("times", "snapshot")).unwrap();
    case.config.model = &SmallSeparator;
    let mut learner = poolless(case.config);
    learner.restore(&file("times", "snapshot")).unwrap();
    assert_eq!(case.describe(&learner), recorded("times"));

    // It scales the pool in its own way, which may round the model but not move it.
    let mut chances = [[0.0; cases::ROWS]; 2];
    learner.model().predict_proba(&case.rows(), &mut chances[0]).unwrap();
    learner.set_pool(case.rows()).unwrap();
    learner.model().predict_proba(&case.rows(), &mut chances[1]).unwrap();
    assert!(chances[0].iter().zip(chances[1]).all(|(old, new)| (old - new).abs() < 1e-5));
    assert_converges(&case, &mut learner);
}

#[test]
fn rows_are_worked_out_from_their_scaled_values() {
    let case = cases::times();
    let mut learner = open_whole("times", &case);
    let rows = given_rows(&learner.to_snapshot(Contents::Labels));
    for (entry, found) in learner.entries().zip(rows) {
        // The added examples are copies of rows 7 and 8.
        let given = case.row(entry.row.checked_sub(FIRST_ID).map_or(entry.row, |id| 7 + id));
        for (k, range) in [100.0, 0.001, 1e-6].into_iter().enumerate() {
            assert!((found[k] - given[k]).abs() < 1e-6 * range, "{found:?} for {given:?}");
        }
    }
}

#[test]
fn an_audit_goes_on() {
    let case = cases::times();
    let mut learner = open_whole("times", &case);
    let waiting = learner.entries().filter(|entry| entry.audit && entry.answer == Answer::Pending);
    let waiting = Vec::from_iter(waiting.map(|entry| entry.row));
    assert_eq!((learner.audit().unwrap().rows, audit_rows(&mut learner, 2)), (6, waiting));
}

#[test]
fn a_stream_takes_the_answer_that_was_due_and_gives_out_no_id_again() {
    let case = cases::stream();
    let mut learner = open_whole("stream", &case);
    let due = learner.entries().last().unwrap();
    learner.tell(due.row, 0).unwrap();
    assert_eq!((due.answer, learner.status().labels), (Answer::Pending, 11));
    assert_eq!(learner.add(&case.rows().only(0).unwrap(), &[case.label(0)]), Ok(due.row + 1));
}

#[test]
fn a_poor_fit_is_one_at_once_and_when_it_is_learned_again() {
    let case = cases::crossed();
    let mut learner = open_whole("crossed", &case);
    assert!(learner.status().poor_fit);
    learner.ask().unwrap();
    assert!(learner.status().poor_fit);
}

#[test]
fn an_exported_model_predicts_the_same_bits() {
    for (name, case) in [("times", cases::times()), ("trials", cases::trials())] {
        let words = to_words(&file(name, "model"));
        let model = Model::open(case.config.model, &words).unwrap();
        assert!(recorded(name).ends_with(&case.predictions(model)), "{name}");
    }
}

#[test]
fn the_snapshots_of_eight_bits_open_whole() {
    let files: [&[u8]; 2] = [
        include_bytes!("version-1/separator.snapshot"),
        include_bytes!("version-1/disjunction.snapshot"),
    ];
    // The 256 rows of eight bits. The label is 1 where bit 2 or bit 5 is on.
    let bytes: Vec<u8> = (0..=255).collect();
    let pool = Rows::bits(&bytes, 8).unwrap();
    let labels: Vec<i32> = (0..256).map(|row| (row & 0b10_0100 != 0).into()).collect();
    for file in files {
        let mut learner = Learner::load(file).unwrap();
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
        let mut relearned = Learner::load(&learner.to_snapshot(Contents::Labels)).unwrap();
        relearned.set_pool(pool).unwrap();
        relearned.ask().unwrap();
        assert_eq!(predictions(&relearned, pool), labels);
    }
}

#[test]
fn the_layout_is_as_its_page_says() {
    let file = include_bytes!("version-1/separator.snapshot");
    let words = to_words(file);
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
