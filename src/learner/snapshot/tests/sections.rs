//! Takes snapshots apart and forges them, by docs/snapshot-format.md and with none of dbal's code.
//! The integration tests and the fuzz drivers use this file too.

#![allow(dead_code, reason = "each of its users needs only some of it")]

/// A section's four letters.
pub type Tag = [u8; 4];

/// The settings.
pub const CONF: Tag = *b"CONF";
/// The ledger.
pub const LEDG: Tag = *b"LEDG";
/// The model.
pub const MODL: Tag = *b"MODL";
/// The log's entries.
pub const ROWS: Tag = *b"ROWS";
/// The cache.
pub const WORK: Tag = *b"work";

/// The little-endian words of some bytes.
pub fn to_words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

/// The reverse of [`to_words`].
pub fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// What lies between a snapshot's length and its checksum.
pub fn body(snapshot: &[u8]) -> &[u8] {
    &snapshot[16..snapshot.len() - 4]
}

/// A snapshot around any body, with the right length and checksum.
pub fn sealed(version: u32, body: &[u8]) -> Vec<u8> {
    let length = body.len() as u64 + 20;
    summed([b"DBAL", &version.to_le_bytes()[..], &length.to_le_bytes(), body].concat())
}

/// Appends the checksum.
pub fn summed(mut bytes: Vec<u8>) -> Vec<u8> {
    static CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
    bytes.extend(CRC.checksum(&bytes).to_le_bytes());
    bytes
}

/// Each section's tag and contents.
pub fn split(snapshot: &[u8]) -> Vec<(Tag, Vec<u8>)> {
    let (mut sections, mut rest) = (Vec::new(), body(snapshot));
    while let Some((&tag, after)) = rest.split_first_chunk() {
        let (&length, after) = after.split_first_chunk().unwrap();
        let (contents, after) = after.split_at(u64::from_le_bytes(length) as usize);
        sections.push((tag, contents.to_vec()));
        rest = after;
    }
    sections
}

/// The reverse of [`split`].
pub fn join(sections: &[(Tag, Vec<u8>)]) -> Vec<u8> {
    let mut body = Vec::new();
    for (tag, contents) in sections {
        body.extend([tag, &(contents.len() as u64).to_le_bytes()[..], contents].concat());
    }
    sealed(2, &body)
}

/// One section's contents.
pub fn section(snapshot: &[u8], tag: Tag) -> Vec<u8> {
    split(snapshot).into_iter().find(|section| section.0 == tag).unwrap().1
}

/// The same as words.
pub fn words(snapshot: &[u8], tag: Tag) -> Vec<u32> {
    to_words(&section(snapshot, tag))
}

/// The snapshot after an edit to one section.
pub fn edited(snapshot: &[u8], tag: Tag, edit: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut sections = split(snapshot);
    edit(&mut sections.iter_mut().find(|section| section.0 == tag).unwrap().1);
    join(&sections)
}

/// The snapshot with one word of a section replaced.
pub fn forged(snapshot: &[u8], tag: Tag, place: usize, word: u32) -> Vec<u8> {
    edited(snapshot, tag, |bytes| bytes[4 * place..][..4].copy_from_slice(&word.to_le_bytes()))
}

/// Each entry's words: its key, its fingerprint, its mark and its row.
pub fn entries(snapshot: &[u8]) -> Vec<Vec<u32>> {
    let words = words(snapshot, ROWS);
    words[2..].chunks(3 + words[1] as usize).map(<[u32]>::to_vec).collect()
}

/// The snapshot with one word of an entry replaced.
pub fn forged_entry(snapshot: &[u8], slot: usize, place: usize, word: u32) -> Vec<u8> {
    forged(snapshot, ROWS, 2 + slot * entries(snapshot)[0].len() + place, word)
}

/// Each entry's row, unless the rows are written as features.
pub fn given_rows(snapshot: &[u8]) -> Vec<Vec<f64>> {
    let encoding = words(snapshot, ROWS)[0];
    let double = |pair: &[u32]| f64::from_bits(u64::from(pair[1]) << 32 | u64::from(pair[0]));
    let row = |entry: Vec<u32>| match encoding {
        1 => entry[3..].iter().map(|&word| f32::from_bits(word).into()).collect(),
        2 => entry[3..].chunks(2).map(double).collect(),
        _ => panic!("the encoding is {encoding}"),
    };
    entries(snapshot).into_iter().map(row).collect()
}

/// The same learner in the layout of version 1, with no cache. Its rows are taken for features.
pub fn as_version_1(snapshot: &[u8]) -> Vec<u8> {
    let (setup, ledger, model) =
        (words(snapshot, CONF), words(snapshot, LEDG), words(snapshot, MODL));
    let places =
        [3, 4, 5, 11, 17, 0, 2, 7, 8, 1, 6, 9, 10, 12, 13, 14, 15, 16, 18, 19, 20, 21, 22, 23];
    let mut entries = entries(snapshot);
    for entry in &mut entries {
        entry[2] = (entry[2] & 1) + [0, 0, 2, 3, 4, 6][entry[2] as usize >> 8 & 0xFF];
    }
    let sizes = [model.len() as u32, entries.len() as u32, words(snapshot, ROWS)[1]];
    let header = [&places.map(|place| setup[place])[..], &ledger[..6], &sizes, &[ledger[6] << 16]];
    sealed(1, &to_bytes(&[header.concat(), model, entries.concat()].concat()))
}
