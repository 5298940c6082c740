//! The published algorithm and the baselines, from the first question to the last.

mod common;

use std::f32::consts::PI;

use common::exact::*;
use common::*;
use dbal::Rows;
use dbal::paper::{Config, Error, Learner, Method, Outcome, Problem};

fn config(problem: Problem, dim: usize, method: Method, seed: u64) -> Config {
    let mut config = Config::new(problem, dim);
    (config.method, config.seed) = (method, seed);
    config
}

fn pairs() -> Problem {
    Problem::Disjunctions { literals: 2, density: 0.25 }
}

#[test]
fn algorithm_1_stops_below_epsilon_and_not_far_below() {
    for seed in 0..3 {
        let points = Points::sphere(5000, 2, seed);
        let mut config = config(Problem::separators(2), 2, Method::Dbal, seed);
        (config.epsilon, config.points) = (0.1, 64);
        let mut learner = published(config, points.rows());
        let asked = run_published(&mut learner, &points.labels, 99);
        assert_eq!(learner.ask(), Ok(Outcome::Converged));
        assert!(points.arc(&asked).diameter() <= 0.1);
        assert!(points.arc(&asked[..asked.len() - 1]).diameter() > 0.05);

        let trials = Trials::new(5000, 10, 0.25, 2, seed);
        (config.problem, config.dim) = (pairs(), 10);
        let asked = run_published(&mut published(config, trials.rows()), &trials.labels(), 99);
        assert!(trials.version_space(&asked, 0.25).diameter() <= 0.1 && asked.len() <= 7);
    }
}

#[test]
fn select_lowers_its_guess_until_some_point_splits_that_well() {
    // The first row's label leaves half of the circle. A row that keeps a share s of that arc on its
    // larger side splits it by 1 - s^3: here 0, 0.14 and 0.39, all under the first guess of 1/2.
    let at_angle = |share: f32| [(share * PI).cos(), (share * PI).sin()];
    let pool = [0.0, 0.05, 0.15].map(at_angle);
    let mut config = config(Problem::separators(2), 2, Method::Dbal, 0);
    (config.epsilon, config.points, config.budget) = (0.4, 32, 4_000_000);
    let outcome = |rows: usize| {
        let mut learner = published(config, Rows::new(pool[..rows].as_flattened(), 2).unwrap());
        learner.tell(0, 1).unwrap();
        learner.ask().unwrap()
    };
    assert_eq!(outcome(3), Outcome::Question(2));
    assert_eq!(outcome(1), Outcome::BudgetSpent);
}

/// Whether CAL would ask about the last row of `pool`, once the others are labelled.
fn cal_asks<T: dbal::Element>(problem: Problem, pool: &[T], dim: usize, labels: &[i32]) -> bool {
    let mut config = config(problem, dim, Method::Cal, 0);
    config.budget = 3000;
    let mut learner = published(config, Rows::new(pool, dim).unwrap());
    let last = pool.len() / dim - 1;
    (0..last).for_each(|row| learner.tell(row, labels[row]).unwrap());
    learner.set_pool(Rows::new(&pool[last * dim..], dim).unwrap()).unwrap();
    learner.ask().unwrap() == Outcome::Question(0)
}

#[test]
fn cal_infers_exactly_the_labels_that_enumeration_does() {
    let mut asks = 0;
    for seed in 0..300 {
        let (told, size) = (2 + seed as usize % 12, 1 + seed as usize % 3);
        let trials = Trials::new(told + 1, 10, 0.25, size, seed);
        let sets = trials.version_space(&Vec::from_iter(0..told), 0.25).sets;
        let ayes = sets.iter().filter(|(set, _)| set & as_bits(trials.row(told)) != 0).count();
        let open = 0 < ayes && ayes < sets.len();
        let problem = Problem::Disjunctions { literals: size, density: 0.25 };
        assert_eq!(cal_asks(problem, &trials.items, 10, &trials.labels()), open, "seed {seed}");
        asks += usize::from(open);
    }
    assert!((60..240).contains(&asks));
}

#[test]
fn cal_infers_exactly_the_labels_that_the_version_spaces_corners_do() {
    let cross = |a: &[f32], b: &[f32]| {
        [0, 1, 2].map(|k| a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3])
    };
    let mut asks = 0;
    for seed in 0..200 {
        // In three dimensions each corner is where two walls meet, inside all the others.
        let told = 3 + seed as usize % 10;
        let points = Points::sphere(told + 1, 3, seed);
        let fits = |w: &[f32; 3]| {
            (0..told)
                .all(|row| dot(w, points.row(row)) * (2 * points.labels[row] - 1) as f32 > -1e-6)
        };
        let pairs = (0..told).flat_map(|a| (0..told).filter(move |&b| b != a).map(move |b| (a, b)));
        let corners = pairs.map(|(a, b)| cross(points.row(a), points.row(b))).filter(fits);
        let votes: Vec<bool> = corners.map(|corner| dot(&corner, points.row(told)) > 0.0).collect();
        let open = votes.contains(&true) && votes.contains(&false);
        assert_eq!(
            cal_asks(Problem::separators(3), &points.values, 3, &points.labels),
            open,
            "seed {seed}"
        );
        asks += usize::from(open);
    }
    assert!((40..160).contains(&asks));
}

