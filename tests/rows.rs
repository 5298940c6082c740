//! The same numbers mean the same in every format and layout, and impossible tables are refused.

mod common;

use common::*;
use dbal::{Config, Disjunction, Error, Format, MAX_ROWS, Rows, Separator, Votes};

/// A table of zeros and ones in each format: its bytes, cells in a row, and bytes in a cell.
fn encodings(trials: &Trials) -> [(Format, Vec<u8>, usize, usize); 5] {
    let (items, dim) = (|| trials.items.iter().copied(), trials.dim);
    let pack = |eight: &[u8]| eight.iter().rfold(0, |byte, item| byte << 1 | item);
    let packed = trials.items.chunks(dim).flat_map(|row| row.chunks(8).map(pack));
    [
        (Format::U8, items().collect(), dim, 1),
        (Format::I16, items().flat_map(|item| i16::from(item).to_le_bytes()).collect(), dim, 2),
        (Format::F32, items().flat_map(|item| f32::from(item).to_le_bytes()).collect(), dim, 4),
        (Format::F64, items().flat_map(|item| f64::from(item).to_le_bytes()).collect(), dim, 8),
        (Format::Bits, packed.collect(), dim.div_ceil(8), 1),
    ]
}

#[test]
fn every_format_by_rows_or_by_columns_gives_the_same_run() {
    let (count, dim) = (300, 70);
    let trials = Trials::new(count, dim, 0.25, 2, 0);
    for config in [Config::new(&Separator, dim), Config::new(&Disjunction, dim)] {
        let outcome = |pool: Rows<'_>| {
            let mut learner = learner(config, pool);
            let asked = run_until(&mut learner, &trials.labels(), |l| l.status().labels == 10);
            (asked, exported(&learner), predictions(&learner, pool))
        };
        let expected = outcome(trials.rows());
        for (format, by_rows, cells, size) in encodings(&trials) {
            let column = |k| by_rows.chunks(size).skip(k).step_by(cells).flatten().copied();
            let by_columns = Vec::from_iter((0..cells).flat_map(column));
            for (bytes, strides) in
                [(&by_rows, [cells * size, size]), (&by_columns, [size, count * size])]
            {
                let pool = Rows::strided(bytes, format, count, dim, strides.map(|s| s as isize));
                assert!(outcome(pool.unwrap()) == expected, "{format:?}, strides {strides:?}");
            }
        }
    }
}

#[test]
fn a_table_that_its_bytes_cannot_hold_is_refused() {
    let refusal = |count, strides| Rows::strided(&[0; 24], Format::F32, count, 2, strides).err();
    assert_eq!([refusal(3, [8, 4]), refusal(3, [-8, -4]), refusal(MAX_ROWS, [0, 4])], [None; 3]);
    for (count, strides) in [(4, [8, 4]), (3, [8, 5]), (3, [-9, 4]), (3, [isize::MAX, 4])] {
        assert_eq!(refusal(count, strides), Some(Error::RowLayout), "{count} rows, {strides:?}");
    }
    assert_eq!(refusal(MAX_ROWS + 1, [0, 4]), Some(Error::TooManyRows));
}

#[test]
fn no_diameter_is_estimated_from_no_rows() {
    let mut learner = learner(Config::new(&Separator, 1), Rows::new(&[1.0, 2.0], 1).unwrap());
    let none = Rows::new::<f32>(&[], 1).unwrap();
    assert_eq!(learner.estimate_diameter(&none), Err(Error::EmptyPool));
    assert_eq!(Votes::new(&[], 8).unwrap().diameter(), Err(Error::EmptyPool));
}

#[test]
fn rows_and_labels_that_differ_in_number_are_refused() {
    let mut learner = learner(Config::new(&Separator, 1), Rows::new(&[1.0, 2.0], 1).unwrap());
    assert_eq!(learner.tell_many(&[0, 1], &[1]), Err(Error::LabelCount));
    assert_eq!(learner.status().entries, 0);
}
