//! The cache comes back whole, or not at all, and a forged one within bounds.

use super::*;
use crate::learner::stage::{Choose, Stage, Task, Update};
use crate::learner::{Source, State};

fn choosing(task: Task) -> Stage {
    Stage::Choose(Choose { task, ..Choose::default() })
}

/// The stage of a learner that is restored from one that was saved in `stage`.
fn stage_after_saving(stage: Stage) -> String {
    let mut learner = poolless(Config { source: Source::STREAM, reservoir: 2, ..config() });
    learner.progress.stage = stage;
    let snapshot = saved(&mut learner);
    assert_eq!(format!("{:?}", learner.progress.stage), format!("{stage:?}"));
    learner.restore(&snapshot).unwrap();
    format!("{:?}", learner.progress.stage)
}

#[test]
fn every_stage_comes_back() {
    for stage in [
        Stage::Survey { column: 5 },
        Stage::Update(Update::Draw { member: 5 }),
        Stage::Update(Update::Weigh { in_hand: 5 }),
        Stage::Update(Update::Part { member: 5 }),
        Stage::Update(Update::Move { member: 5, sweeps: 6 }),
        Stage::Update(Update::Repair { member: 5, record: 0.5, stalled: 6 }),
        Stage::Refresh { moves: 5 },
        Stage::Check,
        choosing(Task::Start),
        choosing(Task::Carry { next: 2, end: 3 }),
        choosing(Task::Scan { tried: 5 }),
        choosing(Task::Select),
        Stage::Waiting { question: Some(5) },
        Stage::IDLE,
    ] {
        assert_eq!(stage_after_saving(stage), format!("{stage:?}"));
    }
}

#[test]
fn a_forged_stage_cannot_run_for_ever() {
    let moving = |sweeps| Stage::Update(Update::Move { member: 0, sweeps });
    let carrying = |end| choosing(Task::Carry { next: 0, end });
    for (forged, bounded) in [
        (moving(u32::MAX), moving(64)),
        (Stage::Refresh { moves: 1 << 30 }, Stage::Refresh { moves: 64 * config().committee }),
        (carrying(1 << 30), carrying(config().shortlist)),
    ] {
        assert_eq!(stage_after_saving(forged), format!("{bounded:?}"));
    }
}

#[test]
fn a_pool_cannot_be_left_with_no_question_and_no_outcome() {
    let mut learner = taught(config());
    learner.progress.stage = Stage::IDLE;
    assert!(restored(config(), &saved(&mut learner)).ask().unwrap().is_some());
}

#[test]
fn all_progress_comes_back_at_any_point_of_a_round() {
    let (mut learner, mut copy) = (with_pool(config(), POOL), poolless(config()));
    let mut compare = |learner: &mut Owned| {
        let snapshot = saved(learner);
        copy.restore(&snapshot).unwrap();
        assert_eq!(progress(&copy), progress(learner));
        assert!(saved(&mut copy) == snapshot);
    };
    for (row, label) in [(2, 1), (0, 0)] {
        learner.record(row, label).unwrap();
        while learner.work(3).unwrap() {
            compare(&mut learner);
        }
    }
    assert_eq!(learner.ask_batch(&mut [0; 2]), Ok(2));
    learner.progress.conflict = Some(2);
    compare(&mut learner);
}

#[test]
fn saving_and_restoring_keep_what_was_measured() {
    let mut learner = poolless(config());
    learner.progress.check.diameters[1].psi = 1 << 40;
    learner.progress.check.draws = 3;
    (learner.progress.ledger.pool_rows, learner.progress.check.witness) = (1, Some(0));
    learner.progress.state = State::Converged;
    learner.open(None, &mut |round| {
        round.arrays.weights.fill(0.5);
        round.arrays.votes.fill(0x35);
    });
    for diameter in [None, Some(0.0), Some(0.25)] {
        learner.progress.diameter = diameter;
        let (before, mut copy) = (progress(&learner), poolless(config()));
        copy.restore(&saved(&mut learner)).unwrap();
        assert_eq!([progress(&learner), progress(&copy)], [&*before; 2]);
        copy.open(None, &mut |round| {
            assert!(round.arrays.weights.iter().all(|&weight| weight == 0.5));
            assert!(round.arrays.votes.iter().all(|&votes| votes == 0x35));
        });
    }
}

#[test]
fn a_cache_is_used_only_with_its_own_layout_length_and_settings() {
    let snapshot = saved(&mut taught(config()));
    let mut learner = poolless(config());
    let mut is_used = |snapshot: &[u8]| {
        learner.restore(snapshot).unwrap();
        assert_eq!(learner.status().labels, 3);
        learner.progress.learned == 3
    };
    let changed = |tag, place| forged(&snapshot, tag, place, words(&snapshot, tag)[place] + 1);
    assert!(is_used(&changed(CONF, MAX_LABELS)) && is_used(&changed(CONF, GRAM_LABELS)));
    let tuning = [SOURCE, 6, 9, 10].into_iter().chain(COMMITTEE..GRAM_LABELS).chain(18..24);
    for place in tuning {
        assert!(!is_used(&changed(CONF, place)), "word {place}");
    }
    assert!(!is_used(&changed(WORK, 0)));
    assert!(!is_used(&edited(&snapshot, WORK, |bytes| bytes.push(0))));
    assert!(!is_used(&edited(&snapshot, WORK, |bytes| bytes.truncate(bytes.len() - 1))));
}

#[test]
fn with_no_cache_a_poor_fit_stands_until_the_labels_are_learned_again() {
    // With no noise there is no review before a stop, and one would replace the finding anyway.
    let config = Config { noise: crate::base::label::Noise::None, ..config() };
    let snapshot = taught(config).to_snapshot(Contents::Labels);
    assert!(!restored(config, &snapshot).status().poor_fit);
    let mut learner = restored(config, &forged(&snapshot, LEDG, 6, 1));
    assert!(learner.status().poor_fit);
    assert_eq!(words(&saved(&mut learner), LEDG)[6], 1);
    learner.ask().unwrap();
    assert!(!learner.status().poor_fit);
}

#[test]
fn the_counts_in_a_forged_cache_stay_within_the_learner() {
    let snapshot = saved(&mut taught(config()));
    let all_ones = edited(&snapshot, WORK, |bytes| bytes[4..].fill(0xff));
    let mut learner = poolless(config());
    learner.restore(&all_ones).unwrap();

    let Progress { learned, logged, sampled, shortlisted, check, .. } = learner.progress;
    assert_eq!(learned, logged);
    assert_eq!((sampled, shortlisted), (config().sample_rows, config().shortlist));
    // Later sums must not overflow.
    assert!(check.draws <= u32::MAX / 2 && check.diameters[0].psi <= u64::MAX / 2);
    // A committee of 8 has only so many bits.
    learner.open(None, &mut |round| assert!(round.arrays.votes.iter().all(|&row| row == 0xff)));
}

#[test]
fn a_forged_batch_holds_only_unanswered_rows() {
    let mut learner = taught(config());
    learner.skip(3).unwrap();
    assert_eq!(learner.ask_batch(&mut [0; 2]), Ok(2));
    learner.progress.batch = 3;
    assert_eq!(restored(config(), &saved(&mut learner)).progress.batch, 2);
}

#[test]
fn a_snapshot_holds_none_of_the_memorys_junk() {
    let mut dirty = Learner::new(config(), vec![!0; config().memory_words().unwrap()]).unwrap();
    assert!(saved(&mut dirty) == saved(&mut poolless(config())));
}