#[test]
fn query_by_committee_asks_in_proportion_to_disagreement() {
    // After the first row's label, half of the arc calls the second row positive, a quarter the
    // third, and all of it the first. So two draws disagree with chances 1/2, 3/8 and 0.
    let pool = [1.0, 0.0, 0.0, 1.0, -1.0, 1.0];
    let mut counts = [0.0; 3];
    for seed in 0..3500 {
        let config = config(Problem::separators(2), 2, Method::QueryByCommittee, seed);
        let mut learner = published(config, Rows::new(&pool, 2).unwrap());
        learner.tell(0, 1).unwrap();
        counts[run_published(&mut learner, &[1; 3], 1)[0]] += 1.0;
    }
    assert!(counts[0] == 0.0 && (counts[1] - 2000.0_f64).abs() < 100.0, "{counts:?}");
}

#[test]
fn a_spent_budget_and_a_full_log_are_outcomes() {
    let points = Points::sphere(100, 3, 0);
    let mut settings = config(Problem::separators(3), 3, Method::Dbal, 0);
    settings.budget = 1000;
    assert_eq!(published(settings, points.rows()).ask(), Ok(Outcome::BudgetSpent));

    (settings.method, settings.max_labels) = (Method::Passive, 5);
    let mut learner = published(settings, points.rows());
    assert_eq!(run_published(&mut learner, &points.labels, 99).len(), 5);
    assert_eq!((learner.ask(), learner.labels()), (Ok(Outcome::LogFull), 5));
    assert_eq!(learner.tell(0, 1), Err(dbal::Error::LogFull.into()));
}

#[test]
fn contradictory_labels_spend_the_budget() {
    for problem in [Problem::separators(4), pairs()] {
        let mut config = config(problem, 4, Method::Dbal, 0);
        config.budget = 10_000;
        let mut learner = published(config, Rows::new(&[1_u8, 0, 0, 0], 4).unwrap());
        learner.tell(0, 1).unwrap();
        learner.tell(0, 0).unwrap();
        assert_eq!(learner.ask(), Ok(Outcome::BudgetSpent));
        assert_eq!(learner.draw(&mut [0.0; 4]), Err(Error::BudgetSpent));
    }
}

#[test]
fn a_contradiction_at_the_boundary_is_not_convergence() {
    for seed in 0..6 {
        let points = Points::sphere(100, 2, seed);
        let mut config = config(Problem::separators(2), 2, Method::Dbal, seed);
        config.budget = 1_000_000;
        let mut learner = published(config, points.rows());
        (0..100).for_each(|row| learner.tell(row, points.labels[row]).unwrap());
        let margin = |&row: &usize| dot(points.row(row), &points.target).abs().to_bits();
        let nearest = (0..100).min_by_key(margin).unwrap();
        learner.tell(nearest, 1 - points.labels[nearest]).unwrap();
        assert_eq!(learner.ask(), Ok(Outcome::BudgetSpent));
    }
}

#[test]
fn bad_settings_are_named() {
    let refusal = |change: fn(&mut Config)| {
        let mut config = Config::new(pairs(), 5);
        change(&mut config);
        Learner::new(config, [0; 0]).err().unwrap()
    };
    assert_eq!(refusal(|_| ()), dbal::Error::MemoryTooSmall.into());
    assert_eq!(refusal(|config| config.delta = 0.0), Error::Confidence);
    assert_eq!(refusal(|config| config.epsilon = f32::NAN), Error::Confidence);
    assert_eq!(refusal(|config| config.points = 0), Error::Points);
    assert_eq!(
        refusal(|config| config.dim = 1),
        dbal::Error::Setting(dbal::Setting::Literals).into()
    );
    assert_eq!(refusal(|config| config.problem = Problem::Separators { steps: 0 }), Error::Chain);
    assert_eq!(
        refusal(|config| config.problem = Problem::Disjunctions { literals: 1, density: 1.0 }),
        Error::Density
    );
}

#[test]
fn an_estimate_needs_a_pair_and_a_draw_needs_a_hypothesis() {
    let mut learner = published(Config::new(pairs(), 3), Rows::new(&[1_u8, 1, 0], 3).unwrap());
    assert_eq!(learner.sides(0, 0), Err(Error::NoPairs));
    assert_eq!(learner.diameter(0).unwrap_err().to_string(), "an estimate needs at least 1 pair");
    let past_the_end = learner.sides(1, 1).unwrap_err();
    assert_eq!(past_the_end.to_string(), dbal::Error::RowIndex.to_string());
    // This leaves one feature for two literals.
    learner.tell(0, 0).unwrap();
    assert_eq!(learner.draw(&mut [0.0; 3]), Err(Error::BudgetSpent));
}
