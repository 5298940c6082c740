//! Separators, from the first question to the stop.

mod common;

use common::*;
use dbal::{Config, Noise, Rows, Separator, State};

#[test]
fn labels_to_one_percent_are_near_the_limit() {
    // No method can do with fewer than 47 in the median, and random rows take over 300.
    let labels = (0..21).map(|seed| {
        let sphere = Points::sphere(10_000, 10, seed);
        let mut learner = learner(sphere.paper_config(Noise::None, 0.0, seed), sphere.rows());
        run_until(&mut learner, &sphere.labels, |learner| sphere.angle(learner) <= 0.01).len()
    });
    assert!(median(labels.collect()) <= 56.0);
}

#[test]
fn the_stop_holds_with_flipped_labels() {
    let wrong = (0..60).filter(|&seed| {
        let sphere = Points::sphere(5000, 10, seed);
        let mut learner = learner(sphere.paper_config(Noise::Auto, 0.02, seed), sphere.rows());
        assert_eq!(run(&mut learner, &flipped(&sphere.labels, 0.05, seed)), State::Converged);
        assert!(!learner.status().poor_fit);
        sphere.angle(&learner) > 0.02
    });
    assert!(wrong.count() <= 4);
}

#[test]
fn the_diameter_in_two_dimensions_is_a_third_of_the_arc() {
    // Two labels leave an arc of separators. Two uniform points on it are a third of it apart.
    let turn = |angle: f32| [angle.cos(), angle.sin()];
    let circle: Vec<f32> =
        (0..3600).flat_map(|step| turn((step as f32 / 10.0).to_radians())).collect();
    let diameters = (0..40).map(|seed| {
        let mut config = Config::new(&Separator, 2);
        (config.bias, config.noise, config.seed) = (false, Noise::None, seed);
        let mut learner = learner(config, Rows::new(&circle, 2).unwrap());
        learner.tell(0, 1).unwrap();
        learner.tell(600, 0).unwrap();
        learner.status().diameter
    });
    assert!((diameters.sum::<f32>() / 40.0 - 60.0 / 3.0 / 180.0).abs() < 0.005);
}

#[test]
fn a_rare_class_is_found_from_a_cold_start() {
    for seed in 0..6 {
        for points in [Points::tail(6000, 10, 2.326, seed), Points::clusters(6000, 30, 3.0, seed)] {
            let mut learner = learner(points.config(seed), points.rows());
            assert_eq!(run(&mut learner, &points.labels), State::Converged);
            assert!(points.recall(&learner) > 0.8 && learner.status().labels < 350, "{learner:?}");
        }
    }
}

#[test]
fn with_no_bias_the_separator_passes_through_the_origin() {
    let mut points = Points::sphere(2000, 3, 4);
    points.values.iter_mut().for_each(|value| *value += 0.3);
    let labels: Vec<i32> = points.values.chunks(3).map(|x| (x[0] > x[1]).into()).collect();
    let mut config = points.config(0);
    config.bias = false;
    let mut learner = learner(config, points.rows());
    assert_eq!(run(&mut learner, &labels), State::Converged);
    assert_eq!(learner.model().weights(&mut [0.0; 3]), Ok(0.0));
    assert!(disagreement(&predictions(&learner, points.rows()), &labels) < 0.015);
}

#[test]
fn probabilities_and_noise_match_blurred_labels() {
    let points = Points::tail(20_000, 5, 0.0, 5);
    let blur = gaussian(&mut rng(6), 20_000);
    let blurred = |(x, blur): (&[f32], f32)| i32::from(dot(x, &points.target) + 0.3 * blur > 0.0);
    let labels: Vec<i32> = points.values.chunks(5).zip(blur).map(blurred).collect();
    let mut learner = learner(points.config(0), points.rows());
    (0..600).for_each(|row| learner.record(row, labels[row]).unwrap());
    learner.ask().unwrap();

    let mut chances = vec![0.0; 20_000];
    learner.model().predict_proba(&points.rows(), &mut chances).unwrap();
    for bin in 0..5 {
        let rows: Vec<usize> =
            (0..20_000).filter(|&row| (chances[row] * 4.999) as usize == bin).collect();
        let excess: f32 = rows.iter().map(|&row| chances[row] - labels[row] as f32).sum();
        assert!((excess / rows.len() as f32).abs() < 0.08, "bin {bin}");
    }
    let noise = f64::from(learner.status().noise);
    assert!((noise - disagreement(&labels, &points.labels)).abs() < 0.04, "{noise}");
}

#[test]
fn a_label_that_no_member_predicted_is_learned() {
    for seed in 0..10 {
        // Of points along a line, only the last is positive. A boundary there is very unlikely.
        let line: Vec<f32> = (0..2000).map(|x| x as f32).collect();
        let mut config = Config::new(&Separator, 1);
        (config.noise, config.seed) = (Noise::None, seed);
        let rows = Rows::new(&line, 1).unwrap();
        let mut learner = learner(config, rows);
        for (row, label) in [(0, 0), (1998, 0), (1999, 1)] {
            assert_ne!(learner.tell(row, label), Ok(State::Contradiction));
        }
        assert_eq!(predictions(&learner, rows).iter().position(|&label| label == 1), Some(1999));
    }
}

#[test]
fn with_few_labels_the_model_lies_in_the_span_of_their_rows() {
    // The labelled rows are zero in all but their first three columns.
    let mut points = Points::sphere(500, 100, 0);
    points.values.chunks_mut(100).take(5).for_each(|row| row[3..].fill(0.0));
    let mut learner = learner(points.paper_config(Noise::Auto, 0.0, 0), points.rows());
    learner.tell_many(&[0, 1, 2, 3, 4], &points.labels[..5]).unwrap();
    let mut weights = [0.0; 100];
    learner.model().weights(&mut weights).unwrap();
    assert!(weights.iter().enumerate().all(|(k, &weight)| (weight != 0.0) == (k < 3)));
}
