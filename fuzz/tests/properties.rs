//! The fuzz drivers, on seeded random bytes.

use std::collections::BTreeSet;
use std::panic::catch_unwind;

use dbal::class::Random;
use dbal::ffi::{DBAL_CONTRADICTION, DBAL_OK};

/// The driver's result for each seed.
fn results<T>(seeds: u64, length: usize, driver: fn(&[u8]) -> T) -> impl Iterator<Item = T> {
    (0..seeds).map(move |seed| {
        let mut random = Random::new(seed, 0);
        let bytes: Vec<u8> = (0..length).map(|_| random.bits() as u8).collect();
        catch_unwind(|| driver(&bytes)).unwrap_or_else(|_| panic!("seed {seed} failed"))
    })
}

#[test]
fn calls_in_any_order_keep_to_the_model_of_the_log() {
    let states: BTreeSet<_> = results(1000, 300, dbal_fuzz::calls::run).map(|s| s.state).collect();
    assert!(states.into_iter().eq(DBAL_OK..=DBAL_CONTRADICTION), "the runs reach every state");
}

#[test]
fn a_forged_snapshot_is_refused_or_safe_to_use() {
    let accepted = results(3000, 200, dbal_fuzz::snapshot::run).filter(|&ok| ok).count();
    assert!((1000..2900).contains(&accepted), "{accepted} were accepted");
}
