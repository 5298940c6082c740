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
fn one_class_is_never_convergence() {
    for threshold in [-99.0, 99.0] {
        let points = Points::tail(2000, 4, threshold, 1);
        let mut learner = learner(points.config(0), points.rows());
        assert_eq!(run(&mut learner, &points.labels), State::OneClass);
        assert_eq!(learner.status().labels, 459);
        assert_eq!(predictions(&learner, points.rows()), points.labels);
    }
}

#[test]
fn columns_in_any_units_give_weights_in_those_units() {
    // Unix times seconds apart, tiny and huge scales, and a constant; the rows sorted by class.
    let points = Points::tail(3000, 3, 0.4, 2);
    let mut order: Vec<usize> = (0..3000).collect();
    order.sort_by_key(|&row| points.labels[row]);
    let awkward = |&row: &usize| {
        let x = |k: usize| f64::from(points.values[3 * row + k]);
        [1.8e9 + 3.0 * x(0), 1e-20 * x(1), 0.1, 1e20 * x(2)]
    };
    let values: Vec<f64> = order.iter().flat_map(awkward).collect();
    let labels: Vec<i32> = order.iter().map(|&row| points.labels[row]).collect();
    let rows = Rows::new(&values, 4).unwrap();
    let mut learner = learner(Config::new(&Separator, 4), rows);
    assert_eq!(run(&mut learner, &labels), State::Converged);
    let predicted = predictions(&learner, rows);
    assert!(disagreement(&predicted, &labels) < 0.015);

    let mut weights = [0.0; 4];
    let bias = learner.model().weights(&mut weights).unwrap();
    let by_hand =
        |x: &[f64]| i32::from(bias + x.iter().zip(weights).map(|(x, w)| x * w).sum::<f64>() > 0.0);
    assert_eq!(values.chunks(4).map(by_hand).collect::<Vec<_>>(), predicted);
    assert_eq!(weights[2], 0.0);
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
fn coin_flips_are_a_poor_fit() {
    let points = Points::tail(2000, 5, 0.0, 7);
    let mut config = points.config(0);
    config.max_labels = 200;
    let mut learner = learner(config, points.rows());
    assert_eq!(run(&mut learner, &flipped(&points.labels, 0.5, 7)), State::LogFull);
    assert!(learner.status().poor_fit);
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
fn opposite_labels_on_equal_rows_contradict() {
    let mut points = Points::sphere(100, 6, 8);
    points.values.copy_within(..6, 6);
    let mut learner = learner(points.paper_config(Noise::None, 0.01, 0), points.rows());
    assert_eq!(learner.tell(0, 1), Ok(State::Learning));
    assert_eq!(learner.tell(1, 0), Ok(State::Contradiction));
    assert_eq!((learner.ask(), learner.status().conflict), (Ok(None), Some(1)));
    assert_eq!(learner.estimate_diameter(&points.rows()).unwrap().high, 1.0);
    assert_eq!(learner.tell(1, 1), Ok(State::Learning));
}

#[test]
fn a_few_outliers_do_not_hide_a_column() {
    for (every, code) in [(5000, 1e5), (5000, -1e25), (100, -9999.0)] {
        let mut points = Points::tail(5000, 4, 0.0, 9);
        points.values.iter_mut().step_by(4 * every).for_each(|value| *value = code);
        let labels: Vec<i32> =
            points.values.chunks(4).map(|x| (x[0] + x[1] > 0.3).into()).collect();
        let mut learner = learner(points.config(0), points.rows());
        assert_eq!(run(&mut learner, &labels), State::Converged);
        assert!(disagreement(&predictions(&learner, points.rows()), &labels) < 0.015, "{code}");
    }
}

#[test]
fn a_column_that_varies_only_once_the_pool_grows_is_learned() {
    let mut points = Points::tail(5000, 4, 0.0, 10);
    for (row, x) in points.values.chunks_mut(4).enumerate() {
        x[3] = f32::from(row >= 50 && row % 3 == 0);
    }
    let labels: Vec<i32> =
        points.values.chunks(4).map(|x| (x[0] + 3.0 * x[3] > 0.5).into()).collect();
    for first_rows in [1, 50] {
        let first = Rows::new(&points.values[..4 * first_rows], 4).unwrap();
        let mut learner = learner(points.config(0), first);
        run(&mut learner, &labels);
        learner.set_pool(points.rows()).unwrap();
        assert!(disagreement(&predictions(&learner, first), &labels[..first_rows]) < 0.1);
        assert_eq!(run(&mut learner, &labels), State::Converged);
        assert!(disagreement(&predictions(&learner, points.rows()), &labels) < 0.015);
    }
}

#[test]
fn a_row_with_many_copies_on_the_boundary_is_settled_before_the_stop() {
    for seed in 0..20 {
        let mut points = Points::tail(3000, 4, 0.0, seed);
        points.values[..4 * 1500].fill(0.0);
        let labels: Vec<i32> = points.values.chunks(4).map(|x| (x[0] > 0.0).into()).collect();
        let mut learner = learner(points.config(seed), points.rows());
        assert_eq!(run(&mut learner, &labels), State::Converged);
        assert!(disagreement(&predictions(&learner, points.rows()), &labels) < 0.02);
    }
}

#[test]
fn far_values_that_vary_set_the_scale_even_if_rare() {
    // A sensor idles near zero, and is active in 2% of the rows. Only strong activity counts.
    let mut points = Points::tail(5000, 3, 0.0, 11);
    for (row, x) in points.values.chunks_mut(3).enumerate() {
        x[0] = if row % 50 == 0 { 100.0 + 30.0 * x[0] } else { 1e-3 * x[0] };
    }
    let labels: Vec<i32> =
        points.values.chunks(3).map(|x| (x[0] + 10.0 * x[1] > 110.0).into()).collect();
    let mut learner = learner(points.config(0), points.rows());
    assert_eq!(run(&mut learner, &labels), State::Converged);
    assert!(disagreement(&predictions(&learner, points.rows()), &labels) < 0.002);
}

#[test]
fn one_label_is_not_enough_for_a_whole_class() {
    for seed in 0..10 {
        // Fifty far rows look alike. None is positive, but the first answer about them says so.
        let mut points = Points::tail(10_000, 3, 99.0, seed);
        points.values.chunks_mut(3).step_by(200).for_each(|x| x[0] += 300.0);
        let mut learner = learner(points.config(seed), points.rows());
        learner.tell(0, 1).unwrap();
        run_until(&mut learner, &points.labels, |learner| learner.status().labels >= 100);
        assert!(predictions(&learner, points.rows()).iter().sum::<i32>() < 5);
    }
}

#[test]
fn a_sensor_with_two_rare_levels_keeps_them_apart() {
    for seed in 0..10 {
        let mut points = Points::tail(10_000, 2, 0.0, seed);
        for (row, x) in points.values.chunks_mut(2).enumerate() {
            x[0] = [1000.0, 1000.0, 1000.0, 80.0, 80.0]
                .get(row % 200)
                .map_or(0.1 * x[0], |&level| level);
        }
        let labels: Vec<i32> = points.values.chunks(2).map(|x| (x[0] > 500.0).into()).collect();
        let mut learner = learner(points.config(seed), points.rows());
        assert_eq!(run(&mut learner, &labels), State::Converged);
        assert!(disagreement(&predictions(&learner, points.rows()), &labels) < 0.002);
    }
}

#[test]
fn while_one_class_is_predicted_the_farthest_row_is_asked() {
    // Both ends of a line are negative, so no separator gives the rows between them a chance.
    let line: Vec<f32> = (0..=400).map(|x| x as f32).collect();
    let mut learner = learner(Config::new(&Separator, 1), Rows::new(&line, 1).unwrap());
    (0..=20).chain(381..=400).for_each(|row| learner.record(row, 0).unwrap());
    assert!(matches!(learner.ask(), Ok(Some(200 | 201))));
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

#[test]
fn a_rule_outside_the_class_seldom_passes_for_noise_at_the_boundary() {
    let fooled = (0..200).filter(|&seed| {
        let points = Points::tail(2000, 4, 0.0, seed);
        let xor: Vec<i32> = points.values.chunks(4).map(|x| (x[0] * x[1] > 0.0).into()).collect();
        let mut learner = learner(points.config(seed), points.rows());
        run_until(&mut learner, &xor, |learner| learner.status().labels == 150);
        learner.status().state == State::Converged && !learner.status().poor_fit
    });
    assert!(fooled.count() <= 18);
}
