//! The class of examples/threshold.rs, which uses only the public API.

#[expect(dead_code, reason = "its main is not called")]
#[path = "../examples/threshold.rs"]
mod threshold;

use dbal::class::Predictor;
use dbal::{Config, Contents, Learner, Model, Noise, Rows, State};
use threshold::Threshold;

fn threshold_of(model: Model<'_>) -> f32 {
    f32::from_bits(model.summary_of(Threshold.tag()).unwrap()[0])
}

fn degrees() -> Vec<f32> {
    (0..10_000).map(|step| step as f32 / 100.0).collect()
}

/// Finds the lowest temperature at which a part fails. Returns it and the labels used.
fn find_threshold(noise: Noise, fails: impl Fn(usize, f32) -> bool) -> (f32, usize) {
    let (degrees, mut config) = (degrees(), Config::new(&Threshold, 1));
    // The log has to grow.
    (config.noise, config.epsilon, config.max_labels) = (noise, 0.001, 4);
    let mut learner = Learner::growing(config).unwrap();
    learner.set_pool(Rows::new(&degrees, 1).unwrap()).unwrap();
    while let Some(row) = learner.ask().unwrap() {
        learner.tell(row, fails(row, degrees[row]).into()).unwrap();
    }
    assert_eq!(learner.status().state, State::Converged);
    (threshold_of(learner.model()), learner.status().labels)
}

#[test]
fn it_matches_binary_search() {
    // A diameter of 0.001 is an interval of 0.003, which takes log2(1 / 0.003) = 8.4 halvings.
    let (threshold, labels) = find_threshold(Noise::None, |_, degrees| degrees > 61.8);
    assert!((threshold - 61.8).abs() < 0.2 && (8..=11).contains(&labels), "{threshold}, {labels}");
}

#[test]
fn it_follows_a_replaced_pool() {
    let (low, high): (Vec<f32>, Vec<f32>) =
        (0..1000).map(|i| (i as f32 / 1e3, 100.0 + i as f32 / 1e2)).unzip();
    let mut learner = Learner::from_pool(&Threshold, Rows::new(&low, 1).unwrap()).unwrap();
    learner.ask().unwrap();
    learner.set_pool(Rows::new(&high, 1).unwrap()).unwrap();
    while let Some(row) = learner.ask().unwrap() {
        learner.tell(row, (high[row] > 105.0).into()).unwrap();
    }
    assert!((threshold_of(learner.model()) - 105.0).abs() < 0.2);
}

#[test]
fn it_survives_wrong_labels() {
    let near = (10..90).map(|target| target as f32).filter(|&target| {
        let fails = |row: usize, degrees| (degrees > target) != row.is_multiple_of(19);
        let (threshold, labels) = find_threshold(Noise::Auto, fails);
        (threshold - target).abs() < 0.3 && labels < 50
    });
    assert!(near.count() >= 76);
}

#[test]
fn it_goes_on_from_a_snapshot() {
    let degrees = degrees();
    let pool = Rows::new(&degrees, 1).unwrap();
    let mut learners = [(); 2].map(|()| Learner::from_pool(&Threshold, pool).unwrap());
    learners[0].tell_many(&[1000, 9000, 5000], &[0, 1, 0]).unwrap();
    let snapshot = learners[0].to_snapshot(Contents::Everything);
    learners[1].restore(&snapshot).unwrap();
    let [original, restored] = learners.map(|mut learner| {
        while let Some(row) = learner.ask().unwrap() {
            learner.tell(row, (degrees[row] > 61.8).into()).unwrap();
        }
        learner.entries().collect::<Vec<_>>()
    });
    assert!(original.len() > 6 && original == restored);
}
