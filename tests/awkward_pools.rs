//! Pools that are awkward in shape, in scale or in order. Each must work under default settings.

mod common;

use std::collections::HashSet;

use common::far::first_two;
use common::*;
use dbal::{Config, Disjunction, Noise, Rows, Separator, State};

const SEEDS: u64 = 5;

/// Gaussian rows of five columns, changed by `alter` and then labelled by `rule`.
fn altered(seed: u64, alter: impl Fn(usize, &mut [f32]), rule: fn(&[f32]) -> bool) -> Points {
    let mut points = Points::tail(3000, 5, 0.0, seed);
    points.values.chunks_mut(5).enumerate().for_each(|(index, row)| alter(index, row));
    points.labelled(rule)
}

/// The right outcome: it converges soon, with no alarm, and is wrong on hardly any row.
#[track_caller]
fn assert_learned(rows: Rows<'_>, labels: &[i32], seed: u64) {
    let mut config = Config::new(&Separator, rows.dim());
    config.seed = seed;
    let mut learner = learner(config, rows);
    let state = run(&mut learner, labels);
    let (status, error) = (learner.status(), disagreement(&predictions(&learner, rows), labels));
    assert!(
        state == State::Converged && !status.poor_fit && status.labels < 130 && error < 0.02,
        "seed {seed}, error {error}: {status:?}"
    );
}

#[track_caller]
fn assert_learned_when(alter: impl Fn(usize, &mut [f32]), rule: fn(&[f32]) -> bool) {
    for seed in 0..SEEDS {
        let points = altered(seed, &alter, rule);
        assert_learned(points.rows(), &points.labels, seed);
    }
}

#[test]
fn one_row_or_only_its_copies_use_up_the_pool_and_get_their_label() {
    for (count, label) in [(1, 0), (1, 1), (2000, 0), (2000, 1)] {
        let (values, labels) = ([0_u8, 1, 1].repeat(count), vec![label; count]);
        let rows = Rows::new(&values, 3).unwrap();
        for mut config in [Config::new(&Separator, 3), Config::new(&Disjunction, 3)] {
            for seed in 0..SEEDS {
                config.seed = seed;
                let mut learner = learner(config, rows);
                assert_eq!(run(&mut learner, &labels), State::PoolUsedUp);
                assert!(learner.status().labels <= 16 && !learner.status().poor_fit);
                assert_eq!(predictions(&learner, rows), labels);
            }
        }
    }
}

#[test]
fn copies_may_be_nineteen_rows_in_twenty() {
    for (seed, kinds) in (0..SEEDS).flat_map(|seed| [(seed, 1), (seed, 30)]) {
        let originals = Points::tail(kinds, 5, 0.0, !seed);
        let copy = |index: usize, row: &mut [f32]| {
            if !index.is_multiple_of(20) {
                row.copy_from_slice(originals.row(index / 20 % kinds));
            }
        };
        let points = altered(seed, copy, first_two);
        assert_learned(points.rows(), &points.labels, seed);
    }
}

#[test]
fn constant_and_zero_columns_do_no_harm() {
    assert_learned_when(|_, x| (x[2], x[3], x[4]) = (0.0, 7.0, -1e20), first_two);
}

#[test]
fn collinear_columns_do_no_harm() {
    assert_learned_when(|_, x| (x[2], x[3], x[4]) = (x[0], -3.0 * x[0], x[0] - x[1]), first_two);
}

#[test]
fn rows_of_zeros_do_no_harm() {
    assert_learned_when(|index, x| x.iter_mut().for_each(|x| *x *= (index % 2) as f32), first_two);
}

#[test]
fn with_more_columns_than_rows_every_row_ends_up_right() {
    for seed in 0..SEEDS {
        let points = Points::tail(40, 300, 0.0, seed);
        let mut learner = learner(points.config(seed), points.rows());
        // No row says anything of another, so each needs its own label.
        assert_eq!(run(&mut learner, &points.labels), State::PoolUsedUp);
        assert!(!learner.status().poor_fit, "{learner:?}");
        assert_eq!(predictions(&learner, points.rows()), points.labels);
    }
}

#[test]
fn tiny_and_huge_columns_count_alike() {
    assert_learned_when(
        |_, x| (x[0], x[1]) = (1e-20 * x[0], 1e20 * x[1]),
        |x| 1e20 * x[0] + 1e-20 * x[1] > 0.3,
    );
}

#[test]
fn a_large_offset_does_not_swallow_a_small_spread() {
    assert_learned_when(|_, x| x[0] += 1e5, |x| (x[0] - 1e5) + x[1] > 0.3);
    for seed in 0..SEEDS {
        let points = altered(seed, |_, _| (), first_two);
        let values: Vec<f64> = points.values.iter().map(|&x| 1e9 + 1e-3 * f64::from(x)).collect();
        assert_learned(Rows::new(&values, 5).unwrap(), &points.labels, seed);
    }
}

