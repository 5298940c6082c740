//! Ordinary pools that one fixed prior gets wrong.

use dbal::Rows;
use rand::RngExt;
use rand_distr::Exp1;

use super::{Points, gaussian, rng};

/// Rows as doubles, with their labels.
pub struct Table {
    pub dim: usize,
    pub values: Vec<f64>,
    pub labels: Vec<i32>,
}

impl Table {
    pub fn rows(&self) -> Rows<'_> {
        Rows::new(&self.values, self.dim).unwrap()
    }

    pub fn of(points: Points) -> Self {
        let values = points.values.iter().map(|&value| value.into()).collect();
        Self { dim: points.dim, values, labels: points.labels }
    }
}

/// Twenty clusters in 30 dimensions, of which ten are positive.
pub fn several_clusters(count: usize, seed: u64) -> Table {
    let rng = &mut rng(seed);
    let (centres, mut values, mut labels) = (gaussian(rng, 20 * 30), Vec::new(), Vec::new());
    for _ in 0..count {
        let cluster = rng.random_range(0..20);
        let row = gaussian(rng, 30).into_iter().zip(&centres[cluster * 30..]);
        values.extend(row.map(|(x, centre)| f64::from(x + 3.0 * centre)));
        labels.push((cluster < 10).into());
    }
    Table { dim: 30, values, labels }
}

/// Unix times through a year, where what matters is the hour or so between two of them.
pub fn start_and_end_times(count: usize, seed: u64) -> Table {
    let (rng, mut values, mut labels) = (&mut rng(seed), Vec::new(), Vec::new());
    for _ in 0..count {
        let (start, hours): (f64, f64) = (rng.random_range(1.7e9..1.73e9), rng.sample(Exp1));
        let others = gaussian(rng, 2);
        values.extend([start, start + 3600.0 * hours, others[0].into(), others[1].into()]);
        labels.push((hours + 2.0 * f64::from(others[0]) > 2.5).into());
    }
    Table { dim: 4, values, labels }
}

/// Six columns that each span many powers of ten, and a separator at the median.
pub fn log_normal_columns(count: usize, seed: u64) -> Table {
    let rng = &mut rng(seed);
    let values = Vec::from_iter(gaussian(rng, 6 * count).iter().map(|&x| f64::from(3.0 * x).exp()));
    let weights = gaussian(rng, 6);
    let score = |row: &[f64]| row.iter().zip(&weights).map(|(x, &w)| x * f64::from(w)).sum();
    let scores: Vec<f64> = values.chunks(6).map(score).collect();
    let mut sorted = scores.clone();
    sorted.sort_by(f64::total_cmp);
    let labels = scores.iter().map(|&score| (score > sorted[count / 2]).into()).collect();
    Table { dim: 6, values, labels }
}

/// The 2.5% at each end of one of four columns are positive.
pub fn both_tails(count: usize, seed: u64) -> Table {
    Table::of(Points::tail(count, 4, 0.0, seed).labelled(|x| x[0].abs() > 1.96))
}

pub fn plain_gaussian(count: usize, seed: u64) -> Table {
    Table::of(Points::tail(count, 10, 0.5, seed))
}
