//! The start, the sections and the checksum.

use super::*;

#[test]
fn a_snapshot_is_its_sections_between_a_start_and_a_checksum() {
    for (contents, has_cache) in [(Contents::Everything, true), (Contents::Labels, false)] {
        let snapshot = taught(config()).to_snapshot(contents);
        let sections = split(&snapshot);
        assert!(join(&sections) == snapshot);
        let has = |tag| sections.iter().any(|section| section.0 == tag);
        assert_eq!([CONF, LEDG, MODL, ROWS, WORK].map(has), [true, true, true, true, has_cache]);
    }
}

#[test]
fn sections_may_come_in_any_order() {
    let snapshot = saved(&mut taught(config()));
    let reversed = join(&Vec::from_iter(split(&snapshot).into_iter().rev()));
    assert!(saved(&mut restored(config(), &reversed)) == snapshot);
}

#[test]
fn an_unknown_section_is_skipped_only_if_its_tag_starts_in_lower_case() {
    let mut learner = taught(config());
    let snapshot = saved(&mut learner);
    for place in 0..=split(&snapshot).len() {
        let with = |tag: &Tag| {
            let mut sections = split(&snapshot);
            sections.insert(place, (*tag, vec![7; place]));
            join(&sections)
        };
        for tag in [b"aBCD", b"zzzz"] {
            assert!(saved(&mut restored(config(), &with(tag))) == snapshot);
        }
        for tag in [b"Abcd", b"ZZZZ"] {
            assert_refused(&mut learner, &with(tag), Error::NewerSnapshot);
            assert_eq!(Config::from_snapshot(&with(tag)).err(), Some(Error::NewerSnapshot));
        }
    }
}

#[test]
fn what_only_a_later_version_could_write_is_refused_as_newer() {
    let mut learner = taught(config());
    let snapshot = saved(&mut learner);
    for newer in [
        // A later version may have nothing else in common with this one.
        sealed(3, &[]),
        edited(&snapshot, CONF, |bytes| bytes.extend([0; 4])),
        edited(&snapshot, LEDG, |bytes| bytes.extend([0; 4])),
        forged(&snapshot, ROWS, 0, 3),
    ] {
        assert_refused(&mut learner, &newer, Error::NewerSnapshot);
    }
}

#[test]
fn a_shorter_ledger_ends_in_zeros() {
    let snapshot = saved(&mut taught(config()));
    let short = edited(&snapshot, LEDG, |bytes| bytes.truncate(4 * 7));
    assert_ne!(words(&snapshot, LEDG)[7], 0);
    assert!(saved(&mut restored(config(), &short)) == forged(&snapshot, LEDG, 7, 0));
}

#[test]
fn a_right_checksum_is_not_enough() {
    let mut learner = taught(config());
    let snapshot = learner.to_snapshot(Contents::Labels);
    let mut refuse = |bytes: &[u8]| assert_refused(&mut learner, bytes, Error::DamagedSnapshot);
    refuse(&summed([b"dbal", &snapshot[4..snapshot.len() - 4]].concat()));
    refuse(&edited(&snapshot, ROWS, |bytes| bytes.truncate(7)));
    for tag in [CONF, LEDG, MODL, ROWS] {
        refuse(&join(&Vec::from_iter(split(&snapshot).into_iter().filter(|it| it.0 != tag))));
    }
    for (version, whole) in [(1, as_version_1(&snapshot)), (2, snapshot)] {
        (0..body(&whole).len()).for_each(|cut| refuse(&sealed(version, &body(&whole)[..cut])));
    }
    refuse(&sealed(2, &[&b"more"[..], &u64::MAX.to_le_bytes()].concat()));
}

#[test]
fn a_wrong_checksum_is_refused_and_bytes_after_it_are_ignored() {
    let mut learner = poolless(config());
    let mut snapshot = saved(&mut learner);
    let last = snapshot.len() - 5;
    snapshot.push(0xff);
    assert_eq!(learner.restore(&snapshot), Ok(()));
    snapshot[last] ^= 1;
    assert_refused(&mut learner, &snapshot, Error::DamagedSnapshot);
}
