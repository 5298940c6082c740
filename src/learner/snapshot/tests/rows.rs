//! How a separator's rows are written.

use super::*;
use crate::class::Class;
use crate::class::separator::{Separator, SmallSeparator};
use crate::rows::read::PIECE;

/// Wider than the pieces in which rows are converted.
const WIDTH: usize = PIECE + 3;

/// A learner that is given `values` as examples, once it has a scaling from its pool.
fn with_examples(class: &'static dyn Class, values: &[f64]) -> Owned {
    static POOL: [u8; 3 * WIDTH] =
        *[[0; WIDTH], [1; WIDTH], [3; WIDTH]].as_flattened().first_chunk().unwrap();
    let mut learner = poolless(Config { model: class, dim: WIDTH, ..config() });
    learner.set_pool(Rows::new(&POOL, WIDTH).unwrap()).unwrap();
    let rows = Rows::new(values, WIDTH).unwrap();
    learner.record_examples(&rows, &[0, 1][..rows.count()]).unwrap();
    learner
}

#[test]
fn rows_come_back_exactly_as_given_and_as_floats_where_those_will_do() {
    let (floats, doubles) = (1, 2);
    // The scaling would clamp the large values, and lose the small ones beside its centre.
    let odd_values = [
        (-0.0, floats),
        (f64::from(-9e29_f32), floats),
        (f64::from(1e-42_f32), floats),
        (0.1, doubles),
        (1_700_000_000.25, doubles),
        (9e29, doubles),
        (1e-300, doubles),
    ];
    for (odd, encoding) in odd_values {
        let mut values = Vec::from_iter((1..2 * WIDTH).map(|value| value as f64));
        values.push(odd);
        let snapshot = saved(&mut with_examples(&Separator, &values));
        assert_eq!(words(&snapshot, ROWS)[..2], [encoding, encoding * WIDTH as u32]);
        let bits = |values: Vec<f64>| Vec::from_iter(values.into_iter().map(f64::to_bits));
        assert_eq!(bits(given_rows(&snapshot).concat()), bits(values));
        assert!(saved(&mut Learner::load(&snapshot).unwrap()) == snapshot, "{odd}");
    }
}

#[test]
fn a_small_separator_writes_its_rows_as_scaled() {
    let values = Vec::from_iter((0..2 * WIDTH).map(|value| value as f64));
    let snapshot = saved(&mut with_examples(&SmallSeparator, &values));
    assert_eq!(words(&snapshot, ROWS)[..2], [0, WIDTH as u32]);
    let model = words(&snapshot, MODL);
    for (entry, row) in entries(&snapshot).iter().zip(values.chunks(WIDTH)) {
        for (k, &value) in row.iter().enumerate() {
            let [centre, rest, scale] = [1, 2, 3]
                .map(|array| f32::from_bits(model[3 + array * WIDTH.next_multiple_of(16) + k]));
            assert_eq!(f32::from_bits(entry[3 + k]), (value as f32 - centre - rest) * scale);
        }
    }
}
