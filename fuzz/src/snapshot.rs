//! The `snapshot` driver: a learner is saved, the bytes choose how to damage that, and the checksum
//! is put right so that the reader goes past it. Whatever is accepted is then used. An exported
//! model gets the same treatment. The offsets are those of docs/snapshot-format.md.

use std::mem::MaybeUninit;

use dbal::ffi::*;

use crate::input::Input;
use crate::session::Session;
use crate::settings;
use crate::table::Table;

const HEADER_WORDS: usize = 38;
const LENGTH: usize = 2;
const SUMMARY_WORDS: usize = 34;
const ENTRIES: usize = 35;
const ROW_WORDS: usize = 36;
/// The counts and cursors of the work in hand lie among the first so many words of the cache.
const PROGRESS_WORDS: usize = 64;

/// Returns whether the forged snapshot was accepted.
pub fn run(bytes: &[u8]) -> bool {
    let input = &mut Input(bytes);
    let mut session = Session::start(input);
    (0..input.below(8)).for_each(|_| session.step(input));
    use_forged_model(&mut session, input);

    let contents = if input.one_in(6) { DBAL_SAVE_LABELS } else { DBAL_SAVE_EVERYTHING };
    let forged = forge(&session.snapshot(contents), input);
    // A snapshot may lie at any alignment.
    let shifted = [&[0], &forged[..]].concat();
    let forged = &shifted[1..];

    let mut next = Session::new(saved_config(forged).unwrap_or(session.config));
    next.forged = true;
    let (pool, pool_first) = (session.pool, input.one_in(2));
    pool.iter().filter(|_| pool_first).for_each(|pool| next.set_pool(pool.clone(), false));
    let accepted = next.restore_from(forged, Default::default());
    pool.iter().filter(|_| !pool_first).for_each(|pool| next.set_pool(pool.clone(), true));
    while accepted && !input.is_empty() {
        next.step(input);
    }
    accepted
}

fn saved_config(snapshot: &[u8]) -> Option<dbal_config> {
    let (mut config, start) = (MaybeUninit::uninit(), snapshot.as_ptr().cast());
    let result = c!(dbal_config_from_snapshot(config.as_mut_ptr(), start, snapshot.len()));
    // SAFETY: a call that succeeds fills it.
    (result == DBAL_OK).then(|| unsafe { config.assume_init() }).filter(settings::is_small)
}

fn forge(snapshot: &[u8], input: &mut Input) -> Vec<u8> {
    let mut words: Vec<u32> =
        snapshot.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    words.pop();
    let entries = HEADER_WORDS + words[SUMMARY_WORDS] as usize;
    let entry_words = 3 + words[ROW_WORDS] as usize;
    let (count, end) = (words[ENTRIES] as usize, words.len());
    let cache = entries + count * entry_words;
    for _ in 0..=input.below(6) {
        let place = match input.below(8) {
            0 => input.below(HEADER_WORDS),
            1 => HEADER_WORDS + input.below(entries - HEADER_WORDS),
            2 => entries + input.below(count) * entry_words + input.below(4),
            3..=5 => cache + input.below(PROGRESS_WORDS),
            _ => input.below(end),
        };
        damage(&mut words[place % end], input);
    }

    let mut bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    if input.one_in(12) {
        bytes.resize(16 + input.below(bytes.len() + 16), 0);
        let length = bytes.len() as u32 + 4;
        bytes[4 * LENGTH..][..4].copy_from_slice(&length.to_le_bytes());
    }
    sealed(bytes)
}

/// Appends the checksum.
pub fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    static CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
    bytes.extend(CRC.checksum(&bytes).to_le_bytes());
    bytes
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
    words.push(fingerprint(&words));

    let dim = if (1..200).contains(&words[2]) { words[2] as usize } else { session.dim() };
    let table = Table::arbitrary(input, 5, dim, session.is_binary());
    let (mut labels, mut chances) = (vec![0; 5], vec![0.0; 5]);
    let (model, start, rows) = (session.config.model, words.as_ptr(), &table.rows());
    assert_eq!(
        c!(dbal_model_predict(model, start, words.len(), rows, labels.as_mut_ptr())),
        c!(dbal_model_predict_proba(model, start, words.len(), rows, chances.as_mut_ptr()))
    );
    assert!(labels.iter().all(|label| matches!(label, 0 | 1)));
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
