//! The simulations of the paper's section 6, as CSV on standard output. `make figures` plots them.
//!
//! DBAL here is the default learner with right labels and the paper's class. The diameter of each
//! method's version space is measured afterwards, from its labels alone, with no help from it.

#[path = "../tests/common/mod.rs"]
mod common;

use std::sync::atomic::{AtomicUsize, Ordering};

use common::exact::{Sets, published, run_published};
use common::{Points, Trials, learner, rng, run_until};
use dbal::paper::{self, Method, Problem};
use dbal::{Config, Noise, Rows};
use rand::seq::IndexedRandom;
use rayon::prelude::*;

const POOL: usize = 20_000;
const METHODS: [(&str, Method); 4] = [
    ("DBAL", Method::Dbal),
    ("QBC", Method::QueryByCommittee),
    ("CAL", Method::Cal),
    ("Passive", Method::Passive),
];

/// Up to `most` rows that one method asks about. It may end sooner if no question is left.
fn questions(
    method: Method,
    problem: Problem,
    default: Config,
    pool: Rows<'_>,
    labels: &[i32],
    most: usize,
) -> Vec<usize> {
    if method == Method::Dbal {
        return run_until(&mut learner(default, pool), labels, |learner| {
            learner.status().labels >= most
        });
    }
    let mut config = paper::Config::new(problem, pool.dim());
    (config.method, config.seed, config.max_labels, config.budget) =
        (method, default.seed, most, 30_000_000);
    run_published(&mut published(config, pool), labels, most)
}

/// For each label count: the average diameter, and the mean distance of the draws from the target.
/// The target is an exact draw, so the two agree on average only if the chain mixes well.
type Curve = Vec<(usize, f64, f64)>;

/// Measured by a chain of hit-and-run that is four times longer between draws than QBC's.
fn separator_curve(dim: usize, method: Method, seed: u64) -> Curve {
    const DRAWS: usize = 8;
    let sphere = Points::sphere(POOL, dim, seed);
    // The two mellow methods need many more labels to get anywhere.
    let most = dim * if matches!(method, Method::Cal | Method::Passive) { 16 } else { 5 };
    let default = sphere.paper_config(Noise::None, 0.0, seed);
    let asked =
        questions(method, Problem::separators(dim), default, sphere.rows(), &sphere.labels, most);

    let mut config = paper::Config::new(Problem::Separators { steps: 8 * dim * dim }, dim);
    (config.method, config.seed) = (Method::Passive, !seed);
    let mut chain = published(config, sphere.rows());
    let distance = |a: &[f32], b: &[f32]| {
        f64::from(common::dot(a, b).clamp(-1.0, 1.0)).acos() / std::f64::consts::PI
    };
    let counts = (0..=10).map(|half| half * dim / 2).chain((3..=8).map(|double| 2 * double * dim));
    let measure = |count: usize| {
        asked[chain.labels()..count]
            .iter()
            .for_each(|&row| chain.tell(row, sphere.labels[row]).unwrap());
        let mut draws = vec![vec![0.0; dim]; DRAWS + 1];
        draws.iter_mut().for_each(|draw| chain.draw(draw).unwrap());
        let draws = &draws[1..]; // the first only leaves the corner where the chain came in
        let pairs = (0..DRAWS).flat_map(|a| (0..a).map(move |b| distance(&draws[a], &draws[b])));
        let to_target = draws.iter().map(|draw| distance(draw, &sphere.target));
        (
            count,
            pairs.sum::<f64>() / (DRAWS * (DRAWS - 1) / 2) as f64,
            to_target.sum::<f64>() / DRAWS as f64,
        )
    };
    counts.take_while(|&count| count <= most).map(measure).collect()
}

/// Measured by exact draws from a list of the whole version space.
fn disjunction_curve(prior: &Sets, dim: usize, method: Method, seed: u64) -> Curve {
    const PAIRS: usize = 2000;
    let trials = Trials::new(POOL, dim, prior.density, 4, seed);
    let most = if prior.density < 0.5 { 70 } else { 160 };
    let mut default = trials.config(Noise::None, 0.0, seed);
    default.literals = Some(4);
    let (problem, labels) =
        (Problem::Disjunctions { literals: 4, density: prior.density as f32 }, trials.labels());
    let asked = questions(method, problem, default, trials.rows(), &labels, most);

    let target = trials.culprits.iter().fold(0, |set, culprit| set | 1 << culprit);
    let (mut space, rng) = (prior.clone(), &mut rng(!seed));
    let mut curve = Vec::new();
    for count in 0..=most {
        let mut draw = || space.sets.choose(rng).unwrap().0;
        let diameter: f64 = (0..PAIRS).map(|_| space.distance(draw(), draw())).sum();
        let to_target: f64 = (0..PAIRS).map(|_| space.distance(draw(), target)).sum();
        curve.push((count, diameter / PAIRS as f64, to_target / PAIRS as f64));
        if let Some(&row) = asked.get(count) {
            space = space.given(trials.row(row), labels[row]);
        }
    }
    curve
}

fn print_panel(figure: u8, panel: &str, runs: u64, curve: impl Fn(Method, u64) -> Curve + Sync) {
    for (name, method) in METHODS {
        let done = AtomicUsize::new(0);
        let run = |seed| {
            let curve = curve(method, seed);
            eprint!(
                "\r{panel}, {name}: run {} of {runs}",
                done.fetch_add(1, Ordering::Relaxed) + 1
            );
            curve
        };
        let curves: Vec<Curve> = (0..runs).into_par_iter().map(run).collect();
        eprintln!();
        for (seed, curve) in curves.iter().enumerate() {
            for (labels, diameter, to_target) in curve {
                println!(
                    "{figure},\"{panel}\",{name},{seed},{labels},{diameter:.6},{to_target:.6}"
                );
            }
        }
    }
}

fn main() {
    println!("figure,panel,method,seed,labels,diameter,to_target");
    for (dim, runs) in [(10, 60), (25, 30), (50, 12)] {
        print_panel(1, &format!("d = {dim}"), runs, |method, seed| {
            separator_curve(dim, method, seed)
        });
    }
    for density in [0.25, 0.5] {
        for dim in [75, 100] {
            let prior = Sets::prior(dim, 4..=4, density);
            let panel = format!("k = 4, d = {dim}, p = {density}");
            print_panel(2, &panel, 30, |method, seed| disjunction_curve(&prior, dim, method, seed));
        }
    }
}
