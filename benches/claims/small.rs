//! Whether the firmware profiles are as honest as the defaults.

use dbal::{Config, Noise, Rows, Separator, SmallSeparator, State};
use rand::seq::SliceRandom;

use crate::common::*;
use crate::{POOL, Report, calibration, far};

/// The effort settings that profile.h gives under this prefix.
fn with_profile(mut config: Config, prefix: &str) -> Config {
    for line in include_str!("../../examples-c/firmware/profile.h").lines() {
        let Some(rest) = line.strip_prefix(&format!("#define SMALL_{prefix}_")) else { continue };
        let (name, value) = rest.split_once(' ').unwrap();
        let setting = match name {
            "COMMITTEE" => &mut config.committee,
            "BOUNCES" => &mut config.bounces,
            "SHORTLIST" => &mut config.shortlist,
            "SAMPLE_ROWS" => &mut config.sample_rows,
            "SCAN_ROWS" => &mut config.scan_rows,
            "MAX_LITERALS" => &mut config.max_literals,
            _ => continue,
        };
        *setting = value.parse().unwrap();
    }
    config
}

pub fn small_separator(config: Config) -> Config {
    let mut config = with_profile(config, "SEPARATOR");
    config.model = &SmallSeparator;
    config
}

pub fn profiles(report: &mut Report) {
    calibration::separators(report, 16, 1000, small_separator);
    // The log is left at its default size, so that every run reaches a stop that can be wrong.
    for (epsilon, percent) in [(0.02, 0), (0.02, 5), (0.05, 0), (0.05, 5)] {
        let runs = report.runs(2000, |seed| {
            let sphere = Points::sphere(POOL, 16, seed);
            let config = small_separator(sphere.paper_config(Noise::Auto, epsilon, seed));
            let mut learner = learner(config, sphere.rows());
            let state =
                run(&mut learner, &flipped(&sphere.labels, f64::from(percent) / 100.0, seed));
            (
                learner.status().labels,
                state != State::Converged || sphere.angle(&learner) > epsilon.into(),
            )
        });
        report.stops(
            &format!("Small separator, epsilon {epsilon}, {percent}% flipped"),
            runs,
            None,
            5.0,
        );
    }
    far::far_values_with(report, "Small separator. ", small_separator);
    for percent in [0, 5] {
        let runs = report.runs(1000, |seed| {
            let trials = Trials::new(2000, 128, 0.25, 3, seed);
            let config = with_profile(trials.config(Noise::Auto, 0.01, seed), "DISJUNCTION");
            let mut learner = learner(config, trials.rows());
            run(&mut learner, &flipped(&trials.labels(), f64::from(percent) / 100.0, seed));
            (learner.status().labels, literals(&learner) != trials.culprits)
        });
        report.stops(&format!("Small disjunction, {percent}% flipped"), runs, None, 2.0);
    }
    if let Some(lines) = report.read("pendigits_1v7") {
        pendigits(report, &lines);
    }
}

fn pendigits(report: &mut Report, lines: &[Vec<f64>]) {
    let [default, small] =
        [|config| config, small_separator].map(|effort: fn(Config) -> Config| {
            let errors = report.runs(200, |seed| {
                let mut lines = lines.to_vec();
                lines.shuffle(&mut rng(seed));
                let values: Vec<f64> = lines.iter().flat_map(|line| &line[..16]).copied().collect();
                let labels: Vec<i32> = lines.iter().map(|line| line[16] as i32).collect();
                let (pool, test) = values.split_at(lines.len() * 7 / 10 * 16);
                let mut config = effort(Config::new(&Separator, 16));
                (config.seed, config.epsilon, config.max_labels) = (seed, 0.0, 100);
                let mut learner = learner(config, Rows::new(pool, 16).unwrap());
                run(&mut learner, &labels);
                disagreement(
                    &predictions(&learner, Rows::new(test, 16).unwrap()),
                    &labels[pool.len() / 16..],
                )
            });
            errors.iter().sum::<f64>() / 2.0
        });
    report.show("Pendigits, default: % error after 100 labels", default);
    report.at_most("Pendigits, small separator: % error after 100 labels", small, default + 0.2);
}
