//! Whether a column's far values lead to a wrong stop.

use dbal::{Config, State};

use crate::common::far::CASES;
use crate::common::hard::Table;
use crate::common::{disagreement, learner, predictions, run_until};
use crate::maps::Case;
use crate::{POOL, Report};

pub fn far_values(report: &mut Report) {
    for case in &CASES {
        let table = &|seed| Table::of(case.points(POOL, seed));
        Case { name: case.0, table, wrong: 0.02, bars: [(95.0, Some(90.0)), (95.0, None)] }
            .measure(report);
    }
}

pub fn far_values_with(report: &mut Report, prefix: &str, effort: fn(Config) -> Config) {
    for case in &CASES {
        let runs = report.runs(200, |seed| {
            let points = case.points(POOL, seed);
            let mut learner = learner(effort(points.config(seed)), points.rows());
            run_until(&mut learner, &points.labels, |learner| learner.status().labels == 300);
            let error = disagreement(&predictions(&learner, points.rows()), &points.labels);
            let status = learner.status();
            (status.labels, status.state != State::Converged || status.poor_fit || error > 0.02)
        });
        report.stops(&format!("{prefix}{}", case.0), runs, Some(90.0), 5.0);
    }
}
