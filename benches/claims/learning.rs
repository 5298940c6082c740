//! The labels that the default learner needs, and how far its stop can be trusted.

use dbal::{Noise, State};

use crate::common::{Points, Trials, dot, flipped, learner, literals, median, run, run_until};
use crate::{POOL, Report};

pub fn labels_to_one_percent(report: &mut Report) {
    let cases = [
        (Noise::None, 10, 54.0),
        (Noise::None, 25, 141.0),
        (Noise::None, 50, 287.0),
        (Noise::Auto, 25, 150.0),
    ];
    for (noise, dim, bar) in cases {
        let labels = report.runs(200, |seed| {
            let sphere = Points::sphere(POOL, dim, seed);
            let mut learner = learner(sphere.paper_config(noise, 0.0, seed), sphere.rows());
            run_until(&mut learner, &sphere.labels, |learner| sphere.angle(learner) <= 0.01).len()
        });
        report.at_most(
            &format!("Sphere, d = {dim}, noise {noise:?}: labels to 1% error"),
            median(labels),
            bar,
        );
    }
}

pub fn trust_in_the_stop(report: &mut Report) {
    for (percent, bar) in [(0, 70.0), (5, 92.0)] {
        let runs = report.runs(1000, |seed| {
            let sphere = Points::sphere(POOL, 10, seed);
            let mut learner = learner(sphere.paper_config(Noise::Auto, 0.02, seed), sphere.rows());
            let state =
                run(&mut learner, &flipped(&sphere.labels, f64::from(percent) / 100.0, seed));
            (learner.status().labels, state != State::Converged || sphere.angle(&learner) > 0.02)
        });
        report.stops(&format!("Sphere, d = 10, {percent}% flipped"), runs, Some(bar), 5.0);
    }
}

pub fn culprits(report: &mut Report) {
    let cases = [
        (Noise::None, 0, [24.0, 28.0]),
        (Noise::Auto, 0, [32.0, 43.0]),
        (Noise::Auto, 5, [40.0, 58.0]),
    ];
    for (noise, percent, bars) in cases {
        for (known, bar) in [Some(4), None].into_iter().zip(bars) {
            let runs = report.runs(1000, |seed| {
                let trials = Trials::new(POOL, 100, 0.25, 4, seed);
                let mut config = trials.config(noise, 0.002, seed);
                config.literals = known;
                let mut learner = learner(config, trials.rows());
                run(&mut learner, &flipped(&trials.labels(), f64::from(percent) / 100.0, seed));
                (learner.status().labels, literals(&learner) != trials.culprits)
            });
            let count = if known.is_some() { "4" } else { "unset" };
            let name =
                format!("Disjunction, literals {count}, noise {noise:?}, {percent}% flipped");
            report.stops(&name, runs, Some(bar), 2.0);
        }
    }
    for noise in [Noise::None, Noise::Auto] {
        let runs = report.runs(1000, |seed| {
            let mut trials = Trials::new(POOL, 100, 0.25, 4, seed);
            let rare = trials.culprits[seed as usize % 4];
            trials.redraw(rare, 0.002, seed);
            let mut learner = learner(trials.config(noise, 0.002, seed), trials.rows());
            run(&mut learner, &trials.labels());
            (learner.status().labels, !literals(&learner).contains(&rare))
        });
        report.stops(&format!("Culprit on in 0.2% of rows, noise {noise:?}"), runs, None, 5.0);
    }
}

pub fn rare_classes(report: &mut Report) {
    type Case = (&'static str, fn(u64) -> Points, f64);
    let cases: [Case; 5] = [
        ("1% tail, d = 10", |seed| Points::tail(POOL, 10, 2.326, seed), 5.0),
        ("1% tail, d = 50", |seed| Points::tail(POOL, 50, 2.326, seed), 5.0),
        ("1% cluster, spread 3", |seed| Points::clusters(POOL, 30, 3.0, seed), 5.0),
        ("1% cluster, spread 1.5", |seed| Points::clusters(POOL, 30, 1.5, seed), 5.0),
        ("0.2% tail, d = 10", |seed| Points::tail(POOL, 10, 2.878, seed), 10.0),
    ];
    for (name, make, bar) in cases {
        let runs = report.runs(200, |seed| {
            let points = make(seed);
            let mut learner = learner(points.config(seed), points.rows());
            run(&mut learner, &points.labels);
            (learner.status().labels, points.recall(&learner) <= 0.8)
        });
        report.stops(name, runs, None, bar);
    }
    let runs = report.runs(100, |seed| {
        let points = Points::tail(2000, 2, 0.0, seed).labelled(|x| dot(x, x) < 0.1);
        let mut learner = learner(points.config(seed), points.rows());
        run_until(&mut learner, &points.labels, |learner| learner.status().poor_fit);
        (learner.status().labels, !learner.status().poor_fit)
    });
    report.stops("A class of 5% that the other surrounds, to be flagged", runs, None, 5.0);
    let runs = report.runs(200, |seed| {
        let points = Points::tail(POOL, 10, if seed % 2 == 0 { 99.0 } else { -99.0 }, seed);
        let mut learner = learner(points.config(seed), points.rows());
        let state = run(&mut learner, &points.labels);
        (learner.status().labels, state != State::OneClass)
    });
    report.stops("One class, d = 10", runs, None, 0.0);
}
