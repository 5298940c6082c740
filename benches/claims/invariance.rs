//! The labels needed must not depend on the order of the rows, or on the units of the columns.

use dbal::{Config, Disjunction, Rows};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::common::{Points, Trials, learner, median, rng, run_until};
use crate::{POOL, Report};

type Order = (&'static str, fn(&Points, u64) -> Points);

const ORDERS: [Order; 4] = [
    ("shuffled", shuffled),
    ("sorted by class", |points, _| points.by_class(1)),
    ("classes with a period of 2", |points, _| points.by_class(2)),
    ("classes with a period of 100", |points, _| points.by_class(100)),
];

fn shuffled(points: &Points, seed: u64) -> Points {
    let mut order: Vec<usize> = (0..POOL).collect();
    order.shuffle(&mut rng(!seed));
    points.reordered(&order)
}

/// Each column is moved by up to a million spreads, and scaled by 1e-15 to 1e15.
fn in_other_units(points: &Points, seed: u64) -> Vec<f64> {
    let rng = &mut rng(!seed);
    let units: Vec<(f64, f64)> = (0..points.dim)
        .map(|_| (rng.random_range(-1e6..1e6), 10_f64.powf(rng.random_range(-15.0..15.0))))
        .collect();
    let values = points.values.iter().zip(units.iter().cycle());
    values.map(|(&value, (shift, scale))| (f64::from(value) + shift) * scale).collect()
}

fn labels_to_stop(config: Config, rows: Rows<'_>, labels: &[i32]) -> usize {
    run_until(&mut learner(config, rows), labels, |_| false).len()
}

fn compare(report: &mut Report, name: &str, plain: f64, runs: Vec<usize>) {
    report.within(
        &format!("{name}: % more labels"),
        100.0 * (median(runs) / plain - 1.0),
        -5.0..=5.0,
    );
}

/// Compares each order with the pool as it was drawn, and returns the labels that this takes.
fn orders(
    report: &mut Report,
    name: &str,
    problem: impl Fn(u64) -> (Points, Config) + Sync,
) -> f64 {
    let labels = |report: &Report, order: fn(&Points, u64) -> Points| {
        report.runs(200, |seed| {
            let (points, config) = problem(seed);
            let points = order(&points, seed);
            labels_to_stop(config, points.rows(), &points.labels)
        })
    };
    let plain = median(labels(report, |points, _| points.reordered(&Vec::from_iter(0..POOL))));
    report.show(&format!("{name}: labels at the stop"), plain);
    for (how, order) in ORDERS {
        let runs = labels(report, order);
        compare(report, &format!("{name}, {how}"), plain, runs);
    }
    plain
}

pub fn order_and_units(report: &mut Report) {
    for (name, threshold) in [("Gaussian, 31% positive", 0.5), ("Gaussian, 1% positive", 2.326)] {
        let problem = |seed| {
            let points = Points::tail(POOL, 10, threshold, seed);
            let config = points.config(seed);
            (points, config)
        };
        let plain = orders(report, name, problem);
        let runs = report.runs(200, |seed| {
            let (points, config) = problem(seed);
            let values = in_other_units(&points, seed);
            labels_to_stop(config, Rows::new(&values, points.dim).unwrap(), &points.labels)
        });
        compare(report, &format!("{name}, other units"), plain, runs);
    }
    orders(report, "Disjunction", |seed| {
        let trials = Trials::new(POOL, 100, 0.25, 4, seed);
        let values = trials.items.iter().map(|&item| item.into()).collect();
        let mut config = Config::new(&Disjunction, 100);
        config.seed = seed;
        (Points { dim: 100, values, labels: trials.labels(), target: Vec::new() }, config)
    });
}
