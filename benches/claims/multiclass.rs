//! More than two classes: calibration, trust in the stop, and a rare class.

use dbal::class::Class;
use dbal::{Curve, Noise, Rows, Separator, State};

use crate::common::multiclass::{replaced, vote_shares};
use crate::common::{Points, disagreement, learner, predictions, run, run_until};
use crate::{POOL, Report};

const COUNTS: [usize; 4] = [10, 30, 100, 200];
const FRESH: usize = 1000;

/// At each count of labels: the members' mean true error on fresh rows, and the claimed diameter.
fn errors_and_diameters(classes: usize, dim: usize, seed: u64) -> [[f64; 2]; COUNTS.len()] {
    let points = Points::sectors(POOL + FRESH, dim, classes, seed);
    let (pool, fresh) = points.values.split_at(POOL * dim);
    let mut config = points.paper_config(Noise::None, 0.0, seed);
    config.classes = classes;
    let mut learner = learner(config, Rows::new(pool, dim).unwrap());
    COUNTS.map(|count| {
        run_until(&mut learner, &points.labels, |it| it.status().labels >= count);
        let shares = vote_shares(&mut learner, Rows::new(fresh, dim).unwrap());
        let wrong =
            shares.iter().zip(&points.labels[POOL..]).map(|(it, &label)| 1.0 - it[label as usize]);
        [wrong.sum::<f64>() / FRESH as f64, learner.status().diameter.into()]
    })
}

pub fn classes(report: &mut Report) {
    for (classes, dim) in [(3, 10), (3, 25), (8, 10), (8, 25)] {
        let runs = report.runs(40, |seed| errors_and_diameters(classes, dim, seed));
        for (place, count) in COUNTS.into_iter().enumerate() {
            let [error, claimed] =
                [0, 1].map(|part| runs.iter().map(|run| run[place][part]).sum::<f64>());
            if claimed > 0.02 * runs.len() as f64 {
                let name =
                    format!("{classes} classes, d = {dim}, {count} labels: true over claimed");
                report.within(&name, error / claimed, 0.85..=1.15);
            }
        }
    }
    for (model, seeds) in [(&Separator as &dyn Class, 100), (&Curve, 40)] {
        let runs = report.runs(seeds, |seed| {
            let points = Points::sectors(POOL, 10, 5, seed);
            let mut learner = learner(points.config_for(model, 5, seed), points.rows());
            let state = run(&mut learner, &replaced(&points.labels, 5, 0.05, seed));
            let error = disagreement(&predictions(&learner, points.rows()), &points.labels);
            (learner.status().labels, state != State::Converged || error > 0.02)
        });
        report.stops(&format!("{model:?}, 5 classes, 5% replaced"), runs, None, 5.0);

        let runs = report.runs(100, |seed| {
            let points = Points::blobs(POOL, 10, 5, 2.0, 0.01, seed);
            let mut learner = learner(points.config_for(model, 5, seed), points.rows());
            run(&mut learner, &points.labels);
            (learner.status().labels, points.recall_of(4, &learner) <= 0.8)
        });
        report.stops(&format!("{model:?}, a class of 1% among 5"), runs, None, 5.0);
    }
}
