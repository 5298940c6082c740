//! Whether the labels find the map that a pool needs, before a stop that would be wrong.

use dbal::class::Class;
use dbal::{Config, Curve, Separator, State};

use crate::common::hard::*;
use crate::common::{disagreement, learner, median, predictions, run_until};
use crate::{POOL, Report};

const MOST_LABELS: usize = 800;

const CLASSES: [(&str, &dyn Class); 2] = [("Separator", &Separator), ("Curve", &Curve)];

pub struct Case<'a> {
    pub name: &'a str,
    pub table: &'a (dyn Fn(u64) -> Table + Sync),
    /// An error above this is wrong.
    pub wrong: f64,
    /// For each class: the least % of runs that must end well, and any bar on the median of the labels.
    pub bars: [(f64, Option<f64>); 2],
}

impl Case<'_> {
    pub fn measure(&self, report: &mut Report) {
        for ((class, model), (least_good, most_labels)) in CLASSES.into_iter().zip(self.bars) {
            let runs = report.runs(200, |seed| {
                let table = (self.table)(seed);
                let mut config = Config::new(model, table.dim);
                config.seed = seed;
                let mut learner = learner(config, table.rows());
                run_until(&mut learner, &table.labels, |it| it.status().labels == MOST_LABELS);
                let error = disagreement(&predictions(&learner, table.rows()), &table.labels);
                let status = learner.status();
                (
                    status.labels,
                    status.state == State::Converged && !status.poor_fit,
                    error <= self.wrong,
                )
            });
            let name = format!("{class}, {}", self.name);
            let percent = |right| {
                100.0 * runs.iter().filter(|run| run.1 && run.2 == right).count() as f64
                    / runs.len() as f64
            };
            let labels = median(runs.iter().map(|run| run.0).collect());
            report.at_most(
                &format!("{name}: % converged, unflagged and wrong"),
                percent(false),
                5.0,
            );
            let good = format!("{name}: % converged, unflagged and right");
            report.within(&good, percent(true), least_good..=100.0);
            match most_labels {
                Some(bar) => report.at_most(&format!("{name}: labels"), labels, bar),
                None => report.show(&format!("{name}: labels"), labels),
            }
        }
    }
}

pub fn hard_pools(report: &mut Report) {
    type Make = fn(usize, u64) -> Table;
    let cases: [(&str, Make, f64, Option<f64>); 5] = [
        ("ten positive clusters of twenty", several_clusters, 0.03, Some(160.0)),
        ("start and end times", start_and_end_times, 0.03, Some(70.0)),
        ("log-normal columns", log_normal_columns, 0.03, Some(90.0)),
        ("Gaussian, d = 10", plain_gaussian, 0.03, Some(90.0)),
        ("both tails", both_tails, 0.02, None),
    ];
    for (name, make, wrong, labels) in cases {
        // Only where a line fits must the runs end well.
        let bars = [80.0, 95.0].map(|least| (labels.map_or(0.0, |_| least), labels));
        Case { name, table: &|seed| make(POOL, seed), wrong, bars }.measure(report);
    }
    if let Some(lines) = report.read("curved/segment_1and2") {
        let dim = lines[0].len() - 1;
        let table = |_| Table {
            dim,
            values: lines.iter().flat_map(|line| &line[..dim]).copied().collect(),
            labels: lines.iter().map(|line| line[dim] as i32).collect(),
        };
        // The best line errs on 7%.
        Case { name: "segment_1and2", table: &table, wrong: 0.09, bars: [(0.0, None); 2] }
            .measure(report);
    }
}
