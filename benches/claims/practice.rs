//! Labelling as it really happens: batches, streams, mistakes, audits and designed trials.

use dbal::{Noise, State};
use rand::RngExt;

use crate::common::*;
use crate::{POOL, Report};

fn mean(values: &[usize]) -> f64 {
    values.iter().sum::<usize>() as f64 / values.len() as f64
}

/// The unlabelled rows nearest the model's boundary.
fn smallest_margins(learner: &Owned<'_>, sphere: &Points, size: usize) -> Vec<usize> {
    let mut weights = vec![0.0; sphere.dim];
    learner.model().weights(&mut weights).unwrap();
    let weights: Vec<f32> = weights.iter().map(|&weight| weight as f32).collect();
    let mut margins: Vec<(f32, usize)> =
        (0..POOL).map(|row| (dot(sphere.row(row), &weights).abs(), row)).collect();
    learner.entries().for_each(|entry| margins[entry.row].0 = f32::INFINITY);
    margins.sort_by(|a, b| a.0.total_cmp(&b.0));
    margins[..size].iter().map(|margin| margin.1).collect()
}

pub fn batches(report: &mut Report) {
    for noise in [Noise::None, Noise::Auto] {
        // The error is looked at only after a whole batch, so the figures are means.
        let labels = |size, by_margin| {
            mean(&report.runs(200, |seed| {
                let sphere = Points::sphere(POOL, 25, seed);
                let mut learner = learner(sphere.paper_config(noise, 0.0, seed), sphere.rows());
                while sphere.angle(&learner) > 0.01 {
                    let rows = match by_margin {
                        true => smallest_margins(&learner, &sphere, size),
                        false => batch(&mut learner, size),
                    };
                    let answers: Vec<i32> = rows.iter().map(|&row| sphere.labels[row]).collect();
                    learner.tell_many(&rows, &answers).unwrap();
                }
                learner.status().labels
            }))
        };
        let [single, eight, many, margins] =
            [(1, false), (8, false), (32, false), (32, true)].map(|(size, by)| labels(size, by));
        let name = |what| format!("Batches, noise {noise:?}: {what}");
        report.show(&name("labels to 1% error, singly"), single);
        report.at_most(&name("of 8, over singly"), eight / single, 1.15);
        report.at_most(&name("of 32, over singly"), many / single, 1.5);
        report.at_most(&name("of 32, over the 32 smallest margins"), many / margins, 0.999);
    }
}

pub fn streams(report: &mut Report) {
    for noise in [Noise::None, Noise::Auto] {
        let from_pool = median(report.runs(200, |seed| {
            let sphere = Points::sphere(POOL, 10, seed);
            let mut learner = learner(sphere.paper_config(noise, 0.0, seed), sphere.rows());
            run_until(&mut learner, &sphere.labels, |learner| sphere.angle(learner) <= 0.01).len()
        }));
        let runs = report.runs(200, |seed| {
            let sphere = Points::sphere(100_000, 10, seed);
            let mut config = as_stream(sphere.paper_config(noise, 0.0, seed));
            config.rows_per_question = 200;
            let mut learner = poolless(config);
            let mut needed = None;
            let asked = stream(&mut learner, sphere.rows(), &sphere.labels, |learner| {
                needed =
                    needed.or((sphere.angle(learner) <= 0.01).then(|| learner.status().labels));
                false
            });
            let kept = asked.windows(2).all(|pair| pair[1] - pair[0] >= 200);
            (needed.unwrap_or(asked.len()), kept && needed.is_some())
        });
        let labels = median(runs.iter().map(|run| run.0).collect());
        let name = |what| format!("Stream, noise {noise:?}: {what}");
        report.show(&name("labels to 1% error"), labels);
        report.at_most(&name("over the pool learner's"), labels / from_pool, 1.2);
        let failures = runs.iter().filter(|run| !run.1).count();
        report.at_most(&name("runs over budget or short of 1%"), failures as f64, 0.0);
    }
    for percent in [0, 5] {
        let runs = report.runs(200, |seed| {
            let sphere = Points::sphere(100_000, 10, seed);
            let mut learner = poolless(as_stream(sphere.paper_config(Noise::Auto, 0.02, seed)));
            let answers = flipped(&sphere.labels, f64::from(percent) / 100.0, seed);
            let asked = stream(&mut learner, sphere.rows(), &answers, |_| false);
            let converged = learner.status().state == State::Converged;
            (asked.len(), !converged || sphere.angle(&learner) > 0.02)
        });
        report.stops(&format!("Stream, epsilon 0.02, {percent}% flipped"), runs, None, 5.0);
    }
}

