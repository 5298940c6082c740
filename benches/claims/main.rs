//! Measures dbal on problems with a known answer, and fails if a figure is past its bar.
//! docs/benchmarks.md describes the problems.
//!
//!     cargo bench --bench claims -- [PART]... [--first-seed N]
//!
//! The parts are labels, stop, culprits, rare, invariance, far, maps, misfit, batches, streams, suspects,
//! audit, trials, calibration, classes, small and published.
//! With `--data FOLDER`, small and maps also read pendigits_1v7.csv and curved/segment_1and2.csv there.

mod calibration;
#[path = "../../tests/common/mod.rs"]
mod common;
mod far;
mod invariance;
mod learning;
mod maps;
mod misfit;
mod multiclass;
mod practice;
mod published;
mod small;

use std::process::ExitCode;

use common::median;
use rayon::prelude::*;

const POOL: usize = 10_000;

struct Report {
    first_seed: u64,
    data: Option<String>,
    misses: usize,
}

impl Report {
    fn runs<T: Send>(&self, count: u64, run: impl Fn(u64) -> T + Send + Sync) -> Vec<T> {
        (self.first_seed..self.first_seed + count).into_par_iter().map(run).collect()
    }

    /// The lines of a data set, if the folder was named.
    fn read(&self, name: &str) -> Option<Vec<Vec<f64>>> {
        let reader = csv::Reader::from_path(format!("{}/{name}.csv", self.data.as_ref()?));
        let parse = |line: csv::StringRecord| line.iter().map(|it| it.parse().unwrap()).collect();
        Some(reader.unwrap().records().map(|line| parse(line.unwrap())).collect())
    }

    fn at_most(&mut self, name: &str, value: f64, bar: f64) {
        self.within(name, value, 0.0..=bar);
    }

    /// A figure that is there to be compared with, and has no bar.
    fn show(&self, name: &str, value: f64) {
        println!("| {name} | {value:.2} | |");
    }

    fn within(&mut self, name: &str, value: f64, bar: std::ops::RangeInclusive<f64>) {
        let verdict = if bar.contains(&value) { "" } else { " MISSED" };
        self.misses += usize::from(!bar.contains(&value));
        println!("| {name} | {value:.2} | {} to {}{verdict} |", bar.start(), bar.end());
    }

    /// Runs that each give their labels at the stop, and whether the result was wrong.
    fn stops(
        &mut self,
        name: &str,
        runs: Vec<(usize, bool)>,
        labels_bar: Option<f64>,
        wrong_bar: f64,
    ) {
        let labels = median(runs.iter().map(|run| run.0).collect());
        match labels_bar {
            Some(bar) => self.at_most(&format!("{name}: labels at the stop"), labels, bar),
            None => self.show(&format!("{name}: labels at the stop"), labels),
        }
        let wrong = runs.iter().filter(|run| run.1).count();
        self.at_most(
            &format!("{name}: % of runs wrong"),
            100.0 * wrong as f64 / runs.len() as f64,
            wrong_bar,
        );
    }
}

fn main() -> ExitCode {
    type Part = (&'static str, fn(&mut Report));
    let parts: [Part; _] = [
        ("labels", learning::labels_to_one_percent),
        ("stop", learning::trust_in_the_stop),
        ("culprits", learning::culprits),
        ("rare", learning::rare_classes),
        ("invariance", invariance::order_and_units),
        ("far", far::far_values),
        ("maps", maps::hard_pools),
        ("misfit", misfit::alarms),
        ("batches", practice::batches),
        ("streams", practice::streams),
        ("suspects", practice::suspects),
        ("audit", practice::audit),
        ("trials", practice::trials),
        ("calibration", calibration::calibration),
        ("classes", multiclass::classes),
        ("small", small::profiles),
        ("published", published::guarantee),
    ];
    let args: Vec<String> = std::env::args().collect();
    let named = |part: &Part| args.iter().any(|arg| arg == part.0);
    let option = |name: &str| args.iter().skip_while(|arg| *arg != name).nth(1);
    let first_seed =
        option("--first-seed").map_or(0, |seed| seed.parse().expect("--first-seed takes a number"));

    let mut report = Report { first_seed, data: option("--data").cloned(), misses: 0 };
    println!("| Figure | Measured | Bar |\n|---|---|---|");
    for part in parts.iter().filter(|part| named(part) || !parts.iter().any(named)) {
        part.1(&mut report);
    }
    if report.misses == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
