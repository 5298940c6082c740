//! Pools with far values in their first column, which set a scale that may hide the others.

use rand::RngExt;

use super::{Points, rng};

/// A name, what becomes of a Gaussian value given a uniform one, and the rule.
pub struct Case(pub &'static str, pub fn(f32, f32) -> f32, pub fn(&[f32]) -> bool);

/// `codes` share equally so many of the rows.
pub fn coded(x: f32, luck: f32, share: f32, codes: &[f32]) -> f32 {
    codes.get((luck / share * codes.len() as f32) as usize).copied().unwrap_or(x)
}

pub fn first_two(x: &[f32]) -> bool {
    x[0] + x[1] > 0.3
}

fn others(x: &[f32]) -> bool {
    x[1] + x[2] > 0.3
}

fn bursts(x: f32, luck: f32) -> f32 {
    if luck < 0.1 { 1000.0 * x } else { x }
}

pub const TWO_CODES: Case =
    Case("Two codes", |x, luck| coded(x, luck, 0.2, &[-9999.0, -8888.0]), first_two);

pub const IDLE_COLUMN: Case = Case(
    "A code in a column that does not matter",
    |x, luck| coded(x, luck, 0.2, &[-9999.0]),
    others,
);

pub const CASES: [Case; 16] = [
    Case("A code in 1% of rows", |x, luck| coded(x, luck, 0.01, &[-9999.0]), first_two),
    Case("A code in 70% of rows", |x, luck| coded(x, luck, 0.7, &[-9999.0]), first_two),
    Case("A code of 1e20", |x, luck| coded(x, luck, 0.1, &[1e20]), first_two),
    TWO_CODES,
    Case("Codes of both signs", |x, luck| coded(x, luck, 0.2, &[-999.0, 999.0]), first_two),
    Case(
        "Three codes among whole numbers",
        |x, luck| coded(x.round(), luck, 0.15, &[997.0, 998.0, 999.0]),
        first_two,
    ),
    IDLE_COLUMN,
    Case("A code beside a rare class", |x, luck| coded(x, luck, 0.1, &[-9999.0]), |x| x[0] > 2.0),
    Case(
        "A code that means a little",
        |x, luck| coded(x, luck, 0.2, &[1000.0]),
        |x| x[0] / 1000.0 + x[1] > 1.3,
    ),
    Case("A long tail", |x, _| (3.0 * x).exp(), first_two),
    Case("Bursts, where the quiet values matter", bursts, first_two),
    Case("Bursts, where they do not", bursts, |x| x[0] / 1000.0 + x[1] > 0.3),
    Case("Bursts that alone decide", bursts, |x| x[0] > 300.0),
    Case(
        "A code beside a flag that is on in 16% of rows",
        |x, luck| coded(f32::from(x > 1.0), luck, 0.1, &[999.0]),
        first_two,
    ),
    Case(
        "Glitches among whole numbers",
        |x, luck| if luck < 0.005 { 6.4e6 * luck } else { x.round() },
        first_two,
    ),
    Case(
        "Two rare codes beside a flag",
        |x, luck| coded(f32::from(x > 0.0), luck, 0.005, &[-9999.0, -999.0]),
        first_two,
    ),
];

impl Case {
    /// So many rows of five columns.
    pub fn points(&self, count: usize, seed: u64) -> Points {
        let (mut points, mut rng) = (Points::tail(count, 5, 0.0, seed), rng(!seed));
        points.values.iter_mut().step_by(5).for_each(|x| *x = self.1(*x, rng.random()));
        points.labelled(self.2)
    }
}