pub fn suspects(report: &mut Report) {
    let runs = report.runs(200, |seed| {
        let sphere = Points::sphere(POOL, 10, seed);
        let answers = flipped(&sphere.labels, 0.05, seed);
        let mut learner = learner(sphere.paper_config(Noise::Auto, 0.0, seed), sphere.rows());
        run_until(&mut learner, &answers, |learner| learner.status().labels == 150);
        let suspects = crate::common::suspects(&mut learner);
        ranked_pairs(&suspects, |row| answers[row] != sphere.labels[row])
    });
    let areas: Vec<f64> =
        runs.iter().filter(|run| run.1 > 0).map(|run| run.0 as f64 / run.1 as f64).collect();
    let area = areas.iter().sum::<f64>() / areas.len() as f64;
    report.within("Suspects: mean AUC, %", 100.0 * area, 97.0..=100.0);
}

pub fn audit(report: &mut Report) {
    for (labels, percent) in [(3, 0), (30, 10), (30, 0), (80, 0)] {
        let runs = report.runs(1000, |seed| {
            let sphere = Points::sphere(POOL, 10, seed);
            let answers = flipped(&sphere.labels, f64::from(percent) / 100.0, seed);
            let mut learner = learner(sphere.paper_config(Noise::Auto, 0.0, seed), sphere.rows());
            let asked =
                run_until(&mut learner, &answers, |learner| learner.status().labels == labels);
            for row in audit_rows(&mut learner, 100) {
                learner.record(row, answers[row]).unwrap();
            }
            let predicted = predictions(&learner, sphere.rows());
            let right =
                (0..POOL).filter(|row| predicted[*row] == answers[*row] && !asked.contains(row));
            let truth = right.count() as f32 / (POOL - labels) as f32;
            let accuracy = learner.audit().unwrap().accuracy;
            ((accuracy.low..=accuracy.high).contains(&truth), (accuracy.high - accuracy.low) / 2.0)
        });
        let name = |what| format!("Audit after {labels} labels, {percent}% flipped: {what}");
        let covered = runs.iter().filter(|run| run.0).count();
        report.within(&name("% covered"), covered as f64 / 10.0, 93.0..=100.0);
        let widest = runs.iter().fold(0.0, |widest: f32, run| widest.max(run.1));
        report.at_most(&name("widest half-width, %"), 100.0 * f64::from(widest), 11.0);
    }
}

const ITEMS: usize = 1000;

/// Three culprits, and a trial that fails with any of them, but for a chance of passing anyway.
fn flaky_program(passes: f64, seed: u64) -> (Vec<usize>, impl FnMut(&[u8]) -> bool) {
    let (culprits, mut rng) = (Trials::new(0, ITEMS, 0.0, 3, seed).culprits, rng(!seed));
    let on = culprits.clone();
    (culprits, move |items| on.iter().any(|&item| items[item] == 1) && !rng.random_bool(passes))
}

/// Tries all that is not yet cleared, and while that fails, halves it down to one culprit.
fn binary_splitting(mut fails: impl FnMut(&[u8]) -> bool) -> (usize, Vec<usize>) {
    let (mut count, mut found, mut start) = (0, Vec::new(), 0);
    let mut test = |range: std::ops::Range<usize>| {
        count += 1;
        fails(&(0..ITEMS).map(|item| range.contains(&item).into()).collect::<Vec<u8>>())
    };
    while start < ITEMS && test(start..ITEMS) {
        let mut end = ITEMS;
        while end - start > 1 {
            let middle = start.midpoint(end);
            if test(start..middle) { end = middle } else { start = middle }
        }
        found.push(start);
        start += 1;
    }
    (count, found)
}

pub fn trials(report: &mut Report) {
    for (noise, percent, bar) in [(Noise::None, 0, 32.0), (Noise::Auto, 10, 52.0)] {
        let passes = f64::from(percent) / 100.0;
        let runs = report.runs(500, |seed| {
            let (culprits, fails) = flaky_program(passes, seed);
            let mut learner = poolless(trials_config(ITEMS, noise, seed));
            (run_trials(&mut learner, fails).len(), literals(&learner) != culprits)
        });
        report.stops(&format!("Designed trials, {percent}% pass by chance"), runs, Some(bar), 2.0);

        let runs = report.runs(500, |seed| {
            let (culprits, fails) = flaky_program(passes, seed);
            let (count, found) = binary_splitting(fails);
            (count, found != culprits)
        });
        let name = |what| format!("Binary splitting, {percent}% pass by chance: {what}");
        report.show(&name("trials"), median(runs.iter().map(|run| run.0).collect()));
        report.show(&name("% of runs wrong"), runs.iter().filter(|run| run.1).count() as f64 / 5.0);
    }
}