#[test]
fn a_few_huge_outliers_do_not_hide_a_column() {
    for (every, size) in [(3000, 1e5), (3000, -1e25), (500, 1e9)] {
        let one_cell = |index: usize, x: &mut [f32]| {
            x[0] = if index.is_multiple_of(every) { size } else { x[0] };
        };
        let whole_row = |index: usize, x: &mut [f32]| {
            x.iter_mut().for_each(|x| *x *= if index.is_multiple_of(every) { size } else { 1.0 });
        };
        assert_learned_when(one_cell, first_two);
        assert_learned_when(whole_row, first_two);
    }
}

#[test]
fn a_column_that_varies_in_one_row_of_many_is_not_taken_for_constant() {
    // The survey's samples miss that row.
    let mut values = vec![0_i16; 200_000 * 20];
    values.iter_mut().step_by(20).zip(0..).for_each(|(x, index)| *x = (index % 100) as i16);
    values[123_456 * 20 + 17] = 1;
    let rows = Rows::new(&values, 20).unwrap();
    let mut learner = learner(Config::new(&Separator, 20), rows);
    learner.tell_many(&[123_456, 56, 156, 256], &[1, 0, 0, 0]).unwrap();
    let predicted = |row| predictions(&learner, rows.only(row).unwrap());
    assert_eq!([predicted(123_456), predicted(356)], [[1], [0]]);
}

#[test]
fn rows_may_be_sorted_by_class_or_have_a_period() {
    for seed in 0..SEEDS {
        let points = altered(seed, |_, _| (), first_two);
        for period in [1, 2, 13, 16, 100] {
            let points = points.by_class(period);
            assert_learned(points.rows(), &points.labels, seed);
        }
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
fn a_copy_of_a_row_whose_label_is_certain_is_never_asked() {
    with_each_class(|mut config, trials| {
        (config.epsilon, config.noise) = (0.0, Noise::None);
        let distinct: HashSet<&[u8]> = trials.items.chunks(24).take(30).collect();
        let (items, labels) =
            (trials.items[..30 * 24].repeat(100), trials.labels()[..30].repeat(100));
        let mut learner = learner(config, Rows::new(&items, 24).unwrap());
        assert_eq!(run(&mut learner, &labels), State::PoolUsedUp);
        assert_eq!(learner.status().labels, distinct.len());
    });
}

#[test]
fn packed_rows_may_have_any_width_and_stray_padding() {
    for (dim, seed) in [1, 7, 9, 31, 33, 63, 65, 130].into_iter().zip(0..) {
        let mut trials = Trials::new(1000, dim, 0.25, 0, seed);
        trials.culprits = if dim == 1 { vec![0] } else { vec![0, dim - 1] };
        let [clean, stray] = [0, 0xff].map(|padding: u8| {
            let pack = |items: &[u8]| items.iter().rfold(padding, |byte, item| byte << 1 | item);
            let bytes: Vec<u8> =
                trials.items.chunks(dim).flat_map(|row| row.chunks(8).map(pack)).collect();
            let config = trials.config(Noise::Auto, 0.01, seed);
            let mut learner = learner(config, Rows::bits(&bytes, dim).unwrap());
            let asked = run_until(&mut learner, &trials.labels(), |_| false);
            assert_eq!(learner.status().state, State::Converged);
            assert_eq!(literals(&learner), trials.culprits);
            asked
        });
        assert_eq!(clean, stray);
    }
}

#[test]
fn features_that_are_never_on_or_always_on_are_not_named() {
    for seed in 0..SEEDS {
        let mut trials = Trials::new(2000, 30, 0.25, 0, seed);
        trials.items.chunks_mut(30).for_each(|row| (row[0], row[1], row[29]) = (0, 1, 1));
        trials.culprits = vec![5, 20];
        let mut learner = learner(trials.config(Noise::Auto, 0.01, seed), trials.rows());
        assert_eq!(run(&mut learner, &trials.labels()), State::Converged);
        assert_eq!(literals(&learner), trials.culprits);
    }
}

#[test]
fn a_culprit_that_is_always_on_gives_one_class() {
    let mut trials = Trials::new(2000, 30, 0.25, 1, 0);
    trials.redraw(trials.culprits[0], 1.0, 0);
    let mut learner = learner(trials.config(Noise::Auto, 0.01, 0), trials.rows());
    assert_eq!(run(&mut learner, &trials.labels()), State::OneClass);
    assert_eq!(literals(&learner), trials.culprits);
}

#[test]
fn features_that_the_pool_cannot_tell_apart_count_as_one() {
    // Item 1 copies item 0, item 2 is on only with item 0, and items 3 to 19 are never on.
    let mut trials = Trials::new(3000, 40, 0.25, 1, 1);
    for row in trials.items.chunks_mut(40) {
        (row[1], row[2]) = (row[0], row[0] & row[2]);
        row[3..20].fill(0);
    }
    trials.culprits = vec![0, 30];
    let mut learner = learner(trials.config(Noise::Auto, 0.01, 0), trials.rows());
    assert_eq!(run(&mut learner, &trials.labels()), State::Converged);
    let [first @ (0 | 1), 30] = literals(&learner)[..] else { panic!("{:?}", literals(&learner)) };
    assert!(learner.twins(first).unwrap().eq([1 - first]));
    assert_eq!(learner.twins(30).unwrap().count(), 0);
}
