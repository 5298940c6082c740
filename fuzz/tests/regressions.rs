//! What fuzzing has found, each as the shortest calls that show it.

use dbal::{Config, Contents, Disjunction, Error, FIRST_ID, Learner, Rows, Source, State};
use dbal_fuzz::sections::{MODL, WORK, forged, forged_entry, words};

const DIM: usize = 4;

/// Every combination of the features, with row `i` the bits of `i`.
fn pool() -> Rows<'static> {
    Rows::bits(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15], DIM).unwrap()
}

/// The learner, restored with each word of its cache forged in turn.
fn forgeries(
    mut learner: Learner<'static, Vec<u64>>,
    word: u32,
) -> impl Iterator<Item = Learner<'static, Vec<u64>>> {
    let snapshot = learner.to_snapshot(Contents::Everything);
    (1..words(&snapshot, WORK).len()).map(move |place| {
        let mut restored = Learner::load(&forged(&snapshot, WORK, place, word)).unwrap();
        if restored.config().source == Source::POOL {
            restored.set_pool(pool()).unwrap();
        }
        restored
    })
}

fn small(source: &'static Source) -> Learner<'static, Vec<u64>> {
    let mut config = Config::new(&Disjunction, DIM);
    (config.source, config.committee, config.shortlist, config.sample_rows) = (source, 8, 16, 4);
    let mut learner = Learner::growing(config).unwrap();
    if source == Source::POOL {
        learner.set_pool(pool()).unwrap();
    }
    learner
}

#[test]
fn with_no_question_there_is_always_an_outcome() {
    for mut learner in forgeries(small(Source::POOL), 13) {
        assert!(learner.ask().unwrap().is_some() || learner.status().state != State::Learning);
    }
    for mut learner in forgeries(small(Source::TRIALS), 13) {
        let composed = learner.ask_trial(&mut [0; DIM]).unwrap();
        assert!(composed || learner.status().state != State::Learning);
    }
}

#[test]
fn a_forged_cache_gives_no_batch_from_outside_the_pool() {
    let mut learner = small(Source::POOL);
    let id = learner.add(&pool().only(3).unwrap(), &[1]).unwrap();
    learner.skip(id).unwrap();
    learner.ask().unwrap();
    for mut learner in forgeries(learner, 1000) {
        let mut rows = [0; 16];
        learner.ask_batch(&mut rows).unwrap();
        assert!(rows.iter().all(|&row| row < pool().count()), "{rows:?}");
    }
}

#[test]
fn a_forged_question_does_not_overfill_the_log() {
    let mut config = *small(Source::POOL).config();
    config.max_labels = 2;
    let mut learner = Learner::new(config, vec![0; config.memory_words().unwrap()]).unwrap();
    learner.set_pool(pool()).unwrap();
    learner.tell_many(&[1, 2], &[0, 1]).unwrap();
    // 12 is the stage that holds a question.
    let snapshot = learner.to_snapshot(Contents::Everything);
    learner.restore(&forged(&snapshot, WORK, 1, 12)).unwrap();
    assert!(learner.ask().unwrap().is_some());
    assert_eq!(learner.ask_batch(&mut [0; 4]), Ok(0));
    assert_eq!(learner.status().entries, 2);
}

#[test]
fn an_audit_row_from_outside_the_pool_is_refused_before_the_log_grows() {
    let mut learner = small(Source::POOL);
    learner.ask_audit(&mut [0; 3]).unwrap();
    let forged = forged_entry(&learner.to_snapshot(Contents::Labels), 0, 0, FIRST_ID as u32);

    let mut config = *learner.config();
    config.max_labels = 2;
    let mut learner = Learner::growing(config).unwrap();
    assert_eq!(learner.restore(&forged), Err(Error::DamagedSnapshot));
    assert_eq!(learner.config().max_labels, 2);
}

#[test]
fn a_forged_contradiction_keeps_no_question_from_a_longer_pool() {
    let mut config = *small(Source::POOL).config();
    config.noise = dbal::Noise::None;
    let mut learner = Learner::growing(config).unwrap();
    learner.set_pool(pool()).unwrap();
    assert_eq!(learner.tell(0, 1), Ok(State::Contradiction));
    // The stage that holds a question, and that question's row.
    let asking = forged(&learner.to_snapshot(Contents::Everything), WORK, 1, 12);
    learner.restore(&forged(&asking, WORK, 2, 15)).unwrap();
    learner.replace_pool(pool().only(0).unwrap()).unwrap();
    assert_eq!(learner.ask(), Ok(None));
}

#[test]
fn a_forged_literal_is_not_reported_past_the_last_feature() {
    let snapshot = small(Source::POOL).to_snapshot(Contents::Labels);
    let learner = Learner::load(&forged(&snapshot, MODL, 2, DIM as u32)).unwrap();
    assert_eq!(learner.model().literals().unwrap().count(), 0);
}

#[test]
fn a_batch_larger_than_the_pool_is_the_same_in_a_log_that_grows() {
    let [grown, ample] = [1, 100].map(|max_labels| {
        let mut config = *small(Source::POOL).config();
        config.max_labels = max_labels;
        let mut learner = Learner::growing(config).unwrap();
        learner.set_pool(pool()).unwrap();
        let mut rows = [0; 80];
        learner.ask_batch(&mut rows[..3]).unwrap();
        learner.skip(rows[0]).unwrap();
        (learner.ask_batch(&mut rows), rows)
    });
    assert_eq!(grown, ample);
}

#[test]
fn a_column_that_starts_to_vary_is_scaled_alike_before_and_after_a_restore() {
    let mut config = Config::new(&dbal::Separator, 2);
    (config.source, config.committee) = (Source::STREAM, 8);
    let mut learner = Learner::growing(config).unwrap();
    // The second column varies too little to have a scale, until the last row.
    learner.add(&Rows::new(&[0.0, 0.0, 1.0, 1e-33], 2).unwrap(), &[0, 1]).unwrap();
    learner.add(&Rows::new(&[0.5, 1e-30], 2).unwrap(), &[0]).unwrap();
    let restored = Learner::load(&learner.to_snapshot(Contents::Everything)).unwrap();
    let [a, b] = [learner, restored].map(|mut learner| {
        learner.add(&Rows::new(&[0.7, 0.0], 2).unwrap(), &[1]).unwrap();
        learner.to_snapshot(Contents::Everything)
    });
    assert!(a == b);
}

#[test]
fn a_conflict_follows_its_label_out_of_the_pool() {
    let mut config = Config::new(&Disjunction, DIM);
    config.noise = dbal::Noise::None;
    let mut learner = Learner::growing(config).unwrap();
    learner.set_pool(pool()).unwrap();
    // No feature is on in row 0.
    assert_eq!(learner.tell(0, 1), Ok(State::Contradiction));
    learner.replace_pool(pool().only(5).unwrap()).unwrap();
    assert_eq!(learner.status().conflict, Some(FIRST_ID));
}

#[test]
fn growing_for_a_class_takes_all_the_bytes_that_were_asked_for() {
    use dbal::ffi::*;
    let config = dbal_fuzz::settings::defaults(dbal_separator, DIM);
    let (mut learner, mut bytes, mut wanted) = (std::ptr::null_mut(), 0, 0);
    // SAFETY: each pointer is to a live variable, or to a vector of at least the stated length.
    unsafe {
        dbal_memory_size(&config, &mut bytes);
        let mut memory = vec![0_u64; bytes / 8];
        dbal_init(&config, memory.as_mut_ptr().cast(), bytes, &mut learner);
        dbal_allow_growth(learner);
        assert_eq!(dbal_add_class(learner, &mut 0), DBAL_ERROR_NEEDS_MEMORY);
        dbal_growth_size(learner, &mut wanted, &mut 0);
        let mut larger = vec![0_u64; wanted / 8];
        let result = dbal_grow(learner, larger.as_mut_ptr().cast(), bytes, &mut learner);
        assert_eq!(result, DBAL_ERROR_MEMORY_TOO_SMALL);
    }
}
