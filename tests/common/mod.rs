//! Problems with a known answer, shared by the tests and the benchmarks.

#![allow(dead_code, reason = "each test program uses only some of them")]

pub mod exact;
pub mod far;
pub mod hard;
pub mod multiclass;

use dbal::{Config, Disjunction, Learner, Noise, Rows, Separator, Source, State, Suspect};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

pub type Rng = Xoshiro256PlusPlus;
pub type Owned<'a> = Learner<'a, Vec<u64>>;

pub fn rng(seed: u64) -> Rng {
    Rng::seed_from_u64(seed)
}

pub fn poolless<'a>(config: Config) -> Owned<'a> {
    Learner::new(config, vec![0; config.memory_words().unwrap()]).unwrap()
}

pub fn learner(config: Config, pool: Rows<'_>) -> Owned<'_> {
    let mut learner = poolless(config);
    learner.set_pool(pool).unwrap();
    learner
}

/// Answers questions until the learner stops or `done` says so. Returns the rows asked about.
pub fn run_until(
    learner: &mut Owned<'_>,
    labels: &[i32],
    mut done: impl FnMut(&Owned<'_>) -> bool,
) -> Vec<usize> {
    let mut asked = Vec::new();
    while !done(learner) {
        let Some(row) = learner.ask().unwrap() else { break };
        learner.tell(row, labels[row]).unwrap();
        asked.push(row);
    }
    asked
}

pub fn run(learner: &mut Owned<'_>, labels: &[i32]) -> State {
    run_until(learner, labels, |_| false);
    learner.status().state
}

pub fn batch(learner: &mut Owned<'_>, size: usize) -> Vec<usize> {
    let mut rows = vec![0; size];
    let count = learner.ask_batch(&mut rows).unwrap();
    rows[..count].to_vec()
}

pub fn audit_rows(learner: &mut Owned<'_>, size: usize) -> Vec<usize> {
    let mut rows = vec![0; size];
    let count = learner.ask_audit(&mut rows).unwrap();
    rows[..count].to_vec()
}

pub fn suspects(learner: &mut Owned<'_>) -> Vec<Suspect> {
    let mut suspects = vec![Suspect::default(); learner.status().labels];
    assert_eq!(learner.suspects(&mut suspects), Ok(suspects.len()));
    suspects
}

/// Of the pairs of a wrong label and a right one: how many have the wrong one first, and the total.
pub fn ranked_pairs(suspects: &[Suspect], is_wrong: impl Fn(usize) -> bool) -> (usize, usize) {
    let (mut wrong, mut in_order) = (0, 0);
    for suspect in suspects {
        if is_wrong(suspect.row) { wrong += 1 } else { in_order += wrong }
    }
    (in_order, wrong * (suspects.len() - wrong))
}

pub fn as_stream(mut config: Config) -> Config {
    config.source = Source::STREAM;
    config
}

/// Offers each row and answers at once, until `done` says so. Returns the rows asked about.
pub fn stream(
    learner: &mut Owned<'_>,
    rows: Rows<'_>,
    labels: &[i32],
    mut done: impl FnMut(&Owned<'_>) -> bool,
) -> Vec<usize> {
    let mut asked = Vec::new();
    for (row, &label) in labels.iter().enumerate() {
        if let Some(id) = learner.offer(&rows.only(row).unwrap()).unwrap() {
            learner.tell(id, label).unwrap();
            asked.push(row);
            if done(learner) {
                break;
            }
        }
    }
    asked
}

pub fn trials_config(items: usize, noise: Noise, seed: u64) -> Config {
    let mut config = Config::new(&Disjunction, items);
    (config.source, config.noise, config.seed) = (Source::TRIALS, noise, seed);
    config
}

/// Runs the trials that the learner designs, until it stops. Returns them.
pub fn run_trials(learner: &mut Owned<'_>, mut fails: impl FnMut(&[u8]) -> bool) -> Vec<Vec<u8>> {
    let (mut items, mut trials) = (vec![0; learner.config().dim], Vec::new());
    while learner.ask_trial(&mut items).unwrap() {
        learner.add(&Rows::new(&items, items.len()).unwrap(), &[fails(&items).into()]).unwrap();
        trials.push(items.clone());
    }
    trials
}

pub fn exported(learner: &Owned<'_>) -> Vec<u32> {
    let mut words = vec![0; learner.model().export_words()];
    learner.model().export(&mut words).unwrap();
    words
}

pub fn predictions(learner: &Owned<'_>, rows: Rows<'_>) -> Vec<i32> {
    let mut labels = vec![0; rows.count()];
    learner.model().predict(&rows, &mut labels).unwrap();
    labels
}

/// The share of places where two lists of labels differ.
pub fn disagreement(a: &[i32], b: &[i32]) -> f64 {
    a.iter().zip(b).filter(|(a, b)| a != b).count() as f64 / a.len() as f64
}

/// The labels, each flipped with this chance.
pub fn flipped(labels: &[i32], chance: f64, seed: u64) -> Vec<i32> {
    let mut rng = rng(!seed);
    labels.iter().map(|&label| label ^ i32::from(rng.random_bool(chance))).collect()
}

pub fn median(mut values: Vec<usize>) -> f64 {
    values.sort_unstable();
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) as f64 / 2.0
}

pub fn gaussian(rng: &mut Rng, count: usize) -> Vec<f32> {
    (0..count).map(|_| rng.sample(StandardNormal)).collect()
}

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn unit(rng: &mut Rng, dim: usize) -> Vec<f32> {
    let vector = gaussian(rng, dim);
    let length = dot(&vector, &vector).sqrt();
    vector.iter().map(|x| x / length).collect()
}

/// Points with their right labels.
pub struct Points {
    pub dim: usize,
    pub values: Vec<f32>,
    pub labels: Vec<i32>,
    /// The direction that decides the labels, where one does.
    pub target: Vec<f32>,
}

impl Points {
    fn above(values: Vec<f32>, target: Vec<f32>, threshold: f32) -> Self {
        let dim = target.len();
        let labels = values.chunks(dim).map(|row| (dot(row, &target) > threshold).into()).collect();
        Self { dim, values, labels, target }
    }

    /// Uniform points on the sphere, and a random separator through its centre.
    pub fn sphere(count: usize, dim: usize, seed: u64) -> Self {
        let rng = &mut rng(seed);
        Self::above((0..count).flat_map(|_| unit(rng, dim)).collect(), unit(rng, dim), 0.0)
    }

    /// Gaussian points, positive beyond `threshold` standard deviations in a random direction.
    pub fn tail(count: usize, dim: usize, threshold: f32, seed: u64) -> Self {
        let rng = &mut rng(seed);
        Self::above(gaussian(rng, count * dim), unit(rng, dim), threshold)
    }

    /// Twenty unit Gaussian clusters, their centres drawn with deviation `spread`. One of them
    /// holds 1% of the points, and is the positive class.
    pub fn clusters(count: usize, dim: usize, spread: f32, seed: u64) -> Self {
        let rng = &mut rng(seed);
        let centres = gaussian(rng, 20 * dim);
        let (mut values, mut labels) = (gaussian(rng, count * dim), Vec::new());
        for row in values.chunks_mut(dim) {
            let cluster = if rng.random_bool(0.01) { 0 } else { rng.random_range(1..20) };
            row.iter_mut()
                .zip(&centres[cluster * dim..])
                .for_each(|(x, centre)| *x += spread * centre);
            labels.push((cluster == 0).into());
        }
        Self { dim, values, labels, target: Vec::new() }
    }

    /// The same points, labelled by another rule.
    pub fn labelled(self, rule: impl Fn(&[f32]) -> bool) -> Self {
        let labels = self.values.chunks(self.dim).map(|row| rule(row).into()).collect();
        Self { labels, target: Vec::new(), ..self }
    }

    /// The same points in another order.
    pub fn reordered(&self, order: &[usize]) -> Self {
        let values = order.iter().flat_map(|&row| self.row(row)).copied().collect();
        let labels = order.iter().map(|&row| self.labels[row]).collect();
        Self { dim: self.dim, values, labels, target: self.target.clone() }
    }

    /// Sorted by class, cut into `period` runs, and dealt from each run in turn.
    pub fn by_class(&self, period: usize) -> Self {
        let mut sorted: Vec<usize> = (0..self.labels.len()).collect();
        sorted.sort_by_key(|&row| self.labels[row]);
        let run = sorted.len().div_ceil(period);
        let dealt = (0..run).flat_map(|turn| sorted.iter().skip(turn).step_by(run));
        self.reordered(&dealt.copied().collect::<Vec<_>>())
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.dim..][..self.dim]
    }

    pub fn rows(&self) -> Rows<'_> {
        Rows::new(&self.values, self.dim).unwrap()
    }

    pub fn config(&self, seed: u64) -> Config {
        let mut config = Config::new(&Separator, self.dim);
        config.seed = seed;
        config
    }

    /// The paper's class: through the origin, with no scaling.
    pub fn paper_config(&self, noise: Noise, epsilon: f32, seed: u64) -> Config {
        let mut config = self.config(seed);
        (config.bias, config.standardize, config.noise, config.epsilon) =
            (false, false, noise, epsilon);
        config
    }

    /// The angle between the model and the target, over pi. On the sphere that is its true error.
    pub fn angle(&self, learner: &Owned<'_>) -> f64 {
        let mut weights = vec![0.0; self.dim];
        learner.model().weights(&mut weights).unwrap();
        let along: f64 = weights.iter().zip(&self.target).map(|(w, &t)| w * f64::from(t)).sum();
        let length = weights.iter().map(|w| w * w).sum::<f64>().sqrt().max(f64::MIN_POSITIVE);
        (along / length).clamp(-1.0, 1.0).acos() / std::f64::consts::PI
    }

    /// The share of the positive points that the model finds.
    pub fn recall(&self, learner: &Owned<'_>) -> f64 {
        let predicted = predictions(learner, self.rows());
        let found: i32 = predicted.iter().zip(&self.labels).map(|(a, b)| a * b).sum();
        f64::from(found) / f64::from(self.labels.iter().sum::<i32>())
    }
}

