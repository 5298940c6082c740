//! Reads the snapshots of dbal 0.1: a fixed header, the model, entries whose rows are their features,
//! and a cache that is of no use now.

use super::format::{EntryHead, FEATURES, Saved, take};
use crate::base::slices::at;
use crate::learner::progress::Ledger;
use crate::log::mark::{Mark, Standing};

/// Where each setting of that time lies in the header, in words from the seed.
const SETTINGS: [u8; 19] = [2, 10, 7, 8, 11, 12, 3, 13, 14, 15, 16, 17, 4, 18, 19, 20, 21, 22, 23];

pub(super) fn read<'a>(saved: &mut Saved<'a>, mut body: &'a [u8]) -> Option<()> {
    let settings: [u32; 24] = take(&mut body)?;
    let [seed_low, seed_high, _, _, _, class, dim, _, _, source, ..] = settings;
    let setup = &mut saved.setup;
    (setup.class, setup.source, setup.dim, setup.seed) =
        (class, source, dim, [seed_low, seed_high]);
    for (word, place) in setup.words.iter_mut().zip(SETTINGS) {
        *word = at(&settings, place.into());
    }

    let [ids, questions, quiet_rows, pool_rows, pool_print, audit_drift] = take(&mut body)?;
    let [summary_words, entries, row_words, flags]: [u32; 4] = take(&mut body)?;
    let (poor_fit, asked) = (flags >> 16, 0);
    saved.ledger =
        Ledger { ids, questions, quiet_rows, pool_rows, pool_print, audit_drift, poor_fit, asked };
    (saved.encoding, saved.row_words) = (FEATURES, row_words);
    saved.migrate = Some(migrate);
    saved.summary = body.split_off(..(summary_words as usize).checked_mul(4)?)?;
    saved.entries = body.get(..saved.entry_size().checked_mul(entries as usize)?)?;
    Some(())
}

/// A mark was one number: the label, or 2 for unanswered or 3 for skipped; plus 4 in an audit. It did
/// not say whether dbal had asked.
fn migrate(head: &mut EntryHead) {
    let Mark { label: number, standing: high_byte } = head.mark;
    let standing = match (number, high_byte.0 | head.forecast.0) {
        (0 | 1, 0) => Standing::VOLUNTEERED,
        (2, 0) => Standing::PENDING,
        (3, 0) => Standing::SKIPPED,
        (4 | 5, 0) => Standing::AUDITED,
        (6, 0) => Standing::PENDING_AUDIT,
        _ => Standing(u8::MAX),
    };
    head.mark = Mark { label: (number % 4 == 1).into(), standing };
}
