//! The runs that every language and target must repeat: see recorded/README.md.

mod common;

use std::{env, fs};

use common::*;
use dbal::class::Class;
use dbal::{Config, Contents, Curve, Disjunction, Rows, Separator};

fn replay(name: &str, model: &'static dyn Class) {
    let path = |kind: &str| format!("{}/tests/recorded/{name}.{kind}", env!("CARGO_MANIFEST_DIR"));
    let (mut values, mut answers) = (Vec::new(), Vec::new());
    for line in fs::read_to_string(path("csv")).unwrap().lines() {
        values.extend(line.split(',').map(|value| value.parse::<i16>().unwrap()));
        answers.push(values.pop().unwrap().into());
    }
    let pool = Rows::new(&values, values.len() / answers.len()).unwrap();
    let mut config = Config::new(model, pool.dim());
    (config.seed, config.max_labels, config.gram_labels) = (7, 64, 0);

    let mut original = learner(config, pool);
    let mut asked = run_until(&mut original, &answers, |learner| learner.status().labels == 10);
    let snapshot = original.to_snapshot(Contents::Everything);
    asked.extend(run_until(&mut original, &answers, |_| false));
    let questions: String = asked.iter().map(|row| format!("{row}\n")).collect();
    if env::var_os("UPDATE_RECORDED").is_some() {
        fs::write(path("questions"), &questions).unwrap();
        fs::write(path("snapshot"), &snapshot).unwrap();
    }
    assert_eq!(questions, fs::read_to_string(path("questions")).unwrap());
    assert!(snapshot == fs::read(path("snapshot")).unwrap(), "the snapshot differs");

    let mut resumed = learner(config, pool);
    resumed.restore(&snapshot).unwrap();
    assert_eq!(run_until(&mut resumed, &answers, |_| false), asked[10..]);
}

#[test]
fn a_separator_repeats_its_run() {
    replay("separator", &Separator);
}

#[test]
fn a_curve_repeats_its_run() {
    replay("curve", &Curve);
}

#[test]
fn a_disjunction_repeats_its_run() {
    replay("disjunction", &Disjunction);
}