/// Trials over on-or-off items, which fail when a culprit is on.
pub struct Trials {
    pub dim: usize,
    /// One byte an item.
    pub items: Vec<u8>,
    pub culprits: Vec<usize>,
}

impl Trials {
    pub fn new(count: usize, dim: usize, on: f64, culprits: usize, seed: u64) -> Self {
        let rng = &mut rng(seed);
        let items = (0..count * dim).map(|_| rng.random_bool(on).into()).collect();
        let mut culprits = rand::seq::index::sample(rng, dim, culprits).into_vec();
        culprits.sort_unstable();
        Self { dim, items, culprits }
    }

    /// Redraws one item, to be on in this share of the trials.
    pub fn redraw(&mut self, item: usize, on: f64, seed: u64) {
        let mut rng = rng(seed.rotate_left(32) ^ 1);
        self.items.chunks_mut(self.dim).for_each(|row| row[item] = rng.random_bool(on).into());
    }

    pub fn labels(&self) -> Vec<i32> {
        let fails = |row: &[u8]| self.culprits.iter().any(|&item| row[item] == 1);
        self.items.chunks(self.dim).map(|row| fails(row).into()).collect()
    }

    pub fn row(&self, row: usize) -> &[u8] {
        &self.items[row * self.dim..][..self.dim]
    }

    pub fn rows(&self) -> Rows<'_> {
        Rows::new(&self.items, self.dim).unwrap()
    }

    pub fn config(&self, noise: Noise, epsilon: f32, seed: u64) -> Config {
        let mut config = Config::new(&Disjunction, self.dim);
        (config.noise, config.epsilon, config.seed) = (noise, epsilon, seed);
        config
    }
}

pub fn literals(learner: &Owned<'_>) -> Vec<usize> {
    learner.model().literals().unwrap().collect()
}

/// The same trials, to be learned with each class.
pub fn with_each_class(test: impl Fn(Config, &Trials)) {
    let trials = Trials::new(1500, 24, 0.25, 2, 0);
    test(Config::new(&Separator, 24), &trials);
    test(Config::new(&Disjunction, 24), &trials);
}
