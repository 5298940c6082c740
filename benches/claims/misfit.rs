//! How often a bad model passes for a good one, and a good one for a bad.

use dbal::{Config, Noise, Rows, State, Status};

use crate::common::{Points, Trials, flipped, learner, run_until};
use crate::{POOL, Report};

const SEEDS: u64 = 400;
const MOST_LABELS: usize = 200;

/// A name, a rule, the share of its labels that are flipped, and the bar in % of runs.
type Case<T> = (&'static str, fn(&[T]) -> bool, f64, f64);

fn finish(config: Config, rows: Rows<'_>, answers: &[i32]) -> Status {
    let mut learner = learner(config, rows);
    run_until(&mut learner, answers, |learner| learner.status().labels == MOST_LABELS);
    learner.status()
}

fn separator(report: &Report, (_, rule, flips, _): Case<f32>) -> Vec<Status> {
    report.runs(SEEDS, |seed| {
        let points = Points::tail(POOL, 4, 0.0, seed).labelled(rule);
        finish(points.config(seed), points.rows(), &flipped(&points.labels, flips, seed))
    })
}

fn disjunction(report: &Report, on: f64, (_, rule, flips, _): Case<u8>) -> Vec<Status> {
    report.runs(SEEDS, |seed| {
        let trials = Trials::new(POOL, 30, on, 0, seed);
        let labels: Vec<i32> = trials.items.chunks(30).map(|row| rule(row).into()).collect();
        finish(
            trials.config(Noise::Auto, 0.01, seed),
            trials.rows(),
            &flipped(&labels, flips, seed),
        )
    })
}

fn percent(runs: &[Status], counts: impl Fn(&Status) -> bool) -> f64 {
    100.0 * runs.iter().filter(|status| counts(status)).count() as f64 / runs.len() as f64
}

fn misses(report: &mut Report, name: &str, runs: &[Status], bar: f64) {
    let passed = percent(runs, |status| status.state == State::Converged && !status.poor_fit);
    report.at_most(&format!("{name}: % converged with no poor fit"), passed, bar);
    report.show(&format!("{name}: % poor fit"), percent(runs, |status| status.poor_fit));
}

fn false_alarms(report: &mut Report, name: &str, runs: &[Status], bar: f64) {
    report.at_most(&format!("{name}: % poor fit"), percent(runs, |status| status.poor_fit), bar);
}

pub fn alarms(report: &mut Report) {
    let curved: [Case<f32>; 4] = [
        ("Separator, coin flips", |_| true, 0.5, 3.0),
        ("Separator, XOR", |x| x[0] * x[1] > 0.0, 0.0, 3.0),
        ("Separator, ring", |x| x[0] * x[0] + x[1] * x[1] > 1.386, 0.0, 3.0),
        ("Separator, both tails", |x| x[0].abs() > 1.0, 0.0, 5.0),
    ];
    for case in curved {
        misses(report, case.0, &separator(report, case), case.3);
    }
    let others: [(f64, Case<u8>); 4] = [
        (0.25, ("Disjunction, coin flips", |_| true, 0.5, 3.0)),
        (0.25, ("Disjunction, XOR", |x| x[0] != x[1], 0.0, 5.0)),
        (0.25, ("Disjunction, conjunction", |x| x[0] & x[1] == 1, 0.0, 3.0)),
        (0.06, ("Disjunction, 12 literals", |x| x[..12].contains(&1), 0.0, 5.0)),
    ];
    for (on, case) in others {
        misses(report, case.0, &disjunction(report, on, case), case.3);
    }
    for (name, flips, bar) in [("right labels", 0.0, 0.0), ("5% flipped", 0.05, 2.0)] {
        let runs = separator(report, (name, |x| x[0] + x[1] > 0.3, flips, bar));
        false_alarms(report, &format!("Separator, {name}"), &runs, bar);
        let runs = disjunction(report, 0.25, (name, |x| x[..3].contains(&1), flips, bar));
        false_alarms(report, &format!("Disjunction, {name}"), &runs, bar);
    }
}
