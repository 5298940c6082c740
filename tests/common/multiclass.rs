//! Problems of more than two classes.

use dbal::class::Class;
use dbal::{Config, Rows};
use rand::RngExt;

use super::{Owned, Points, dot, gaussian, predictions, rng};

/// The place of the largest score.
pub fn argmax(scores: impl Iterator<Item = f32>) -> i32 {
    (0..).zip(scores).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0
}

impl Points {
    /// Uniform points on the sphere, labelled by a hypothesis from the prior. `target` has each class's
    /// weights in turn.
    pub fn sectors(count: usize, dim: usize, classes: usize, seed: u64) -> Self {
        let (points, target) =
            (Self::sphere(count, dim, seed), gaussian(&mut rng(!seed), classes * dim));
        let label = |row| argmax(target.chunks(dim).map(|weights| dot(weights, row)));
        Self { labels: points.values.chunks(dim).map(label).collect(), target, ..points }
    }

    /// A unit Gaussian cluster for each class, with its centre drawn with deviation `spread`. The last
    /// class has this `share` of the points, and the others split the rest.
    pub fn blobs(
        count: usize,
        dim: usize,
        classes: usize,
        spread: f32,
        share: f64,
        seed: u64,
    ) -> Self {
        let rng = &mut rng(seed);
        let (centres, mut values) = (gaussian(rng, classes * dim), gaussian(rng, count * dim));
        let labels = values.chunks_mut(dim).map(|row| {
            let class =
                if rng.random_bool(share) { classes - 1 } else { rng.random_range(0..classes - 1) };
            row.iter_mut()
                .zip(&centres[class * dim..])
                .for_each(|(x, centre)| *x += spread * centre);
            class as i32
        });
        Self { dim, labels: labels.collect(), values, target: Vec::new() }
    }

    pub fn config_for(&self, model: &'static dyn Class, classes: usize, seed: u64) -> Config {
        let mut config = Config::new(model, self.dim);
        (config.classes, config.seed) = (classes, seed);
        config
    }

    /// The share of one class's points that the model finds.
    pub fn recall_of(&self, class: i32, learner: &Owned<'_>) -> f64 {
        let predicted = predictions(learner, self.rows());
        let found = predicted.iter().zip(&self.labels).filter(|&pair| pair == (&class, &class));
        found.count() as f64 / self.labels.iter().filter(|&&label| label == class).count() as f64
    }
}

/// The labels, each replaced with this chance by one of the other classes.
pub fn replaced(labels: &[i32], classes: usize, chance: f64, seed: u64) -> Vec<i32> {
    let (rng, classes) = (&mut rng(seed.rotate_left(32) ^ 7), classes as i32);
    let mut shift = || if rng.random_bool(chance) { rng.random_range(1..classes) } else { 0 };
    labels.iter().map(|label| (label + shift()) % classes).collect()
}

/// For each row, the share of a committee of 64 that votes for each class.
pub fn vote_shares(learner: &mut Owned<'_>, rows: Rows<'_>) -> Vec<Vec<f64>> {
    let width = learner.config().classes - 1;
    let mut votes = vec![0; rows.count() * width];
    learner.votes(&rows, &mut votes).unwrap();
    let shares = |masks: &[u64]| {
        let zeros = !masks.iter().fold(0, |all, mask| all | mask);
        [zeros].iter().chain(masks).map(|mask| f64::from(mask.count_ones()) / 64.0).collect()
    };
    votes.chunks(width).map(shares).collect()
}
