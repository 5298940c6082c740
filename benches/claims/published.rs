//! Algorithm 1's guarantee where the true diameter is known, and its cost beside the default's.

use std::time::Instant;

use dbal::paper::{self, Outcome, Problem};
use dbal::{Config, Noise, Rows};

use crate::common::exact::{published, run_published};
use crate::common::{Points, Trials, learner, run_until};
use crate::{POOL, Report};

const EPSILON: f32 = 0.05;
const DELTA: f32 = 0.05;

/// For the published algorithm and then the default: labels, whether the stop was wrong, seconds.
type Runs = [(usize, bool, f64); 2];

fn both(
    problem: Problem,
    default: Config,
    pool: Rows<'_>,
    labels: &[i32],
    true_diameter: impl Fn(&[usize]) -> f64,
) -> Runs {
    let mut config = paper::Config::new(problem, pool.dim());
    (config.epsilon, config.delta, config.seed) = (EPSILON, DELTA, default.seed);
    let timed = |run: &dyn Fn() -> Vec<usize>| {
        let start = Instant::now();
        let asked = run();
        let seconds = start.elapsed().as_secs_f64();
        (asked.len(), true_diameter(&asked) > EPSILON.into(), seconds)
    };
    let as_published = || {
        let mut learner = published(config, pool);
        let asked = run_published(&mut learner, labels, usize::MAX);
        assert_eq!(learner.ask(), Ok(Outcome::Converged));
        asked
    };
    [timed(&as_published), timed(&|| run_until(&mut learner(default, pool), labels, |_| false))]
}

pub fn guarantee(report: &mut Report) {
    let in_a_plane = report.runs(200, |seed| {
        let points = Points::sphere(POOL, 2, seed);
        let default = points.paper_config(Noise::None, EPSILON, seed);
        both(Problem::separators(2), default, points.rows(), &points.labels, |asked| {
            points.arc(asked).diameter()
        })
    });
    let of_two_literals = report.runs(200, |seed| {
        let trials = Trials::new(POOL, 16, 0.25, 2, seed);
        let mut default = trials.config(Noise::None, EPSILON, seed);
        default.literals = Some(2);
        let problem = Problem::Disjunctions { literals: 2, density: 0.25 };
        both(problem, default, trials.rows(), &trials.labels(), |asked| {
            trials.version_space(asked, 0.25).diameter()
        })
    });
    for (problem, runs) in
        [("Separators, d = 2", in_a_plane), ("Disjunctions, k = 2, d = 16", of_two_literals)]
    {
        for (which, method) in ["published", "default"].into_iter().enumerate() {
            let stops = runs.iter().map(|run| (run[which].0, run[which].1)).collect();
            report.stops(&format!("{problem}, {method}"), stops, None, 100.0 * 0.05);
            let seconds: f64 = runs.iter().map(|run| run[which].2).sum();
            println!(
                "| {problem}, {method}: mean ms a run | {:.1} | |",
                1e3 * seconds / runs.len() as f64
            );
        }
    }
}
