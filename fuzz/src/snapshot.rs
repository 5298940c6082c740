//! The `snapshot` driver: a learner is saved, the bytes choose how to damage that, and the checksum
//! is put right so that the reader goes past it. Whatever is accepted is then used. An exported
//! model gets the same treatment. Some snapshots are first rewritten as version 1.

use std::mem::MaybeUninit;

use dbal::ffi::*;

use crate::growth::Capacity;
use crate::input::Input;
use crate::reads::chances_a_row;
use crate::sections::{self, CONF, ROWS, WORK, to_bytes, to_words};
use crate::session::Session;
use crate::settings;
use crate::table::Table;

/// Words in the header of version 1, after its length.
const OLD_HEADER_WORDS: usize = 34;
/// The counts and cursors of the work in hand lie among the first so many words of the cache.
const PROGRESS_WORDS: usize = 64;
const STAGE_BYTE: usize = 4;
/// In an exported model, the classes beyond two lie above so many bits of the dimension's word.
const DIM_BITS: u32 = 24;

/// Returns whether the forged snapshot was accepted.
pub fn run(bytes: &[u8]) -> bool {
    let input = &mut Input(bytes);
    let mut session = Session::start(input, Capacity::Fixed);
    (0..input.below(8)).for_each(|_| session.step(input));
    use_forged_model(&mut session, input);

    let contents = if input.one_in(6) { DBAL_SAVE_LABELS } else { DBAL_SAVE_EVERYTHING };
    let forged = forge(&session.snapshot(contents), input);
    // A snapshot may lie at any alignment.
    let shifted = [&[0], &forged[..]].concat();
    let forged = &shifted[1..];

    let mut config = saved_config(forged).unwrap_or(session.config);
    if config.model == dbal_separator() && input.one_in(3) {
        config.model = settings::small_separator(config.classes, input);
    }
    let capacity = input.pick(&[Capacity::Fixed, Capacity::Fixed, Capacity::Growing]);
    let mut next = Session::with_capacity(config, capacity, config.classes + 1);
    next.forged = true;
    let (pool, pool_first) = (session.pool, input.one_in(2));
    pool.iter().filter(|_| pool_first).for_each(|pool| next.set_pool(pool.clone(), false));
    let accepted = next.restore_from(forged, Default::default(), config.classes);
    pool.iter().filter(|_| !pool_first).for_each(|pool| next.set_pool(pool.clone(), true));
    while accepted && !input.is_empty() {
        next.step(input);
    }
    accepted
}

fn saved_config(snapshot: &[u8]) -> Option<dbal_config> {
    let (mut config, start) = (MaybeUninit::uninit(), snapshot.as_ptr().cast());
    let (out, bytes) = (config.as_mut_ptr(), size_of::<dbal_config>());
    let result = c!(dbal_config_from_snapshot_sized(out, bytes, start, snapshot.len()));
    // SAFETY: a call that succeeds fills it.
    (result == DBAL_OK).then(|| unsafe { config.assume_init() }).filter(settings::is_small)
}

fn forge(snapshot: &[u8], input: &mut Input) -> Vec<u8> {
    match input.below(12) {
        0..=8 => forge_sections(snapshot, input),
        9 => forge_body(2, snapshot, usize::MAX, input),
        _ => {
            let reach = input.pick(&[usize::MAX, OLD_HEADER_WORDS]);
            forge_body(1, &sections::as_version_1(snapshot), reach, input)
        }
    }
}

