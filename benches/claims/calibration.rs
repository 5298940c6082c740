//! Whether the reported diameter is the truth.
//!
//! If the target is drawn from the prior and the committee from the posterior, then the target is
//! like one more member. A member's true error and the diameter then have the same mean.

use dbal::{Config, Curve, Noise, Rows};
use rand::RngExt;
use rand_distr::Beta;

use crate::common::{Owned, Points, Trials, dot, flipped, gaussian, learner, rng, run_until};
use crate::{POOL, Report};

/// Rows beyond the pool, on which true errors are measured.
const FRESH: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Case {
    NoNoise,
    NoiseFromPrior,
    /// `noise = auto` with right labels, where even an exact sampler is cautious.
    AutoButRight,
}

const CASES: [Case; 3] = [Case::NoNoise, Case::NoiseFromPrior, Case::AutoButRight];

impl Case {
    fn noise(self) -> Noise {
        if self == Self::NoNoise { Noise::None } else { Noise::Auto }
    }
}

/// At each label count: the members' mean true error, and the diameter that the learner claims.
fn measure(
    mut learner: Owned<'_>,
    answers: &[i32],
    fresh: Rows<'_>,
    truth: &[i32],
    counts: &[usize],
) -> Vec<[f64; 2]> {
    let mut votes = vec![0; FRESH];
    let at_count = |&count: &usize| {
        run_until(&mut learner, answers, |learner| learner.status().labels >= count);
        learner.votes(&fresh, &mut votes).unwrap();
        let members = learner.config().committee;
        let wrong = |(votes, &label): (&u64, &i32)| {
            if label == 1 { members as u32 - votes.count_ones() } else { votes.count_ones() }
        };
        let mistakes: u32 = votes.iter().zip(truth).map(wrong).sum();
        [f64::from(mistakes) / (members * FRESH) as f64, learner.status().diameter.into()]
    };
    counts.iter().map(at_count).collect()
}

fn report_ratios(
    report: &mut Report,
    name: &str,
    case: Case,
    counts: &[usize],
    runs: &[Vec<[f64; 2]>],
) {
    for (place, count) in counts.iter().enumerate() {
        let [error, claimed] =
            [0, 1].map(|part| runs.iter().map(|run| run[place][part]).sum::<f64>());
        let diameter = claimed / runs.len() as f64;
        if diameter > 0.02 {
            let least = if case == Case::AutoButRight { 0.0 } else { 0.85 };
            let name = format!(
                "{name}, {case:?}, {count} labels, diameter {diameter:.3}: true over claimed"
            );
            report.within(&name, error / claimed, least..=1.15);
        }
    }
}

/// Labels as the separator's prior has them: Gaussian weights, a blur and a flip rate.
fn labels_from_prior(sphere: &Points, seed: u64) -> Vec<i32> {
    let rng = &mut rng(seed.rotate_left(40) ^ 7);
    let weights = gaussian(rng, sphere.dim);
    let length = dot(&weights, &weights).sqrt();
    let blur = rng.random_range(0.003_f32.sqrt()..1.0).powi(2);
    let flip_rate = 0.5 * rng.sample(Beta::new(1.0, 19.0).unwrap());
    let blurred = |(row, xi): (usize, f32)| {
        i32::from(length * dot(sphere.row(row), &sphere.target) + blur * xi > 0.0)
    };
    let labels: Vec<i32> = gaussian(rng, POOL).into_iter().enumerate().map(blurred).collect();
    flipped(&labels, flip_rate, seed)
}

/// `effort` may change the settings.
pub fn separators(report: &mut Report, dim: usize, seeds: u64, effort: fn(Config) -> Config) {
    let counts = [1, 2, 3, 4].map(|multiple| multiple * dim);
    for case in CASES {
        let runs = report.runs(seeds, |seed| {
            let sphere = Points::sphere(POOL + FRESH, dim, seed);
            let (pool, fresh) = sphere.values.split_at(POOL * dim);
            let learner = learner(
                effort(sphere.paper_config(case.noise(), 0.0, seed)),
                Rows::new(pool, dim).unwrap(),
            );
            let noisy = (case == Case::NoiseFromPrior).then(|| labels_from_prior(&sphere, seed));
            let answers = noisy.as_ref().unwrap_or(&sphere.labels);
            measure(
                learner,
                answers,
                Rows::new(fresh, dim).unwrap(),
                &sphere.labels[POOL..],
                &counts,
            )
        });
        report_ratios(report, &format!("Sphere, d = {dim}"), case, &counts, &runs);
    }
}

/// The target is a member of another curve's committee, before that has had any label.
fn curves(report: &mut Report, dim: usize) {
    let counts = [10, 20, 40, 80, 160];
    for case in [Case::NoNoise, Case::AutoButRight] {
        let runs = report.runs(300, |seed| {
            let points = Points::tail(POOL + FRESH, dim, 0.0, seed);
            let [pool, fresh] = <[_; 2]>::from(points.values.split_at(POOL * dim))
                .map(|values| Rows::new(values, dim).unwrap());
            let (mut config, mut votes) = (Config::new(&Curve, dim), vec![0; POOL + FRESH]);
            (config.noise, config.epsilon, config.seed) = (case.noise(), 0.0, !seed);
            learner(config, pool).votes(&points.rows(), &mut votes).unwrap();
            let truth = Vec::from_iter(votes.iter().map(|votes| (votes & 1) as i32));
            config.seed = seed;
            measure(learner(config, pool), &truth, fresh, &truth[POOL..], &counts)
        });
        report_ratios(report, &format!("Curve, d = {dim}"), case, &counts, &runs);
    }
}

pub fn calibration(report: &mut Report) {
    for (dim, seeds) in [(10, 1000), (25, 400), (50, 200)] {
        separators(report, dim, seeds, |config| config);
    }

    [4, 16].into_iter().for_each(|dim| curves(report, dim));

    let counts = [5, 10, 15, 20, 25];
    for known in [Some(4), None] {
        for case in CASES {
            let runs = report.runs(1000, |seed| {
                let rng = &mut rng(seed.rotate_left(40) ^ 7);
                let trials = Trials::new(
                    POOL + FRESH,
                    100,
                    0.25,
                    known.unwrap_or(rng.random_range(0..=8)),
                    seed,
                );
                let (pool, fresh) = trials.items.split_at(POOL * 100);
                let mut config = trials.config(case.noise(), 0.0, seed);
                config.literals = known;
                let from_prior = rng.sample(Beta::new(1.0, 19.0).unwrap());
                let truth = trials.labels();
                let answers = flipped(
                    &truth,
                    if case == Case::NoiseFromPrior { from_prior } else { 0.0 },
                    seed,
                );
                let learner = learner(config, Rows::new(pool, 100).unwrap());
                measure(learner, &answers, Rows::new(fresh, 100).unwrap(), &truth[POOL..], &counts)
            });
            let literals = if known.is_some() { "4" } else { "unset" };
            report_ratios(
                report,
                &format!("Disjunction, literals {literals}"),
                case,
                &counts,
                &runs,
            );
        }
    }
}