/// Leaves each section's tag and length right.
fn forge_sections(snapshot: &[u8], input: &mut Input) -> Vec<u8> {
    let mut sections = sections::split(snapshot);
    // The stage decides what the other words of the cache are used for.
    if let Some((_, cache)) = sections.iter_mut().find(|it| it.0 == WORK && input.one_in(3)) {
        cache[STAGE_BYTE] = input.below(16) as u8;
    }
    let entry_words = 3 + sections::words(snapshot, ROWS)[1] as usize;
    for _ in 0..=input.below(6) {
        let cache = sections.iter().position(|it| it.0 == WORK).filter(|_| input.one_in(2));
        let chosen = cache.unwrap_or_else(|| input.below(sections.len()));
        let (tag, bytes) = &mut sections[chosen];
        let mut words = to_words(bytes);
        let count = words.len();
        let place = match (*tag, input.one_in(4)) {
            (WORK, false) => input.below(PROGRESS_WORDS),
            (ROWS, false) => 2 + input.below(count / entry_words) * entry_words + input.below(4),
            _ => input.below(count),
        };
        damage(&mut words[place % count], input);
        bytes[..4 * count].copy_from_slice(&to_bytes(&words));
    }
    if input.one_in(12) {
        // `classes` is the last of the settings.
        let (_, settings) = sections.iter_mut().find(|it| it.0 == CONF).unwrap();
        *settings.last_chunk_mut().unwrap() =
            input.pick(&[2_u32, 3, 5, 16, 17, 1, 65]).to_le_bytes();
    }
    if input.one_in(6) {
        let chosen = input.below(sections.len());
        let length = sections[chosen].1.len();
        match input.below(5) {
            0 => sections[chosen].1.truncate(input.below(length)),
            1 => sections[chosen].1.resize(length + input.below(8 * entry_words), 0),
            2 => drop(sections.remove(chosen)),
            3 => sections.push(sections[chosen].clone()),
            _ => {
                sections[chosen].0 = input.pick(&sections.iter().map(|it| it.0).collect::<Vec<_>>())
            }
        }
    }
    sections::join(&sections)
}

/// Damages any of the body's first `reach` words.
fn forge_body(version: u32, snapshot: &[u8], reach: usize, input: &mut Input) -> Vec<u8> {
    let mut words = to_words(sections::body(snapshot));
    for _ in 0..input.below(4) {
        let place = input.below(words.len().min(reach));
        damage(&mut words[place], input);
    }
    let mut body = to_bytes(&words);
    if input.one_in(6) {
        body.resize(input.below(body.len() + 16), 0);
    }
    sections::sealed(version, &body)
}

fn damage(word: &mut u32, input: &mut Input) {
    *word = match input.below(6) {
        0 => input.below(16) as u32,
        1 => word.wrapping_add(input.pick(&[1, u32::MAX, 64])),
        2 => *word ^ 1 << input.below(32),
        3 => input.pick(&[u32::MAX, u32::MAX - 1, 1 << 31, (1 << 31) - 1, 1 << 30, 1 << 16]),
        4 => input.pick(&[f32::NAN, f32::INFINITY, f32::MAX, f32::MIN, -1.0, 1e-30]).to_bits(),
        _ => input.word(),
    };
}

fn use_forged_model(session: &mut Session, input: &mut Input) {
    let mut words = session.export();
    words.pop();
    if input.one_in(4) {
        words.truncate(4 + input.below(words.len()));
        words[3] = words.len() as u32 - 4;
    }
    for _ in 0..input.below(3) {
        let place = input.below(words.len());
        damage(&mut words[place], input);
    }
    if input.one_in(8) {
        words[2] = words[2] % (1 << DIM_BITS) + (input.pick(&[0, 1, 14, 15, 62, 63]) << DIM_BITS);
    }
    words.push(fingerprint(&words));

    let dim = words[2] as usize % (1 << DIM_BITS);
    let dim = if (1..200).contains(&dim) { dim } else { session.dim() };
    let table = Table::arbitrary(input, 5, dim, session.is_binary());
    let (model, start, rows) = (session.config.model, words.as_ptr(), &table.rows());
    let mut classes = 2;
    c!(dbal_model_classes(model, start, words.len(), &mut classes));
    assert!((2..=dbal::MAX_CLASSES).contains(&classes));
    let (mut labels, mut chances) = (vec![0; 5], vec![0.0; 5 * chances_a_row(classes)]);
    assert_eq!(
        c!(dbal_model_predict(model, start, words.len(), rows, labels.as_mut_ptr())),
        c!(dbal_model_predict_proba(model, start, words.len(), rows, chances.as_mut_ptr()))
    );
    assert!(labels.iter().all(|&label| (label as usize) < classes));
}

/// An exported model's checksum.
fn fingerprint(words: &[u32]) -> u32 {
    (0_u32..).zip(words).fold(0, |sum, (place, word)| {
        let mixed = (word ^ word >> 15).wrapping_add(place.wrapping_mul(0x9e37_79b1));
        let mixed = mixed.wrapping_mul(0x85eb_ca6b);
        sum.wrapping_add((mixed ^ mixed >> 13).wrapping_mul(0xc2b2_ae35))
    })
}

#[test]
fn the_forged_checksum_is_the_one_that_dbal_checks() {
    let words = Session::new(settings::defaults(dbal_separator, 3)).export();
    assert_eq!(fingerprint(&words[..words.len() - 1]), words[words.len() - 1]);
}
